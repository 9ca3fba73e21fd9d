"""The one exact search, which serves kNN, Parzen windows and leave-one-out, on all cores.

1. Bound: the points round a query prove a radius within which it has k neighbours.
2. Find: every cell, and then every point, that must lie beyond that radius is ruled out.
3. Measure: the points that are left get their exact distances, and their ranks.

The caller then votes. A window has its radius from the start, so it skips the first step.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from sqlmine.classify.neighbours.ballots import Ballots
from sqlmine.classify.neighbours.block import Block
from sqlmine.classify.neighbours.bundle import Bundle
from sqlmine.classify.neighbours.cores import Cores
from sqlmine.classify.neighbours.index import Index, Reach
from sqlmine.classify.neighbours.left_out import LeftOut
from sqlmine.classify.neighbours.points import Array, Points, slices
from sqlmine.classify.neighbours.ranking import Neighbours, Pairs
from sqlmine.classify.neighbours.space import fits_float32

_SMALLEST_BUNDLE, _LARGEST_BUNDLE = 256, 4096  # queries
_BUNDLES_PER_CORE = 2  # at least, so that the threads share the work evenly
_NEIGHBOURS_PER_BUNDLE = 50_000

_R = TypeVar("_R")


class Search:
    """A batch of queries, sorted by cell. `order` gives the original place of each.

    Results come in the sorted order. A callback gets the slice of it that its pairs are for, and
    they number its queries from 0.
    """

    def __init__(
        self, cores: Cores, index: Index, points: Points, left_out: LeftOut | None = None
    ) -> None:
        self._cores, self._index, space = cores, index, index.space
        measurable = space.measurable(points)
        coordinates = space.coordinates(measurable, np.float32)
        homes, cells = index.locate(coordinates)
        self.order = (homes << 32 | cells).argsort()
        self.left_out = None if left_out is None else left_out[self.order]
        self._homes, self._cells = homes[self.order], cells[self.order]
        self._points = points[self.order]
        self._measurable = self._points if measurable is points else measurable[self.order]
        self._fits_float32 = fits_float32(coordinates)

    def __len__(self) -> int:
        return len(self.order)

    def places(self) -> Array:
        """Where each query went in the sorted order."""
        places: Array = np.empty_like(self.order)
        places[self.order] = np.arange(len(places))
        return places

    def nearest(self, k: int, use: Callable[[slice, Neighbours], _R]) -> list[_R]:
        """Hand the queries' k nearest rows, ties included, to `use`, a bundle at a time."""
        reach, cuts = Reach(self._points, k=k), self._cut(slice(0, len(self)), k)
        if self._index.blocks == 1:
            bundle = self._bundles(self._index.block(0, reach))

            def search(queries: slice) -> _R:
                ours = bundle(queries)
                radii = ours.bound(self._cells[queries], k)
                return use(queries, Neighbours.of(ours.nearest(radii, k), k))

            return self._cores.map(search, cuts, "Finding neighbours")

        radii = self._bound_at_home(k)
        found: dict[int, list[Pairs]] = {cut.start: [] for cut in cuts}

        def find(queries: slice, bundle: Bundle) -> None:
            found[queries.start].append(bundle.nearest(radii[queries], k))

        def rank(queries: slice) -> _R:
            return use(queries, Neighbours.of(Pairs.joined(found.pop(queries.start)), k))

        self._visit_blocks(cuts, radii, find, "Finding neighbours")
        return self._cores.map(rank, cuts)

    def within(
        self,
        distances: Array,
        use: Callable[[slice, Iterator[Ballots]], None],
        *,
        is_edge_enough: bool,
    ) -> None:
        """Hand the rows within these distances, and perhaps a few more, to `use`.

        It is called for each bundle once for each block. If `is_edge_enough`, a distance need only
        be on the right side of the edge, which is quicker.
        """
        radii = self._index.space.reduced(distances)

        def find(queries: slice, bundle: Bundle) -> None:
            use(queries, bundle.within(radii[queries], is_edge_enough=is_edge_enough))

        cuts = self._cut(slice(0, len(self)), k=1)
        self._visit_blocks(cuts, radii, find, "Filling windows", is_exact=not is_edge_enough)

    def distances_at(self, ranks: Array) -> Array:
        """(ranks, queries): the distance of the neighbour at each rank."""
        return np.hstack(self.nearest(int(ranks.max()), lambda _, found: found.distances_at(ranks)))

    def _bound_at_home(self, k: int) -> Array:
        """Each query's radius, from the block in which it falls."""
        radii = np.empty(len(self))

        def bound(home: int, queries: slice) -> None:
            bundle = self._bundles(self._index.block(home))
            cuts = self._cut(queries, k)
            bounds = self._cores.map(lambda cut: bundle(cut).bound(self._cells[cut], k), cuts)
            radii[queries] = np.concatenate(bounds)

        homes, firsts, counts = np.unique(self._homes, return_index=True, return_counts=True)
        for home, first, count in zip(homes, firsts, counts, strict=True):
            bound(home, slice(first, first + count))
        return radii

    def _visit_blocks(
        self,
        cuts: list[slice],
        radii: Array,
        work: Callable[[slice, Bundle], None],
        step: str,
        *,
        is_exact: bool = False,
    ) -> None:
        """Fetch each block that some bundle reaches, and work on it with those bundles."""
        index = self._index

        def visit(block: Block, visitors: list[slice]) -> None:
            if len(block.points):
                bundle = self._bundles(block, is_exact=is_exact)
                self._cores.map(lambda cut: work(cut, bundle(cut)), visitors, step)

        if index.blocks == 1:
            visit(index.block(0, Reach(self._points, radii=radii)), cuts)
            return
        coordinates = index.space.coordinates(self._measurable, np.float64)
        for number in range(index.blocks):
            near = [cut for cut in cuts if index.is_in_reach(number, coordinates[cut], radii[cut])]
            if near:
                visit(index.block(number), near)

    def _bundles(self, block: Block, *, is_exact: bool = False) -> Callable[[slice], Bundle]:
        """Makes bundles for this block. Tiles that serve as distances must be in float64."""
        measures = block.quickest_measures(self._fits_float32 and not is_exact)

        def bundle(queries: slice) -> Bundle:
            left_out = None if self.left_out is None else self.left_out[queries]
            return Bundle(self._cores, block, measures, self._measurable[queries], left_out)

        return bundle

    def _cut(self, queries: slice, k: int) -> list[slice]:
        """Into bundles of about one size, and about as many for each core."""
        count, cores = queries.stop - queries.start, self._cores.count
        largest = max(1, min(_LARGEST_BUNDLE, _NEIGHBOURS_PER_BUNDLE // k))
        rounds = max(_BUNDLES_PER_CORE, -(-count // (largest * cores)))
        size = max(-(-count // (rounds * cores)), min(_SMALLEST_BUNDLE, largest))
        return [
            slice(queries.start + cut.start, min(queries.start + cut.stop, queries.stop))
            for cut in slices(count, size)
        ]
