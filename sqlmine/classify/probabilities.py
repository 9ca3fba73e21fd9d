"""How good a model's probabilities are: how well they rank rows, and whether they come true."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Self

from sqlmine.classify.labels import Classes
from sqlmine.engine import Engine, Relation

_CURVE_POINTS = 100
_POINTS_OF_ALL_CURVES = 5000
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Probabilities:
    """`Evaluation` says what each figure means. A model of the first saved format has none."""

    auc: float | None = None
    average_precision: float | None = None
    brier: float | None = None
    curves: dict[Any, list[dict[str, float]]] = field(default_factory=dict)
    calibration: list[dict[str, float]] = field(default_factory=list)

    @classmethod
    def fetch(cls, engine: Engine, classes: Classes, tables: Mapping[str, Relation]) -> Self:
        """From the tables of `probability_tables`."""
        curves: dict[Any, list[dict[str, float]]] = defaultdict(list)
        roc_areas: dict[int, float] = defaultdict(float)
        precision_areas: dict[int, float] = defaultdict(float)
        steps = engine.rows(
            tables["thresholds"].select("*", "ORDER BY class, threshold DESC").query
        )
        for number, *point, roc_area, precision_area in steps:
            names = ("threshold", "false_positive_rate", "recall", "precision")
            curves[classes.labels[number]].append(dict(zip(names, point, strict=True)))
            roc_areas[number] += roc_area
            precision_areas[number] += precision_area

        bins = engine.rows(tables["calibration"].select("*", "ORDER BY probability").query)
        squared_error = sum(error for *_, error in bins) / sum(rows for _, _, rows, _ in bins)
        rarer = rarer_of_two(classes)
        return cls(
            auc=fmean(roc_areas.values()) if roc_areas else None,
            average_precision=None if rarer is None else precision_areas.get(rarer),
            # Each of two classes has the same error, which by custom is counted once.
            brier=squared_error if rarer is None else squared_error / 2,
            curves=dict(curves),
            calibration=[
                {"probability": probability, "observed": observed, "rows": rows}
                for probability, observed, rows, _ in bins
            ],
        )


def probability_tables(engine: Engine, classes: Classes, outcomes: Relation) -> dict[str, Relation]:
    """Two small tables, from rows of actual, class, p0, p1, ..., n."""
    count = len(classes)
    steps = max(2, min(_CURVE_POINTS, _POINTS_OF_ALL_CURVES // count))
    return {
        "thresholds": engine.create(
            "evaluation/thresholds", outcomes=outcomes, classes=count, steps=steps
        ),
        "calibration": engine.create(
            "evaluation/calibration",
            outcomes=outcomes,
            classes=count,
            watched=rarer_of_two(classes),
            bins=_CALIBRATION_BINS,
        ),
    }


def rarer_of_two(classes: Classes) -> int | None:
    """The class with fewer training rows, or of equals the later. None for more than two."""
    if len(classes) > 2:
        return None
    first, second = classes.rows
    return 0 if first < second else 1
