"""The result of `tune`: leave-one-out errors over a grid."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlmine.display import Preview
from sqlmine.engine import Engine
from sqlmine.result import Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_BAR_WIDTH = 30
_EIGHTHS = " ▏▎▍▌▋▊▉"
_MOST_SHOWN = 200


class Trial(NamedTuple):
    """One setting of a grid, and how it did."""

    value: float
    """Of k or h."""
    variant: str
    """The weighting or the kernel."""
    errors: int


class Curve(Result):
    """The leave-one-out errors of a grid of settings, from `tune`. It has a row for each.

    >>> db.tune(sqlmine.KNN(), "iris", label="species", k="1:9:2").best
    {'k': 7, 'weights': 'uniform', 'errors': 6, 'error_rate': 0.04, 'best': True}
    """

    def __init__(
        self, engine: Engine, parameter: str, family: str, trials: Sequence[Trial], tested: int
    ) -> None:
        columns = {
            parameter: "INTEGER" if parameter == "k" else "DOUBLE",
            family: "STRING",
            "errors": "BIGINT",
            "error_rate": "DOUBLE",
            "best": "BOOLEAN",
        }
        best = min(trials, key=lambda trial: (trial.errors, trial.value))
        rows = [(*trial, trial.errors / tested, trial is best) for trial in trials]
        super().__init__(engine, Result.of(engine, columns, rows).content, length=len(rows))
        self._parameter, self._family = parameter, family
        self._rows = [dict(zip(columns, row, strict=True)) for row in rows]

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
        """The row with the fewest errors, and of those, the least k or h."""
        return next(row for row in self._rows if row["best"])

    def plot(self) -> "Figure":
        """A Plotly figure: the error against k or h, with the best point marked."""
        from sqlmine.pictures.errors import error_curve

        return error_curve(self._rows, self.parameter, self.family)

    def text(self, limit: int | None = None) -> str:
        """The first `limit` rows with the curve drawn beside them, for a terminal."""
        preview = self.preview(_MOST_SHOWN if limit is None else limit)
        most_errors = max((errors for _, _, errors, _, _ in preview.rows), default=0) or 1
        rows = [
            [value, variant, errors, rate, _bar(errors / most_errors, is_best)]
            for value, variant, errors, rate, is_best in preview.rows
        ]
        table = Preview([*preview.columns[:-1], ""], rows, preview.total).text()
        best = self.best
        flags = f"--{self.parameter} {best[self.parameter]:g} --{self.family} {best[self.family]}"
        return f"{table}\nBest: {flags}, with {best['error_rate']:.1%} wrong"


def _bar(share: float, is_best: bool) -> str:
    whole, eighths = divmod(round(share * _BAR_WIDTH * 8), 8)
    bar = ("█" * whole + _EIGHTHS[eighths]).rstrip()
    return f"{bar} ◀ best" if is_best else bar
