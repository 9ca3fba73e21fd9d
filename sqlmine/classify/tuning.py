"""Compares settings by leave-one-out, on one search, and chooses a k or h that was not given."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sqlmine.classify.curve import Curve, Trial
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.neighbours.voters import Setting
from sqlmine.messages import Error, note
from sqlmine.options.classifiers import KNN, KnnGrid, Parzen, ParzenGrid

_LARGEST_USUAL_K = 50
_USUAL_WIDTHS = 16  # how many are tried
_SPACING_SAMPLE = 1000  # rows, whose distances suggest the widths
_WIDTHS_FOR_DUPLICATES = [0.1, 0.3, 1.0]


def tune(classifier: NeighbourClassifier, grid: KnnGrid | ParzenGrid) -> Curve:
    """The errors of each weighting or kernel of the grid, at each of its values of k or h."""
    variants: Sequence[Setting]
    if isinstance(grid, KnnGrid):
        parameter, family = "k", "weights"
        variants = _weightings(grid)
    else:
        parameter, family = ("h" if grid.k is None else "k"), "kernel"
        kernels = grid.kernel or (Parzen.kernel,)
        variants = [Parzen(kernel=kernel, prior=grid.prior) for kernel in kernels]
    values = grid.values(parameter)
    settings = [each for one in variants for each in _varied(classifier, one, parameter, values)]

    errors = classifier.errors(settings, grid.sample)
    total = classifier.classes.total
    tested = min(grid.sample or total, total)
    if tested < total:
        note(f"Tested a seeded sample of {tested:,} of the {total:,} rows.")
    trials = [
        Trial(getattr(setting, parameter), getattr(setting, family), wrong)
        for setting, wrong in zip(settings, errors, strict=True)
    ]
    return Curve(classifier.engine, parameter, family, trials, tested)


def choose(classifier: NeighbourClassifier) -> Setting:
    """The classifier's method, with the least k or h that makes the fewest errors."""
    parameter = "k" if isinstance(classifier.method, KNN) else "h"
    settings = _varied(classifier, classifier.method, parameter, [])
    sample = classifier.sample_size(settings)
    errors = classifier.errors(settings, sample)
    best = settings[errors.index(min(errors))]

    chosen, first, last = (getattr(each, parameter) for each in (best, settings[0], settings[-1]))
    rows = f"a seeded sample of {sample:,}" if sample else f"{classifier.classes.total:,}"
    note(
        f"Chose --{parameter} {chosen:g} from {first:g} to {last:g} by leave-one-out: "
        f"{min(errors):,} wrong in {rows} rows."
    )
    return best


def usual_ks(classifier: NeighbourClassifier) -> range:
    """The values of k that are tried when none is given."""
    largest = min(_LARGEST_USUAL_K, classifier.largest_k(leaving_one_out=True))
    if largest < 1:
        raise Error("There are too few rows to compare values of --k.")
    return range(1, largest + 1)


def _weightings(grid: KnnGrid) -> list[KNN]:
    if "rank" not in grid.weights:
        grid.refuse(["decay"], "needs --weights rank")
    return [
        KNN(weights=weights, decay=grid.decay) if weights == "rank" else KNN(weights=weights)
        for weights in grid.weights or (KNN.weights,)
    ]


def _varied(
    classifier: NeighbourClassifier, setting: Setting, parameter: str, values: Sequence[float]
) -> list[Setting]:
    """A setting at each of these values of k or h, or if there are none, at the usual ones."""
    if isinstance(setting, Parzen) and parameter == "h":
        return [replace(setting, h=h) for h in values or _usual_widths(classifier, setting.kernel)]
    return [replace(setting, k=int(k)) for k in values or usual_ks(classifier)]


def _usual_widths(classifier: NeighbourClassifier, kernel: str) -> list[float]:
    """From well inside the nearest neighbour to about the fiftieth, in equal ratios."""
    points, _ = classifier.tested_points(_SPACING_SAMPLE)
    ranks = np.arange(1, min(_LARGEST_USUAL_K, classifier.classes.total - 1) + 1)
    distances = classifier.voters.distances(classifier.engine.embedded, points, ranks)
    to_first_different = np.where(distances > 0, distances, np.inf).min(axis=0)
    spacings = to_first_different[np.isfinite(to_first_different)]
    if not len(spacings):
        return _WIDTHS_FOR_DUPLICATES  # so many that they alone decide, at any width

    near = np.median(spacings)
    far = max(np.median(distances[-1]), near)
    if kernel == "gaussian":
        narrowest, widest = near / 8, far / 2  # since its votes reach several widths
    else:
        narrowest, widest = near, 1.2 * max(far, spacings.max())  # past the loneliest row
    widths = np.geomspace(narrowest, widest, _USUAL_WIDTHS)
    return sorted({float(f"{h:.2g}") for h in widths})
