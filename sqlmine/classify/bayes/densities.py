"""How a number is spread in each class: a normal, or a kernel density on a grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

# No class's variance is less than this share of the feature's own.
VARIANCE_FLOOR = 1e-3

_TINY = 1e-300  # as good as 0, but it has a logarithm
_GRID_POINTS = 512
_GRID_MARGIN = 3  # bandwidths beyond the least and the greatest value
_SILVERMAN_FACTOR = 1.06  # gives the best bandwidth for normal data


@dataclass(frozen=True)
class Normal:
    """One feature's moments in each class. sql/bayes/_normal.sql makes likelihoods of them."""

    counts: Sequence[int]
    raw_means: Sequence[float]
    raw_variances: Sequence[float]
    low: float
    high: float

    @cached_property
    def total(self) -> int:
        return sum(self.counts)

    @cached_property
    def mean(self) -> float:
        """Of all classes together. Taken from one class's mean, so that an offset costs nothing."""
        origin = next(mean for n, mean in zip(self.counts, self.raw_means, strict=True) if n)
        return origin + self._average([mean - origin for mean in self.raw_means])

    @cached_property
    def variance_within(self) -> float:
        """The part of `variance` that lies inside the classes."""
        return self._average(self.raw_variances)

    @cached_property
    def variance(self) -> float:
        """Of all classes together."""
        between = self._average([(mean - self.mean) ** 2 for mean in self.raw_means])
        return self.variance_within + between

    @cached_property
    def means(self) -> list[float]:
        """A class with no values takes the mean of all."""
        classes = zip(self.counts, self.raw_means, strict=True)
        return [mean if n else self.mean for n, mean in classes]

    @cached_property
    def variances(self) -> list[float]:
        """At least the floor. A class with no values takes the variance of all."""
        least = VARIANCE_FLOOR * self.variance
        classes = zip(self.counts, self.raw_variances, strict=True)
        return [max(variance, least) if n else self.variance for n, variance in classes]

    @property
    def is_constant(self) -> bool:
        return not self.total or self.variance < _TINY

    def _average(self, by_class: Sequence[float]) -> float:
        weighted = (n * value for n, value in zip(self.counts, by_class, strict=True))
        return math.fsum(weighted) / self.total


@dataclass(frozen=True)
class KernelGrid:
    """Values are rounded to the points of a grid, on which Gaussian kernels smooth their counts."""

    start: float
    step: float
    bandwidths: list[float]
    """For each class."""
    points: int = _GRID_POINTS

    @classmethod
    def of(cls, normal: Normal) -> Self:
        bandwidths = [
            _SILVERMAN_FACTOR * variance**0.5 * (n or normal.total) ** (-1 / 5)
            for n, variance in zip(normal.counts, normal.variances, strict=True)
        ]
        margin = _GRID_MARGIN * max(bandwidths)
        step = (normal.high - normal.low + 2 * margin) / (_GRID_POINTS - 1)
        return cls(normal.low - margin, step, [max(width, step) for width in bandwidths])

    def likelihoods(self, counts: Sequence[tuple[str, int, int]]) -> dict[str, Any]:
        """From (point, class, n): the columns value, seen, l_c and own_c of likelihoods.sql."""
        histograms = np.zeros((len(self.bandwidths), self.points))
        for point, number, n in counts:
            histograms[number, int(point)] = n
        columns = {
            "value": np.arange(self.points).astype(str).astype(object),
            "seen": np.full(self.points, int(histograms.sum())),
        }
        offsets = np.arange(1 - self.points, self.points) * self.step
        for number, width in enumerate(self.bandwidths):
            here = histograms[number] if histograms[number].any() else histograms.sum(axis=0)
            # A point's own count is added apart, so that a row can be taken out of it exactly.
            kernel = np.exp(-((offsets / width) ** 2) / 2) * (offsets != 0)
            around = np.convolve(kernel, here, mode="valid")
            for column, left_out in (("l", 0), ("own", 1)):
                mass = (around + (here - left_out).clip(min=0)) / max(here.sum() - left_out, 1)
                columns[f"{column}_{number}"] = np.log(mass + _TINY) - math.log(width)
        return columns
