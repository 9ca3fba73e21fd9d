"""Measures the numbers of the training rows: one pass, and more only for those that need care."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np

from sqlmine.classify.bayes.columns import Column, in_columns, refuse_too_large
from sqlmine.classify.bayes.densities import Normal
from sqlmine.classify.bayes.kernels import KernelGrid
from sqlmine.classify.bayes.scales import AS_IT_IS, Scale
from sqlmine.classify.bayes.tails import Sample
from sqlmine.classify.samples import Training
from sqlmine.classify.schema import LARGEST
from sqlmine.engine import Engine, Relation
from sqlmine.options.classifiers import NaiveBayes

_FIRST_ROWS = 4096
_SAMPLE_ROWS = 100_000
_LEAST_OF_A_CLASS = 500  # rows in a sample
_SUSPICIOUS_INFLATION = 1.5  # less than is harmful, since the first rows only give a hint
_LEAST_PRECISE = 1e-6  # a variance, as a share of the squared mean that was subtracted to get it


@dataclass(frozen=True)
class Number:
    """What a model knows of a number that varies. The moments and the grid are on its scale."""

    normal: Normal
    scale: Scale = AS_IT_IS
    grid: KernelGrid | None = None


class _Moments(NamedTuple):
    """One number in one class."""

    n: int
    shift: float
    """Of the mean, from a typical value."""
    variance: float
    non_flags: int
    low: float
    high: float

    @classmethod
    def of(cls, sums: Sequence[Any], *, precisely: bool) -> Self:
        """From its columns of moments.sql."""
        n, total, spread, *rest = sums
        if not n:
            return cls(0, 0, 0, *rest)
        shift = total / n
        return cls(n, shift, spread if precisely else spread / n - shift * shift, *rest)

    @property
    def is_imprecise(self) -> bool:
        """Whether its variance may have drowned in the rounding of the sums."""
        return self.variance < _LEAST_PRECISE * self.shift * self.shift

    @property
    def is_in_range(self) -> bool:
        """Written so that NaN, which infinity gives, fails too."""
        return self.n * (self.variance + self.shift * self.shift) <= LARGEST**2


@dataclass
class Survey:
    """A few numeric columns, and what measuring them finds."""

    engine: Engine
    training: Training
    class_rows: list[int]
    columns: Mapping[int, Column]
    method: NaiveBayes
    numbers: dict[int, Number] = field(default_factory=dict)
    flags: list[int] = field(default_factory=list)
    """Those that are only ever 0 or 1."""
    wild: dict[int, int] = field(default_factory=dict)
    """How many values lie beyond a number's fences."""

    def measure(self) -> None:
        first_rows = self.rows(self.columns).select("*", f"LIMIT {_FIRST_ROWS}")
        samples = self._samples(first_rows, self.columns)
        typical = {index: self._typical(index, each) for index, each in samples.items()}
        maybe_flags = [i for i, each in samples.items() if np.isin(each.values, (0, 1)).all()]
        moments = self._moments(typical, {}, maybe_flags, precisely=False)
        self._refuse_too_large(moments)
        self.flags = [i for i, each in moments.items() if not any(m.non_flags for m in each)]
        normals = {i: _normal(moments[i], typical[i]) for i in moments if i not in self.flags}
        normals = {index: each for index, each in normals.items() if not each.is_constant}

        imprecise = {i: typical[i] for i in normals if any(m.is_imprecise for m in moments[i])}
        normals |= self._normals(imprecise, {})

        if sum(self.class_rows) > _FIRST_ROWS:
            unclear = [i for i, normal in normals.items() if _is_unclear(normal, samples[i])]
            samples |= self._larger_samples(unclear)
        scales = {index: samples[index].best_scale(normal) for index, normal in normals.items()}
        changed = {index: scale for index, scale in scales.items() if scale != AS_IT_IS}
        samples |= {index: samples[index].on(scale) for index, scale in changed.items()}
        rescaled = self._normals({index: _median(samples[index]) for index in changed}, changed)
        self.wild = {index: normals[index].total - each.total for index, each in rescaled.items()}

        for index, measured in (normals | rescaled).items():
            if not measured.is_constant:
                normal = replace(measured, floor=samples[index].floor)
                grid = KernelGrid.of(normal) if self._has_grids else None
                self.numbers[index] = Number(normal, scales[index], grid)

    def rows(
        self,
        indexes: Collection[int],
        scales: Mapping[int, Scale] | None = None,
        *,
        numbered: bool = False,
    ) -> Relation:
        """class, and some columns. Naming no other feature keeps a wide table's SQL short."""
        features = sorted({self.columns[index].feature for index in indexes})
        narrow = replace(self.training, features=[self.training.features[i] for i in features])
        columns = {
            index: replace(self.columns[index], feature=features.index(self.columns[index].feature))
            for index in indexes
        }
        kept = ["class", "number"] if numbered else ["class"]
        rows = narrow.rows(self.engine, numbered=numbered)
        return in_columns(self.engine, rows, kept, columns, scales)

    @property
    def _has_grids(self) -> bool:
        return self.method.density == "kernel"

    def _samples(self, rows: Relation, indexes: Collection[int]) -> dict[int, Sample]:
        arrays = self.engine.arrays(rows)
        classes = np.asarray(arrays["class"], np.int64)
        priors = [1 if self.method.prior == "uniform" else n for n in self.class_rows]
        return {
            index: Sample.of(np.ma.filled(arrays[f"f{index}"], np.nan), classes, priors)
            for index in indexes
        }

    def _larger_samples(self, indexes: Collection[int]) -> dict[int, Sample]:
        """All rows, unless they are very many."""
        if not indexes:
            return {}
        share = _SAMPLE_ROWS / sum(self.class_rows)
        if share >= 1:
            return self._samples(self.rows(indexes), indexes)
        shares = [math.ceil(1e6 * max(share, _LEAST_OF_A_CLASS / n)) for n in self.class_rows]
        rows = self.rows(indexes, numbered=True)
        return self._samples(self.engine.query("bayes/sample", rows=rows, shares=shares), indexes)

    def _typical(self, index: int, sample: Sample) -> float:
        """From the first rows, or if they have no value, from any."""
        if len(sample.values):
            typical = _median(sample)
        else:
            typical = self.engine.value(f"SELECT min(f{index}) FROM {self.rows([index])}") or 0
        return typical if abs(typical) <= LARGEST else 0

    def _moments(
        self,
        typical: Mapping[int, float],
        scales: Mapping[int, Scale],
        maybe_flags: Collection[int],
        *,
        precisely: bool,
    ) -> dict[int, list[_Moments]]:
        by_class = self.engine.fetch(
            "bayes/moments",
            rows=self.rows(typical, scales),
            typical=typical,
            maybe_flags=maybe_flags,
            precisely=precisely,
        )
        width = len(_Moments._fields)
        return {
            index: [
                _Moments.of(row[start : start + width], precisely=precisely) for row in by_class
            ]
            for start, index in zip(count(0, width), typical)
        }

    def _normals(
        self, typical: Mapping[int, float], scales: Mapping[int, Scale]
    ) -> dict[int, Normal]:
        moments = self._moments(typical, scales, [], precisely=True) if typical else {}
        return {index: _normal(each, typical[index]) for index, each in moments.items()}

    def _refuse_too_large(self, moments: Mapping[int, list[_Moments]]) -> None:
        for index, classes in moments.items():
            if not all(each.is_in_range for each in classes):
                refuse_too_large(self.engine, self.rows([index]), {index: self.columns[index]})


def _median(sample: Sample) -> float:
    """One of the values, so that a constant column is measured as exactly 0."""
    return float(np.quantile(sample.values, 0.5, method="lower"))


def _normal(classes: list[_Moments], origin: float) -> Normal:
    return Normal(
        [each.n for each in classes],
        [origin + each.shift for each in classes],
        [max(0, each.variance) for each in classes],
        low=min((each.low for each in classes if each.n), default=0),
        high=max((each.high for each in classes if each.n), default=0),
    )


def _is_unclear(normal: Normal, first_rows: Sample) -> bool:
    """Whether more rows might show a need for another scale, or lower a floor that is in use."""
    variances = (v for n, v in zip(normal.counts, normal.raw_variances, strict=True) if n)
    return min(variances) < first_rows.floor or first_rows.inflates(normal, _SUSPICIOUS_INFLATION)
