"""The steps of a search, for queries that lie close together: bound, find, measure.

Radii are reduced distances (see `Space`), one for each query.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sqlmine.classify.neighbours.index import Index
from sqlmine.classify.neighbours.points import Array, Points, slices
from sqlmine.classify.neighbours.ranking import Pairs
from sqlmine.classify.neighbours.space import TOLERANCE
from sqlmine.classify.neighbours.tiles import Side, Tiles

_TILE_ENTRIES = 800_000
_LEAST_TILE_WIDTH = 16  # fewer queries than this get no longer a tile
_LAYERS = 16  # into which a tile is folded, to be scanned
_SUBSETS_PER_NEIGHBOUR = 3  # so that the k nearest points seldom share a subset
_MUCH_TIGHTER = 0.7  # radii that shrink to this share are worth another look at the cells
_EXACT_NUMBERS = 200_000  # held at once while measuring exactly
_NEGLIGIBLE_ERROR = TOLERANCE / 100  # relative, and far too small to decide a tie


@dataclass(frozen=True)
class Bundle:
    """Queries that are searched for together."""

    index: Index
    tiles: Tiles
    points: Points
    coordinates: Array
    side: Side
    own: Array | None
    """In leave-one-out, the training point that each query is one row of."""

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, queries: slice) -> "Bundle":
        return Bundle(
            self.index,
            self.tiles,
            self.points[queries],
            self.coordinates[queries],
            self.side[queries],
            None if self.own is None else self.own[queries],
        )

    def bound(self, cells: slice, k: int) -> Array:
        """Radii within which each query is sure to have k training rows, going by these cells."""
        return self._radii(self._tile(cells), k)

    def find(self, cells: Array, radii: Array, k: int) -> tuple[Array, Array]:
        """Queries and points: at least each query's k nearest rows, and all that tie with them."""
        cells = self._cells_in_reach(cells, radii)
        per_tile = self._cells_per_tile(_TILE_ENTRIES)

        # The nearest cells come first, and narrow the search of the rest.
        nearest, rest = cells[:per_tile], cells[per_tile:]
        first_tile = self._tile(nearest)
        tighter = np.minimum(radii, self._radii(first_tile, k))
        if len(rest) > per_tile and tighter.max() < _MUCH_TIGHTER * radii.max():
            rest = self._cells_in_reach(rest, tighter)

        threshold = self.tiles.threshold(tighter)
        found = [self._pairs_at(_few_below(first_tile, threshold), nearest)]
        for part in slices(len(rest), per_tile):
            entries = _few_below(self._tile(rest[part]), threshold)
            found.append(self._pairs_at(entries, rest[part]))
        query, point = map(np.concatenate, zip(*found, strict=True))
        return query, point

    def measure(self, query: Array, point: Array) -> Pairs:
        """These pairs, with their exact distances."""
        return self._pairs(query, point, self._exact(query, point))

    def within(self, cells: Array, radii: Array) -> Iterator[Pairs]:
        """Find and measure at least the rows within each query's radius, a tile at a time."""
        cells, threshold = self._cells_in_reach(cells, radii), self.tiles.threshold(radii)
        errors = self.tiles.error * 3 * self.side.norms
        # Most entries may pass and become pairs, so these tiles are smaller.
        for part in slices(len(cells), self._cells_per_tile(_TILE_ENTRIES // 2)):
            tile = self._tile(cells[part])
            entries = np.flatnonzero(tile <= threshold)
            query, point = self._pairs_at(entries, cells[part])
            reduced = tile.take(entries)
            unsure = np.flatnonzero(errors[query] > reduced * _NEGLIGIBLE_ERROR)
            reduced[unsure] = self._exact(query[unsure], point[unsure])
            yield self._pairs(query, point, reduced)

    def _tile(self, cells: Array | slice) -> Array:
        return self.tiles.tile(cells, self.side)

    def _cells_per_tile(self, entries: int) -> int:
        """For a tile of about so many entries, which folds evenly into layers."""
        cells = entries // max(len(self), _LEAST_TILE_WIDTH) // self.index.cells.size
        return _LAYERS * max(1, round(cells / _LAYERS))

    def _cells_in_reach(self, cells: Array, radii: Array) -> Array:
        """Those of the cells that may hold a point within some query's radius, nearest first."""
        index, reaches = self.index, self.index.euclidean(radii)
        cells = index.balls.near_queries(cells, self.coordinates, reaches, self.tiles.dtype)
        return index.boxes.near_queries(cells, self.coordinates, radii) if index.boxes else cells

    def _radii(self, tile: Array, k: int) -> Array:
        """Within which each query has k of the tile's points, besides itself."""
        wanted = k if self.own is None else k + 1
        cell_size = self.index.cells.size
        subsets = cell_size * math.ceil(_SUBSETS_PER_NEIGHBOUR * wanted / cell_size)
        if len(tile) >= 2 * subsets:
            # Deal the points into subsets. The nearest of each is a different point, so the k-th
            # of those is a bound too, and there are far fewer to sort.
            dealt = tile[: len(tile) // subsets * subsets].reshape(-1, subsets, len(self))
            tile = dealt.min(axis=0)
        if len(tile) < wanted:
            return np.full(len(self), np.inf)
        last_wanted = np.partition(tile.T.copy(), wanted - 1)[:, wanted - 1]
        return self.tiles.ceiling(last_wanted.astype(float), self.side)

    def _pairs_at(self, entries: Array, cells: Array) -> tuple[Array, Array]:
        """The query and the point of each entry of these cells' flattened tile."""
        row = entries // len(self)
        return entries - row * len(self), self.index.cells.members[cells].take(row)

    def _exact(self, query: Array, point: Array) -> Array:
        """The reduced distances of these pairs, from their own differences in float64."""
        training, reduced = self.index.points, np.empty(len(query))
        for part in slices(len(query), max(1, _EXACT_NUMBERS // training.width)):
            ours, theirs = self.points[query[part]], training[point[part]]
            reduced[part] = self.index.space.reduced_between(ours, theirs)
        return reduced

    def _pairs(self, query: Array, point: Array, reduced: Array) -> Pairs:
        rows = self.index.rows[point]
        if self.own is not None:
            rows -= point == self.own[query]
            keep = np.flatnonzero(rows)
            query, point, reduced, rows = query[keep], point[keep], reduced[keep], rows[keep]
        return Pairs(query, point, self.index.space.distances(reduced), rows)


def _few_below(tile: Array, threshold: Array) -> Array:
    """The same entries as `flatnonzero(tile <= threshold)`, but quicker where few pass.

    The tile is folded into layers, and only the spots whose least value passes are looked into.
    """
    queries = len(threshold)
    layers = tile.reshape(math.gcd(len(tile), _LAYERS), -1)
    least = layers.min(axis=0).reshape(-1, queries)
    spots = np.flatnonzero(least <= threshold)
    layer, spot = np.nonzero(layers.take(spots, axis=1) <= threshold[spots % queries])
    return np.asarray(layer * layers.shape[1] + spots[spot])
