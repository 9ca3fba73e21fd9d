"""Counts and sums the training rows, in SQL."""

from collections.abc import Sequence
from functools import partial
from statistics import median_low

from sqlmine.classify.bayes.densities import KernelGrid, Normal
from sqlmine.classify.samples import LARGEST, Training, refuse_infinite
from sqlmine.engine import Engine, Relation, Table
from sqlmine.options.classifiers import NaiveBayes

_FIGURES = 6  # for each number, in moments.sql
_PEEK = 101


def gather(
    engine: Engine, training: Training, method: NaiveBayes
) -> tuple[list[str], dict[int, Normal], Table]:
    """Each feature's kind, the moments of the numbers, and the counts of all that is counted."""
    rows, texts = training.rows(engine, numbered=False), set(map(training.data.column, method.text))
    kinds = [
        "number" if each.is_number else "text" if each.name in texts else "category"
        for each in training.features
    ]
    normals, flags = _moments(engine, training, rows, method.density == "kernel")
    kinds = ["flag" if index in flags else kind for index, kind in enumerate(kinds)]
    grids = grids_of(normals, method)
    counted = {i: kind for i, kind in enumerate(kinds) if kind != "number" or i in grids}
    one = partial(training.rows, engine, numbered=False)
    return kinds, normals, engine.create("bayes/counts", rows=one, kinds=counted, grids=grids)


def grids_of(normals: dict[int, Normal], method: NaiveBayes) -> dict[int, KernelGrid]:
    wanted = normals if method.density == "kernel" else {}
    return {index: KernelGrid.of(normal) for index, normal in wanted.items()}


def _moments(
    engine: Engine, training: Training, rows: Relation, with_range: bool
) -> tuple[dict[int, Normal], set[int]]:
    """The numbers that vary, and those that are only ever 0 or 1."""
    numbers = [index for index, each in enumerate(training.features) if each.is_number]
    if not numbers:
        return {}, set()
    peek = engine.rows(f"SELECT {', '.join(f'f{i}' for i in numbers)} FROM {rows} LIMIT {_PEEK}")
    typical, maybe_flags = {}, []
    for index, column in zip(numbers, zip(*peek, strict=True), strict=True):
        seen = [x for x in column if x is not None] or [
            engine.value(f"SELECT min(f{index}) FROM {rows}")
        ]
        typical[index] = median_low([x for x in seen if x is not None and abs(x) <= LARGEST] or [0])
        maybe_flags += [index] if set(seen) <= {0, 1} else []
    sums = engine.fetch(
        "bayes/moments", rows=rows, typical=typical, maybe_flags=maybe_flags, with_range=with_range
    )
    normals, flags = {}, set()
    for place, index in enumerate(numbers):
        figures = [row[1 + _FIGURES * place : 1 + _FIGURES * (place + 1)] for row in sums]
        if not all((squares or 0) <= LARGEST**2 for _, _, squares, *_ in figures):
            names = [each.name if i == index else None for i, each in enumerate(training.features)]
            refuse_infinite(engine, rows, names)
        if not any(others for _, _, _, others, *_ in figures):
            flags.add(index)
        elif not (normal := _normal(figures, typical[index])).is_constant:
            normals[index] = normal
    return normals, flags


def _normal(figures: Sequence[Sequence[float]], origin: float) -> Normal:
    counts = [int(row[0]) for row in figures]
    shifts = [total / n if n else 0 for n, total, *_ in figures]
    squares = [row[2] / row[0] if row[0] else 0 for row in figures]
    variances = [max(0, square - shift**2) for square, shift in zip(squares, shifts, strict=True)]
    ends = [end for row in figures if row[0] for end in row[4:]] or [0]
    return Normal(counts, [origin + shift for shift in shifts], variances, min(ends), max(ends))
