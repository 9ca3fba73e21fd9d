"""How good a classifier is: accuracy, figures for each class, and the confusion matrix."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sqlmine.classify.labels import Classes, Tally
from sqlmine.classify.marks import Marks
from sqlmine.classify.probabilities import Probabilities, rarer_of_two
from sqlmine.display import Preview
from sqlmine.engine import Engine
from sqlmine.messages import counted
from sqlmine.result import Figures, Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Confusion = dict[Any, dict[Any, int]]

_COLUMNS = {
    "class": "STRING",
    "rows": "BIGINT",
    "precision": "DOUBLE",
    "recall": "DOUBLE",
    "f1": "DOUBLE",
}
_WIDEST_MATRIX = 30
_MOST_MISTAKES = 20


class Evaluation(Figures):
    """How well a model did, from `evaluate`. As a table, it has a row for each class.

    >>> evaluation = db.fit(sqlmine.NaiveBayes(), "iris", label="species").evaluate("iris")
    >>> evaluation.accuracy, evaluation.confusion["versicolor"]
    (0.96, {'setosa': 0, 'versicolor': 47, 'virginica': 3})
    """

    def __init__(
        self,
        engine: Engine,
        classes: Classes,
        tally: Tally,
        probabilities: Probabilities,
        *,
        costs: Sequence[float] | None,
        is_leave_one_out: bool,
    ) -> None:
        self._confusion = _confusion(classes.labels, tally)
        self._marks = _marks(self._confusion)
        self._probabilities = probabilities
        self._costs = costs
        rarer = rarer_of_two(classes)
        self._rarer_class = None if rarer is None else classes.labels[rarer]
        self._classes = [_figures(label, self._confusion) for label in self._confusion]
        self._is_leave_one_out = is_leave_one_out
        super().__init__(engine, Result.of(engine, _COLUMNS, self._class_table()).content)

    @property
    def confusion(self) -> Confusion:
        """For each actual class, how many rows got each class. None stands for no class."""
        return self._confusion

    @property
    def classes(self) -> list[dict[str, Any]]:
        """For each class: `class`, `rows`, `precision`, `recall` and `f1`."""
        return self._classes

    @property
    def is_leave_one_out(self) -> bool:
        """Whether the rows tested were the training rows, each predicted from the others."""
        return self._is_leave_one_out

    @property
    def total(self) -> int:
        """How many rows were tested."""
        return self._marks.total

    @property
    def errors(self) -> int:
        """How many rows got a wrong class, or none."""
        return int(sum(self._marks.missed))

    @property
    def accuracy(self) -> float:
        """The share of rows that got their own class."""
        return self._marks.accuracy

    @property
    def baseline(self) -> float:
        """The accuracy of always answering with the largest class of the rows tested."""
        return self._marks.baseline

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the classes' recalls, so that a rare class counts as much as any."""
        return self._marks.balanced_accuracy

    @property
    def cost(self) -> float | None:
        """What the missed rows cost in all, if the model was fitted with costs."""
        return None if self._costs is None else self._marks.cost(self._costs)

    @property
    def auc(self) -> float | None:
        """The area under the ROC curve: the mean over the classes, each against the rest."""
        return self._probabilities.auc

    @property
    def average_precision(self) -> float | None:
        """With two classes: the mean precision for `rarer_class`, as its threshold falls."""
        return self._probabilities.average_precision

    @property
    def rarer_class(self) -> Any:
        """Of two classes, the one with fewer training rows. With more classes, None."""
        return self._rarer_class

    @property
    def brier(self) -> float | None:
        """The mean squared error of the probabilities: up to 1 for two classes, and else to 2."""
        return self._probabilities.brier

    @property
    def curves(self) -> dict[Any, list[dict[str, float]]]:
        """For each class against the rest, up to 100 points by falling `threshold`.

        Each has the `false_positive_rate`, `recall` and `precision` of giving that class to the
        rows whose probability is at least the threshold.
        """
        return self._probabilities.curves

    @property
    def calibration(self) -> list[dict[str, float]]:
        """Up to ten bins, each with its mean `probability`, the share `observed`, and its `rows`.

        The probability is that of `rarer_class`, or with more classes, of the predicted one.
        """
        return self._probabilities.calibration

    @property
    def headline(self) -> str:
        """The accuracy, in a line of text."""
        how = "Leave-one-out accuracy" if self.is_leave_one_out else "Accuracy"
        errors, rows = counted(self.errors, "error"), counted(self.total, "row")
        return f"{how}: {self.accuracy:.1%} ({errors} in {rows})"

    def to_json(self) -> str:
        """One object, with `rows`, `errors`, each figure, `classes` and `confusion`."""
        confusion = {actual: _json_keyed(row) for actual, row in self.confusion.items()}
        whole = {
            "rows": self.total,
            "errors": self.errors,
            "accuracy": self.accuracy,
            **self._further_figures(),
            "classes": self.classes,
            "confusion": _json_keyed(confusion),
        }
        return json.dumps(whole, indent=2, default=str)

    def plot(self) -> "Figure":
        """A Plotly figure: the confusion matrix."""
        from sqlmine.pictures.errors import confusion_matrix

        return confusion_matrix(self.confusion)

    def text(self, limit: int | None = None) -> str:
        """The figures, the first `limit` classes and the confusion matrix, for a terminal."""
        classes = Preview(list(_COLUMNS), self._class_table()[:limit])
        return "\n\n".join(
            [self.headline, self._figure_table().text(), classes.text(), self._matrix().text()]
        )

    def _repr_html_(self) -> str:
        tables = f"{self._figure_table().html()}{super()._repr_html_()}{self._matrix().html()}"
        return f"<p>{self.headline}</p>{tables}"

    def _further_figures(self) -> dict[str, float | None]:
        names = ["baseline", "balanced_accuracy", "auc", "brier"]
        if self.rarer_class is not None:
            names.append("average_precision")
        if self.cost is not None:
            names.append("cost")
        return {name: getattr(self, name) for name in names}

    def _figure_table(self) -> Preview:
        figures = self._further_figures()
        return Preview(list(figures), [list(figures.values())])

    def _class_table(self) -> list[list[Any]]:
        return [[figures[column] for column in _COLUMNS] for figures in self.classes]

    def _matrix(self) -> Preview:
        """The confusion matrix, or if that is too wide to read, its commonest mistakes."""
        if len(self.confusion) > _WIDEST_MATRIX:
            return self._commonest_mistakes()
        first_row = next(iter(self.confusion.values()))
        headings = ["NULL" if predicted is None else str(predicted) for predicted in first_row]
        rows = [[actual, *row.values()] for actual, row in self.confusion.items()]
        return Preview(["actual \\ predicted", *headings], rows)

    def _commonest_mistakes(self) -> Preview:
        mistakes = Counter(
            {
                (actual, predicted): n
                for actual, row in self.confusion.items()
                for predicted, n in row.items()
                if n and predicted != actual
            }
        )
        rows = [[*pair, n] for pair, n in mistakes.most_common(_MOST_MISTAKES)]
        return Preview(["actual", "predicted", "rows"], rows, len(mistakes))


