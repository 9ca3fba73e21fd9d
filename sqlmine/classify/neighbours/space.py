"""The exact distances between points."""

from collections.abc import Mapping

import numpy as np

from sqlmine.classify.neighbours.points import Array, Points
from sqlmine.messages import Error, quoted
from sqlmine.options.classifiers import Distances

# Distances and scores that differ by less than this, relatively, are equal.
TOLERANCE = 1e-9

_MOST_COSINE_CATEGORIES = 2000
_PARALLEL = 1e-26  # a reduced distance between unit vectors that is rounding alone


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
        self.is_euclidean = self.power == 2  # cosine too, between unit vectors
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
        if self.is_euclidean:
            return np.asarray(np.einsum("...i,...i->...", vectors, vectors))
        sizes = np.abs(vectors)
        return np.asarray(sizes.sum(axis=-1) if self.power else sizes.max(axis=-1, initial=0))

    def combined(self, reduced: Array, mismatches: Array) -> Array:
        """Add categories, in place: each that differs is a difference of 1."""
        self.gather(reduced, mismatches if self.power else mismatches > 0, out=reduced)
        return reduced

    def distances(self, reduced: Array) -> Array:
        if self.is_cosine:
            return np.where(reduced < _PARALLEL, 0, reduced / 2)
        return np.sqrt(reduced) if self.is_euclidean else reduced

    def reduced(self, distances: Array) -> Array:
        if self.is_cosine:
            return np.asarray(2 * distances + _PARALLEL)
        return distances * distances if self.is_euclidean else distances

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
