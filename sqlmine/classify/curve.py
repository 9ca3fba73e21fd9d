"""The result of `tune`: leave-one-out errors over a grid."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sqlmine.classify.goal import Goal, least
from sqlmine.classify.marks import Marks
from sqlmine.display import Preview
from sqlmine.engine import Engine
from sqlmine.result import Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_BAR_WIDTH = 30
_EIGHTHS = " ▏▎▍▌▋▊▉"
_MOST_SHOWN = 200
_TYPES = {"k": "INTEGER", "errors": "BIGINT", "best": "BOOLEAN"}


class Trial(NamedTuple):
    """One setting of a grid, and how it did."""

    value: float
    """Of k or h."""
    variant: str
    """The weighting or the kernel."""
    marks: Marks


class Curve(Result):
    """The leave-one-out errors of a grid of settings, from `tune`. It has a row for each.

    >>> db.tune(sqlmine.KNN(), "iris", label="species", k="1:9:2").best
    {'k': 7, 'weights': 'uniform', 'errors': 6, 'error_rate': 0.04, 'best': True}
    """

    def __init__(
        self, engine: Engine, parameter: str, family: str, trials: Sequence[Trial], goal: Goal
    ) -> None:
        losses = np.array([each.marks.missed for each in trials]) @ goal.penalties(
            trials[0].marks.rows
        )
        by_value = np.argsort([trial.value for trial in trials], kind="stable")
        best = trials[int(by_value[least(losses[by_value])])]
        self._rows = [
            {parameter: trial.value, family: trial.variant}
            | _figures(trial.marks, goal)
            | {"best": trial is best}
            for trial in trials
        ]
        columns = {name: _TYPES.get(name, "DOUBLE") for name in self._rows[0]} | {family: "STRING"}
        rows = [list(row.values()) for row in self._rows]
        super().__init__(engine, Result.of(engine, columns, rows).content, length=len(rows))
        self._parameter, self._family, self._losses = parameter, family, losses.tolist()

    @property
    def parameter(self) -> str:
        """The name of the column that the grid runs over: `k` or `h`."""
        return self._parameter

    @property
    def family(self) -> str:
        """The name of the column that tells the lines apart: `weights` or `kernel`."""
        return self._family

    @property
    def best(self) -> dict[str, Any]:
        """The row with the fewest errors, and of those, the least k or h.

        With costs it has the least `cost`, and with equal priors the best `balanced_accuracy`.
        """
        return next(row for row in self._rows if row["best"])

    def plot(self) -> "Figure":
        """A Plotly figure: the error against k or h, with the best point marked."""
        from sqlmine.pictures.errors import error_curve

        return error_curve(self._rows, self.parameter, self.family)

    def text(self, limit: int | None = None) -> str:
        """The first `limit` rows with the curve drawn beside them, for a terminal."""
        preview = self.preview(_MOST_SHOWN if limit is None else limit)
        losses = self._losses[: len(preview.rows)]
        worst = max(losses, default=0) or 1
        rows = [
            [*cells, _bar(loss / worst, is_best)]
            for (*cells, is_best), loss in zip(preview.rows, losses, strict=True)
        ]
        table = Preview([*preview.columns[:-1], ""], rows, preview.total).text()
        best = self.best
        flags = f"--{self.parameter} {best[self.parameter]:g} --{self.family} {best[self.family]}"
        outcomes = [f"{best['error_rate']:.1%} wrong"]
        if "balanced_accuracy" in best:
            outcomes.append(f"a balanced accuracy of {best['balanced_accuracy']:.1%}")
        if "cost" in best:
            outcomes.append(f"a cost of {best['cost']:,.10g}")
        return f"{table}\nBest: {flags}, with {' and '.join(outcomes)}"


def _figures(marks: Marks, goal: Goal) -> dict[str, Any]:
    errors = sum(marks.missed)
    figures = {"errors": errors, "error_rate": errors / marks.total}
    if goal.is_balanced:
        figures["balanced_accuracy"] = marks.balanced_accuracy
    if goal.costs:
        figures["cost"] = marks.cost(goal.costs)
    return figures


def _bar(share: float, is_best: bool) -> str:
    whole, eighths = divmod(round(share * _BAR_WIDTH * 8), 8)
    bar = ("█" * whole + _EIGHTHS[eighths]).rstrip()
    return f"{bar} ◀ best" if is_best else bar
