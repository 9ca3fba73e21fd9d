"""What tuning aims at: few errors, a low cost, or with equal priors, a high balanced accuracy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sqlmine.classify import categories
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.labels import Classes
from sqlmine.messages import Error, folded, listed, quoted

_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Goal:
    costs: Sequence[float] | None
    is_balanced: bool

    @classmethod
    def of(cls, classifier: Classifier) -> Self:
        return cls(classifier.schema.costs, classifier.method.prior == "uniform")

    def penalties(self, rows: Sequence[int]) -> NDArray[np.float64]:
        """For each class, what a missed row adds to the loss, if it has so many `rows` tested.

        Missing every row is a loss of 1.
        """
        penalties = np.array(self.costs or [1] * len(rows), dtype=float)
        penalties /= penalties.max()
        if self.is_balanced:
            penalties /= np.maximum(rows, 1)
        penalties /= penalties @ rows
        return penalties


def least(losses: NDArray[np.float64]) -> NDArray[np.intp]:
    """Along the first axis, where the least loss is: the first of those equal but for rounding."""
    is_least = losses <= losses.min(axis=0) * (1 + _TOLERANCE)
    return np.asarray(is_least.argmax(axis=0))


def class_costs(given: Sequence[tuple[str, float]], classes: Classes) -> list[float] | None:
    """A cost for each class, from those that were given by name."""
    costs: dict[int, float] = {}
    for name, cost in given:
        number = _class_number(name, classes.names)
        if costs.setdefault(number, cost) != cost:
            raise Error(f"--cost gives the class {quoted(classes.names[number])} two costs.")
    return [costs.get(number, 1.0) for number in range(len(classes))] if costs else None


def _class_number(name: str, names: list[str]) -> int:
    """By its exact name, or else by its value and in any case, if that tells which is meant."""
    if name in names:
        return names.index(name)
    form = categories.form_of(set(map(folded, names)))
    wanted, *known = (categories.respelt(folded(each), form) for each in [name, *names])
    if known.count(wanted) != 1:
        raise Error(f"--cost names {quoted(name)}, but the classes are {listed(names)}.")
    return known.index(wanted)
