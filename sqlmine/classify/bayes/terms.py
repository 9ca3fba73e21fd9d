"""A model's moments and counts, in the form that the scoring SQL reads."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sqlmine.classify.bayes.densities import VARIANCE_FLOOR, KernelGrid, Normal
from sqlmine.classify.bayes.fitting import grids_of
from sqlmine.engine import Engine, Relation
from sqlmine.options.classifiers import NaiveBayes


@dataclass(frozen=True)
class Terms:
    """What the templates of sql/bayes call `model`. Features go by their index."""

    log_priors: list[float]
    own_log_priors: list[float]
    """With one row taken out of the class."""
    kinds: list[str]
    normals: dict[int, Normal]
    grids: dict[int, KernelGrid]
    counted: list[int]
    """Categories, flags and kernel densities."""
    texts: list[int]
    tables: dict[str, Relation]
    """`normals`, and the likelihoods of `values` and `words`, as far as there are any."""
    alpha: float
    floor: float = VARIANCE_FLOOR

    @classmethod
    def of(
        cls,
        engine: Engine,
        method: NaiveBayes,
        kinds: list[str],
        class_rows: Sequence[int],
        normals: dict[int, Normal],
        counts: Relation,
    ) -> "Terms":
        def log_prior(rows: int) -> float:
            return -1e300 if not rows else 0.0 if method.prior == "uniform" else math.log(rows)

        def likelihoods(features: list[int]) -> Relation:
            context = {"counts": counts, "classes": len(class_rows), "alpha": method.alpha}
            return engine.create("bayes/likelihoods", features=features, **context)

        grids = grids_of(normals, method)
        normals = {} if grids else normals
        tallied = [index for index, kind in enumerate(kinds) if kind in ("category", "flag")]
        texts = [index for index, kind in enumerate(kinds) if kind == "text"]
        values = [likelihoods(tallied)] if tallied else []
        values += [_kernel_table(engine, counts, grids)] if grids else []
        tables = {"words": likelihoods(texts)} if texts else {}
        if values:
            tables["values"] = engine.query("bayes/values", tables=values, rows=class_rows)
        if normals:
            tables["normals"] = _normal_table(engine, normals)
        return cls(
            [log_prior(rows) for rows in class_rows],
            [log_prior(rows - 1) for rows in class_rows],
            kinds,
            normals,
            grids,
            [*tallied, *grids],
            texts,
            tables,
            method.alpha,
        )


def _normal_table(engine: Engine, normals: Mapping[int, Normal]) -> Relation:
    """feature, total, centre, spread, and for each class c that has values: mean_c, variance_c."""
    figures = np.array([(n.counts, n.class_means, n.raw_variances) for n in normals.values()])
    columns = {"feature": np.array(list(normals), np.int32)}
    pooled = np.array([(each.total, each.mean, each.variance) for each in normals.values()])
    columns |= dict(zip(["total", "centre", "spread"], pooled.T.copy(), strict=True))
    for label, (counts, means, variances) in enumerate(figures.T):
        columns[f"mean_{label}"] = np.where(counts, means, np.nan)
        columns[f"variance_{label}"] = np.where(counts, variances, np.nan)
    return engine.register(columns)


def _kernel_table(engine: Engine, counts: Relation, grids: Mapping[int, KernelGrid]) -> Relation:
    points: dict[int, list[tuple[str, int, int]]] = {index: [] for index in grids}
    wanted = f"feature IN ({', '.join(map(str, grids))})"
    for index, value, label, n in engine.rows(
        f"SELECT feature, value, class, n FROM {counts} WHERE {wanted}"
    ):
        points[index].append((value, label, n))
    blocks = [
        {"feature": np.full(grid.points, index, np.int32)} | grid.likelihoods(points[index])
        for index, grid in grids.items()
    ]
    return engine.register({name: np.concatenate([b[name] for b in blocks]) for name in blocks[0]})
