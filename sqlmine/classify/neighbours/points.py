"""Rows as NumPy holds them: a matrix of numbers, and one of codes for categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sqlmine.classify.samples import LARGEST
from sqlmine.classify.schema import Schema

Array = NDArray[Any]
Columns = Mapping[str, Array]

_CACHED_NUMBERS = 65_536  # work on a matrix is quick only while its rows fit in the cache


@dataclass(frozen=True)
class Layout:
    """Where each feature lies in `Points`. A feature is known by its index."""

    spans: dict[int, slice]
    """For each number and vector, its columns among the numbers."""
    vectors: list[int]
    categories: list[int]

    @classmethod
    def of(cls, schema: Schema) -> Self:
        spans, vectors, categories, taken = {}, [], [], 0
        for feature, (name, kind) in enumerate(schema.features.items()):
            if kind == "category":
                categories.append(feature)
                continue
            if kind == "vector":
                vectors.append(feature)
            spans[feature] = slice(taken, taken + schema.widths.get(name, 1))
            taken = spans[feature].stop
        return cls(spans, vectors, categories)

    @property
    def features(self) -> range:
        return range(len(self.spans) + len(self.categories))

    @property
    def numbers(self) -> int:
        return max((span.stop for span in self.spans.values()), default=0)

    @property
    def width(self) -> int:
        return self.numbers + len(self.categories)

    def points(self, columns: Columns) -> "Points":
        """From the columns f0, f1, ... A vector that is missing becomes NaN."""
        count = len(columns["f0"])
        codes = _matrix([columns[f"f{each}"] for each in self.categories], count, np.uint64)
        if not self.vectors:
            numbers = [columns[f"f{each}"] for each in self.spans]
            return Points(_matrix(numbers, count, np.float64), codes)
        blocks = [
            _stacked(columns[f"f{each}"], span) if each in self.vectors else columns[f"f{each}"]
            for each, span in self.spans.items()
        ]
        return Points(blocks[0] if len(blocks) == 1 else np.column_stack(blocks), codes)

    def columns(self, points: "Points") -> dict[str, Array]:
        """The reverse of `points`, with a matrix for each vector."""
        numbers = {
            each: points.numbers[:, span if each in self.vectors else span.start]
            for each, span in self.spans.items()
        }
        codes = dict(zip(self.categories, points.codes.T.astype(np.int32), strict=True))
        return {f"f{each}": column for each, column in sorted((numbers | codes).items())}


@dataclass(frozen=True)
class Points:
    """A row for each point. Before `Space.completed`, gaps are NaN and codes are hashes."""

    numbers: Array
    codes: Array

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Array | slice) -> "Points":
        if isinstance(rows, slice):
            return Points(self.numbers[rows], self.codes[rows])
        return Points(self.numbers.take(rows, axis=0), self.codes.take(rows, axis=0))

    @classmethod
    def joined(cls, parts: Sequence["Points"]) -> Self:
        numbers, codes = [each.numbers for each in parts], [each.codes for each in parts]
        return cls(np.concatenate(numbers), np.concatenate(codes))

    @property
    def width(self) -> int:
        return int(self.numbers.shape[1] + self.codes.shape[1])

    @property
    def is_too_large(self) -> bool:
        """Whether some number cannot be computed with."""
        extremes = (each.reduce(self.numbers, axis=None, initial=0) for each in (np.fmin, np.fmax))
        return any(abs(float(each)) > LARGEST for each in extremes)

    def distinct(self, classes: Array | None = None) -> tuple[Array, Array]:
        """An example of each distinct row, and for each row, the place of its example.

        The values alone decide the order of the examples. Rows of different `classes` differ.
        """
        matrices = [self.numbers.view(f"u{self.numbers.itemsize}"), self.codes]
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
            for rows in cached_runs(matrix) if matrix.size else []:
                # A whole number keeps its bits high in a float, where products would lose them.
                bits = matrix[rows].astype(np.uint64, copy=False)
                mixed = bits >> 32
                mixed ^= bits
                digests[rows] += np.einsum("ij,j->i", mixed, odd_numbers[: matrix.shape[1]])
        return digests


def _matrix(columns: Sequence[Array], count: int, dtype: type) -> Array:
    matrix: Array = np.empty((count, len(columns)), dtype)
    for rows in cached_runs(matrix) if columns else []:
        matrix[rows] = np.array([column[rows] for column in columns], dtype).T
    return matrix


def _stacked(vectors: Array, span: slice) -> Array:
    """A matrix, from a column that holds an array in each row."""
    width, is_present = span.stop - span.start, ~np.ma.getmaskarray(vectors)
    present = np.ma.getdata(vectors)[is_present]
    values: Array = np.concatenate([np.empty(0, np.float32), *present]).reshape(-1, width)
    if is_present.all():
        return values
    matrix = np.full((len(vectors), width), np.nan, values.dtype)
    matrix[is_present] = values
    return matrix


def slices(count: int, longest: int) -> list[slice]:
    """Cut so many items into runs."""
    longest = max(1, longest)
    return [slice(start, start + longest) for start in range(0, count, longest)]


def cached_runs(array: Array) -> list[slice]:
    """Runs of an array's rows, each of which fits in the processor's cache."""
    return slices(len(array), _CACHED_NUMBERS * len(array) // max(1, array.size))


def spread_sample(count: int, least: int) -> slice:
    """At least so many of the items, if there are as many, from all over."""
    return slice(None, None, max(1, count // least))
