"""The table `moments` of a saved model: a row for each number and class."""

from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter

import numpy as np

from sqlmine.classify.bayes.densities import Normal
from sqlmine.engine import Engine, Relation

_COLUMNS = {
    "feature": np.int32,
    "class": np.int32,
    "n": np.int64,
    "mean": np.float64,
    "variance": np.float64,
    "low": np.float64,
    "high": np.float64,
}


def moments_table(engine: Engine, normals: Mapping[int, Normal]) -> Relation:
    rows = []
    for index, normal in normals.items():
        classes = zip(normal.counts, normal.raw_means, normal.raw_variances, strict=True)
        for number, (n, mean, variance) in enumerate(classes):
            rows.append((index, number, n, mean, variance, normal.low, normal.high))
    table = np.array(rows, list(_COLUMNS.items()))
    return engine.register({name: table[name].copy() for name in _COLUMNS})


def normals_in(engine: Engine, moments: Relation) -> dict[int, Normal]:
    rows = engine.rows(f"SELECT {', '.join(_COLUMNS)} FROM {moments} ORDER BY feature, class")
    normals = {}
    for index, classes in groupby(rows, itemgetter(0)):
        _, _, counts, means, variances, lows, highs = zip(*classes, strict=True)
        normals[index] = Normal(counts, means, variances, lows[0], highs[0])
    return normals
