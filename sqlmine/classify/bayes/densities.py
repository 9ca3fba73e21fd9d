"""A number's moments in each class, which give its normal densities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

TINY = 1e-300  # as good as 0, but it has a logarithm


@dataclass(frozen=True)
class Normal:
    """One feature's moments in each class."""

    counts: Sequence[int]
    raw_means: Sequence[float]
    raw_variances: Sequence[float]
    low: float
    high: float
    floor: float = 0
    """The least variance that a class is given."""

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
        classes = zip(self.counts, self.raw_variances, strict=True)
        return [max(variance if n else self.variance, self.floor) for n, variance in classes]

    @property
    def is_constant(self) -> bool:
        return not self.total or self.variance < TINY

    def _average(self, by_class: Sequence[float]) -> float:
        weighted = (n * value for n, value in zip(self.counts, by_class, strict=True))
        return math.fsum(weighted) / self.total
