"""Counts and sums the training rows, in SQL."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlmine.classify.bayes.columns import Column, columns_of
from sqlmine.classify.bayes.numbers import Number, Survey
from sqlmine.classify.labels import Classes
from sqlmine.classify.samples import Training
from sqlmine.classify.schema import Kind
from sqlmine.engine import Engine, Relation
from sqlmine.messages import counted, listed, note
from sqlmine.options.classifiers import NaiveBayes

_COLUMNS_AT_ONCE = 32  # The time to plan a statement grows faster than its columns do.


class Learned(NamedTuple):
    kinds: list[Kind]
    """Of each feature."""
    numbers: dict[int, Number]
    counts: Relation
    """feature, value, class, n: of categories, words, flags and the points of grids."""


def learn(engine: Engine, training: Training, method: NaiveBayes) -> Learned:
    schema, class_rows = training.schema(), Classes.fetch(engine, training.class_table).rows
    columns, kinds = columns_of(schema), list(schema.features.values())
    texts = [schema.names.index(training.data.column(name)) for name in method.text]
    counts: list[Relation] = []
    numbers: dict[int, Number] = {}
    wild: dict[int, int] = {}
    flags: list[int] = []

    for batch in _batches(columns, "category"):
        rows = {index: training.rows(engine, only=index, numbered=False) for index in batch}
        counts.append(engine.create("bayes/counts", rows=rows, texts=texts))
    for batch in _batches(columns, "number"):
        survey = Survey(engine, training, class_rows, batch, method)
        survey.measure()
        numbers |= survey.numbers
        wild |= survey.wild
        flags += survey.flags
        counts += _point_counts(survey)
    _note_scales(columns, numbers, wild)

    for index in range(len(kinds)):
        kinds[index] = "text" if index in texts else "flag" if index in flags else kinds[index]
    nothing = engine.query("bayes/counts", rows={}, texts=[])
    return Learned(kinds, numbers, engine.store(Relation.union(counts or [nothing]), "counts"))


def _batches(columns: Mapping[int, Column], kind: Kind) -> Iterator[dict[int, Column]]:
    wanted = [(index, column) for index, column in columns.items() if column.kind == kind]
    for start in range(0, len(wanted), _COLUMNS_AT_ONCE):
        yield dict(wanted[start : start + _COLUMNS_AT_ONCE])


def _point_counts(survey: Survey) -> Sequence[Relation]:
    grids = {index: each.grid for index, each in survey.numbers.items() if each.grid}
    points = dict.fromkeys(survey.flags) | grids
    if not points:
        return []
    rows = survey.rows(points, {index: survey.numbers[index].scale for index in grids})
    return [survey.engine.create("bayes/point_counts", rows=rows, grids=points)]


def _note_scales(
    columns: Mapping[int, Column], numbers: Mapping[int, Number], wild: Mapping[int, int]
) -> None:
    if logs := [columns[index].name for index, each in numbers.items() if each.scale.log_unit]:
        note(f"Used a logarithmic scale for the long tail of {listed(logs)}.")
    if fenced := [columns[index].name for index, count in wild.items() if count]:
        values = counted(sum(wild.values()), "value")
        note(f"Skipped {values} of {listed(fenced)}, lying far from all the others.")
