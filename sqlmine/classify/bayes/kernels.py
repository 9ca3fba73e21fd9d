"""A number's kernel density in each class, on a grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np

from sqlmine.classify.bayes.densities import TINY, Array, Normal

_POINTS = 512  # over the whole range
_MARGIN = 3  # bandwidths beyond the least and the greatest value
_SILVERMAN_FACTOR = 1.06  # gives the best bandwidth for normal data

# A class that the grid would blur gets finer points. These are in its standard deviations.
_BULK, _COARSEST_STEP = 3, 1 / 4
_FINE_REACH, _FINE_STEP = 8, 1 / 16
_MOST_REFINEMENTS = 8


class Stretch(NamedTuple):
    """Evenly spaced points. Each stands for the values within half a step of it."""

    start: float
    step: float
    points: int

    @property
    def begin(self) -> float:
        return self.start - self.step / 2

    @property
    def end(self) -> float:
        return self.begin + self.step * self.points

    def cut(self, begin: float, end: float, step: float) -> list["Stretch"]:
        """With at most this step between `begin` and `end`."""
        begin, end = max(begin, self.begin), min(end, self.end)
        if step >= self.step or begin >= end:
            return [self]
        parts = []
        edges = pairwise([self.begin, begin, end, self.end])
        for (low, high), longest in zip(edges, [self.step, step, self.step], strict=True):
            if points := math.ceil((high - low) / longest):
                parts.append(
                    Stretch(low + (high - low) / points / 2, (high - low) / points, points)
                )
        return parts


class Smoothed(NamedTuple):
    """Arrays of points × classes. A point's own count is kept apart, to take a row out exactly."""

    counts: Array
    around: Array
    """What the kernels of all other points add."""
    widths: Array

    @property
    def totals(self) -> Array:
        return np.broadcast_to(self.counts.sum(axis=0), self.counts.shape)

    @property
    def logs(self) -> Array:
        """The log densities, less the constant that all classes share."""
        logs: Array = np.log((self.around + self.counts) / self.totals + TINY) - np.log(self.widths)
        return logs

    @property
    def pooled_logs(self) -> Array:
        """The same for each point, of all classes together."""
        densities = ((self.around + self.counts) / self.widths).sum(axis=1) / self.counts.sum()
        logs: Array = np.log(densities + TINY)
        return logs


@dataclass(frozen=True)
class KernelGrid:
    """Values are rounded to the points of a grid, on which Gaussian kernels smooth their counts."""

    stretches: Sequence[Stretch]
    """In order, with no gaps."""
    bandwidths: Sequence[float]
    """For each class."""

    @classmethod
    def even(cls, normal: Normal) -> Self:
        """One stretch over the whole range."""
        bandwidths = _bandwidths(normal)
        margin = _MARGIN * max(bandwidths)
        step = (normal.high - normal.low + 2 * margin) / (_POINTS - 1)
        whole = Stretch(normal.low - margin, step, _POINTS)
        return cls([whole], [max(width, step) for width in bandwidths])

    @classmethod
    def of(cls, normal: Normal) -> Self:
        """Finer around the largest classes that are narrow, so that far values blur none."""
        stretches, refinements = cls.even(normal).stretches, 0
        bells = [(m, math.sqrt(v)) for m, v in zip(normal.means, normal.variances, strict=True)]
        for number in np.argsort(np.negative(normal.counts), kind="stable"):
            mean, deviation = bells[number]
            is_blurred = _step_near(stretches, mean, deviation) > _COARSEST_STEP * deviation
            if is_blurred and refinements < _MOST_REFINEMENTS:
                reach, step = _FINE_REACH * deviation, _FINE_STEP * deviation
                cuts = [each.cut(mean - reach, mean + reach, step) for each in stretches]
                stretches, refinements = [part for cut in cuts for part in cut], refinements + 1
        # A kernel spans the rounding of the values too.
        rounding = math.sqrt(3 * normal.floor)
        bandwidths = [
            max(width, rounding, _step_near(stretches, *bell))
            for width, bell in zip(_bandwidths(normal), bells, strict=True)
        ]
        return cls(stretches, bandwidths)

    @cached_property
    def firsts(self) -> list[int]:
        """The number of each stretch's first point."""
        return [0, *accumulate(each.points for each in self.stretches[:-1])]

    @cached_property
    def places(self) -> Array:
        """Where each point lies, measured from the first, so that an offset costs no precision."""
        origin = self.stretches[0].start
        return np.concatenate(
            [each.start - origin + each.step * np.arange(each.points) for each in self.stretches]
        )

    def smoothed(self, counts: Array) -> Smoothed:
        """From counts by point and class. A class with no values takes those of all."""
        counts = np.where(counts.any(axis=0), counts, counts.sum(axis=1, keepdims=True))
        around = np.empty_like(counts)
        for number, width in enumerate(self.bandwidths):
            [held] = counts[:, number].nonzero()
            kernels = np.exp(-(((self.places[:, None] - self.places[held]) / width) ** 2) / 2)
            kernels[held, np.arange(len(held))] = 0
            around[:, number] = kernels @ counts[held, number]
        return Smoothed(counts, around, np.broadcast_to(self.bandwidths, counts.shape))


def _bandwidths(normal: Normal) -> list[float]:
    return [
        _SILVERMAN_FACTOR * variance**0.5 * (n or normal.total) ** (-1 / 5)
        for n, variance in zip(normal.counts, normal.variances, strict=True)
    ]


def _step_near(stretches: Sequence[Stretch], mean: float, deviation: float) -> float:
    """The longest step under the bulk of a class."""
    low, high = mean - _BULK * deviation, mean + _BULK * deviation
    return max(
        (each.step for each in stretches if each.begin <= high and each.end >= low), default=0
    )
