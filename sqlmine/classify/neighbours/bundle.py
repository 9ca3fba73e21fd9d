"""The steps of a search, for some queries and one block: bound, find, measure.

Radii are reduced distances (see `Space`), one for each query.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sqlmine.classify.neighbours.ballots import Ballots
from sqlmine.classify.neighbours.block import Block, Measures
from sqlmine.classify.neighbours.cores import Cores
from sqlmine.classify.neighbours.left_out import LeftOut
from sqlmine.classify.neighbours.outlines import Near
from sqlmine.classify.neighbours.points import Array, Points, slices
from sqlmine.classify.neighbours.ranking import Pairs
from sqlmine.classify.neighbours.space import TOLERANCE
from sqlmine.classify.neighbours.tiles import Entries, is_mostly_wanted

_TILE_ENTRIES = 250_000  # in a stack, which then stays in the cache
_WIDEST_TILE = 256  # queries
_TILES_PER_RUN = 3  # so that few places in them stay empty

_HOME_POINTS_PER_AXIS = 32
_HOME_POINTS_PER_NEIGHBOUR = 4
_LARGEST_HOME = 2048  # points, for 5 neighbours
_WIDER = 8  # how much larger a home gets if it held too few
_SUBSETS_PER_NEIGHBOUR = 3  # so that the k nearest points seldom share a subset

_MOST_CANDIDATES = 2_000_000  # held before they are thinned out
_PAIRS_AT_ONCE = 30_000  # work on more would leave the cache
_EXACT_NUMBERS = 60_000  # held at once while measuring exactly
_NEGLIGIBLE_ERROR = TOLERANCE / 100  # relative, and far too small to decide a tie


class _Candidates(NamedTuple):
    """Queries with places in the block, and the least that their reduced distance can be."""

    query: Array
    place: Array
    floor: Array

    def where(self, is_kept: Array) -> "_Candidates":
        kept = np.flatnonzero(is_kept)
        return _Candidates(*(column.take(kept) for column in self))


class _Stack(NamedTuple):
    """Tiles, and the queries and places that broadcast to them. The query -1 only fills a place."""

    values: Array
    query: Array
    place: Array

    def listed(self, is_wanted: Array, radii: Array) -> _Candidates:
        entries = Entries.of(is_wanted)
        query, place = self.query.take(entries.query), self.place.take(entries.point)
        return _Candidates(query, place, self.values.take(entries.pair) + radii.take(query))


@dataclass(frozen=True)
class Bundle:
    """Queries that are searched for together. They are quickest if they lie close together."""

    cores: Cores
    block: Block
    measures: Measures
    points: Points
    left_out: LeftOut | None

    def bound(self, cell: Array, k: int) -> Array:
        """Radii within which each query is sure to have k rows, going by the points round it.

        `cell` is the one in which each query falls, and rises. A radius is infinite if the whole
        block has too few points.
        """
        needed = self.left_out.points_needed(k) if self.left_out else k
        terms = self._terms(radii=0)
        floors, query = np.full(len(cell) + 1, np.inf), np.arange(len(cell))
        for homes in self._numbers_of_homes(needed):
            near = Near(query, cell[query] * homes // self.block.cells, homes)
            for stack in self._stacks(terms, near):
                floors[stack.query[:, 0]] = self._kth_least(stack, needed)
            query = query[floors[query] >= self.measures.ruler.far / 2]
            floors[query] = np.inf
        return self.measures.ruler.ceiling(floors[:-1], self._norms)

    def nearest(self, radii: Array, k: int) -> Pairs:
        """Find and measure at least each query's k nearest rows, and all that tie with them."""
        radii = self._finite(radii)
        found, held, most = [], 0, _MOST_CANDIDATES
        for stack in self._find(radii):
            found.append(stack.listed(stack.values <= 0, radii))
            held += len(found[-1].query)
            if held > most:
                found = [self._thinned(found, radii, k)]
                held = len(found[0].query)
                most = max(most, 2 * held)
        query, place, _ = self._thinned(found, radii, k)
        ballots = self._ballots(query, place, self._exact(query, place))
        pairs = Pairs(point=self.block.ids.take(place), **vars(ballots))
        return pairs[np.flatnonzero(pairs.rows)] if self.left_out else pairs

    def within(self, radii: Array, *, is_edge_enough: bool) -> Iterator[Ballots]:
        """Find and measure at least the rows within each query's radius, a few at a time.

        A tile's value serves as the distance where its error is negligible, or if `is_edge_enough`,
        wherever it shows that a row is well inside.
        """
        radii = self._finite(radii)
        errors = (
            8 * self.measures.ruler.error * (self._norms + radii) + self.measures.ruler.underflow
        )
        well_inside, least_sure = radii * (1 - 8 * TOLERANCE) - errors, errors / _NEGLIGIBLE_ERROR
        for stack in self._find(radii):
            is_near = stack.values <= 0
            if not is_edge_enough and is_mostly_wanted(is_near):
                yield from self._whole_tiles(stack, radii, least_sure)
                continue
            found = stack.listed(is_near, radii)
            for part in slices(len(found.query), _PAIRS_AT_ONCE):
                query, place, reduced = (column[part] for column in found)
                if is_edge_enough:
                    unsure = np.flatnonzero(np.abs(reduced, out=reduced) >= well_inside.take(query))
                else:
                    unsure = np.flatnonzero(reduced <= least_sure.take(query))
                reduced[unsure] = self._exact(query[unsure], place[unsure])
                yield self._ballots(query, place, reduced)

    def _whole_tiles(self, stack: _Stack, radii: Array, least_sure: Array) -> Iterator[Ballots]:
        for part in slices(len(stack.values), _PAIRS_AT_ONCE // stack.values[0].size):
            reduced, query, place = (array[part] for array in stack)
            reduced += radii.take(query)
            unsure = Entries.of(reduced <= least_sure.take(query))
            exact = self._exact(query.take(unsure.query), place.take(unsure.point))
            reduced.put(unsure.pair, exact)
            ballots = self._ballots(query, place, reduced)
            yield replace(ballots, rows=ballots.rows.astype(float))  # once, for all the windows

    @cached_property
    def _coordinates(self) -> Array:
        return self.block.space.coordinates(self.points, self.measures.ruler.dtype)

    @cached_property
    def _numbers(self) -> Array:
        """The coordinates without those of the categories."""
        return self._coordinates[:, : len(self.block.space.centre)]

    @cached_property
    def _norms(self) -> Array:
        return self.block.space.norms(self._numbers).astype(np.float64)

    def _terms(self, radii: Array | float) -> Array:
        return self.measures.ruler.queries(self._numbers, self._norms, radii)

    def _finite(self, radii: Array) -> Array:
        """No radius need reach beyond the whole block."""
        everything = 3 * (self._norms + self.measures.largest_norm + self.points.codes.shape[1])
        return np.asarray(np.minimum(radii, everything))

    def _numbers_of_homes(self, needed: int) -> Iterator[int]:
        """Into how many homes to cut the block: branches of its tree, ever fewer and larger."""
        for_axes = min(_HOME_POINTS_PER_AXIS * self.block.space.axes, _LARGEST_HOME)
        points = max(for_axes * math.sqrt(needed / 5), _HOME_POINTS_PER_NEIGHBOUR * needed)
        homes = self.block.cells >> max(0, round(math.log2(points / self.block.cell_size)))
        while homes > 1:
            yield homes
            homes //= _WIDER
        yield 1

    def _kth_least(self, stack: _Stack, k: int) -> Array:
        """(tiles, queries): a value that k of each query's points do not exceed."""
        values = stack.values
        tiles, points, queries = values.shape
        if points < k:
            return np.full((tiles, queries), np.inf)
        if self.left_out:
            hidden = self.left_out.hidden(stack.query, self.block.ids.take(stack.place))
            values = values if hidden is None else np.where(hidden, np.inf, values)
        # Deal the points into subsets. The nearest of each is a different point, so the k-th of
        # those is a bound too, and there are far fewer to sort.
        folds = 1 << max(1, points // (_SUBSETS_PER_NEIGHBOUR * k)).bit_length() - 1
        folds = math.gcd(folds, points)
        least = values.reshape(tiles, folds, -1, queries).min(axis=1).transpose(0, 2, 1).copy()
        least.partition(k - 1)
        return np.asarray(least[..., k - 1])

    def _find(self, radii: Array) -> Iterator[_Stack]:
        """The tiles of the cells that are in reach. A value above 0 rules out a point."""
        terms = self._terms(radii)
        for near in self.measures.outlines.near(self._coordinates, radii):
            yield from self._stacks(terms, near)

    def _stacks(self, terms: Array, near: Near) -> Iterator[_Stack]:
        """The tiles of each run of points, with the queries that are near it."""
        if not len(near.query):
            return
        queries, runs = _dealt(near)
        by_run = self.measures.terms.reshape(near.runs, -1, terms.shape[1])
        points = by_run.shape[1]
        if points * queries.shape[1] > _TILE_ENTRIES:
            narrower = 1 << max(1, _TILE_ENTRIES // points).bit_length() - 1
            queries, runs = queries.reshape(-1, narrower), runs.repeat(queries.shape[1] // narrower)
        for part in slices(len(runs), _TILE_ENTRIES // (points * queries.shape[1])):
            self.cores.stop_if_abandoned()
            ours, run = queries[part], runs[part]
            theirs = _runs(by_run, run)
            mismatches = self._mismatches(ours, run, near.runs)
            values = self.measures.ruler.tiles(theirs, terms.take(ours, axis=0), mismatches)
            places = (run * points)[:, None] + np.arange(points)
            yield _Stack(values, ours[:, None], places[:, :, None])

    def _mismatches(self, queries: Array, run: Array, runs: int) -> Array | None:
        count = self.points.codes.shape[1]
        if not count:
            return None
        theirs = self.block.measurable.codes.reshape(runs, -1, count).take(run, axis=0)
        ours = self.points.codes.take(queries, axis=0).transpose(2, 0, 1).copy()
        mismatches = np.zeros((*theirs.shape[:2], queries.shape[1]), np.min_scalar_type(count))
        for category in range(count):
            mismatches += (theirs[:, :, None, category] != ours[category, :, None]).view(np.uint8)
        return mismatches

    def _thinned(self, found: list[_Candidates], radii: Array, k: int) -> _Candidates:
        """Those that may still be among the k nearest, now that more points have been seen."""
        empty = _Candidates(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))
        candidates = _Candidates(*map(np.concatenate, zip(empty, *found, strict=True)))
        needed = self.left_out.points_needed(k) if self.left_out else k
        if self.left_out:
            hidden = self.left_out.hidden(candidates.query, self.block.ids[candidates.place])
            candidates = candidates if hidden is None else candidates.where(~hidden)
        if not len(candidates.query):
            return candidates
        kth = _kth_of_each(candidates.query, candidates.floor, len(radii), needed)
        ruler = self.measures.ruler
        tighter = ruler.ceiling(kth + 3 * ruler.error * radii, self._norms)
        return candidates.where(candidates.floor <= tighter.take(candidates.query))

    def _exact(self, query: Array, place: Array) -> Array:
        """The reduced distances of these pairs, from their own differences in float64."""
        training, reduced = self.block.measurable, np.empty(len(query))
        for part in slices(len(query), _EXACT_NUMBERS // training.width):
            ours, theirs = self.points[query[part]], training[place[part]]
            reduced[part] = self.block.space.reduced_between(ours, theirs)
        return reduced

    def _ballots(self, query: Array, place: Array, reduced: Array) -> Ballots:
        block, rows = self.block, self.block.rows.take(place)
        if self.left_out:
            rows = self.left_out.rows_that_count(query, block.ids.take(place), rows)
        return Ballots(query, block.classes.take(place), rows, block.space.distances(reduced))


def _runs(by_run: Array, runs: Array) -> Array:
    """Those runs, which rise. Where they are one, or one after another, nothing is copied."""
    first, last = runs[0], runs[-1]
    if first == last:
        return np.broadcast_to(by_run[first], (len(runs), *by_run.shape[1:]))
    if last - first == len(runs) - 1 and np.diff(runs).all():
        return by_run[first : last + 1]
    return by_run.take(runs, axis=0)


def _dealt(near: Near) -> tuple[Array, Array]:
    """Each run's queries, dealt into rows of one length; and the run of each row."""
    firsts = np.flatnonzero(np.append(True, near.run[1:] != near.run[:-1]))
    counts = np.diff(firsts, append=len(near.run))
    usual = 2 ** round(math.log2(max(1, counts.mean() / _TILES_PER_RUN)))
    width = min(usual, _WIDEST_TILE)
    rows = -(-counts // width)
    shifts = (rows.cumsum() - rows) * width - firsts
    queries = np.full(rows.sum() * width, -1)
    queries[np.arange(len(near.query)) + shifts.repeat(counts)] = near.query
    return queries.reshape(-1, width), near.run[firsts].repeat(rows)


def _kth_of_each(query: Array, value: Array, queries: int, k: int) -> Array:
    """At least the k-th least value of each query; infinity if it has fewer."""
    # The bits of a positive float sort as it does, so one sort of whole numbers orders both.
    query_bits = np.uint64(queries.bit_length())
    value_bits = np.uint64(64) - query_bits
    keys = np.abs(value.clip(min=0)).view(np.uint64) >> query_bits
    keys |= query.astype(np.uint64) << value_bits
    keys.sort()
    counts = np.bincount(query, minlength=queries)
    kth = keys.take(counts.cumsum() - counts + k - 1, mode="clip")
    rounded_up = ((kth + np.uint64(1)) << query_bits).view(np.float64)
    return np.where(counts >= k, rounded_up, np.inf)
