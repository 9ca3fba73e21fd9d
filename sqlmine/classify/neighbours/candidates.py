"""Which cells can hold a query's neighbours: SQL picks regions, and each query picks among those.

A region is a run of cells. Both are enclosed in Euclidean balls, and cells in boxes too, slightly
enlarged to cover rounding.
"""

import numpy as np

from sqlmine.classify.neighbours.points import Array
from sqlmine.classify.neighbours.tiles import rounding_error, underflow
from sqlmine.engine import EmbeddedEngine

_MOST_REGIONS = 512
_MARGIN = 1e-9  # as a share of a size
_POSITION_MARGIN = 1e-14  # as a share of the distance from the origin
_BALLS_AT_ONCE, _BOXES_AT_ONCE = 2048, 256


class Balls:
    def __init__(self, coordinates: Array) -> None:
        """`coordinates` has the shape (cells, size, axes)."""
        self._centres, self._radii = _enclosing(coordinates, 0)
        self._region_cells = max(1, len(coordinates) // _MOST_REGIONS)
        centres = self._centres.reshape(-1, self._region_cells, coordinates.shape[2])
        self._regions = _table(*_enclosing(centres, self._radii.reshape(-1, self._region_cells)))
        self._terms: dict[type, Array] = {}

    def near_bundles(
        self, engine: EmbeddedEngine, coordinates: Array, starts: Array, reaches: Array
    ) -> Array:
        """For each bundle of queries, given by its first row, a flag for each region."""
        sizes = np.diff(starts, append=len(coordinates))
        centres = np.add.reduceat(coordinates, starts) / sizes[:, None]
        furthest = np.sqrt(_squares(coordinates - centres.repeat(sizes, axis=0))) + reaches
        radii = _enlarged(np.maximum.reduceat(furthest, starts), centres)

        bundles, regions = engine.register(_table(centres, radii)), engine.register(self._regions)
        axes = centres.shape[1]
        query = engine.query("neighbours/candidates", bundles=bundles, regions=regions, axes=axes)
        pairs = engine.arrays(query)
        engine.drop(bundles, regions)
        is_near = np.zeros((len(starts), len(self._regions["number"])), bool)
        is_near[pairs["bundle"], pairs["region"]] = True
        return is_near

    def cells_of(self, is_near: Array) -> Array:
        """The cells of the flagged regions."""
        return np.flatnonzero(is_near.repeat(self._region_cells))

    def near_queries(self, cells: Array, coordinates: Array, reaches: Array, dtype: type) -> Array:
        """Those of the cells that are within some query's reach, the nearest first.

        |c - q|² - (R + r)² is one matrix product, less a bound on its rounding error.
        """
        squares_may_overflow = reaches.max() > np.finfo(dtype).max ** 0.45
        if squares_may_overflow:
            return cells
        error = 2 * rounding_error(coordinates.shape[1], dtype)
        if dtype not in self._terms:
            own = _squares(self._centres) * (1 - error) - self._radii**2 * (1 + error)
            columns = [-2 * self._centres, -2 * self._radii, own, np.ones(len(own))]
            self._terms[dtype] = np.column_stack(columns).astype(dtype)
        own = _squares(coordinates) * (1 - error) - reaches**2 * (1 + error + _MARGIN)
        terms: Array = np.column_stack([coordinates, reaches, np.ones(len(own)), own]).astype(dtype)
        blocks = _split(self._terms[dtype].take(cells, axis=0), _BALLS_AT_ONCE)
        gaps = np.concatenate([(terms @ block.T).min(axis=0) for block in blocks])
        near = cells[gaps <= underflow(dtype)]
        offsets = self._centres.take(near, axis=0) - coordinates[len(own) // 2]
        return np.take(near, _squares(offsets).argsort())


class Boxes:
    """Manhattan and Chebyshev distances fit balls badly, and rule out many more cells by these."""

    def __init__(self, coordinates: Array, gather: np.ufunc) -> None:
        """`gather` makes a distance of the differences along the axes."""
        low, high = coordinates.min(axis=1).T, coordinates.max(axis=1).T
        self._centres = (low + high) / 2
        self._halves = (high - low) / 2 * (1 + _MARGIN) + _POSITION_MARGIN * np.abs(self._centres)
        self._gather = gather

    def near_queries(self, cells: Array, coordinates: Array, reaches: Array) -> Array:
        """Those of the cells that are within some query's reach, in the same order."""
        reaches = reaches[:, None] * (1 + _MARGIN)
        near = []
        for block in _split(cells, _BOXES_AT_ONCE):
            distances = np.zeros((len(coordinates), len(block)))
            sides = zip(self._centres[:, block], self._halves[:, block], coordinates.T, strict=True)
            for centres, halves, values in sides:
                gaps = np.abs(centres - values[:, None])
                gaps -= halves
                self._gather(distances, np.maximum(gaps, 0, out=gaps), out=distances)
            near.append(block[(distances <= reaches).any(axis=0)])
        return np.concatenate(near)


def _split(items: Array, longest: int) -> list[Array]:
    """Always at least one part, even if that is empty."""
    return np.split(items, range(longest, len(items), longest))


def _squares(vectors: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", vectors, vectors))


def _enclosing(centres: Array, radii: Array | int) -> tuple[Array, Array]:
    """A ball round each run of balls."""
    middles = np.einsum("ijk->ik", centres) / centres.shape[1]
    furthest = np.sqrt(_squares(centres - middles[:, None])) + radii
    return middles, _enlarged(furthest.max(axis=1), middles)


def _enlarged(radii: Array, centres: Array) -> Array:
    return np.asarray(radii * (1 + _MARGIN) + _POSITION_MARGIN * np.sqrt(_squares(centres)))


def _table(centres: Array, radii: Array) -> dict[str, Array]:
    columns = {f"x{axis}": column for axis, column in enumerate(centres.T.copy())}
    return {"number": np.arange(len(radii)), "radius": radii} | columns
