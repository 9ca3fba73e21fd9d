"""How good a model is: sections drawn from its evaluation."""

from sqlmine.classify.evaluation import Evaluation
from sqlmine.pictures.errors import Matrix
from sqlmine.pictures.wording import name_of
from sqlmine.report import table
from sqlmine.report.page import Section
from sqlmine.report.parts import Cell, Grid, Table

_FIT_IN_HALF_A_PAGE = 6  # classes
_MEANINGS = {
    "precision": "is how many of the rows given a class belong to it.",
    "recall": "is how many of a class's rows were found.",
    "f1": "is a mean of the two, which is high only if both are.",
}


def confusion(evaluation: Evaluation) -> Section:
    matrix = Matrix.of(evaluation.confusion)
    rows = [
        (name, [Cell(f"{n:,}" if n else "", share) for n, share in zip(*figures, strict=True)])
        for name, *figures in zip(matrix.actual, matrix.counts, matrix.shares, strict=True)
    ]
    caption = (
        "A line for each actual class, and a column for each prediction. "
        "The diagonal is right; every other cell is a mistake."
    )
    if matrix.remark:
        caption += f" These are {matrix.remark}."
    grid = Grid("actual \\ predicted", matrix.predicted, rows)
    return Section("Which classes are confused", caption, grid, len(rows) > _FIT_IN_HALF_A_PAGE)


def classes(evaluation: Evaluation) -> Section:
    rows = evaluation.classes
    columns = [table.of_names("class", [name_of(row["class"]) for row in rows])]
    columns += [
        table.of_figures(name, [row[name] for row in rows]) for name in ["rows", *_MEANINGS]
    ]
    part = Table(columns, "classes", meanings=_MEANINGS, has_search=len(rows) > _FIT_IN_HALF_A_PAGE)
    return Section("Each class", "Click a heading to sort.", part)
