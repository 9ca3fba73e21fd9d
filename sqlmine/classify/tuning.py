"""Compares settings by leave-one-out, on one search, and says which are worth trying."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from sqlmine.classify.curve import Curve, Trial
from sqlmine.classify.goal import Goal
from sqlmine.classify.marks import Marks
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.neighbours.voters import Setting
from sqlmine.messages import Error, note
from sqlmine.options.classifiers import KNN, Kernel, KnnGrid, Parzen, ParzenGrid, Weights

_USUAL_RANK = 50  # of the farthest neighbour that is tried as a voter
_FARTHEST_RANK = 400
_TELLING_VOTES = 8
_RATIO_OF_LARGE_KS = 1.25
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

    total, goal = classifier.classes.total, Goal.of(classifier)
    is_sampled = grid.sample is not None and grid.sample < total
    if is_sampled:
        note(f"Tested a seeded sample of {grid.sample:,} of the {total:,} rows.")
    missed = classifier.mistakes(settings, grid.sample)
    rows = classifier.classes.rows
    if is_sampled:
        actual = classifier.guesses(settings[:1], grid.sample).actual
        rows = np.bincount(actual, minlength=len(rows)).tolist()
    trials = [
        Trial(getattr(setting, parameter), getattr(setting, family), Marks(rows, by_class))
        for setting, by_class in zip(settings, missed.tolist(), strict=True)
    ]
    return Curve(classifier.engine, parameter, family, trials, goal)


def open_settings(classifier: NeighbourClassifier) -> list[Setting]:
    """The classifier's method, with each usual value of what it leaves open. The plainest lead."""
    method = classifier.method
    if isinstance(method, Parzen):
        return _varied(classifier, method, "h", [])
    weightings = get_args(Weights) if method.has_open_weights else [method.weights]
    ks = usual_ks(classifier)
    return [replace(method, weights=weights, k=k) for weights in weightings for k in ks]


def usual_ks(classifier: NeighbourClassifier) -> list[int]:
    """The values of k that are tried when none is given: each up to 50, and then in ratio."""
    largest = min(_farthest_rank(classifier), classifier.largest_k(leaving_one_out=True))
    if largest < 1:
        raise Error("There are too few rows to compare values of --k.")
    ks = list(range(1, min(largest, _USUAL_RANK) + 1))
    while ks[-1] < largest:
        ks.append(min(round(ks[-1] * _RATIO_OF_LARGE_KS), largest))
    return ks


def _farthest_rank(classifier: NeighbourClassifier) -> int:
    """Where one vote outweighs many, it takes more voters to see whether a class is common."""
    penalties = Goal.of(classifier).penalties(classifier.classes.rows)
    imbalance = 1 / max(penalties.min() / penalties.max(), 1 / _FARTHEST_RANK)
    return int(np.clip(_TELLING_VOTES * imbalance, _USUAL_RANK, _FARTHEST_RANK))


def _weightings(grid: KnnGrid) -> list[KNN]:
    if "rank" not in grid.weights:
        grid.refuse(["decay"], "needs --weights rank")
    plain = KNN(metric=grid.metric, scale=grid.scale, prior=grid.prior)
    return [
        replace(plain, weights=weights, decay=grid.decay if weights == "rank" else plain.decay)
        for weights in grid.weights or (plain.weights,)
    ]


def _varied(
    classifier: NeighbourClassifier, setting: Setting, parameter: str, values: Sequence[float]
) -> list[Setting]:
    """A setting at each of these values of k or h, or if there are none, at the usual ones."""
    if isinstance(setting, Parzen) and parameter == "h":
        return [replace(setting, h=h) for h in values or _usual_widths(classifier, setting.kernel)]
    return [replace(setting, k=int(k)) for k in values or usual_ks(classifier)]


def _usual_widths(classifier: NeighbourClassifier, kernel: Kernel) -> list[float]:
    """From well inside the nearest neighbour to the farthest that is tried, in equal ratios."""
    largest = min(
        _farthest_rank(classifier), classifier.largest_k(leaving_one_out=True, method=KNN())
    )
    distances = classifier.spacings(np.arange(1, largest + 1), _SPACING_SAMPLE)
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
