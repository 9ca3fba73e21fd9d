"""The votes of the rows in a window: find the neighbours, weigh them by a kernel, and count."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sqlmine.classify.neighbours.ballots import Ballots
from sqlmine.classify.neighbours.points import Array
from sqlmine.classify.neighbours.search import Search
from sqlmine.classify.neighbours.space import TOLERANCE
from sqlmine.classify.neighbours.votes import Reduce, with_prior
from sqlmine.kernels import COMPACT_KERNELS
from sqlmine.options.classifiers import Parzen

_NEGLIGIBLE_VOTES = TOLERANCE / 100  # as a share of the nearest row's: far too few to break a tie
_LEAST_SQUARE = np.finfo(float).tiny


@dataclass(frozen=True)
class Windows:
    """The windows of several settings, round each query of a search."""

    settings: Sequence[Parzen]
    widths: Array
    """(settings, queries)."""
    reaches: Array
    """(settings, queries): no row beyond this has a vote that counts."""
    nearest: Array
    """For each query, the distance of its nearest row, if a setting needs that."""

    @classmethod
    def of(cls, search: Search, settings: Sequence[Parzen], class_rows: Array) -> Self:
        ranks = np.array([1, *((each.k or 0) + 1 for each in settings)])
        needs_neighbours = any(each.k or each.kernel == "gaussian" for each in settings)
        if needs_neighbours:
            distances = search.distances_at(ranks)
        else:
            distances = np.zeros((len(ranks), len(search)))
        nearest, widths = distances[0], distances[1:]

        # Past this many squared widths, the Gaussian votes of all rows together are negligible.
        tail = 2 * math.log(class_rows.sum() / _NEGLIGIBLE_VOTES)
        reaches = np.empty_like(widths)
        for number, setting in enumerate(settings):
            if setting.h is not None:
                widths[number] = setting.h
            if setting.kernel == "gaussian":
                reaches[number] = np.sqrt(nearest**2 + tail * widths[number] ** 2)
            else:
                reaches[number] = widths[number]
        return cls(settings, widths, reaches * (1 + TOLERANCE), nearest)

    def __getitem__(self, queries: slice) -> "Windows":
        widths, reaches = self.widths[:, queries], self.reaches[:, queries]
        return Windows(self.settings, widths, reaches, self.nearest[queries])


def scores(search: Search, class_rows: Array, settings: Sequence[Parzen], reduce: Reduce) -> Array:
    """The reduced scores, by setting and query. All the settings have the same prior."""
    windows = Windows.of(search, settings, class_rows)
    votes = np.zeros((len(settings), len(search), len(class_rows)))

    def vote(queries: slice, neighbours: Iterable[Ballots]) -> None:
        votes[:, queries] += _votes(windows[queries], neighbours, len(class_rows))

    is_one_flat_window = [each.kernel for each in settings] == ["rectangular"]
    search.within(windows.reaches.max(axis=0), vote, is_edge_enough=is_one_flat_window)
    return reduce(with_prior(votes, settings[0].prior, class_rows, search, slice(None)))


def _votes(windows: Windows, neighbours: Iterable[Ballots], classes: int) -> Array:
    """(settings, queries, classes). Each window in turn drops the pairs that no later one needs."""
    settings, queries = windows.widths.shape
    totals = np.zeros((settings, queries + 1, classes))
    widest_first = np.argsort(-windows.reaches.max(axis=1), kind="stable")
    still_needed = np.maximum.accumulate(windows.reaches[widest_first[::-1]])[::-1]
    has_gaussian = any(each.kernel == "gaussian" for each in windows.settings)
    for ballots in neighbours:
        if has_gaussian:
            ballots.level_ties(windows.nearest)
        for turn, number in enumerate(widest_first):
            if turn:
                ballots = ballots.narrowed(still_needed[turn])
            weights = _weights(windows, number, ballots.query, ballots.distance)
            ballots.add_to(totals[number], weights)
    return totals[:, :-1]


def _weights(windows: Windows, number: int, query: Array, distance: Array) -> Array:
    """The kernel of setting `number`, at each distance."""
    setting, widths, nearest = windows.settings[number], windows.widths[number], windows.nearest
    width = widths.take(query) if setting.h is None else setting.h
    if setting.kernel == "gaussian":
        weights = _gaussian(distance, width, nearest.take(query))
    else:
        weights = _compact(setting.kernel, distance, width)
    if setting.h is not None:
        return weights
    is_compact = setting.kernel != "gaussian"
    has_no_inside = nearest >= widths * (1 - TOLERANCE) if is_compact else widths == 0
    if has_no_inside.any():
        # The rows on its edge vote equally, so that a variable window is never empty.
        weights = np.where(has_no_inside[query], _is_inside_or_on_edge(distance, width), weights)
    return weights


def _compact(kernel: str, distance: Array, width: Array | float) -> Array:
    ratio = np.minimum(distance, width) / np.where(width > 0, width, 1)
    ratio[distance >= width * (1 - TOLERANCE)] = 1
    return np.asarray(COMPACT_KERNELS[kernel](ratio) * _is_inside_or_on_edge(distance, width))


def _gaussian(distance: Array, width: Array | float, nearest: Array) -> Array:
    """Relative to the nearest row, which is then never lost to underflow."""
    exponent = nearest - distance
    with np.errstate(over="ignore"):
        exponent *= distance + nearest
        exponent *= 0.5 / np.maximum(np.square(width), _LEAST_SQUARE)
    return np.asarray(np.exp(exponent, out=exponent))


def _is_inside_or_on_edge(distance: Array, width: Array | float) -> Array:
    return distance * (1 - TOLERANCE) <= width
