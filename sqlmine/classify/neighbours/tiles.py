"""Quick distances between many points at once, with a proven bound on their rounding error.

A tile compares points with queries, each of which has a radius. Its value is never above the true
distance less the radius, both reduced (see `Space`). So above 0, a point is out of reach.

Points and queries are first written as rows of terms. Tiles come in stacks, of the shape
(tiles, points, queries).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sqlmine.classify.neighbours.points import Array
from sqlmine.classify.neighbours.space import TOLERANCE, Space

_SHARE_WORTH_A_WHOLE_TILE = 0.3


class Entries(NamedTuple):
    """Some entries of a stack of tiles, by their flat positions."""

    pair: Array
    point: Array
    """Among (tiles, points)."""
    query: Array
    """Among (tiles, queries)."""

    @classmethod
    def of(cls, is_wanted: Array) -> "Entries":
        _, points, queries = is_wanted.shape
        pair = np.flatnonzero(is_wanted)
        point = pair // queries
        return cls(pair, point, pair + (point // points - point) * queries)


def is_mostly_wanted(is_wanted: Array) -> bool:
    """Whether working on all of a stack is quicker than listing these entries."""
    return bool(np.count_nonzero(is_wanted) > _SHARE_WORTH_A_WHOLE_TILE * is_wanted.size)


@dataclass(frozen=True)
class Ruler:
    """Measures coordinates in one precision."""

    space: Space
    dtype: type

    @property
    def error(self) -> float:
        """Rounding moves a value by less than this × (the two points' norms + the radius).

        A sum of n products errs by at most n half-steps of the sum of their sizes, which here is
        at most twice the norms; a few more steps cover the rounding of the inputs.
        """
        return float((self.space.axes + 10) * np.finfo(self.dtype).eps)

    @property
    def underflow(self) -> float:
        """More than a sum of products can lose where they are too small for the type."""
        return float(np.finfo(self.dtype).tiny * 1e6)

    @property
    def far(self) -> float:
        """Out of all reach, for a point or a query that only fills a place."""
        return float(np.finfo(self.dtype).max / 4)

    def points(self, numbers: Array, norms: Array, is_filler: Array) -> Array:
        terms: Array = np.empty((len(numbers), numbers.shape[1] + 2), self.dtype)
        terms[:, :-2] = numbers
        terms[:, -2] = np.where(is_filler, self.far, self._offsets(norms))
        terms[:, -1] = 1
        return terms

    def queries(self, numbers: Array, norms: Array, radii: Array | float) -> Array:
        """With one more row, a filler, so that the query number -1 stands for none."""
        terms: Array = np.zeros((len(numbers) + 1, numbers.shape[1] + 2), self.dtype)
        terms[:-1, :-2] = numbers * -2 if self.space.is_euclidean else numbers
        terms[:, -2] = 1
        terms[:-1, -1] = self._offsets(norms) - radii * (1 + self.error) - self.underflow
        terms[-1, -1] = self.far
        return terms

    def tiles(self, points: Array, queries: Array, mismatches: Array | None) -> Array:
        """`mismatches` counts the categories in which each pair differs."""
        queries = queries.transpose(0, 2, 1)
        if self.space.is_euclidean:
            # |p - q|² = -2 p·q + |p|² + |q|², all in one product.
            tiles: Array = points @ queries
            return tiles if mismatches is None else self.space.combined(tiles, mismatches)

        queries = queries.copy()
        tiles = np.zeros((*points.shape[:2], queries.shape[2]), self.dtype)
        step = np.empty_like(tiles)
        for axis in range(points.shape[2] - 2):
            np.subtract(points[:, :, None, axis], queries[:, None, axis], out=step)
            self.space.gather(tiles, np.abs(step, out=step), out=tiles)
        if mismatches is not None:
            self.space.combined(tiles, mismatches)
        tiles += np.matmul(points[..., -2:], queries[:, -2:], out=step)
        return tiles

    def ceiling(self, floors: Array, norms: Array) -> Array:
        """The most that reduced distances can be, ties included, given the values at radius 0.

        A point's norm is at most 2 × (the query's norm + their reduced distance).
        """
        slack = 6 * self.error * norms + 2 * self.underflow
        return np.asarray((floors + slack) / (1 - 6 * self.error) * (1 + 8 * TOLERANCE))

    def _offsets(self, norms: Array) -> Array:
        return norms * (self.space.is_euclidean - self.error)
