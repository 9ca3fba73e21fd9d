"""Each query's neighbours in order of distance, with the ranks that tied ones share."""

from dataclasses import dataclass

import numpy as np

from sqlmine.classify.neighbours.index import Pairs
from sqlmine.classify.neighbours.space import TOLERANCE, Array


@dataclass(frozen=True)
class Ranked(Pairs):
    """Sorted by query, then distance. Tied points take the ranks `ahead` + 1 to `through`."""

    ahead: Array
    through: Array
    nearest: Array
    """For each query, the distance of its nearest row."""

    @classmethod
    def of(cls, pairs: Pairs, k: int) -> "Ranked":
        """Keep the pairs that have a rank of k or less. Every query has at least one."""
        order = pairs.distance.argsort()
        order = order[pairs.query[order].astype(np.int16).argsort(kind="stable")]
        query, distance, rows = pairs.query[order], pairs.distance[order], pairs.rows[order]
        starts_query = np.ones(len(order), bool)
        starts_query[1:] = query[1:] != query[:-1]
        starts_tie = starts_query.copy()
        starts_tie[1:] |= distance[1:] * (1 - TOLERANCE) > distance[:-1]

        before = np.concatenate([[0], rows.cumsum()])
        tie = starts_tie.cumsum() - 1
        tie_starts = np.append(np.flatnonzero(starts_tie), len(order))
        base = before[:-1][starts_query][query]
        ahead = before[tie_starts[tie]] - base
        keep = np.flatnonzero(ahead < k)
        through = before[tie_starts[tie[keep] + 1]] - base[keep]
        return cls(
            query[keep],
            pairs.point[order[keep]],
            distance[tie_starts[tie[keep]]],
            rows[keep],
            ahead[keep],
            through,
            distance[starts_query],
        )

    def distances_at(self, ranks: Array) -> Array:
        """(ranks, queries): the distance of the neighbour at each rank."""
        stride = int(self.through.max()) + 1
        wanted = np.arange(len(self.nearest)) * stride + ranks[:, None]
        return self.distance[np.searchsorted(self.query * stride + self.through, wanted)]
