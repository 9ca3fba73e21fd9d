"""A model's moments and counts, in the form that the scoring SQL reads."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import numpy as np

from sqlmine.classify.bayes.blocks import Blocks
from sqlmine.classify.bayes.densities import TINY, Normal
from sqlmine.classify.bayes.kernels import KernelGrid, Smoothed
from sqlmine.classify.bayes.numbers import Number
from sqlmine.classify.schema import Kind
from sqlmine.engine import Engine, Relation
from sqlmine.options.classifiers import NaiveBayes

TableName = Literal["normals", "points", "values", "words"]

_MOST_WRITTEN_OUT = 200  # numbers × classes
_MOST_JOINS = 32
_MANY_ROWS = 100_000


@dataclass(frozen=True)
class Terms:
    """What the templates of sql/bayes score with. Columns and classes go by their numbers."""

    log_of_zero: ClassVar[float] = -1e300
    tiny: ClassVar[float] = TINY

    method: NaiveBayes
    class_rows: Sequence[int]
    kinds: Mapping[int, Kind]
    numbers: Mapping[int, Number]
    counts: Relation
    tables: Mapping[TableName, Relation]
    """For each kind of evidence that the model has, what gives its log likelihoods."""
    costs: Sequence[float] | None = None

    def with_tables(self, engine: Engine) -> Self:
        tables: dict[TableName, Relation] = {}
        if self.texts:
            tables["words"] = self._likelihoods(engine, self.texts)
        if self.categories:
            tables["values"] = self._likelihoods(engine, self.categories)
        if self.normals:
            tables["normals"] = self._normal_table(engine)
        if self.grids:
            logs = np.concatenate([each.logs for each in self.smoothed(engine).values()])
            tables["points"] = self.blocks.table(engine, self._points(), {"l": logs})
        return replace(self, tables=tables)

    @property
    def blocks(self) -> Blocks:
        return Blocks(len(self.class_rows))

    @property
    def normals(self) -> dict[int, Normal]:
        """The numbers that have a normal density."""
        return {index: each.normal for index, each in self.numbers.items() if not each.grid}

    @cached_property
    def grids(self) -> dict[int, KernelGrid]:
        """The numbers that have a kernel density."""
        return {index: each.grid for index, each in self.numbers.items() if each.grid}

    @property
    def categories(self) -> list[int]:
        """The columns that are looked up in `values`."""
        return [index for index, kind in self.kinds.items() if kind in ("category", "flag")]

    @property
    def texts(self) -> list[int]:
        """The columns that are looked up in `words`."""
        return [index for index, kind in self.kinds.items() if kind == "text"]

    @property
    def written_out(self) -> Mapping[int, Normal]:
        """The normals, if so few that one expression is several times quicker than a join."""
        are_few = len(self.normals) * len(self.class_rows) <= _MOST_WRITTEN_OUT
        return self.normals if are_few and self.blocks.count == 1 else {}

    def joined(self, rows: int) -> list[int]:
        """The categories, if a join for each would be quicker than lines, planning included."""
        are_few = len(self.categories) <= _MOST_JOINS and self.blocks.count == 1
        return self.categories if are_few and rows > _MANY_ROWS else []

    @cached_property
    def padded_rows(self) -> list[int]:
        """For each class and spare slot, as are the logs below."""
        return [*self.class_rows, *[0] * self.blocks.spare]

    @cached_property
    def log_priors(self) -> list[float]:
        """Less the constant that all classes share."""
        is_uniform = self.method.prior == "uniform"
        return [self._log(min(rows, 1) if is_uniform else rows) for rows in self.padded_rows]

    @cached_property
    def log_costs(self) -> list[float]:
        return [self._log(cost) for cost in [*(self.costs or []), *[0] * self.blocks.spare]]

    def smoothed(self, engine: Engine) -> dict[int, Smoothed]:
        """The kernel densities."""
        on_grids = f"WHERE feature IN ({', '.join(map(str, self.grids))}) ORDER BY feature"
        found = self.counts.select("feature, value::INTEGER AS point, class, n", on_grids)
        features, points, classes, n = map(np.asarray, engine.arrays(found).values())
        smoothed = {}
        for index, grid in self.grids.items():
            its = slice(*np.searchsorted(features, [index, index + 1]))
            counts = np.zeros((len(grid.places), len(self.class_rows)))
            counts[points[its], classes[its]] = n[its]
            smoothed[index] = grid.smoothed(counts)
        return smoothed

    def sums(self, engine: Engine) -> Relation | None:
        """The table of the numbers from which sql/bayes/_folds.sql subtracts a fold."""
        if self.grids:
            return self._kernel_sums(engine)
        return self._normal_sums(engine) if self.normals else None

    def _log(self, value: float) -> float:
        return math.log(value) if value else self.log_of_zero

    def _likelihoods(self, engine: Engine, features: Sequence[int]) -> Relation:
        return engine.create(
            "bayes/likelihoods",
            counts=self.counts,
            features=features,
            blocks=self.blocks,
            alpha=self.method.alpha,
        )

    def _normal_table(self, engine: Engine) -> Relation:
        """A log likelihood is peak − (value − mean)² × fall."""
        means = np.array([each.means for each in self.normals.values()])
        variances = np.array([each.variances for each in self.normals.values()])
        by_class = {"mean": means, "peak": -0.5 * np.log(variances), "fall": 0.5 / variances}
        features = np.array(list(self.normals), np.int32)
        return self.blocks.table(engine, {"feature": features}, by_class)

    def _normal_sums(self, engine: Engine) -> Relation:
        normals = self.normals.values()
        shared = {
            "feature": np.array(list(self.normals), np.int32),
            "least_variance": np.array([each.floor for each in normals]),
            "n_all": np.array([each.total for each in normals], float),
            "mean_all": np.array([each.mean for each in normals]),
            "variance_all": np.array([each.variance for each in normals]),
        }
        by_class = {
            "n": np.array([each.counts for each in normals], float),
            "mean": np.array([each.raw_means for each in normals], float),
            "variance": np.array([each.raw_variances for each in normals], float),
        }
        return self.blocks.table(engine, shared, by_class)

    def _kernel_sums(self, engine: Engine) -> Relation:
        smoothed = self.smoothed(engine).values()
        shared = self._points() | {
            "place": np.concatenate([grid.places for grid in self.grids.values()]),
            "pooled": np.concatenate([each.pooled_logs for each in smoothed]),
        }
        by_class = {
            "n": np.concatenate([each.counts for each in smoothed]),
            "around": np.concatenate([each.around for each in smoothed]),
            "total": np.concatenate([each.totals for each in smoothed]),
            "width": np.concatenate([each.widths for each in smoothed]),
        }
        return self.blocks.table(engine, shared, by_class)

    def _points(self) -> dict[str, Any]:
        """feature and value, for each point of each grid."""
        sizes = [len(grid.places) for grid in self.grids.values()]
        return {
            "feature": np.repeat(np.array(list(self.grids), np.int32), sizes),
            "value": np.concatenate([np.arange(size) for size in sizes]).astype(str).astype(object),
        }