def _confusion(labels: Sequence[Any], tally: Tally) -> Confusion:
    """The model's labels come first, and then those that it never saw."""
    counts: Counter[tuple[Any, Any]] = Counter()
    for actual, predicted, n in tally:
        counts[actual, predicted] += n
    unseen = sorted({actual for actual, _ in counts} - set(labels), key=str)
    has_rows_with_no_class = any(predicted is None for _, predicted in counts)
    answers = [*labels, None] if has_rows_with_no_class else labels
    return {
        actual: {predicted: counts[actual, predicted] for predicted in answers}
        for actual in [*labels, *unseen]
    }


def _marks(confusion: Confusion) -> Marks:
    rows = [sum(row.values()) for row in confusion.values()]
    missed = [sum(row.values()) - row.get(actual, 0) for actual, row in confusion.items()]
    return Marks(rows, missed)


def _figures(label: Any, confusion: Confusion) -> dict[str, Any]:
    right = confusion[label].get(label, 0)
    actual = sum(confusion[label].values())
    predicted = sum(row.get(label, 0) for row in confusion.values())
    return {
        "class": label,
        "rows": actual,
        "precision": _share(right, predicted),
        "recall": _share(right, actual),
        "f1": _share(2 * right, actual + predicted),
    }


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _json_keyed(by_label: Mapping[Any, Any]) -> dict[Any, Any]:
    """JSON has its own spellings for true, false and null, but none for a date or a decimal."""
    return {
        label if isinstance(label, int | None) else str(label): value
        for label, value in by_label.items()
    }
