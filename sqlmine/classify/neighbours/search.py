"""Searches an index for a batch of queries, on all cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from sqlmine.classify.neighbours.index import Index, Pairs, Queries
from sqlmine.classify.neighbours.ranking import Ranked
from sqlmine.classify.neighbours.space import Array, Points
from sqlmine.classify.neighbours.tiles import Tiles
from sqlmine.engine import EmbeddedEngine

_RANKED_AT_ONCE = 50  # groups × k

_T = TypeVar("_T")
_R = TypeVar("_R")


class Search:
    """Queries are taken in their own order, `order`; the `rows` handed to callbacks slice that."""

    def __init__(
        self, engine: EmbeddedEngine, index: Index, points: Points, own: Array | None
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

    def nearest(self, k: int, use: Callable[[slice, Ranked], _R]) -> list[_R]:
        """Hand each group's k nearest rows, ties included, to `use`."""
        index = self.index
        tiles, queries = self._prepare(precise=False)
        starts, homes = index.groups(self._cells, k)
        groups = self._slices(starts)

        def bound(number: int) -> Array:
            group = queries[groups[number]]
            return index.reach(tiles, tiles.tile(homes[number], group.side), group, k)

        radii = np.concatenate(self._map(bound, range(len(groups)), None))
        districts = self._districts(starts, radii)

        def finish(numbers: range) -> _R:
            """Several groups are ranked at once, since each NumPy call has a price."""
            rows = slice(groups[numbers[0]].start, groups[numbers[-1]].stop)
            found = []
            for number in numbers:
                group, cells = groups[number], index.balls.cells_of(districts[number])
                query, point = index.nearest(tiles, queries[group], cells, radii[group], k)
                found.append((query + (group.start - rows.start), point))
            query, point = map(np.concatenate, zip(*found, strict=True))
            return use(rows, Ranked.of(index.measured(queries[rows], query, point), k))

        step = max(1, min(_RANKED_AT_ONCE // k, len(groups) // 6))
        runs = [range(len(groups))[start : start + step] for start in range(0, len(groups), step)]
        return self._map(finish, runs, "Finding neighbours")

    def within(self, distances: Array, use: Callable[[slice, Iterator[Pairs]], _R]) -> list[_R]:
        """Hand each group's rows within these distances, and perhaps a few more, to `use`."""
        tiles, queries = self._prepare(precise=True)
        starts, _ = self.index.groups(self._cells, 1)
        groups = self._slices(starts)
        radii = self.index.space.reduced(distances)
        districts = self._districts(starts, radii)

        def finish(number: int) -> _R:
            rows, cells = groups[number], self.index.balls.cells_of(districts[number])
            return use(rows, self.index.within(tiles, queries[rows], cells, radii[rows]))

        return self._map(finish, range(len(groups)), "Filling windows")

    def _prepare(self, *, precise: bool) -> tuple[Tiles, Queries]:
        tiles = self.index.tiles(self._coordinates, precise=precise)
        centred = self._coordinates[:, : self._points.numbers.shape[1]]
        side = tiles.queries(centred, self._points.codes)
        return tiles, Queries(self._points, self._coordinates, side, self.own)

    def _slices(self, starts: Array) -> list[slice]:
        return [slice(*ends) for ends in pairwise([*starts.tolist(), len(self.order)])]

    def _districts(self, starts: Array, radii: Array) -> list[Array]:
        reaches = self.index.euclidean(radii)
        return self.index.balls.near_groups(self.engine, self._coordinates, starts, reaches)

    def _map(self, work: Callable[[_T], _R], tasks: Iterable[_T], step: str | None) -> list[_R]:
        """A thread for each core."""
        tasks = list(tasks)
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
