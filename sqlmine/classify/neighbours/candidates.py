"""Asks SQL which cells of training points can hold the neighbours of each group of queries."""

import numpy as np

from sqlmine.classify.neighbours.space import Array
from sqlmine.engine import DuckEngine

_DISTRICT_CELLS = 32
_FEW_PAIRS = 200_000


class Boxes:
    """The cells' bounds on some axes. Leaving axes out only makes boxes nearer, which is safe."""

    def __init__(self, coordinates: Array, categories: list[bool], power: int) -> None:
        """`coordinates` has the shape (cells, size, axes)."""
        self._categories = categories
        self._power = power
        by_member = coordinates.transpose(1, 0, 2).copy()
        self._low, self._high = by_member.min(axis=0), by_member.max(axis=0)

    def near(
        self, engine: DuckEngine, coordinates: Array, starts: Array, radii: Array
    ) -> list[Array]:
        """For each group, which starts at a row of `coordinates`: its cells, the nearest first."""
        low, high = (
            np.minimum.reduceat(coordinates, starts),
            np.maximum.reduceat(coordinates, starts),
        )
        # Centring rounded each coordinate, on both sides.
        margin = 1e-15 * np.maximum(np.abs(low), np.abs(high))
        radius = np.maximum.reduceat(radii, starts) * (1 + 1e-12)
        groups = _table(low - margin, high + margin, grp=np.arange(len(starts)), radius=radius)
        numbers = np.arange(len(self._low))
        cells = _table(self._low, self._high, cell=numbers, district=numbers // _DISTRICT_CELLS)
        with engine.job():
            districts = None
            if len(starts) * len(numbers) > _FEW_PAIRS:
                firsts = numbers[::_DISTRICT_CELLS]
                bounds = (
                    np.minimum.reduceat(self._low, firsts),
                    np.maximum.reduceat(self._high, firsts),
                )
                districts = engine.register(_table(*bounds, district=firsts // _DISTRICT_CELLS))
            query = engine.render(
                "neighbours/candidates",
                groups=engine.register(groups),
                cells=engine.register(cells),
                districts=districts,
                categories=self._categories,
                power=self._power,
            )
            pairs = engine.arrays(query)
        order = np.argsort(
            pairs["grp"] + pairs["distance"] / (2 * pairs["distance"].max(initial=0) or 1)
        )
        ends = np.bincount(pairs["grp"], minlength=len(starts)).cumsum()
        return np.split(pairs["cell"][order], ends[:-1])


def _table(low: Array, high: Array, **others: Array) -> dict[str, Array]:
    bounds = {"low": low.T.copy(), "high": high.T.copy()}
    return others | {
        f"{end}_{i}": row for end, rows in bounds.items() for i, row in enumerate(rows)
    }
