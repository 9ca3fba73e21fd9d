"""Would another k or h do better? All the model's other settings stay as they are."""

from dataclasses import replace

import numpy as np

from sqlmine.classify.curve import Curve
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.tuning import tune, usual_ks
from sqlmine.options.classifiers import KNN, KnnGrid, ParzenGrid
from sqlmine.pictures.errors import Loss
from sqlmine.pictures.style import INK
from sqlmine.report.page import Section
from sqlmine.report.parts import Chart

_REACH = 1.5  # the curve runs on past the model's own value, by this factor
_FURTHER_VALUES = 8


def tuning(classifier: NeighbourClassifier) -> Section:
    sample = classifier.sample_size([classifier.method])
    curve = _curve(classifier, sample)
    parameter, best = curve.parameter, curve.best
    value = getattr(classifier.method, parameter)
    own = next(row for row in curve if row[parameter] == value)

    loss = Loss.of(own)
    caption = f"The dotted line is this model's {parameter}, {value:g}, "
    caption += f"where the {loss.title} is {loss.text(own)}. "
    if loss.text(own) == loss.text(best):
        caption += "No other value here does better."
    else:
        caption += (
            f"With {parameter} = {best[parameter]:g} and the same other settings, "
            f"it would be {loss.text(best)}. A small gain may be luck."
        )
    if sample:
        caption += f" A sample of {sample:,} training rows was tested."
    drawn = curve.plot().add_vline(value, line={"dash": "dot", "width": 1, "color": INK})
    return Section(f"Would another {parameter} do better?", caption, Chart(drawn))


def _curve(classifier: NeighbourClassifier, sample: int | None) -> Curve:
    method = classifier.method
    if isinstance(method, KNN):
        own = KnnGrid(weights=(method.weights,), decay=method.decay, prior=method.prior)
        return tune(classifier, replace(own, k=_ks(classifier, method.k or 1), sample=sample))

    def windows(h: object = None, k: object = None) -> Curve:
        grid = ParzenGrid(kernel=(method.kernel,), prior=method.prior, sample=sample, h=h, k=k)
        return tune(classifier, grid)

    if method.h is None:
        return windows(k=_ks(classifier, method.k or 1))
    usual = windows()
    widths = [row["h"] for row in usual]
    return usual if method.h in widths else windows(h=_widths(widths, method.h))


def _ks(classifier: NeighbourClassifier, own: int) -> list[int]:
    usual = usual_ks(classifier)
    last = min(max(_REACH * own, usual[-1]), classifier.largest_k(leaving_one_out=True))
    further = np.linspace(usual[-1], last, _FURTHER_VALUES)
    return [*usual, own, *map(int, further)]


def _widths(usual: list[float], own: float) -> list[float]:
    """The usual ones, and a bridge to the model's own if it lies beyond them."""
    low, high = min(usual), max(usual)
    if low <= own <= high:
        return [*usual, own]
    ends = (own / _REACH, low) if own < low else (high, own * _REACH)
    return [*usual, own, *(float(f"{h:.2g}") for h in np.geomspace(*ends, _FURTHER_VALUES))]
