"""Rows as NumPy holds them: a matrix of numbers, and one of codes for categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sqlmine.classify.samples import LARGEST

Array = NDArray[Any]

_CACHED_ROWS = 4096  # turning columns into rows is quick only while they fit in the cache


@dataclass(frozen=True)
class Points:
    """A row for each point. Before `Space.place`, gaps are NaN and codes are hashes."""

    numbers: Array
    codes: Array

    @classmethod
    def of(cls, columns: Mapping[str, Array], is_number: Sequence[bool]) -> Self:
        """From the columns number, f0, f1, ... of neighbours/points.sql."""
        count = len(columns["number"])
        numbers = [columns[f"f{index}"] for index, each in enumerate(is_number) if each]
        codes = [columns[f"f{index}"] for index, each in enumerate(is_number) if not each]
        return cls(_matrix(numbers, count, np.float64), _matrix(codes, count, np.uint64))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Array | slice) -> "Points":
        if isinstance(rows, slice):
            return Points(self.numbers[rows], self.codes[rows])
        return Points(self.numbers.take(rows, axis=0), self.codes.take(rows, axis=0))

    @property
    def width(self) -> int:
        return int(self.numbers.shape[1] + self.codes.shape[1])

    def too_large(self) -> Array:
        """Which of the numbers cannot be computed with."""
        return (self.numbers > LARGEST) | (self.numbers < -LARGEST)

    def distinct(self, classes: Array | None = None) -> tuple[Array, Array]:
        """An example of each distinct row, and for each row, the place of its example.

        The values alone decide the order of the examples. Rows of different `classes` differ.
        """
        matrices = [self.numbers.view(np.uint64), self.codes]
        if classes is not None:
            matrices.append(classes[:, None])
        digests = self._digests(matrices)
        order = digests.argsort()
        digests = digests[order]
        repeats = np.flatnonzero(digests[1:] == digests[:-1]) + 1
        is_new = np.ones(len(self), bool)
        is_new[repeats] = False

        # Two digests may be equal by chance.
        later, earlier = order[repeats], order[repeats - 1]
        for matrix in matrices:
            differences = np.flatnonzero(matrix.take(later, 0) != matrix.take(earlier, 0))
            is_new[repeats[differences // max(matrix.shape[1], 1)]] = True
        places = np.empty(len(self), np.intp)
        places[order] = is_new.cumsum() - 1
        return order[is_new], places

    def _digests(self, matrices: Sequence[Array]) -> Array:
        """64 bits for each row of up to three matrices: its values, times random odd numbers."""
        shape = (3, self.width + 1)
        multipliers = np.random.default_rng(0).integers(2**63, size=shape, dtype=np.uint64) | 1
        digests = np.zeros(len(self), np.uint64)
        for matrix, odd_numbers in zip(matrices, multipliers, strict=False):
            # A whole number keeps its bits high in a float, where products would soon lose them.
            bits = matrix.astype(np.uint64, copy=False)
            mixed = bits >> 32
            mixed ^= bits
            digests += np.einsum("ij,j->i", mixed, odd_numbers[: matrix.shape[1]])
        return digests


def _matrix(columns: Sequence[Array], count: int, dtype: type) -> Array:
    matrix: Array = np.empty((count, len(columns)), dtype)
    if columns:
        for rows in slices(count, _CACHED_ROWS):
            matrix[rows] = np.array([column[rows] for column in columns], dtype).T
    return matrix


def slices(count: int, longest: int) -> list[slice]:
    """Cut so many items into runs."""
    return [slice(start, start + longest) for start in range(0, count, longest)]
