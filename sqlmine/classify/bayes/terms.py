"""A model's moments and counts, in the form that the scoring SQL reads."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np

from sqlmine.classify.bayes.densities import VARIANCE_FLOOR, KernelGrid, Normal
from sqlmine.classify.bayes.fitting import grids_of
from sqlmine.classify.schema import Kind
from sqlmine.engine import Engine, Relation
from sqlmine.options.classifiers import NaiveBayes

TableName = Literal["normals", "values", "words"]

_LOG_OF_ZERO = -1e300
_MOST_WRITTEN_OUT = 200  # numbers × classes


@dataclass(frozen=True)
class Terms:
    """What the templates of sql/bayes score with. Features and classes go by their numbers."""

    variance_floor: ClassVar[float] = VARIANCE_FLOOR
    lowest_score: ClassVar[float] = _LOG_OF_ZERO

    method: NaiveBayes
    class_rows: Sequence[int]
    kinds: Sequence[Kind]
    normals: Mapping[int, Normal]
    """The numbers that have a normal density."""
    grids: Mapping[int, KernelGrid]
    """The numbers that have a kernel density."""
    tables: Mapping[TableName, Relation]
    """The moments of `normals`, and the likelihoods of `values` and `words`, if there are any."""

    @classmethod
    def of(
        cls,
        engine: Engine,
        method: NaiveBayes,
        kinds: Sequence[Kind],
        class_rows: Sequence[int],
        normals: Mapping[int, Normal],
        counts: Relation,
    ) -> Self:
        classes = range(len(class_rows))

        def likelihoods(features: list[int]) -> Relation:
            return engine.create(
                "bayes/likelihoods",
                counts=counts,
                features=features,
                classes=classes,
                alpha=method.alpha,
            )

        tables: dict[TableName, Relation] = {}
        values = []
        if texts := _indexes(kinds, "text"):
            tables["words"] = likelihoods(texts)
        if categories := _indexes(kinds, "category", "flag"):
            values.append(likelihoods(categories))
        if grids := grids_of(normals, method):
            values.append(_kernel_table(engine, counts, grids))
            normals = {}
        if values:
            tables["values"] = engine.query("bayes/values", tables=values, classes=classes)
        if normals:
            tables["normals"] = _normal_table(engine, normals)
        return cls(method, class_rows, kinds, normals, grids, tables)

    @property
    def classes(self) -> range:
        return range(len(self.class_rows))

    @property
    def counted(self) -> list[int]:
        """The features that are looked up in `values`: categories, flags and kernel densities."""
        return [*_indexes(self.kinds, "category", "flag"), *self.grids]

    @property
    def texts(self) -> list[int]:
        """The features that are looked up in `words`."""
        return _indexes(self.kinds, "text")

    @property
    def written_out(self) -> Mapping[int, Normal]:
        """The normals, if so few that one expression is several times quicker than a join."""
        are_few = len(self.normals) * len(self.classes) <= _MOST_WRITTEN_OUT
        return self.normals if are_few else {}

    def log_prior(self, number: int, left_out: int = 0) -> float:
        """Of a class without some of its rows, less the constant that all classes share."""
        rows = self.class_rows[number] - left_out
        if not rows:
            return _LOG_OF_ZERO
        return 0.0 if self.method.prior == "uniform" else math.log(rows)


def _indexes(kinds: Sequence[Kind], *wanted: Kind) -> list[int]:
    return [index for index, kind in enumerate(kinds) if kind in wanted]


def _normal_table(engine: Engine, normals: Mapping[int, Normal]) -> Relation:
    """feature, total, centre, spread, and for each class c that has values: mean_c, variance_c."""
    features = normals.values()
    columns = {
        "feature": np.array(list(normals), np.int32),
        "total": np.array([each.total for each in features], float),
        "centre": np.array([each.mean for each in features], float),
        "spread": np.array([each.variance for each in features], float),
    }
    by_feature = np.array([(each.counts, each.raw_means, each.raw_variances) for each in features])
    for number, (counts, means, variances) in enumerate(by_feature.T):
        columns[f"mean_{number}"] = np.where(counts, means, np.nan)
        columns[f"variance_{number}"] = np.where(counts, variances, np.nan)
    return engine.register(columns)


def _kernel_table(engine: Engine, counts: Relation, grids: Mapping[int, KernelGrid]) -> Relation:
    """feature, and the columns of `KernelGrid.likelihoods`."""
    on_grids = f"WHERE feature IN ({', '.join(map(str, grids))})"
    rows = engine.rows(counts.select("feature, value, class, n", on_grids).query)
    by_feature: dict[int, list[tuple[str, int, int]]] = {index: [] for index in grids}
    for index, point, number, n in rows:
        by_feature[index].append((point, number, n))
    tables = [
        {"feature": np.full(grid.points, index, np.int32)} | grid.likelihoods(by_feature[index])
        for index, grid in grids.items()
    ]
    columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    return engine.register(columns)
