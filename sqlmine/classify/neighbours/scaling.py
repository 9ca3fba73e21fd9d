"""How each number is filled in and scaled, from what the training rows hold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from sqlmine.classify.neighbours.points import Array, Layout, cached_runs
from sqlmine.engine import Engine, Relation
from sqlmine.options.classifiers import Scale

Spreads = Mapping[int, tuple[float, float]]
"""For each feature that is a number: its median, and its interquartile range."""


@dataclass(frozen=True)
class Summary:
    """For each column of numbers, less its gaps."""

    count: Array
    mean: Array
    squares: Array
    """The sum of the squared deviations from the mean."""
    low: Array
    high: Array

    @classmethod
    def of(cls, numbers: Array) -> "Summary":
        return cls.merged(cls._of_run(numbers[rows]) for rows in cached_runs(numbers))

    @staticmethod
    def merged(parts: Iterable["Summary"]) -> "Summary":
        return reduce(Summary._with, parts)

    @classmethod
    def _of_run(cls, numbers: Array) -> Self:
        columns = np.array(numbers.T, np.float64, order="C")
        low, high = np.fmin.reduce(columns, axis=1), np.fmax.reduce(columns, axis=1)
        gaps = np.isnan(columns)
        has_gaps = gaps.any()
        count = len(numbers) - (gaps.sum(axis=1) if has_gaps else np.zeros(len(columns)))
        mean = (np.nansum if has_gaps else np.sum)(columns, axis=1) / count.clip(min=1)
        columns -= mean[:, None]
        if has_gaps:
            columns[gaps] = 0
        return cls(count, mean, np.vecdot(columns, columns), low, high)

    def _with(self, other: "Summary") -> "Summary":
        count, step = self.count + other.count, other.mean - self.mean
        share = other.count / count.clip(min=1)
        squares = self.squares + other.squares + step**2 * self.count * share
        low, high = np.fmin(self.low, other.low), np.fmax(self.high, other.high)
        return Summary(count, self.mean + step * share, squares, low, high)


@dataclass(frozen=True)
class Scaling:
    """A value for each column of numbers."""

    means: Array
    """What fills a gap."""
    origins: Array
    """What scales to 0."""
    scales: Array

    @classmethod
    def of(
        cls,
        summary: Summary,
        layout: Layout,
        scale: Scale,
        spreads: Spreads,
        counts_constants: bool,
    ) -> Self:
        low, high = np.nan_to_num(summary.low), np.nan_to_num(summary.high)
        means = np.where(low < high, _rounded(summary.mean, high - low), low)
        deviations = np.sqrt(summary.squares / summary.count.clip(min=1)) * (low < high)

        origins, units = np.zeros_like(means), np.ones_like(means)
        for feature, span in layout.spans.items() if scale != "none" else []:
            if feature in layout.vectors:
                # A vector keeps its shape. Beside other features, it weighs as much as one number.
                units[span] = np.linalg.norm(deviations[span]) if len(layout.features) > 1 else 1
            elif scale == "robust":
                origins[span], units[span] = spreads[feature]
            elif scale == "minmax":
                origins[span], units[span] = low[span], high[span] - low[span]
            else:
                origins[span], units[span] = means[span], deviations[span]
        # A number that never varied has no unit, and any would be a guess.
        counts = (summary.count > 0) & ((units > 0) | counts_constants)
        return cls(means, origins, counts / np.where(units > 0, units, 1))


def robust_spreads(engine: Engine, rows: Relation, layout: Layout) -> Spreads:
    """Where the middle half of the values are equal, the median distance of the others serves."""
    numbers = [each for each in layout.spans if each not in layout.vectors]
    spreads = {}
    for feature in numbers:  # one at a time, since each is held in memory
        [(quartiles,)] = engine.fetch(
            "neighbours/quartiles", rows=rows, feature=feature, about=None
        )
        low, median, high = quartiles or (0, 0, 0)
        spread = high - low
        if quartiles and not spread:
            [(apart,)] = engine.fetch(
                "neighbours/quartiles", rows=rows, feature=feature, about=median
            )
            spread = apart[1] if apart else 0
        spreads[feature] = median, spread
    return spreads


def _rounded(means: Array, ranges: Array) -> Array:
    """To about 13 digits of the range, so that the order in which rows were added has no say."""
    _, exponents = np.frexp(ranges)
    return np.asarray(np.ldexp(np.round(np.ldexp(means, 44 - exponents)), exponents - 44))
