"""Rules out whole cells, by the box or the ball that holds each.

Boxes fit best where the axes are few, and always for Manhattan and Chebyshev distances. With many
axes a ball does as well, and costs far less to test.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sqlmine.classify.neighbours.points import Array, cached_runs, slices, spread_sample
from sqlmine.classify.neighbours.space import Space
from sqlmine.classify.neighbours.tiles import Ruler

_MOST_BOXED_AXES = 20
_CHILDREN = 4  # of a box
_PAIRS_AT_ONCE = 250_000
_NUMBERS_AT_ONCE = 40_000
_TRIAL_PAIRS = 128

# What a step costs, in the time that a tile takes for one point.
_COST_OF_AN_AXIS, _COST_OF_A_PAIR = 1.5, 60


class Near(NamedTuple):
    """Queries with the runs of points that may be within their reach, sorted by run."""

    query: Array
    run: Array
    runs: int
    """Into how many runs the points are cut."""


def are_boxed(space: Space) -> bool:
    return space.axes <= _MOST_BOXED_AXES or not space.is_euclidean


def outlines(ruler: Ruler, by_cell: Array) -> "Boxes | Balls":
    """For coordinates of the shape (cells, points, axes)."""
    return (Boxes if are_boxed(ruler.space) else Balls)(ruler, by_cell)


def gaps(space: Space, coordinates: Array, low: Array, high: Array) -> Array:
    """The reduced distances from points to boxes, along the last axis."""
    nearest = np.maximum(low, coordinates)
    np.minimum(nearest, high, out=nearest)
    nearest -= coordinates
    return space.norms_of_scratch(nearest.reshape(-1, space.axes))


class Boxes:
    """A box round each cell, and larger ones round those."""

    def __init__(self, ruler: Ruler, by_cell: Array) -> None:
        self._ruler, self._points = ruler, by_cell.shape[0] * by_cell.shape[1]
        low, high = (np.empty_like(by_cell[:, 0]) for _ in range(2))
        for cells in cached_runs(by_cell):
            by_point = by_cell[cells].transpose(1, 0, 2).copy()
            low[cells], high[cells] = by_point.min(axis=0), by_point.max(axis=0)
        # From the top down, a row for each box, with the corners of its children side by side.
        self._levels: list[tuple[Array, Array]] = []
        while len(low) > 1:
            shape = (-1, min(_CHILDREN, len(low)), low.shape[1])
            low, high = low.reshape(shape), high.reshape(shape)
            self._levels.insert(0, (low.reshape(len(low), -1), high.reshape(len(low), -1)))
            low, high = low.min(axis=1), high.max(axis=1)

    def near(self, coordinates: Array, radii: Array) -> Iterator[Near]:
        norms = self._ruler.space.norms(coordinates)
        limits: Array = self._ruler.ceiling(radii, norms).astype(self._ruler.dtype)
        queries = np.tile(coordinates, _CHILDREN), np.tile(limits[:, None], _CHILDREN)
        everyone = np.arange(len(radii))
        return self._descend(queries, Near(everyone, np.zeros_like(everyone), 1), level=0)

    def _descend(self, queries: tuple[Array, Array], near: Near, level: int) -> Iterator[Near]:
        if not self._is_worth_descending(queries, near, level):
            yield _sorted_by_run(near)
            return
        for part in slices(len(near.query), _PAIRS_AT_ONCE):
            children = self._children(queries, near.query[part], near.run[part], level)
            yield from self._descend(queries, children, level + 1)

    def _children(self, queries: tuple[Array, Array], query: Array, box: Array, level: int) -> Near:
        """Those children of each box that are within its query's reach."""
        space, (low, high) = self._ruler.space, self._levels[level]
        children = low.shape[1] // space.axes
        coordinates, limits = queries[0][:, : low.shape[1]], queries[1][:, :children]
        is_near = np.empty((len(query), children), bool)
        for part in slices(len(query), _NUMBERS_AT_ONCE // low.shape[1]):
            ours, theirs = query[part], box[part]
            corners = low.take(theirs, axis=0), high.take(theirs, axis=0)
            distances = gaps(space, coordinates.take(ours, axis=0), *corners)
            np.less_equal(distances.reshape(-1, children), limits.take(ours, 0), out=is_near[part])
        entries = np.flatnonzero(is_near)
        pair = entries // children
        child = entries + (box.take(pair) - pair) * children
        return Near(query.take(pair), child, len(low) * children)

    def _is_worth_descending(self, queries: tuple[Array, Array], near: Near, level: int) -> bool:
        """Small boxes are tested only if, in a trial, they rule out enough points to pay for it."""
        if level == len(self._levels) or not len(near.query):
            return False
        space, points = self._ruler.space, self._points / near.runs / _CHILDREN
        cost_of_a_point = 1 + space.axes / 30 if space.is_euclidean else space.axes
        measuring, testing = points * cost_of_a_point, _COST_OF_AN_AXIS * space.axes
        if measuring > 4 * (testing + _COST_OF_A_PAIR) or len(near.query) <= _TRIAL_PAIRS:
            return True
        tried = spread_sample(len(near.query), _TRIAL_PAIRS)
        kept = self._children(queries, near.query[tried], near.run[tried], level)
        share = len(kept.query) / len(near.query[tried]) / _CHILDREN
        pairs_saved = 1 / _CHILDREN - share
        return bool(testing < (1 - share) * measuring + pairs_saved * _COST_OF_A_PAIR)


class Balls:
    """A ball (c, R) round each cell. For a query (q, r), |c - q|² - (R + r)² is one product."""

    def __init__(self, ruler: Ruler, by_cell: Array) -> None:
        self._ruler, norms = ruler, ruler.space.norms
        centres: Array = np.full(by_cell.shape[1], 1 / by_cell.shape[1], ruler.dtype) @ by_cell
        furthest: Array = np.empty(len(centres), ruler.dtype)
        for cells in cached_runs(by_cell):
            furthest[cells] = norms(by_cell[cells] - centres[cells, None]).max(axis=1)
        furthest += ruler.underflow
        own = self._own(norms(centres), furthest)
        self._terms = np.column_stack([centres, np.sqrt(furthest), own, np.ones_like(own)])

    def near(self, coordinates: Array, radii: Array) -> Iterator[Near]:
        own = self._own(self._ruler.space.norms(coordinates), radii)
        columns = [-2 * coordinates, -2 * np.sqrt(radii), np.ones_like(own), own]
        queries: Array = np.column_stack(columns).astype(self._ruler.dtype)
        for cells in slices(len(self._terms), _PAIRS_AT_ONCE // len(queries)):
            entries = np.flatnonzero(self._terms[cells] @ queries.T <= self._ruler.underflow)
            cell = entries // len(queries)
            yield Near(entries - cell * len(queries), cell + cells.start, len(self._terms))

    def _own(self, norms: Array, squared_radii: Array) -> Array:
        error = 2 * self._ruler.error
        return np.asarray(norms * (1 - error) - squared_radii * (1 + error))


def _sorted_by_run(near: Near) -> Near:
    """Sorting one small key is several times quicker than `argsort`."""
    bits = int(near.query.max(initial=0)).bit_length()
    keys = ((near.run << bits) | near.query).astype(np.min_scalar_type(near.runs << bits | 1 << 16))
    keys.sort()
    keys = keys.astype(np.intp)
    return Near(keys & ((1 << bits) - 1), keys >> bits, near.runs)
