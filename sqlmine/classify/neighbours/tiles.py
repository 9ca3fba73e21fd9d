"""Quick distances between blocks of points, with a proven bound on their rounding error."""

from dataclasses import dataclass

import numpy as np

from sqlmine.classify.neighbours.points import Array
from sqlmine.classify.neighbours.space import TOLERANCE, Space


@dataclass(frozen=True)
class Side:
    """Points made ready for one side of a tile."""

    vectors: Array
    codes: Array
    norms: Array

    def __getitem__(self, rows: slice) -> "Side":
        return Side(self.vectors[rows], self.codes[rows], self.norms[rows])


class Tiles:
    """A tile holds, for cells of training points against queries, reduced distances that are never
    too high. Rounding moves a value by less than `error` × (the norm of one point + the other's),
    so that much is taken off."""

    def __init__(
        self, space: Space, centred: Array, codes: Array, is_repeat: Array, dtype: type
    ) -> None:
        """`centred` and `codes` have the shape (cells, size, axes)."""
        self.space = space
        self.dtype = dtype
        self.error = rounding_error(centred.shape[-1], dtype)
        self._codes = codes
        self._vectors: Array = np.empty((*centred.shape[:2], centred.shape[2] + 2), dtype)
        self._vectors[..., :-2] = centred
        self._vectors[..., -2] = self._offsets(space.norms(centred))
        self._vectors[..., -1] = 1
        self._vectors[is_repeat, -2] = np.finfo(dtype).max / 4

    def queries(self, centred: Array, codes: Array) -> Side:
        norms = self.space.norms(centred)
        vectors: Array = np.empty((len(centred), centred.shape[1] + 2), self.dtype)
        vectors[:, :-2] = centred * -2 if self.space.is_euclidean else centred
        vectors[:, -2] = 1
        vectors[:, -1] = self._offsets(norms)
        return Side(vectors, codes, norms)

    def tile(self, cells: Array | slice, queries: Side) -> Array:
        """(the cells' points, the queries)."""
        vectors = self._vectors[cells].reshape(-1, self._vectors.shape[2])
        if self.space.is_euclidean:
            # |t - q|² = -2 t·q + |t|² + |q|², all in one product.
            tile: Array = vectors @ queries.vectors.T
            return self._with_categories(tile, cells, queries)
        tile = np.zeros((len(vectors), len(queries.vectors)), self.dtype)
        step = np.empty_like(tile)
        for theirs, ours in zip(vectors.T[:-2], queries.vectors.T[:-2].copy(), strict=True):
            np.subtract(theirs[:, None], ours, out=step)
            self.space.gather(tile, np.abs(step, out=step), out=tile)
        tile = self._with_categories(tile, cells, queries)
        tile += vectors[:, -2:] @ queries.vectors[:, -2:].T
        return tile

    def ceiling(self, floors: Array, queries: Side) -> Array:
        """The most that the reduced distances can be, ties included, given the tile's values.

        A point's norm is at most 2 × (the query's norm + their reduced distance).
        """
        slack = 6 * self.error * queries.norms + underflow(self.dtype)
        return np.asarray((floors + slack) / (1 - 6 * self.error) * (1 + 8 * TOLERANCE))

    def threshold(self, reduced: Array) -> Array:
        """A bound in the tile's own precision, rounded up, and below the value of a repeat."""
        bound = reduced * (1 + self.error) + underflow(self.dtype)
        return np.asarray(bound.clip(max=np.finfo(self.dtype).max / 8).astype(self.dtype))

    def _offsets(self, norms: Array) -> Array:
        return norms * (self.space.is_euclidean - self.error)

    def _with_categories(self, tile: Array, cells: Array | slice, queries: Side) -> Array:
        count = self._codes.shape[2]
        if not count:
            return tile
        mismatches = np.zeros(tile.shape, np.min_scalar_type(count))
        theirs, ours = self._codes[cells].reshape(-1, count).T, queries.codes.T.copy()
        for their_codes, our_codes in zip(theirs, ours, strict=True):
            mismatches += (their_codes[:, None] != our_codes).view(np.uint8)
        return self.space.combined(tile, mismatches)


def underflow(dtype: type) -> float:
    """More than a sum of products can lose where they are too small for the type."""
    return float(np.finfo(dtype).tiny * 1e6)


def rounding_error(axes: int, dtype: type) -> float:
    """A sum of n products errs by at most n half-steps of the sum of their sizes, which here is
    at most twice the two norms; a few more steps cover the rounding of the inputs."""
    return float((axes + 10) * np.finfo(dtype).eps)
