"""Finds wild values and long tails in a sample of a number, and chooses the scale to bear them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sqlmine.classify.bayes.densities import TINY, Array, Normal
from sqlmine.classify.bayes.scales import AS_IT_IS, Scale

_FENCE = 3  # interquartile ranges beyond the quartiles: Tukey's "far out"
_HARMFUL_INFLATION = 2  # of a class's variance, by the values beyond the fences
_ENOUGH_VALUES = 20  # to call any of them wild
_LOG_UNIT_QUANTILE = 0.1
_MOST_SCORES = 1_000_000  # rows × classes, in trying a scale
_SLIGHT_LOSS = 0.005  # of accuracy
_WORTHWHILE_GAIN = 0.002  # as a share of the Brier score
_LEAST_GAP = 1e-14  # relative; a smaller one is an error of floating point


class _Trial(NamedTuple):
    """How well one number alone tells the classes apart."""

    brier: float
    hits: Array
    """What each row adds to the accuracy."""

    def is_less_accurate_than(self, other: "_Trial") -> bool:
        """More than slightly, and by more than a standard error."""
        losses = other.hits - self.hits
        return bool(losses.sum() > max(_SLIGHT_LOSS, float(np.linalg.norm(losses))))


@dataclass(frozen=True)
class Sample:
    """Values of one number, sorted by class and value, so that the order of rows does not count."""

    values: Array
    classes: NDArray[np.int64]
    priors: Sequence[int]
    """In proportion to the prior of each class."""

    @classmethod
    def of(cls, values: Array, classes: NDArray[np.int64], priors: Sequence[int]) -> Self:
        """NaN is a missing value."""
        [known] = np.isfinite(values).nonzero()
        order = known[np.lexsort((values[known], classes[known]))]
        return cls(values[order], classes[order], priors)

    def on(self, scale: Scale) -> "Sample":
        values = scale.applied(self.values)
        is_kept = ~np.isnan(values)
        return Sample(values[is_kept], self.classes[is_kept], self.priors)

    @cached_property
    def floor(self) -> float:
        """The variance of rounding to the smallest gap between values. No class is known better."""
        gaps = np.diff(self._distinct)
        gaps = gaps[gaps > _LEAST_GAP * np.abs(self._distinct[1:])]
        if not len(gaps):
            gaps = _LEAST_GAP * np.abs(self._distinct)
        return max(float(gaps.min()) ** 2 / 12, TINY) if len(gaps) else TINY

    def inflates(self, normal: Normal, factor: float = _HARMFUL_INFLATION) -> bool:
        """Whether a class's variance is so many times what it would be within the fences."""
        if not len(self.values):
            return True
        tamed = self._moments(np.clip(self.values, *self._fences))
        bounds = factor * np.maximum(tamed.raw_variances, self.floor)
        return bool(np.any(np.array(normal.raw_variances) > bounds))

    def best_scale(self, normal: Normal) -> Scale:
        """`normal` is of all rows, so it shows the harm of a wild value that the sample lacks."""
        if len(self.values) < _ENOUGH_VALUES or not self.inflates(normal):
            return AS_IT_IS
        plain = self._trial(AS_IT_IS, replace(normal, floor=self.floor))
        best, least_brier = AS_IT_IS, plain.brier
        for scale in (self._fenced(AS_IT_IS), *self._logarithmic(normal)):
            trial = self._trial(scale, self.on(scale)._normal)
            is_better = trial.brier < least_brier * (1 - _WORTHWHILE_GAIN)
            # Where the far values are what tells the classes apart, they have to stay.
            if is_better and not trial.is_less_accurate_than(plain):
                best, least_brier = scale, trial.brier
        return best

    def _logarithmic(self, normal: Normal) -> list[Scale]:
        """If the sample itself has a tail. It is fenced if logarithms may be wild too."""
        if not self.inflates(self._normal):
            return []
        sizes = np.abs(self._distinct[self._distinct != 0])
        scale = Scale(log_unit=max(float(np.quantile(sizes, _LOG_UNIT_QUANTILE)), TINY**0.5))
        logs = self.on(scale)
        lacks_wild_values = normal.variance > _HARMFUL_INFLATION * self._normal.variance
        return [self._fenced(scale) if lacks_wild_values or logs.inflates(logs._normal) else scale]

    def _fenced(self, scale: Scale) -> Scale:
        with np.errstate(over="ignore"):
            fences = scale.restored(np.array(self.on(scale)._fences))
        least, greatest = np.nan_to_num(fences).tolist()
        return replace(scale, least=least, greatest=greatest)

    @cached_property
    def _distinct(self) -> Array:
        return np.unique(self.values)

    @cached_property
    def _fences(self) -> tuple[float, float]:
        """Around all values and around each class, so that a rare class far away is not wild.

        A value counts once, lest a column of mostly zeros have no range, or a code such as 9999
        pass for usual.
        """
        is_new = np.r_[True, (np.diff(self.values) != 0) | (np.diff(self.classes) != 0)]
        sizes = np.bincount(self.classes[is_new])
        sizes = np.r_[sizes[sizes > 0], len(self._distinct)]
        runs = np.r_[self.values[is_new], self._distinct]
        starts, ranks = np.cumsum(sizes) - sizes, np.arange(len(runs))
        lower, upper = (np.interp(starts + q * (sizes - 1), ranks, runs) for q in (0.25, 0.75))
        reach = _FENCE * (upper - lower)
        return float(np.min(lower - reach)), float(np.max(upper + reach))

    @cached_property
    def _normal(self) -> Normal:
        return self._moments(self.values)

    def _moments(self, values: Array) -> Normal:
        def sums(terms: Array | None) -> Array:
            return np.bincount(self.classes, terms, len(self.priors)).astype(float)

        counts = sums(None)
        means = sums(values) / counts.clip(min=1)
        variances = sums((values - means[self.classes]) ** 2) / counts.clip(min=1)
        return Normal(counts.tolist(), means.tolist(), variances.tolist(), 0, 0, self.floor)

    def _trial(self, scale: Scale, normal: Normal) -> _Trial:
        priors = np.array(self.priors)
        tried = slice(None, None, 1 + len(self.values) * len(priors) // _MOST_SCORES)
        values, actual = scale.applied(self.values[tried]), self.classes[tried]
        variances = np.array(normal.variances)
        with np.errstate(over="ignore"):
            logs = -(np.log(variances) + (values[:, None] - normal.means) ** 2 / variances) / 2
        scores = np.log(priors) + np.nan_to_num(logs)  # a wild value is skipped
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares = odds / odds.sum(axis=1, keepdims=True)
        errors = shares - (np.arange(len(priors)) == actual[:, None])
        weights = priors[actual] / np.bincount(actual)[actual]
        weights /= weights.sum()
        is_right = scores.argmax(axis=1) == actual
        return _Trial(float(weights @ (errors**2).sum(axis=1)), weights * is_right)
