"""The one exact search, which serves kNN, Parzen windows and leave-one-out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sqlmine.classify.neighbours.candidates import Balls, Boxes
from sqlmine.classify.neighbours.cells import Cells
from sqlmine.classify.neighbours.space import TOLERANCE, Array, Points, Space
from sqlmine.classify.neighbours.tiles import Side, Tiles, rounding_error

_MOST_HOME_CELLS = 64
_MANY_CELLS = 2048
_TILE_SIZE = 800_000
_FOLD = 16
_EXACT_PAIRS = 200_000  # numbers held at once while measuring exactly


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
    coordinates: Array
    side: Side
    own: Array | None
    """In leave-one-out, the training point that each query is one row of."""

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, rows: slice) -> "Queries":
        own = None if self.own is None else self.own[rows]
        return Queries(self.points[rows], self.coordinates[rows], self.side[rows], own)


class Index:
    """Distinct training points, in cells. `rows` says how many training rows each stands for."""

    def __init__(self, space: Space, points: Points, rows: Array) -> None:
        self.space = space
        self.points = points
        self.rows = rows
        self._centre = np.median(points.numbers[:: max(1, len(points) // 256)], axis=0)
        self._numbers = points.numbers.shape[1]
        coordinates = self.coordinates(points)
        self.cells = Cells.of(coordinates)
        self._sorted = coordinates.take(self.cells.members, axis=0)
        self.balls = Balls(self._sorted)
        self._boxes = None if space.power == 2 else Boxes(self._sorted, space.gather)
        self._tiles: dict[type, Tiles] = {}

    def coordinates(self, points: Points) -> Array:
        """Scaled, centred numbers, then a 0 or 1 for each category, which never overstates it."""
        centred = points.numbers - self._centre
        centred *= self.space.weights
        return np.hstack([centred, points.codes % 2]) if points.codes.size else centred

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
        # Small groups rule out more cells, which pays only if cells are many or slow to measure.
        group = 128 if count > _MANY_CELLS or self._boxes else 256
        span = max(group // 16, 2 ** math.ceil(math.log2(4 * k / size)))
        # Few queries share more widely, since a tile has a price however small it is.
        while span < min(count, _MOST_HOME_CELLS) and len(cells) * span < group / 2 * count:
            span *= 2
        homes, firsts, sizes = np.unique(cells // span, return_index=True, return_counts=True)
        starts, spans = [], []
        for home, first, queries in zip(
            homes.tolist(), firsts.tolist(), sizes.tolist(), strict=True
        ):
            pieces = max(1, round(queries / group))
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

    def nearest(
        self, tiles: Tiles, queries: Queries, cells: Array, radii: Array, k: int
    ) -> tuple[Array, Array]:
        """Queries and points: at least each query's k nearest rows, and all that tie with them."""
        cells = self._near(tiles, queries, cells, radii)
        step = self._step(queries, _TILE_SIZE)
        # The nearest cells come first, and narrow the search of the rest.
        tile = tiles.tile(cells[:step], queries.side)
        loose, radii = radii, np.minimum(radii, self.reach(tiles, tile, queries, k))
        threshold = tiles.threshold(radii)
        found = [self._few_below(tile, threshold, cells[:step])]
        rest = cells[step:]
        if len(rest) > step and radii.max() < 0.7 * loose.max():
            rest = self._near(tiles, queries, rest, radii)
        for block in (rest[start : start + step] for start in range(0, len(rest), step)):
            found.append(self._few_below(tiles.tile(block, queries.side), threshold, block))
        query, point = map(np.concatenate, zip(*found, strict=True))
        return query, point

    def measured(self, queries: Queries, query: Array, point: Array) -> Pairs:
        return self._pairs(queries, query, point, self._exact(queries, query, point))

    def within(self, tiles: Tiles, queries: Queries, cells: Array, radii: Array) -> Iterator[Pairs]:
        """At least the rows within each query's reduced radius, a bounded block at a time."""
        cells, threshold = self._near(tiles, queries, cells, radii), tiles.threshold(radii)
        step = self._step(queries, _TILE_SIZE // 2)
        for block in (cells[start : start + step] for start in range(0, len(cells), step)):
            tile = tiles.tile(block, queries.side)
            entries = np.flatnonzero(tile <= threshold)
            query, point = self._located(entries, len(queries), block)
            reduced = tile.take(entries)
            # A tile's own value serves where its error is far too small to decide a tie.
            error = (tiles.error * 3 * queries.side.norms)[query]
            unsure = np.flatnonzero(error > reduced * (TOLERANCE / 100))
            reduced[unsure] = self._exact(queries, query[unsure], point[unsure])
            yield self._pairs(queries, query, point, reduced)

    def euclidean(self, radii: Array) -> Array:
        """How far reduced radii can reach in `coordinates`."""
        if self.space.power == 2:
            return np.asarray(np.sqrt(radii.clip(min=0)))
        return np.asarray(radii * (1 if self.space.power else self.points.width**0.5))

    def _near(self, tiles: Tiles, queries: Queries, cells: Array, radii: Array) -> Array:
        coordinates = queries.coordinates
        cells = self.balls.near_queries(cells, coordinates, self.euclidean(radii), tiles.dtype)
        return self._boxes.near_queries(cells, coordinates, radii) if self._boxes else cells

    def _step(self, queries: Queries, entries: int) -> int:
        """How many cells make a tile of about so many entries."""
        cells = entries // max(len(queries), 16) // self.cells.members.shape[1]
        return _FOLD * max(1, round(cells / _FOLD))

    def _few_below(self, tile: Array, threshold: Array, cells: Array) -> tuple[Array, Array]:
        """Where few entries pass, it is quicker to look first at the least of every several."""
        layers = tile.reshape(math.gcd(len(tile), _FOLD), -1)
        least = layers.min(axis=0).reshape(-1, len(threshold))
        spots = np.flatnonzero(least <= threshold)
        layer, spot = np.nonzero(layers.take(spots, axis=1) <= threshold[spots % len(threshold)])
        return self._located(layer * layers.shape[1] + spots[spot], len(threshold), cells)

    def _located(self, entries: Array, queries: int, cells: Array) -> tuple[Array, Array]:
        """The query and the point of each entry of a tile."""
        row = entries // queries
        return entries - row * queries, self.cells.members[cells].take(row)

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
