"""Rows as points, and the exact distances between them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlmine.messages import Error, quoted
from sqlmine.options.classifiers import Distances

Array = NDArray[Any]

# Distances and scores that differ by less than this, relatively, are equal.
TOLERANCE = 1e-9

_MOST_COSINE_CATEGORIES = 2000


@dataclass(frozen=True)
class Points:
    """A row for each point. Before `Space.place`, gaps are NaN and codes are hashes."""

    numbers: Array
    codes: Array

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Array | slice) -> "Points":
        if isinstance(rows, slice):
            return Points(self.numbers[rows], self.codes[rows])
        return Points(self.numbers.take(rows, axis=0), self.codes.take(rows, axis=0))

    def distinct(self, *others: Array) -> tuple[Array, Array]:
        """One row of each kind, in an order that the values alone decide; and each row's kind."""
        mixers = (
            np.random.default_rng(0).integers(2**63, size=(3, self.width + 1), dtype=np.uint64) | 1
        )
        blocks = [self.numbers.view(np.uint64), self.codes, *(each[:, None] for each in others)]
        digest = np.zeros(len(self), np.uint64)
        for block, mixer in zip(blocks, mixers, strict=False):
            # A whole number keeps its bits high in a float, where products would soon lose them.
            bits = block.astype(np.uint64, copy=False)
            mixed = bits >> 32
            mixed ^= bits
            digest += np.einsum("ij,j->i", mixed, mixer[: block.shape[1]])
        order = digest.argsort()
        digest = digest[order]
        is_new = np.ones(len(self), bool)
        (repeats,) = np.nonzero(digest[1:] == digest[:-1])
        is_new[repeats + 1] = False  # unless the digests are equal by chance
        later, earlier = order[repeats + 1], order[repeats]
        for block in blocks:
            differs = np.flatnonzero(block.take(later, 0) != block.take(earlier, 0))
            is_new[repeats[differs // max(block.shape[1], 1)] + 1] = True
        kinds = np.empty(len(self), np.intp)
        kinds[order] = is_new.cumsum() - 1
        return order[is_new], kinds

    @property
    def width(self) -> int:
        return int(self.numbers.shape[1] + self.codes.shape[1])


class Space:
    """A metric, with the scaling and the categories of a training table.

    Searching works on reduced distances, which order as the true ones do but need no root:
    the sum of differences to the `power`, or with power 0, the greatest difference.
    """

    def __init__(
        self, training: Mapping[str, Array], is_number: Mapping[str, bool], settings: Distances
    ) -> None:
        names = [name for name in training if not is_number[name]]
        self.is_cosine = settings.metric == "cosine"
        self.power = {"manhattan": 1, "chebyshev": 0}.get(settings.metric, 2)
        self.gather: np.ufunc = np.add if self.power else np.maximum
        self._vocabularies = [np.unique(training[name].astype(np.uint64)) for name in names]
        columns = [_summary(training[n], settings.scale) for n in training if is_number[n]]
        self._means, self._origins, self._scales = np.array(columns).reshape(-1, 3).T
        self.weights = self._scales
        if self.is_cosine:
            sizes = [len(known) + 1 for known in self._vocabularies]
            if sum(sizes) > _MOST_COSINE_CATEGORIES:
                raise Error(
                    f"For --metric cosine, {quoted(names[np.argmax(sizes)])} has too many "
                    f"categories ({max(sizes) - 1:,}). Use another metric, or --exclude-column."
                )
            self.weights = np.ones(len(columns) + sum(sizes) + 1)

    def place(self, raw: Points) -> Points:
        """Fill gaps and number categories. Numbers stay unscaled, to keep differences exact."""
        gaps = np.isnan(raw.numbers)
        numbers = np.where(gaps, self._means, raw.numbers) if gaps.any() else raw.numbers
        largest = max(map(len, self._vocabularies), default=0)
        codes = np.empty(raw.codes.shape, np.min_scalar_type(largest))
        for index, known in enumerate(self._vocabularies):
            column = raw.codes[:, index]
            place = np.searchsorted(known, column).clip(max=len(known) - 1)
            codes[:, index] = np.where(known[place] == column, place, len(known))
        return self._directions(numbers, codes) if self.is_cosine else Points(numbers, codes)

    def reduced_between(self, a: Points, b: Points) -> Array:
        """Between each point of `a` and the point of `b` in the same row."""
        differences = a.numbers - b.numbers
        differences *= self.weights
        return self.combined(self.norms(differences), (a.codes != b.codes).sum(axis=1))

    def norms(self, vectors: Array) -> Array:
        if self.power == 2:
            return np.asarray(np.einsum("...i,...i->...", vectors, vectors))
        sizes = np.abs(vectors)
        return np.asarray(sizes.sum(axis=-1) if self.power else sizes.max(axis=-1, initial=0))

    def combined(self, reduced: Array, mismatches: Array) -> Array:
        """Add categories, in place: each that differs is a difference of 1."""
        self.gather(reduced, mismatches if self.power else mismatches > 0, out=reduced)
        return reduced

    def distances(self, reduced: Array) -> Array:
        if self.is_cosine:
            # Parallel vectors may differ by rounding alone.
            return np.where(reduced < 1e-26, 0, reduced / 2)
        return np.sqrt(reduced) if self.power == 2 else reduced

    def reduced(self, distances: Array) -> Array:
        if self.is_cosine:
            return np.asarray(2 * distances + 1e-26)
        return distances * distances if self.power == 2 else distances

    def _directions(self, numbers: Array, codes: Array) -> Points:
        """Unit vectors, between which the squared distance is twice the cosine distance."""
        blocks = [(numbers - self._origins) * self._scales]
        for column, known in zip(codes.T, self._vocabularies, strict=True):
            blocks.append((column[:, None] == np.arange(len(known) + 1)) * 0.5**0.5)
        vectors = np.hstack(blocks)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        # A zero vector gets a direction of its own, at right angles to all the others.
        units = np.hstack([vectors / np.where(lengths > 0, lengths, 1), lengths == 0])
        return Points(units, codes[:, :0])


def _summary(column: Array, scale: str) -> tuple[float, float, float]:
    """A feature's mean, the value that scales to 0, and its scale."""
    low, high = column.min(), column.max()
    if np.isnan(low):
        # Sorted, so that the value that fills the gaps does not depend on the order of rows.
        column = np.sort(column[~np.isnan(column)])
        if not len(column):
            return 0, 0, 0
        low, high = column[0], column[-1]
    mean = float(column.mean()) if low < high else low
    if scale == "none":
        return mean, 0, 1
    if scale == "minmax":
        return mean, low, 1 / (high - low or 1)
    deviations = column - mean
    return mean, mean, 1 / (float(deviations @ deviations / len(column)) ** 0.5 or 1)
