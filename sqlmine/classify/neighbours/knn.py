"""The votes of the k nearest rows."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from sqlmine.classify.neighbours.ranking import Ranked
from sqlmine.classify.neighbours.space import Array
from sqlmine.options.classifiers import KNN

_POWERS = {"inverse": 1, "inverse-square": 2}
_MOST_SCORES = 2_000_000


def scores(near: Ranked, labels: Array, classes: int, settings: Sequence[KNN]) -> Iterator[Array]:
    """Blocks of (settings, queries, classes). Each weighting's settings come by rising k."""
    step = max(1, _MOST_SCORES // (len(near.nearest) * classes))
    for (weights, decay), same in groupby(settings, lambda each: (each.weights, each.decay)):
        ks = np.array([each.k for each in same])
        for start in range(0, len(ks), step):
            yield _votes(near, labels, classes, ks[start : start + step], weights, decay)


def _votes(
    near: Ranked, labels: Array, classes: int, ks: Array, weights: str, decay: float
) -> Array:
    """Every rank has a vote, which the rows tied for it share. Each k adds to the one before."""
    share = near.rows / (near.through - near.ahead) * _closeness(near, weights)
    rank_votes = decay ** np.arange(ks[-1]) if weights == "rank" else np.ones(ks[-1])
    up_to = np.concatenate([[0], rank_votes.cumsum()])

    # A tie may span several steps from one k to the next, and adds to each of them.
    step_of_rank = np.searchsorted(ks, np.arange(1, ks[-1] + 2))
    first = step_of_rank.take(near.ahead, mode="clip")
    spans = np.minimum(step_of_rank.take(near.through - 1, mode="clip"), len(ks) - 1) - first + 1
    pair = np.repeat(np.arange(len(spans)), spans)
    step = np.arange(len(pair)) + (first - spans.cumsum() + spans)[pair]
    ends = np.minimum(ks[step], near.through[pair])
    starts = np.maximum(np.append(0, ks)[step], near.ahead[pair])

    queries = len(near.nearest)
    slot = step * (queries * classes) + (near.query * classes + labels[near.point])[pair]
    votes = np.bincount(
        slot, share[pair] * (up_to[ends] - up_to[starts]), len(ks) * queries * classes
    )
    totals = votes.reshape(len(ks), queries, classes)
    for earlier, later in pairwise(totals):
        later += earlier
    return totals


def _closeness(near: Ranked, weights: str) -> Array | float:
    """Relative to the nearest row, so that nothing overflows. Exact matches silence the others."""
    if weights not in _POWERS:
        return 1.0
    ratio = np.ones(len(near.distance))
    np.divide(near.nearest[near.query], near.distance, out=ratio, where=near.distance > 0)
    return ratio ** _POWERS[weights]
