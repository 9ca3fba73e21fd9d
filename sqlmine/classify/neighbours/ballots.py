"""The points in some windows, ready to be weighed: pair by pair, or in whole tiles."""

from dataclasses import dataclass

import numpy as np

from sqlmine.classify.neighbours.points import Array
from sqlmine.classify.neighbours.space import TOLERANCE
from sqlmine.classify.neighbours.tiles import Entries, is_mostly_wanted

_MOST_CLASSES_FOR_A_PRODUCT = 100


@dataclass(frozen=True)
class Ballots:
    """Either lists, or arrays that broadcast to (tiles, points, queries).

    A tile is many times quicker for each pair, but also has pairs that are out of reach. Its query
    -1 only fills a place.
    """

    query: Array
    classes: Array
    rows: Array
    """How many training rows vote."""
    distance: Array

    def level_ties(self, nearest: Array) -> None:
        """Give the points that tie with a query's nearest just that distance, in place."""
        least = nearest.take(self.query)
        np.copyto(self.distance, least, where=self.distance <= least / (1 - TOLERANCE))

    def narrowed(self, reaches: Array) -> "Ballots":
        """At least the pairs that are within each query's reach."""
        is_kept = self.distance <= reaches.take(self.query)
        if not self._are_tiles:
            kept = np.flatnonzero(is_kept)
            return Ballots(*(column.take(kept) for column in vars(self).values()))
        if is_mostly_wanted(is_kept):
            return self
        pair, point, query = Entries.of(is_kept)
        # Rows differ from query to query only where some are left out.
        rows = self.rows.take(pair if self.rows.shape == is_kept.shape else point)
        return Ballots(
            self.query.take(query), self.classes.take(point), rows, self.distance.take(pair)
        )

    def add_to(self, totals: Array, weights: Array) -> None:
        """`totals` is (queries + 1, classes): its last row takes the votes for the query -1."""
        classes, votes = totals.shape[1], weights * self.rows
        query, voted = self.query, self.classes
        if self._are_tiles and classes <= _MOST_CLASSES_FOR_A_PRODUCT:
            voted = np.arange(classes)[:, None]
            votes = (voted == self.classes.transpose(0, 2, 1)).astype(float) @ votes
        np.add.at(totals.ravel(), (query * classes + voted).ravel(), votes.ravel())

    @property
    def _are_tiles(self) -> bool:
        return self.distance.ndim > 1
