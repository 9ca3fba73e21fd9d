"""A model's numbers as saved tables: `moments`, `scales` and `grids`.

All that scoring depends on is written down, so that a later rule for it changes no saved model.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from sqlmine.classify.bayes.densities import Normal
from sqlmine.classify.bayes.kernels import KernelGrid, Stretch
from sqlmine.classify.bayes.numbers import Number
from sqlmine.classify.bayes.scales import Scale
from sqlmine.engine import Engine, Relation

_COLUMNS = {
    "moments": ["feature", "class", "n", "mean", "variance", "low", "high", "bandwidth"],
    "scales": ["feature", "least_variance", "log_unit", "low_fence", "high_fence"],
    "grids": ["feature", "first_point", "start", "step", "points"],
}
_WHOLE_NUMBERS = {"feature", "class", "n", "first_point", "points"}
_FLOOR_OF_FORMAT_1 = 1e-3  # of the variance of all classes together

_Rows = list[tuple[Any, ...]]


def tables_of(engine: Engine, numbers: Mapping[int, Number]) -> dict[str, Relation]:
    rows: dict[str, _Rows] = {part: [] for part in _COLUMNS}
    for index, number in numbers.items():
        normal, scale, grid = number.normal, number.scale, number.grid
        widths = grid.bandwidths if grid else [None] * len(normal.counts)
        classes = zip(normal.counts, normal.raw_means, normal.raw_variances, widths, strict=True)
        for place, (*moments, width) in enumerate(classes):
            rows["moments"].append((index, place, *moments, normal.low, normal.high, width))
        rows["scales"].append((index, normal.floor, scale.log_unit, scale.least, scale.greatest))
        if grid:
            stretches = zip(grid.firsts, grid.stretches, strict=True)
            rows["grids"] += [(index, first, *stretch) for first, stretch in stretches]
    return {part: _table(engine, columns, rows[part]) for part, columns in _COLUMNS.items()}


def numbers_in(
    engine: Engine, parts: Mapping[str, Relation], *, with_grids: bool
) -> dict[int, Number]:
    if "scales" not in parts:
        return _numbers_of_format_1(engine, parts["moments"], with_grids=with_grids)
    moments, scales, grids = (
        _by_feature(engine, parts[part], columns) for part, columns in _COLUMNS.items()
    )
    numbers = {}
    for index, classes in moments.items():
        [(_, floor, *scale)] = scales[index]
        stretches = [Stretch(*row[2:]) for row in grids.get(index, [])]
        grid = KernelGrid(stretches, [row[-1] for row in classes]) if stretches else None
        numbers[index] = Number(replace(_normal(classes), floor=floor), Scale(*scale), grid)
    return numbers


def _numbers_of_format_1(
    engine: Engine, moments: Relation, *, with_grids: bool
) -> dict[int, Number]:
    """It saved only the moments, from which the floor and an even grid followed."""
    numbers = {}
    for index, classes in _by_feature(engine, moments, _COLUMNS["moments"][:-1]).items():
        normal = _normal(classes)
        normal = replace(normal, floor=_FLOOR_OF_FORMAT_1 * normal.variance)
        numbers[index] = Number(normal, grid=KernelGrid.even(normal) if with_grids else None)
    return numbers


def _normal(classes: _Rows) -> Normal:
    _, _, counts, means, variances, lows, highs, *_ = zip(*classes, strict=True)
    return Normal(counts, means, variances, lows[0], highs[0])


def _table(engine: Engine, columns: list[str], rows: _Rows) -> Relation:
    """None becomes NaN, and that NULL."""
    types = [(name, np.int64 if name in _WHOLE_NUMBERS else np.float64) for name in columns]
    table = np.array(rows, types)
    return engine.register({name: table[name].copy() for name in columns})


def _by_feature(engine: Engine, table: Relation, columns: Iterable[str]) -> dict[int, _Rows]:
    rows = engine.rows(table.select(", ".join(columns), "ORDER BY 1, 2").query)
    return {index: list(its_rows) for index, its_rows in groupby(rows, itemgetter(0))}
