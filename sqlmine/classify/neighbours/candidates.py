"""Which cells can hold a query's neighbours: SQL picks districts, and each query picks among those.

Cells are enclosed in Euclidean balls, or in boxes, slightly enlarged to cover rounding.
"""

import numpy as np

from sqlmine.classify.neighbours.space import Array
from sqlmine.classify.neighbours.tiles import rounding_error
from sqlmine.engine import EmbeddedEngine

_MOST_DISTRICTS = 512
_MARGIN = 1e-9


class Balls:
    def __init__(self, coordinates: Array) -> None:
        """`coordinates` has the shape (cells, size, axes)."""
        self._centres, self._radii = _enclosing(coordinates, 0)
        self._span = max(1, len(coordinates) // _MOST_DISTRICTS)
        runs = self._centres.reshape(-1, self._span, coordinates.shape[2])
        self._districts = _table(*_enclosing(runs, self._radii.reshape(-1, self._span)))
        self._terms: dict[type, Array] = {}

    def near_groups(
        self, engine: EmbeddedEngine, coordinates: Array, starts: Array, reaches: Array
    ) -> list[Array]:
        """For each group of queries, given by its first row, a flag for each district."""
        sizes = np.diff(starts, append=len(coordinates))
        centres = np.add.reduceat(coordinates, starts) / sizes[:, None]
        furthest = np.sqrt(_squares(coordinates - centres.repeat(sizes, axis=0))) + reaches
        radii = _enlarged(np.maximum.reduceat(furthest, starts), centres)
        groups, districts = (
            engine.register(_table(centres, radii)),
            engine.register(self._districts),
        )
        axes = centres.shape[1]
        query = engine.query("neighbours/candidates", groups=groups, districts=districts, axes=axes)
        pairs = engine.arrays(query)
        engine.drop(groups, districts)
        is_near = np.zeros((len(starts), len(self._districts["number"])), bool)
        is_near[pairs["grp"], pairs["district"]] = True
        return list(is_near)

    def cells_of(self, districts: Array) -> Array:
        return np.flatnonzero(districts.repeat(self._span))

    def near_queries(self, cells: Array, coordinates: Array, reaches: Array, dtype: type) -> Array:
        """Those of the cells that are within some query's reach, the nearest first.

        |c - q|² - (R + r)² is one matrix product, less a bound on its rounding error.
        """
        if reaches.max() > np.finfo(dtype).max ** 0.45:
            return cells
        error = 2 * rounding_error(coordinates.shape[1], dtype)
        if dtype not in self._terms:
            own = _squares(self._centres) * (1 - error) - self._radii**2 * (1 + error)
            columns = [-2 * self._centres, -2 * self._radii, own, np.ones(len(own))]
            self._terms[dtype] = np.column_stack(columns).astype(dtype)
        own = _squares(coordinates) * (1 - error) - reaches**2 * (1 + error + _MARGIN)
        terms: Array = np.column_stack([coordinates, reaches, np.ones(len(own)), own]).astype(dtype)
        blocks = np.split(self._terms[dtype].take(cells, axis=0), range(2048, len(cells), 2048))
        gaps = np.concatenate([(terms @ block.T).min(axis=0) for block in blocks])
        near = cells[gaps <= np.finfo(dtype).tiny * 1e6]
        offsets = self._centres.take(near, axis=0) - coordinates[len(own) // 2]
        return np.take(near, _squares(offsets).argsort())


class Boxes:
    """Manhattan and Chebyshev distances fit balls badly, and rule out many more cells by these."""

    def __init__(self, coordinates: Array, gather: np.ufunc) -> None:
        """`gather` makes a distance of the differences along the axes."""
        low, high = coordinates.min(axis=1).T, coordinates.max(axis=1).T
        self._centres = (low + high) / 2
        self._halves = (high - low) / 2 * (1 + _MARGIN) + 1e-14 * np.abs(self._centres)
        self._gather = gather

    def near_queries(self, cells: Array, coordinates: Array, reaches: Array) -> Array:
        """Those of the cells that are within some query's reach, in the same order."""
        reaches = reaches[:, None] * (1 + _MARGIN)
        near = []
        for block in np.split(cells, range(256, len(cells), 256)):
            distances = np.zeros((len(coordinates), len(block)))
            sides = zip(self._centres[:, block], self._halves[:, block], coordinates.T, strict=True)
            for centres, halves, values in sides:
                gaps = np.abs(centres - values[:, None])
                gaps -= halves
                self._gather(distances, np.maximum(gaps, 0, out=gaps), out=distances)
            near.append(block[(distances <= reaches).any(axis=0)])
        return np.concatenate(near)


def _squares(vectors: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", vectors, vectors))


def _enclosing(centres: Array, radii: Array | int) -> tuple[Array, Array]:
    """A ball round each run of balls."""
    middles = np.einsum("ijk->ik", centres) / centres.shape[1]
    furthest = np.sqrt(_squares(centres - middles[:, None])) + radii
    return middles, _enlarged(furthest.max(axis=1), middles)


def _enlarged(radii: Array, centres: Array) -> Array:
    return np.asarray(radii * (1 + _MARGIN) + 1e-14 * np.sqrt(_squares(centres)))


def _table(centres: Array, radii: Array) -> dict[str, Array]:
    columns = {f"x{axis}": column for axis, column in enumerate(centres.T.copy())}
    return {"number": np.arange(len(radii)), "radius": radii} | columns
