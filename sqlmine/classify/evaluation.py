"""How good a classifier is: accuracy, figures for each class, and the confusion matrix."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlmine import export
from sqlmine.display import Preview
from sqlmine.engine import Engine
from sqlmine.messages import counted
from sqlmine.result import Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_COLUMNS = {"class": "STRING", "rows": "BIGINT"} | dict.fromkeys(
    ["precision", "recall", "f1"], "DOUBLE"
)
_WIDEST_MATRIX = 30


class Evaluation(Result):
    """As a table, a row for each class. `confusion` maps actual to predicted (or None) to rows."""

    confusion: dict[Any, dict[Any, int]]
    classes: list[dict[str, Any]]
    total: int
    errors: int
    is_leave_one_out: bool

    @staticmethod
    def of_tally(
        engine: Engine,
        labels: Sequence[Any],
        tally: Iterable[tuple[Any, int | None, int]],
        is_leave_one_out: bool,
    ) -> "Evaluation":
        """`tally` holds (true label, number of the predicted one, rows)."""
        cells: Counter[tuple[Any, Any]] = Counter()
        for true, predicted, rows in tally:
            cells[true, None if predicted is None else labels[predicted]] += rows
        known = set(labels)
        actual = [*labels, *sorted({true for true, _ in cells if true not in known}, key=str)]
        guesses = [*labels, None] if any(guess is None for _, guess in cells) else labels
        confusion = {true: {guess: cells[true, guess] for guess in guesses} for true in actual}
        classes = [_figures(label, confusion) for label in actual]
        rows_by_class = [list(figures.values()) for figures in classes]

        result = Evaluation(engine, Result.of(engine, _COLUMNS, rows_by_class).content)
        result.confusion, result.classes, result.total = confusion, classes, cells.total()
        result.errors = result.total - sum(cells[label, label] for label in labels)
        result.is_leave_one_out = is_leave_one_out
        return result

    @property
    def accuracy(self) -> float:
        return 1 - self.errors / self.total

    @property
    def headline(self) -> str:
        how = "Leave-one-out accuracy" if self.is_leave_one_out else "Accuracy"
        errors, rows = counted(self.errors, "error"), counted(self.total, "row")
        return f"{how}: {self.accuracy:.1%} ({errors} in {rows})"

    def to_json(self) -> str:
        def keyed(mapping: dict[Any, Any]) -> dict[Any, Any]:
            return {k if isinstance(k, int | None) else str(k): v for k, v in mapping.items()}

        confusion = keyed({true: keyed(row) for true, row in self.confusion.items()})
        figures = {"rows": self.total, "errors": self.errors, "accuracy": self.accuracy}
        whole = figures | {"classes": self.classes, "confusion": confusion}
        return json.dumps(whole, indent=2, default=str)

    def write(self, path: str | PathLike[str]) -> None:
        """JSON holds the whole evaluation; CSV and Parquet hold the figures for each class."""
        if Path(path).suffix.lower() != ".json":
            super().write(path)
            return
        export.check_target(Path(path), self.inputs)
        with export.replacing(Path(path)) as draft:
            draft.write_text(self.to_json() + "\n", encoding="utf-8")

    def plot(self) -> "Figure":
        """A Plotly figure: the confusion matrix."""
        from sqlmine.report.errors import confusion_matrix

        return confusion_matrix(self)

    def text(self, limit: int | None = None) -> str:
        rows = [list(figures.values()) for figures in self.classes][:limit]
        blocks = [self.headline, Preview(list(_COLUMNS), rows).text(), self._matrix().text()]
        return "\n\n".join(blocks)

    def _repr_html_(self) -> str:
        return f"<p>{self.headline}</p>{super()._repr_html_()}{self._matrix().html()}"

    def _matrix(self) -> Preview:
        """The confusion matrix, or if that is too wide to read, its commonest mistakes."""
        if len(self.confusion) > _WIDEST_MATRIX:
            cells = [[t, g, n] for t, row in self.confusion.items() for g, n in row.items() if n]
            mistakes = sorted((c for c in cells if c[0] != c[1]), key=lambda cell: -cell[2])
            return Preview(["actual", "predicted", "rows"], mistakes[:20], len(mistakes))
        guesses = ["NULL" if g is None else str(g) for g in next(iter(self.confusion.values()))]
        rows = [[true, *row.values()] for true, row in self.confusion.items()]
        return Preview(["actual \\ predicted", *guesses], rows)


def _figures(label: Any, confusion: dict[Any, dict[Any, int]]) -> dict[str, Any]:
    right = confusion[label].get(label, 0)
    rows = sum(confusion[label].values())
    guessed = sum(row.get(label, 0) for row in confusion.values())
    return {
        "class": label,
        "rows": rows,
        "precision": right / guessed if guessed else None,
        "recall": right / rows if rows else None,
        "f1": 2 * right / (rows + guessed) if rows + guessed else None,
    }
