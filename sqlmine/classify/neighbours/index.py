"""The one exact search, which serves kNN, Parzen windows and leave-one-out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sqlmine.classify.neighbours.candidates import Boxes
from sqlmine.classify.neighbours.cells import Cells
from sqlmine.classify.neighbours.space import TOLERANCE, Array, Points, Space
from sqlmine.classify.neighbours.tiles import Side, Tiles, rounding_error

_BOX_AXES = 12
_HOME_CELLS = 8
_GROUP_SIZE = 128
_TILE_SIZE = 400_000
_EXACT_PAIRS = 1_000_000  # numbers held at once while measuring exactly


@dataclass(frozen=True)
class Pairs:
    """Queries with training points. `rows` is how many training rows the point stands for."""

    query: Array
    point: Array
    distance: Array
    rows: Array


@dataclass(frozen=True)
class Queries:
    """Points to search for, sorted so that each group of them lies close together."""

    points: Points
    side: Side
    own: Array | None
    """In leave-one-out, the training point that each query is one row of."""

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, rows: slice) -> "Queries":
        return Queries(
            self.points[rows], self.side[rows], None if self.own is None else self.own[rows]
        )


class Index:
    """Distinct training points, in cells."""

    def __init__(self, space: Space, points: Points, rows: Array) -> None:
        self.space = space
        self.points = points
        self.rows = rows
        self._centre = np.median(points.numbers[:: max(1, len(points) // 256)], axis=0)
        coordinates = self.coordinates(points)
        self._numbers = points.numbers.shape[1]
        self.cells = Cells.of(coordinates, self._numbers)
        self.box_axes = self.cells.main_axes(_BOX_AXES)
        self._sorted = coordinates.take(self.cells.members, axis=0)
        categories = [axis >= self._numbers for axis in self.box_axes]
        self.boxes = Boxes(self._sorted[..., self.box_axes], categories, space.power)
        self._tiles: dict[type, Tiles] = {}

    def coordinates(self, points: Points) -> Array:
        """Scaled and centred numbers, then codes."""
        centred = points.numbers - self._centre
        centred *= self.space.weights
        return np.hstack([centred, points.codes]) if points.codes.size else centred

    def tiles(self, coordinates: Array, *, precise: bool) -> Tiles:
        """Single precision is twice as quick, and serves if it can tell nearby points apart."""
        dtype = np.float64 if precise or not self._suits_single(coordinates) else np.float32
        if dtype not in self._tiles:
            codes = self.points.codes.take(self.cells.members, axis=0)
            centred = self._sorted[..., : self._numbers]
            self._tiles[dtype] = Tiles(self.space, centred, codes, self.cells.is_repeat, dtype)
        return self._tiles[dtype]

    def groups(self, cells: Array, k: int) -> tuple[Array, list[slice]]:
        """Cut queries, sorted by cell, into groups. Returns their starts, and their home cells."""
        count, size = self.cells.members.shape
        span = max(_HOME_CELLS, 2 ** math.ceil(math.log2(4 * k / size)))
        # Few queries share more widely, since a tile has a price however small it is.
        while span < min(count, 8 * _HOME_CELLS) and len(cells) * span < _GROUP_SIZE / 2 * count:
            span *= 2
        homes, firsts, sizes = np.unique(cells // span, return_index=True, return_counts=True)
        starts, spans = [], []
        for home, first, queries in zip(
            homes.tolist(), firsts.tolist(), sizes.tolist(), strict=True
        ):
            pieces = max(1, round(queries / _GROUP_SIZE))
            starts += [first + queries * piece // pieces for piece in range(pieces)]
            spans += [slice(home * span, (home + 1) * span)] * pieces
        return np.array(starts), spans

    def reach(self, tiles: Tiles, tile: Array, queries: Queries, k: int) -> Array:
        """A reduced distance within which each query is sure to have k training rows."""
        k += queries.own is not None
        size = self.cells.members.shape[1]
        lanes = size * math.ceil(3 * k / size)
        if len(tile) >= 2 * lanes:
            # The least of each lane belongs to a different point, so k lanes prove k points.
            tile = tile[: len(tile) // lanes * lanes].reshape(-1, lanes, tile.shape[1]).min(axis=0)
        if len(tile) < k:
            return np.full(len(queries), np.inf)
        return tiles.ceiling(
            np.partition(tile.T.copy(), k - 1)[:, k - 1].astype(float), queries.side
        )

    def nearest(self, tiles: Tiles, queries: Queries, cells: Array, radii: Array, k: int) -> Pairs:
        """At least the k nearest rows of each query, and all that tie with the k-th."""
        found = []
        for block, tile in self._blocks(tiles, queries, cells, _TILE_SIZE):
            # The nearest cells come first, and narrow the search of the rest.
            if len(found) & (len(found) - 1) == 0:
                radii = np.minimum(radii, self.reach(tiles, tile, queries, k))
                threshold = tiles.threshold(radii)
            found.append(self._within(tile, threshold, block))
        query, place, floor = map(np.concatenate, zip(*found, strict=True))
        if found[1:]:
            keep = np.flatnonzero(floor <= threshold[query])
            query, place = query[keep], place[keep]
        point = self.cells.members.take(place)
        return self._pairs(queries, query, point, self._exact(queries, query, point))

    def within(self, tiles: Tiles, queries: Queries, cells: Array, radii: Array) -> Iterator[Pairs]:
        """At least the rows within each query's reduced radius, a bounded block at a time."""
        threshold = tiles.threshold(radii)
        for block, tile in self._blocks(tiles, queries, cells, _TILE_SIZE // 4):
            query, place, reduced = self._within(tile, threshold, block)
            point = self.cells.members.take(place)
            error = tiles.error * (queries.side.norms[query] + tiles.norms.take(place))
            reduced += error
            unsure = np.flatnonzero(error > reduced * (TOLERANCE / 100))
            reduced[unsure] = self._exact(queries, query[unsure], point[unsure])
            yield self._pairs(queries, query, point, reduced)

    def _blocks(
        self, tiles: Tiles, queries: Queries, cells: Array, size: int
    ) -> Iterator[tuple[Array, Array]]:
        step = max(1, size // max(len(queries), 16) // self.cells.members.shape[1])
        for start in range(0, len(cells), step):
            block = cells[start : start + step]
            yield block, tiles.tile(block, queries.side)

    def _within(self, tile: Array, threshold: Array, cells: Array) -> tuple[Array, Array, Array]:
        """The query, the place among all cells' members, and the value of each entry that is low enough."""
        entries = np.flatnonzero(tile <= threshold)
        row = entries // tile.shape[1]
        size = self.cells.members.shape[1]
        places = (cells[:, None] * size + np.arange(size)).ravel()
        return entries - row * tile.shape[1], places[row], tile.take(entries)

    def _exact(self, queries: Queries, query: Array, point: Array) -> Array:
        reduced = np.empty(len(query))
        step = _EXACT_PAIRS // self.points.width
        for part in (slice(start, start + step) for start in range(0, len(query), step)):
            pair = queries.points[query[part]], self.points[point[part]]
            reduced[part] = self.space.reduced_between(*pair)
        return reduced

    def _pairs(self, queries: Queries, query: Array, point: Array, reduced: Array) -> Pairs:
        rows = self.rows[point]
        if queries.own is not None:
            rows -= point == queries.own[query]
            keep = np.flatnonzero(rows)
            query, point, reduced, rows = query[keep], point[keep], reduced[keep], rows[keep]
        return Pairs(query, point, self.space.distances(reduced), rows)

    def _suits_single(self, coordinates: Array) -> bool:
        sample = self._sorted[:: max(1, len(self._sorted) // 64), :, : self._numbers]
        spacing = (
            self.space.norms(sample[:, 1:] - sample[:, :1]).mean(axis=1)
            if sample.shape[1] > 1
            else 0
        )
        blur = rounding_error(self._numbers, np.float32) * self.space.norms(sample[:, 0]) + 1e-25
        largest = max(
            max(each.max(initial=0), -each.min(initial=0)) for each in (self._sorted, coordinates)
        )
        return bool(largest < 1e15 and (not self._numbers or np.mean(spacing > 100 * blur) > 0.8))
