"""What kNN and Parzen windows share: weighing the classes, and finding the winner."""

from collections.abc import Callable

import numpy as np

from sqlmine.classify.neighbours.points import Array
from sqlmine.classify.neighbours.search import Search
from sqlmine.classify.neighbours.space import TOLERANCE

NO_CLASS = -1

Reduce = Callable[[Array], Array]
"""Turns scores of the shape (settings, queries, classes) into what the caller needs of them.

It runs as soon as they are counted, so the scores of a whole grid are never held at once.
"""


def with_prior(
    votes: Array, prior: str, class_rows: Array, search: Search, queries: slice
) -> Array:
    """With a uniform prior, each class's votes are divided by its rows, less any left out."""
    if prior == "uniform":
        if search.left_out is not None:
            class_rows = class_rows - search.left_out[queries].rows_of_classes(len(class_rows))
        return np.asarray(votes / class_rows.clip(min=1))
    return votes


def winners(scores: Array, costs: Array | None) -> Array:
    """The class with the highest cost × score, along the last axis.

    A tie goes to the first, and no votes to NO_CLASS.
    """
    by_class = np.ascontiguousarray(np.moveaxis(scores if costs is None else scores * costs, -1, 0))
    classes, best = len(by_class), by_class.max(axis=0)
    is_best = by_class >= best * (1 - TOLERANCE)
    # The first class counts highest, so `max` finds it: `argmax` is slow along this axis.
    countdown = np.arange(classes, 0, -1, dtype=np.int16).reshape(-1, *[1] * best.ndim)
    first_best = classes - (is_best * countdown).max(axis=0)
    return np.where(best > 0, first_best, NO_CLASS)
