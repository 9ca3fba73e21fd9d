"""The one exact search, which serves kNN, Parzen windows and leave-one-out, on all cores."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from sqlmine.classify.neighbours.bundle import Bundle
from sqlmine.classify.neighbours.index import Index
from sqlmine.classify.neighbours.points import Array, Points, slices
from sqlmine.classify.neighbours.ranking import Neighbours, Pairs
from sqlmine.engine import EmbeddedEngine

# Small bundles rule out more cells, which pays only if cells are many or slow to measure.
_SMALL_BUNDLE, _LARGE_BUNDLE = 128, 256
_MANY_CELLS = 2048

_QUERIES_PER_HOME_CELL = 16
_HOME_POINTS_PER_NEIGHBOUR = 4
_MOST_HOME_CELLS = 64

_RANKED_AT_ONCE = 50  # bundles × k, since each NumPy call has a price
_LEAST_TASKS = 6  # so that the threads share the work evenly

_T = TypeVar("_T")
_R = TypeVar("_R")


class _Cut(NamedTuple):
    """A bundle's place among the queries, and its home: the run of cells in which they fall."""

    queries: slice
    home: slice


class Search:
    """A batch of queries, sorted by cell. `order` gives the original place of each.

    Results come in the sorted order. A callback gets the slice of it that its pairs are for, and
    they number its queries from 0.
    """

    def __init__(
        self, engine: EmbeddedEngine, index: Index, points: Points, own: Array | None = None
    ) -> None:
        self.engine = engine
        self.index = index
        coordinates = index.coordinates(points)
        cells = index.cells.locate(coordinates)
        self.order = cells.argsort(kind="stable")
        self.own = None if own is None else own[self.order]
        self._cells = cells[self.order]
        self._points = points[self.order]
        self._coordinates = coordinates.take(self.order, axis=0)

    @classmethod
    def leaving_out(cls, engine: EmbeddedEngine, index: Index, points: Array) -> Self:
        """A search round training points, each of which leaves out one of its own rows."""
        return cls(engine, index, index.points[points], own=points)

    def places(self) -> Array:
        """Where each query went in the sorted order."""
        places = np.empty_like(self.order)
        places[self.order] = np.arange(len(places))
        return places

    def nearest(self, k: int, use: Callable[[slice, Neighbours], _R]) -> list[_R]:
        """Hand the queries' k nearest rows, ties included, to `use`, a few bundles at a time."""
        queries = self._as_bundle(self.index.quickest_dtype(self._coordinates))
        cuts = self._cut(k)
        bounds = self._map(lambda cut: queries[cut.queries].bound(cut.home, k), cuts)
        radii = np.concatenate(bounds)
        regions = self._regions_in_reach(cuts, radii)

        def find_and_rank(bundles: slice) -> _R:
            start, stop = cuts[bundles][0].queries.start, cuts[bundles][-1].queries.stop
            found = []
            for cut, near in zip(cuts[bundles], regions[bundles], strict=True):
                cells = self.index.balls.cells_of(near)
                query, point = queries[cut.queries].find(cells, radii[cut.queries], k)
                found.append((query + (cut.queries.start - start), point))
            query, point = map(np.concatenate, zip(*found, strict=True))
            pairs = queries[start:stop].measure(query, point)
            return use(slice(start, stop), Neighbours.of(pairs, k))

        per_task = max(1, min(_RANKED_AT_ONCE // k, len(cuts) // _LEAST_TASKS))
        return self._map(find_and_rank, slices(len(cuts), per_task), "Finding neighbours")

    def within(self, distances: Array, use: Callable[[slice, Iterator[Pairs]], _R]) -> list[_R]:
        """Hand each bundle's rows within these distances, and perhaps a few more, to `use`."""
        queries = self._as_bundle(np.float64)
        cuts = self._cut(k=1)
        radii = self.index.space.reduced(distances)
        regions = self._regions_in_reach(cuts, radii)

        def find(bundle: int) -> _R:
            part, cells = cuts[bundle].queries, self.index.balls.cells_of(regions[bundle])
            return use(part, queries[part].within(cells, radii[part]))

        return self._map(find, range(len(cuts)), "Filling windows")

    def distances_at(self, ranks: Array) -> Array:
        """(ranks, queries): the distance of the neighbour at each rank."""
        return np.hstack(self.nearest(ranks.max(), lambda _, found: found.distances_at(ranks)))

    def _as_bundle(self, dtype: type) -> Bundle:
        tiles = self.index.tiles(dtype)
        side = tiles.queries(self.index.numbers_in(self._coordinates), self._points.codes)
        return Bundle(self.index, tiles, self._points, self._coordinates, side, self.own)

    def _cut(self, k: int) -> list[_Cut]:
        """Cut the queries into bundles of about one size, each with a single home."""
        is_slow = len(self.index.cells) > _MANY_CELLS or self.index.boxes is not None
        size = _SMALL_BUNDLE if is_slow else _LARGE_BUNDLE
        home_cells = self._home_cells(size, k)
        homes, firsts, counts = np.unique(
            self._cells // home_cells, return_index=True, return_counts=True
        )
        cuts = []
        for home, first, count in np.column_stack([homes, firsts, counts]).tolist():
            cells = slice(home * home_cells, (home + 1) * home_cells)
            bundles = max(1, round(count / size))
            edges = [first + count * bundle // bundles for bundle in range(bundles + 1)]
            cuts += [_Cut(slice(start, stop), cells) for start, stop in pairwise(edges)]
        return cuts

    def _home_cells(self, bundle_size: int, k: int) -> int:
        """How many cells make a home: a power of two, so that it is a branch of their tree."""
        cells = self.index.cells
        for_neighbours: int = 2 ** math.ceil(math.log2(_HOME_POINTS_PER_NEIGHBOUR * k / cells.size))
        count = max(bundle_size // _QUERIES_PER_HOME_CELL, for_neighbours)
        # Few queries share more widely, since a tile has a price however small it is.
        for_half_a_bundle = bundle_size / 2 * len(cells) / len(self.order)
        while count < min(len(cells), _MOST_HOME_CELLS, for_half_a_bundle):
            count *= 2
        return count

    def _regions_in_reach(self, cuts: Sequence[_Cut], radii: Array) -> Array:
        """(bundles, regions): whether the region may hold a neighbour. SQL decides this."""
        starts = np.array([cut.queries.start for cut in cuts])
        reaches = self.index.euclidean(radii)
        return self.index.balls.near_bundles(self.engine, self._coordinates, starts, reaches)

    def _map(self, work: Callable[[_T], _R], tasks: Sequence[_T], step: str = "") -> list[_R]:
        """A thread for each core. `step` names the work in the progress display."""
        if len(tasks) == 1:
            return [work(tasks[0])]
        pool = ThreadPoolExecutor(self.engine.threads)
        results = []
        try:
            for result in pool.map(work, tasks):
                results.append(result)
                if step:
                    self.engine.progress(step, len(results), len(tasks))
        finally:
            pool.shutdown(cancel_futures=True)
        return results


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads would compete with ours, and go on spinning after even a small product."""
    with _blas().limit(limits=1, user_api="blas"):
        yield


@cache
def _blas() -> Any:
    return ThreadpoolController()
