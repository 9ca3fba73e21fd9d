"""The exact distances between points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from sqlmine.classify.neighbours.points import Array, Layout, Points, cached_runs, spread_sample
from sqlmine.classify.neighbours.scaling import Scaling
from sqlmine.options.classifiers import Metric

# Distances and scores that differ by less than this, relatively, are equal.
TOLERANCE = 1e-9

FLOAT32_RANGE = 1e15  # of coordinates whose squares can still be summed in float32

_PARALLEL = 1e-26  # a reduced distance between unit vectors that is rounding alone
_CENTRING_POINTS = 256


@dataclass(frozen=True)
class Space:
    """A metric, with the scaling of a training table.

    Searching works on reduced distances, which order as the true ones do but need no root:
    the sum of the squared differences, or of the differences, or the greatest difference.
    """

    layout: Layout
    metric: Metric
    scaling: Scaling
    category_sizes: Sequence[int]
    """How many values each category has. The next code stands for every other value."""
    centre: Array
    """Near the middle of the data, where coordinates are most exact."""

    @classmethod
    def round(
        cls, sample: Points, layout: Layout, metric: Metric, scaling: Scaling, sizes: Sequence[int]
    ) -> Self:
        """Centred on some training points, whose categories already have their codes."""
        space = cls(layout, metric, scaling, sizes, np.zeros(0))
        some = space.measurable(space.filled(sample[spread_sample(len(sample), _CENTRING_POINTS)]))
        return replace(space, centre=np.median(some.numbers, axis=0).astype(np.float64))

    def recorded(self) -> dict[str, Any]:
        scaling = {name: values.tolist() for name, values in vars(self.scaling).items()}
        return {"scaling": scaling, "sizes": self.category_sizes, "centre": self.centre.tolist()}

    @classmethod
    def restored(cls, recorded: Mapping[str, Any], layout: Layout, metric: Metric) -> Self:
        scaling = Scaling(**{name: np.array(each) for name, each in recorded["scaling"].items()})
        return cls(layout, metric, scaling, recorded["sizes"], np.array(recorded["centre"]))

    @property
    def is_cosine(self) -> bool:
        return self.metric == "cosine"

    @property
    def is_euclidean(self) -> bool:
        """Cosine distances are too, between unit vectors."""
        return self.metric in ("euclidean", "cosine")

    @property
    def gather(self) -> np.ufunc:
        """Makes one reduced distance of those along two axes."""
        return np.maximum if self.metric == "chebyshev" else np.add

    @property
    def axes(self) -> int:
        """How many `coordinates` a point has."""
        return len(self.centre) + (0 if self.is_cosine else len(self.category_sizes))

    def filled(self, points: Points) -> Points:
        """With the training means in the gaps."""
        numbers = points.numbers
        if not np.isnan(numbers.sum()):
            return points
        means = self.scaling.means.astype(numbers.dtype)
        return Points(np.where(np.isnan(numbers), means, numbers), points.codes)

    def measurable(self, points: Points) -> Points:
        """What the methods below take. Numbers stay unscaled, to keep their differences exact."""
        return self._directions(points) if self.is_cosine else points

    def coordinates(self, points: Points, dtype: type) -> Array:
        """Scaled, centred numbers, then a 0 or 1 for each category, which never overstates it.

        A number too large for float32 is cut off, so only `fits_float32` makes that type exact.
        """
        coordinates: Array = np.empty((len(points), self.axes), dtype)
        for rows in cached_runs(coordinates):
            centred = points.numbers[rows] - self.centre
            if self._is_scaled:
                centred *= self.scaling.scales
            if dtype is np.float32:
                np.clip(centred, -FLOAT32_RANGE, FLOAT32_RANGE, out=centred)
            coordinates[rows, : len(self.centre)] = centred
        coordinates[:, len(self.centre) :] = points.codes % 2
        return coordinates

    def reduced_between(self, a: Points, b: Points) -> Array:
        """Between each point of `a` and the point of `b` in the same row."""
        differences = np.subtract(a.numbers, b.numbers, dtype=np.float64)
        if self._is_scaled:
            differences *= self.scaling.scales
        reduced = self.norms(differences)
        return self.combined(reduced, (a.codes != b.codes).sum(axis=1)) if a.codes.size else reduced

    def norms(self, vectors: Array) -> Array:
        """The reduced lengths, along the last axis."""
        if self.is_euclidean:
            return np.asarray(np.einsum("...i,...i->...", vectors, vectors))
        return self.norms_of_scratch(vectors.copy())

    def norms_of_scratch(self, vectors: Array) -> Array:
        """The same, more quickly, for vectors that may be overwritten."""
        parts = (np.square if self.is_euclidean else np.abs)(vectors, out=vectors)
        if self.metric == "chebyshev":
            return np.asarray(np.moveaxis(parts, -1, 0).copy().max(axis=0, initial=0))
        return np.asarray(parts @ np.ones(parts.shape[-1], parts.dtype))

    def combined(self, reduced: Array, mismatches: Array) -> Array:
        """Add categories, in place: each that differs is a difference of 1."""
        self.gather(reduced, mismatches if self.gather is np.add else mismatches > 0, out=reduced)
        return reduced

    def distances(self, reduced: Array) -> Array:
        if self.is_cosine:
            return np.where(reduced < _PARALLEL, 0, reduced / 2)
        return np.sqrt(reduced) if self.is_euclidean else reduced

    def reduced(self, distances: Array) -> Array:
        if self.is_cosine:
            return np.asarray(2 * distances + _PARALLEL)
        return distances * distances if self.is_euclidean else distances

    def spans(self, reduced: Array) -> Array:
        """Distances that keep the triangle inequality: for the cosine, between unit vectors."""
        return np.sqrt(reduced) if self.is_euclidean else reduced

    def lengths(self, points: Points) -> Array:
        """How long each point's vector is, for the cosine. A category adds a half to the square."""
        squares = np.empty(len(points))
        for rows in cached_runs(points.numbers):
            squares[rows] = self.norms(self._from_origin(points.numbers[rows]))
        return np.sqrt(squares + len(self.category_sizes) / 2)

    @cached_property
    def _is_scaled(self) -> bool:
        return not self.is_cosine and bool((self.scaling.scales != 1).any())

    def _from_origin(self, numbers: Array) -> Array:
        return np.asarray((numbers - self.scaling.origins) * self.scaling.scales)

    def _directions(self, points: Points) -> Points:
        """Unit vectors, between which the squared distance is twice the cosine distance."""
        ends = np.cumsum([self.layout.numbers, *(size + 1 for size in self.category_sizes)])
        units = np.zeros((len(points), ends[-1] + 1))
        for rows in cached_runs(units):
            units[rows, : ends[0]] = self._from_origin(points.numbers[rows])
        np.put_along_axis(units, ends[:-1] + points.codes.astype(np.intp), 0.5**0.5, axis=1)
        lengths = np.sqrt(self.norms(units))
        units /= np.where(lengths > 0, lengths, 1)[:, None]
        # A zero vector gets a direction of its own, at right angles to all the others.
        units[:, -1] = lengths == 0
        return Points(units, points.codes[:, :0])


def fits_float32(coordinates: Array) -> bool:
    """Whether no coordinate was cut off."""
    return float(max(coordinates.max(initial=0), -coordinates.min(initial=0))) < FLOAT32_RANGE / 2
