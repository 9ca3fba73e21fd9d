"""The result of `tune`: leave-one-out errors over a grid."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sqlmine.engine import Engine
from sqlmine.result import Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_BAR_WIDTH = 30
_EIGHTHS = " ▏▎▍▌▋▊▉"
_MOST_SHOWN = 200


class Curve(Result):
    """A row for each setting. `best` is the row with the fewest errors, then the least k or h."""

    parameter: str
    family: str
    best: dict[str, Any]

    @staticmethod
    def of_points(
        engine: Engine,
        parameter: str,
        family: str,
        points: Sequence[tuple[Any, str, int]],
        tested: int,
    ) -> "Curve":
        """`points` holds (value of k or h, weighting or kernel, errors)."""
        best = min(points, key=lambda point: (point[2], point[0]))
        columns = {parameter: "INTEGER" if parameter == "k" else "DOUBLE", family: "STRING"}
        columns |= {"errors": "BIGINT", "error_rate": "DOUBLE", "best": "BOOLEAN"}
        rows = [(*point, point[2] / tested, point is best) for point in points]
        curve = Curve(engine, Result.of(engine, columns, rows).content, length=len(rows))
        curve.parameter, curve.family = parameter, family
        curve.best = dict(zip(columns, rows[points.index(best)], strict=True))
        return curve

    def plot(self) -> "Figure":
        """A Plotly figure: the error against k or h, with the best point marked."""
        from sqlmine.report.errors import error_curve

        return error_curve(self)

    def text(self, limit: int | None = None) -> str:
        """The table, with the curve drawn beside it."""
        preview = self.preview(_MOST_SHOWN if limit is None else limit)
        worst = max((row[2] for row in preview.rows), default=0) or 1
        rows = [
            [*row[:-1], _bar(row[2] / worst) + (" ◀ best" if row[-1] else "")]
            for row in preview.rows
        ]
        table = type(preview)([*preview.columns[:-1], ""], rows, preview.total).text()
        value, variant = self.best[self.parameter], self.best[self.family]
        flags = f"--{self.parameter} {value:g} --{self.family} {variant}"
        return f"{table}\nBest: {flags}, with {self.best['error_rate']:.1%} wrong"


def _bar(share: float) -> str:
    whole, eighths = divmod(round(share * _BAR_WIDTH * 8), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()
