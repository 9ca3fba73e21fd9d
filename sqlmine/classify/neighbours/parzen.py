"""The votes of the rows in a window."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sqlmine.classify.neighbours.index import Pairs
from sqlmine.classify.neighbours.search import Search
from sqlmine.classify.neighbours.space import TOLERANCE, Array
from sqlmine.kernels import COMPACT_KERNELS
from sqlmine.options.classifiers import Parzen


@dataclass(frozen=True)
class Windows:
    """For each setting and each query of a search, a window's width and how far its votes reach."""

    settings: Sequence[Parzen]
    widths: Array
    reaches: Array
    nearest: Array

    @classmethod
    def of(cls, search: Search, settings: Sequence[Parzen]) -> "Windows":
        ranks = np.array([1, *((each.k or 0) + 1 for each in settings)])
        at_rank = np.zeros((len(ranks), len(search.order)))
        if any(each.k or each.kernel == "gaussian" for each in settings):
            at_rank = np.hstack(
                search.nearest(ranks.max(), lambda _, near: near.distances_at(ranks))
            )
        nearest, widths = at_rank[0], at_rank[1:]
        reaches = np.empty_like(widths)
        # Past this many squared widths, all rows together cannot move a Gaussian score by a tie.
        tail = 2 * math.log(100 * search.index.rows.sum() / TOLERANCE)
        for number, each in enumerate(settings):
            if each.h is not None:
                widths[number] = each.h
            reaches[number] = widths[number]
            if each.kernel == "gaussian":
                reaches[number] = np.sqrt(nearest**2 + tail * widths[number] ** 2)
        return cls(settings, widths, reaches * (1 + TOLERANCE), nearest)

    def scores(self, rows: slice, blocks: Iterable[Pairs], labels: Array, classes: int) -> Array:
        """(settings, queries, classes)."""
        widths, reaches, nearest = self.widths[:, rows], self.reaches[:, rows], self.nearest[rows]
        totals = np.zeros((len(self.settings), len(nearest) * classes))
        widest_first = np.argsort(-reaches.max(axis=1), kind="stable")
        still_needed = np.maximum.accumulate(reaches[widest_first[::-1]])[::-1]
        for pairs in blocks:
            query, distance, weight = pairs.query, pairs.distance, pairs.rows
            slot = query * classes + labels[pairs.point]
            for place, number in enumerate(widest_first):
                if place:
                    keep = np.flatnonzero(distance <= still_needed[place][query])
                    query, distance, weight, slot = (
                        a[keep] for a in (query, distance, weight, slot)
                    )
                votes = _kernel(self.settings[number], query, distance, widths[number], nearest)
                totals[number] += np.bincount(slot, votes * weight, totals.shape[1])
        return totals.reshape(len(self.settings), len(nearest), classes)


def _kernel(window: Parzen, query: Array, distance: Array, widths: Array, nearest: Array) -> Array:
    width = widths[query] if window.h is None else window.h
    safe_width = np.where(width > 0, width, 1)
    if window.kernel == "gaussian":
        # Relative to the nearest row, which is then never lost to underflow.
        base = nearest[query]
        excess = (distance - base) * (distance * (1 - TOLERANCE) > base)
        with np.errstate(over="ignore"):
            votes: Array = np.exp(excess / safe_width * (distance + base) / (-2 * safe_width))
        is_degenerate = widths == 0
    else:
        ratio = np.where(distance < width * (1 - TOLERANCE), distance / safe_width, 1)
        votes = COMPACT_KERNELS[window.kernel](ratio) * (distance * (1 - TOLERANCE) <= width)
        is_degenerate = nearest >= widths * (1 - TOLERANCE)
    if window.h is None and is_degenerate.any():
        # A variable window with no inside: the rows on its edge vote equally.
        votes = np.where(is_degenerate[query], distance * (1 - TOLERANCE) <= width, votes)
    return votes
