"""Counts and sums the training rows, in SQL."""

from collections.abc import Mapping, Sequence
from statistics import median_low
from typing import NamedTuple

from sqlmine.classify.bayes.densities import KernelGrid, Normal
from sqlmine.classify.samples import LARGEST, Training, refuse_infinite
from sqlmine.classify.schema import Kind
from sqlmine.engine import Engine, Relation, Table
from sqlmine.options.classifiers import NaiveBayes

_PEEKED_ROWS = 101


class _Sums(NamedTuple):
    """One number in one class, from moments.sql. Values are measured from a typical one."""

    n: int
    total: float
    squares: float
    non_flags: int
    low: float
    high: float


def summarise(
    engine: Engine, training: Training, method: NaiveBayes
) -> tuple[list[Kind], dict[int, Normal], Table]:
    """Each feature's kind, the moments of the numbers, and the counts of all that is counted."""
    normals, flags = _moments(engine, training, with_range=method.density == "kernel")
    texts = set(map(training.data.column, method.text))
    kinds: list[Kind] = []
    for index, feature in enumerate(training.features):
        if feature.is_number:
            kinds.append("flag" if index in flags else "number")
        else:
            kinds.append("text" if feature.name in texts else "category")
    grids = grids_of(normals, method)
    counted = {
        index: training.rows(engine, only=index, numbered=False)
        for index, kind in enumerate(kinds)
        if kind != "number" or index in grids
    }
    return kinds, normals, engine.create("bayes/counts", counted=counted, kinds=kinds, grids=grids)


def grids_of(normals: Mapping[int, Normal], method: NaiveBayes) -> dict[int, KernelGrid]:
    if method.density != "kernel":
        return {}
    return {index: KernelGrid.of(normal) for index, normal in normals.items()}


def _moments(
    engine: Engine, training: Training, *, with_range: bool
) -> tuple[dict[int, Normal], set[int]]:
    """The numbers that vary, and those that are only ever 0 or 1."""
    numbers = [index for index, feature in enumerate(training.features) if feature.is_number]
    if not numbers:
        return {}, set()
    rows = training.rows(engine, numbered=False)
    examples = _examples(engine, rows, numbers)
    typical = {index: _typical(values) for index, values in examples.items()}
    maybe_flags = [index for index, values in examples.items() if set(values) <= {0, 1}]
    by_class = engine.fetch(
        "bayes/moments", rows=rows, typical=typical, maybe_flags=maybe_flags, with_range=with_range
    )
    normals, flags = {}, set()
    width = len(_Sums._fields)
    for place, index in enumerate(numbers):
        sums = [_Sums(*row[place * width : (place + 1) * width]) for row in by_class]
        # Written so that NaN, which infinities of both signs give, fails too.
        is_in_range = all((each.squares or 0) <= LARGEST**2 for each in sums)
        if not is_in_range:
            refuse_infinite(engine, rows, {index: training.features[index].name})
        if not any(each.non_flags for each in sums):
            flags.add(index)
        elif not (normal := _normal(sums, typical[index])).is_constant:
            normals[index] = normal
    return normals, flags


def _examples(engine: Engine, rows: Relation, numbers: Sequence[int]) -> dict[int, list[float]]:
    """A few values of each number: from the first rows, or if they have none, from any."""
    columns = ", ".join(f"f{index}" for index in numbers)
    first_rows = engine.rows(rows.select(columns, f"LIMIT {_PEEKED_ROWS}").query)
    examples = {}
    for index, values in zip(numbers, zip(*first_rows, strict=True), strict=True):
        if all(value is None for value in values):
            values = (engine.value(f"SELECT min(f{index}) FROM {rows}"),)
        examples[index] = [value for value in values if value is not None]
    return examples


def _typical(values: Sequence[float]) -> float:
    return median_low([value for value in values if abs(value) <= LARGEST] or [0])


def _normal(sums: Sequence[_Sums], origin: float) -> Normal:
    means, variances = [], []
    for each in sums:
        shift = each.total / each.n if each.n else 0
        mean_square = each.squares / each.n if each.n else 0
        means.append(origin + shift)
        variances.append(max(0, mean_square - shift**2))
    low = min((each.low for each in sums if each.n), default=0)
    high = max((each.high for each in sums if each.n), default=0)
    return Normal([each.n for each in sums], means, variances, low, high)
