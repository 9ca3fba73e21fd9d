"""What kNN and Parzen windows share: adding up votes by class, and finding the winner."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sqlmine.classify.neighbours.points import Array
from sqlmine.classify.neighbours.space import TOLERANCE

NO_CLASS = -1

Reduce = Callable[[Array], Array]
"""Turns scores of the shape (settings, queries, classes) into what the caller needs of them.

It runs as soon as they are counted, so the scores of a whole grid are never held at once.
"""


@dataclass(frozen=True)
class PointClasses:
    """The classes of the training points."""

    of_point: Array
    rows: Array
    """How many training rows each class has."""

    def __len__(self) -> int:
        return len(self.rows)

    def bins(self, query: Array, point: Array) -> Array:
        """Where each point's vote for its query goes, in a flattened (queries, classes)."""
        bins: Array = query * len(self) + self.of_point[point]
        return bins


def winners(scores: Array) -> Array:
    """The best class, along the last axis. A tie goes to the first, and no votes to NO_CLASS."""
    by_class = np.ascontiguousarray(np.moveaxis(scores, -1, 0))
    classes, best = len(by_class), by_class.max(axis=0)
    is_best = by_class >= best * (1 - TOLERANCE)
    # The first class counts highest, so `max` finds it: `argmax` is slow along this axis.
    countdown = np.arange(classes, 0, -1, dtype=np.int16).reshape(-1, *[1] * best.ndim)
    first_best = classes - (is_best * countdown).max(axis=0)
    return np.where(best > 0, first_best, NO_CLASS)
