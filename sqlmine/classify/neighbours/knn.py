"""The votes of the k nearest rows: find the neighbours, weigh them, and count their votes."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from sqlmine.classify.neighbours.points import Array
from sqlmine.classify.neighbours.ranking import Neighbours
from sqlmine.classify.neighbours.search import Search
from sqlmine.classify.neighbours.votes import Reduce, with_prior
from sqlmine.options.classifiers import KNN

INVERSE_POWERS = {"inverse": 1, "inverse-square": 2}
_MOST_SCORES = 2_000_000  # held at once by a thread


def scores(search: Search, class_rows: Array, settings: Sequence[KNN], reduce: Reduce) -> Array:
    """The reduced scores, by setting and query. Each weighting's settings come by rising k."""

    def vote(queries: slice, neighbours: Neighbours) -> Array:
        most_settings = max(1, _MOST_SCORES // (neighbours.queries * len(class_rows)))
        reduced = []
        for weighting, ks in _runs(settings, most_settings):
            weights = _weights(neighbours, weighting)
            votes = _votes(neighbours, weights, _rank_votes(weighting, ks[-1]), ks, len(class_rows))
            reduced.append(reduce(with_prior(votes, weighting.prior, class_rows, search, queries)))
        return reduced[0] if len(reduced) == 1 else np.concatenate(reduced)

    largest_k = max(each.k or 0 for each in settings)
    return np.concatenate(search.nearest(largest_k, vote), axis=1)


def _runs(settings: Sequence[KNN], longest: int) -> Iterator[tuple[KNN, Array]]:
    """Runs of settings that differ only in k: one of them, and the values of k."""
    for _, alike in groupby(settings, lambda each: (each.weights, each.decay, each.prior)):
        run = list(alike)
        ks = np.array([each.k for each in run])
        for start in range(0, len(ks), longest):
            yield run[0], ks[start : start + longest]


def _weights(neighbours: Neighbours, weighting: KNN) -> Array:
    """Each neighbour's share of the ranks that it ties for, times what its distance is worth."""
    share: Array = neighbours.rows / (neighbours.through - neighbours.ahead)
    if weighting.weights not in INVERSE_POWERS:
        return share
    # Relative to the nearest row, so that nothing overflows, and exact matches silence the others.
    nearest, distance = neighbours.nearest[neighbours.query], neighbours.distance
    closeness = np.divide(nearest, distance, out=np.ones(len(distance)), where=distance > 0)
    share *= closeness ** INVERSE_POWERS[weighting.weights]
    return share


def _rank_votes(weighting: KNN, k: int) -> Array:
    """The vote of each of the first k ranks."""
    return weighting.decay ** np.arange(k) if weighting.weights == "rank" else np.ones(k)


def _votes(
    neighbours: Neighbours, weights: Array, rank_votes: Array, ks: Array, classes: int
) -> Array:
    """(ks, queries, classes). Each k adds the votes of its further ranks to the k before it."""
    neighbour, step = _steps_of_neighbours(neighbours, ks)
    ranks_before = np.maximum(np.append(0, ks)[step], neighbours.ahead[neighbour])
    last_rank = np.minimum(ks[step], neighbours.through[neighbour])
    up_to_rank = np.append(0, rank_votes.cumsum())
    votes = weights[neighbour] * (up_to_rank[last_rank] - up_to_rank[ranks_before])

    bins_per_step = neighbours.queries * classes
    bins = step * bins_per_step + (neighbours.query * classes + neighbours.classes)[neighbour]
    totals = np.bincount(bins, votes, len(ks) * bins_per_step).reshape(len(ks), -1, classes)
    for earlier, later in pairwise(totals):
        later += earlier
    return totals


def _steps_of_neighbours(neighbours: Neighbours, ks: Array) -> tuple[Array, Array]:
    """Each neighbour, with each step in which it has a rank. Step i runs from ks[i - 1] to ks[i].

    A neighbour that ties with others holds several ranks, so it may be in several steps.
    """
    step_of_rank = np.searchsorted(ks, np.arange(1, ks[-1] + 2))
    first = step_of_rank.take(neighbours.ahead, mode="clip")
    last = np.minimum(step_of_rank.take(neighbours.through - 1, mode="clip"), len(ks) - 1)
    steps = last - first + 1
    neighbour = np.repeat(np.arange(len(steps)), steps)
    first_entry = steps.cumsum() - steps
    return neighbour, np.arange(len(neighbour)) + (first - first_entry)[neighbour]
