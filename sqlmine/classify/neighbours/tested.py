"""The training rows that leave-one-out tests. Those that are alike are tested as one."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sqlmine.classify.neighbours.left_out import Groups
from sqlmine.classify.neighbours.points import Array, Columns


class Tested(NamedTuple):
    queries: Columns
    """By rising point: number (its place here), point, n, and with groups grp."""
    query_of_row: Array
    numbers: Array
    """Of the rows, in the source."""


@dataclass(frozen=True)
class Members:
    """For each training row: the columns of the table `members`."""

    columns: Columns

    @cached_property
    def groups(self) -> Groups | None:
        if "grp" not in self.columns:
            return None
        return Groups.of(self._group, self.columns["point"], self.columns["class"])

    def tested(self, sample: int | None) -> Tested:
        """All of them, or a seeded sample."""
        numbers, keys = self.columns["number"], self.columns["point"]
        groups = int(self._group.max()) + 1 if self.groups else 1
        keys = keys * groups + self._group if self.groups else keys
        if sample is not None and sample < len(keys):
            # Neither the order of the rows nor the scaling has a say in which are drawn.
            ranks = np.random.default_rng(0).choice(len(keys), sample, replace=False)
            shuffle = self.columns["shuffle"]
            drawn = (shuffle * groups + self._group if self.groups else shuffle).argsort()[ranks]
            numbers, keys = numbers[drawn], keys[drawn]
        distinct, query_of_row, rows = np.unique(keys, return_inverse=True, return_counts=True)
        queries = {"number": np.arange(len(rows)), "point": distinct // groups, "n": rows}
        by_group = {"grp": distinct % groups} if self.groups else {}
        return Tested(queries | by_group, query_of_row, numbers)

    @cached_property
    def _group(self) -> Array:
        return np.unique(self.columns["grp"], return_inverse=True)[1]
