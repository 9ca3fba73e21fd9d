"""The likelihood of a number in each class: a normal, or a kernel density on a grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

# No class's variance is less than this share of the feature's own.
VARIANCE_FLOOR = 1e-3

_GRID_POINTS = 512


@dataclass(frozen=True)
class Normal:
    """One feature's moments in each class. A class with no values takes those of all."""

    counts: list[int]
    class_means: list[float]
    raw_variances: list[float]
    low: float
    high: float

    @cached_property
    def total(self) -> int:
        return sum(self.counts)

    @cached_property
    def mean(self) -> float:
        origin = next(m for n, m in zip(self.counts, self.class_means, strict=True) if n)
        return origin + self._average([mean - origin for mean in self.class_means])

    @cached_property
    def variance(self) -> float:
        between = [(mean - self.mean) ** 2 for mean in self.class_means]
        return self._average(self.raw_variances) + self._average(between)

    @cached_property
    def means(self) -> list[float]:
        return [m if n else self.mean for n, m in zip(self.counts, self.class_means, strict=True)]

    @cached_property
    def variances(self) -> list[float]:
        least = VARIANCE_FLOOR * self.variance
        pairs = zip(self.counts, self.raw_variances, strict=True)
        return [max(variance, least) if n else self.variance for n, variance in pairs]

    @cached_property
    def log_peaks(self) -> list[float]:
        """Less the constant that all classes share."""
        return [-math.log(variance) / 2 for variance in self.variances]

    @property
    def is_constant(self) -> bool:
        return not self.total or self.variance < 1e-300

    def _average(self, values: Sequence[float]) -> float:
        return (
            math.fsum(n * value for n, value in zip(self.counts, values, strict=True)) / self.total
        )


@dataclass(frozen=True)
class KernelGrid:
    """Values are rounded to the points of a grid, on which Gaussian kernels smooth their counts."""

    start: float
    step: float
    bandwidths: list[float]
    points: int = _GRID_POINTS

    @classmethod
    def of(cls, normal: Normal) -> "KernelGrid":
        pairs = zip(normal.counts, normal.variances, strict=True)
        bandwidths = [1.06 * variance**0.5 * (n or normal.total) ** -0.2 for n, variance in pairs]
        margin = 3 * max(bandwidths)
        step = (normal.high - normal.low + 2 * margin) / (_GRID_POINTS - 1)
        return cls(normal.low - margin, step, [max(h, step) for h in bandwidths])

    def likelihoods(self, counts: Sequence[tuple[str, int, int]]) -> dict[str, Any]:
        """From (point, class, n): the columns value, seen, l_c and own_c of likelihoods.sql."""
        table = np.zeros((len(self.bandwidths), self.points))
        for point, label, n in counts:
            table[label, int(point)] = n
        offsets = np.arange(1 - self.points, self.points) * self.step
        columns = {
            "value": np.arange(self.points).astype(str).astype(object),
            "seen": np.full(self.points, int(table.sum())),
        }
        for label, (own, h) in enumerate(zip(table, self.bandwidths, strict=True)):
            here = own if own.any() else table.sum(axis=0)
            kernel = np.exp(-((offsets / h) ** 2) / 2) * (offsets != 0)
            around = np.convolve(kernel, here, mode="valid")
            for name, removed in (("l", 0), ("own", 1)):
                mass = (around + (here - removed).clip(min=0)) / max(here.sum() - removed, 1)
                columns[f"{name}_{label}"] = np.log(mass + 1e-300) - math.log(h)
        return columns
