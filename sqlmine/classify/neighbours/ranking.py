"""Each query's neighbours in order of distance, with the ranks that tied ones share."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from sqlmine.classify.neighbours.points import Array
from sqlmine.classify.neighbours.space import TOLERANCE


@dataclass(frozen=True)
class Pairs:
    """Queries with training points, an entry for each pair."""

    query: Array
    point: Array
    classes: Array
    rows: Array
    """How many training rows the point stands for."""
    distance: Array

    def __getitem__(self, entries: Array) -> "Pairs":
        return Pairs(*(getattr(self, each.name).take(entries) for each in fields(Pairs)))

    @staticmethod
    def joined(parts: Sequence["Pairs"]) -> "Pairs":
        if len(parts) == 1:
            return parts[0]
        names = [each.name for each in fields(Pairs)]
        return Pairs(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))


@dataclass(frozen=True)
class Neighbours(Pairs):
    """Sorted by query, then distance. Tied points share the ranks `ahead` + 1 to `through`."""

    ahead: Array
    through: Array
    nearest: Array
    """For each query, the distance of its nearest row."""

    @classmethod
    def of(cls, pairs: Pairs, k: int) -> Self:
        """Keep the pairs that have a rank of k or less. Every query has at least k rows."""
        order = pairs.distance.argsort()
        # NumPy sorts 16-bit numbers in linear time, and a search ranks fewer queries at once.
        order = order[pairs.query[order].astype(np.int16).argsort(kind="stable")]
        query, distance, rows = pairs.query[order], pairs.distance[order], pairs.rows[order]

        starts_query = np.ones(len(order), bool)
        starts_query[1:] = query[1:] != query[:-1]
        rows_before = np.append(0, rows.cumsum())
        rows_before_query = rows_before[:-1][starts_query]
        kth = np.searchsorted(rows_before, rows_before_query + k) - 1

        starts_tie = starts_query.copy()
        # However many near-ties follow one another, none reaches beyond those of the k-th row.
        # So it does not matter how many further points the search happened to keep.
        before = np.minimum(distance[:-1], distance[kth][query[1:]])
        starts_tie[1:] |= distance[1:] * (1 - TOLERANCE) > before
        tie = starts_tie.cumsum() - 1
        tie_starts = np.append(np.flatnonzero(starts_tie), len(order))

        rows_before_query = rows_before_query[query]
        ahead = rows_before[tie_starts[tie]] - rows_before_query
        keep = np.flatnonzero(ahead < k)
        kept = order[keep]
        return cls(
            query=query[keep],
            point=pairs.point[kept],
            classes=pairs.classes[kept],
            distance=distance[tie_starts[tie[keep]]],
            rows=rows[keep],
            ahead=ahead[keep],
            through=rows_before[tie_starts[tie[keep] + 1]] - rows_before_query[keep],
            nearest=distance[starts_query],
        )

    @property
    def queries(self) -> int:
        return len(self.nearest)

    def distances_at(self, ranks: Array) -> Array:
        """(ranks, queries): the distance of the neighbour at each rank."""
        # One rising key for query and rank, so that one binary search serves all.
        stride = int(self.through.max()) + 1
        wanted = np.arange(self.queries) * stride + ranks[:, None]
        return self.distance[np.searchsorted(self.query * stride + self.through, wanted)]
