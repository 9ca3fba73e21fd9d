"""A model's numbers as axes: how far each runs, and how its ticks read."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.classify.bayes.densities import Array, Normal
from sqlmine.classify.bayes.scales import AS_IT_IS, Scale
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.neighbours.classifier import NeighbourClassifier

_SECONDS_IN_DAY = 86_400
_MOST_LONG_TICKS, _MOST_DATES = 4, 3  # that fit across a phone
_DEVIATIONS = 3  # from each mean, where the range is not known
_MARGIN = 1 / 40  # of the range, on each side: room for the marks of training rows


@dataclass(frozen=True)
class Axis:
    """Places along it, like its moments, are on the scale that the model uses."""

    index: int
    name: str
    normal: Normal
    low: float
    high: float
    scale: Scale = AS_IT_IS
    is_date: bool = False

    def steps(self, count: int) -> Array:
        return np.linspace(self.low, self.high, count)

    @property
    def layout(self) -> dict[str, Any]:
        layout: dict[str, Any] = {"range": [self.low, self.high]}
        if self.is_date:
            values, texts = self._round_moments()
        elif self.scale.log_unit:
            values = self._round_values(self.scale.log_unit)
            texts = [f"{value:,.9g}" for value in values]
        else:
            return layout
        return layout | {"tickvals": self.scale.applied(values).tolist(), "ticktext": texts}

    def _round_moments(self) -> tuple[Array, list[str]]:
        """The starts of the longest unit of time of which the axis holds two."""
        seconds = self.scale.restored(np.array([self.low, self.high])) * _SECONDS_IN_DAY
        ends = seconds.round().astype(np.int64).astype("datetime64[s]")
        for unit in ("Y", "M", "D", "h", "m", "s"):
            first, last = ends.astype(f"datetime64[{unit}]")
            step: Any = np.array(1).astype(f"timedelta64[{unit}]")
            starts = np.arange(first, last + step, step)
            starts = starts[starts >= ends[0]]
            if len(starts) > 1:
                break
        starts = starts[:: math.ceil(len(starts) / _MOST_DATES)]
        shown = starts.astype("datetime64[m]") if unit == "h" else starts
        days = starts.astype("datetime64[s]").astype(np.int64) / _SECONDS_IN_DAY
        return days, [str(moment).replace("T", "<br>") for moment in shown]

    def _round_values(self, unit: float) -> Array:
        """Zero and powers of ten, or if the axis is too short for those, its rounded steps."""
        low, high = self.scale.restored(np.array([self.low, self.high]))
        powers = 10.0 ** np.arange(np.ceil(np.log10(3 * unit)), np.log10(max(-low, high)) + 1)
        values = np.r_[-powers[::-1], 0, powers]
        values = values[(low <= values) & (values <= high)]
        if len(values) < 2:
            inner = self.scale.restored(self.steps(_MOST_LONG_TICKS + 1)[1:-1])
            return np.array([float(f"{value:.2g}") for value in inner])
        return np.array(values[:: math.ceil(len(values) / _MOST_LONG_TICKS)])


def axes_of(classifier: Classifier) -> list[Axis]:
    """The numbers that vary, from the one with the least of its variance inside the classes."""
    if isinstance(classifier, BayesClassifier):
        axes = [_of_bayes(classifier, index) for index in classifier.normals]
    else:
        assert isinstance(classifier, NeighbourClassifier)
        found = (_of_samples(classifier, index) for index in classifier.schema.numbers)
        axes = [axis for axis in found if axis is not None]
    axes = [replace(axis, is_date=axis.name in (classifier.schema.dates or [])) for axis in axes]
    return sorted(axes, key=lambda axis: axis.normal.variance_within / axis.normal.variance)


def _of_bayes(classifier: BayesClassifier, index: int) -> Axis:
    """A model of the first saved format may have no extremes, so its moments give its range."""
    number = classifier.numbers[index]
    normal = number.normal
    low, high = normal.low, normal.high
    if low == high:
        means, reach = np.array(normal.means), _DEVIATIONS * np.sqrt(normal.variances)
        low, high = min(means - reach), max(means + reach)
    unfenced = Scale(number.scale.log_unit)
    return Axis(index, classifier.schema.names[index], normal, low, high, unfenced)


def _of_samples(classifier: NeighbourClassifier, index: int) -> Axis | None:
    by_class = classifier.engine.fetch("report/moments", samples=classifier.samples, feature=index)
    if not by_class:
        return None
    counts, means, variances, lows, highs = zip(*by_class, strict=True)
    normal = Normal(counts, means, variances, min(lows), max(highs))
    if normal.is_constant:
        return None
    margin = _MARGIN * (normal.high - normal.low)
    name = classifier.schema.names[index]
    return Axis(index, name, normal, normal.low - margin, normal.high + margin)
