"""Compares settings by leave-one-out, on one search, and chooses those that were left out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sqlmine.classify.curve import Curve
from sqlmine.classify.neighbours.model import NeighbourModel
from sqlmine.classify.neighbours.voters import Setting
from sqlmine.messages import Error, note
from sqlmine.options.classifiers import KNN, KnnGrid, Parzen, ParzenGrid

_LARGEST_K = 50
_WIDTHS = 16
_SPACING_SAMPLE = 1000


def tune(model: NeighbourModel, grid: KnnGrid | ParzenGrid) -> Curve:
    if isinstance(grid, ParzenGrid):
        kernels = grid.kernel or (Parzen.kernel,)
        variants: list[Setting] = [Parzen(kernel=kernel, prior=grid.prior) for kernel in kernels]
        parameter, family = "h" if grid.k is None else "k", "kernel"
    else:
        if "rank" not in grid.weights:
            grid.refuse(["decay"], "needs --weights rank")
        weightings = grid.weights or (KNN.weights,)
        variants = [
            KNN(weights=w, decay=grid.decay if w == "rank" else KNN.decay) for w in weightings
        ]
        parameter, family = "k", "weights"
    settings = _settings(model, variants, parameter, grid.values(parameter))
    tested = min(grid.sample or model.total, model.total)
    if tested < model.total:
        note(f"Tested a seeded sample of {tested:,} of the {model.total:,} rows.")
    errors = _errors(model, settings, grid.sample)
    points = [
        (getattr(s, parameter), getattr(s, family), n)
        for s, n in zip(settings, errors, strict=True)
    ]
    return Curve.of_points(model.engine, parameter, family, points, tested)


def choose(model: NeighbourModel) -> Setting:
    """The model's method, with the k or h that makes the fewest errors."""
    parameter = "k" if isinstance(model.method, KNN) else "h"
    settings = _settings(model, [model.method], parameter, [])
    sample = model.sample_size(settings)
    errors = _errors(model, settings, sample)
    best = settings[errors.index(min(errors))]
    values = [getattr(each, parameter) for each in (best, settings[0], settings[-1])]
    rows = f"a seeded sample of {sample:,}" if sample else f"{model.total:,}"
    note(
        f"Chose --{parameter} {values[0]:g} from {values[1]:g} to {values[2]:g} by leave-one-out: "
        f"{min(errors):,} wrong in {rows} rows."
    )
    return best


def _settings(
    model: NeighbourModel, variants: Sequence[Setting], parameter: str, values: Sequence[float]
) -> list[Setting]:
    most = min(_LARGEST_K, model.total - 1 - isinstance(model.method, Parzen))
    settings: list[Setting] = []
    for variant in variants:
        if isinstance(variant, Parzen) and parameter == "h":
            settings += [replace(variant, h=h) for h in values or _widths(model, variant.kernel)]
        else:
            settings += [replace(variant, k=int(k)) for k in values or range(1, most + 1)]
    if not settings:
        raise Error("There are too few rows to compare values of --k.")
    model.check_k(settings, leaving_one_out=True)
    return settings


def _errors(model: NeighbourModel, settings: Sequence[Setting], sample: int | None) -> list[int]:
    errors = [0] * len(settings)
    for setting, actual, predicted, rows in model.test(settings, sample):
        errors[setting] += rows * (actual != predicted)
    return errors


def _widths(model: NeighbourModel, kernel: str) -> list[float]:
    """From well inside the nearest neighbour to about the fiftieth, in equal ratios."""
    point, _ = model.tested(_SPACING_SAMPLE)
    ranks = np.arange(1, min(_LARGEST_K, model.total - 1) + 1)
    distances = model.voters.distances(model.engine.embedded, point, ranks)
    apart = np.where(distances > 0, distances, np.inf).min(axis=0)
    if np.isinf(apart).all():
        return [0.1, 0.3, 1.0]  # so many duplicates that they alone decide
    apart = apart[np.isfinite(apart)]
    near, far = np.median(apart), max(np.median(distances[-1]), np.median(apart))
    # A Gaussian reaches a few widths; a window with an edge must reach the loneliest row.
    ends = (near / 8, far / 2) if kernel == "gaussian" else (near, 1.2 * max(far, apart.max()))
    return sorted({float(f"{h:.2g}") for h in np.geomspace(*ends, _WIDTHS)})
