"""The training rows that leave-one-out tests. Those that are alike are tested as one."""

from collections.abc import Callable, Iterator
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
    """The training rows."""

    blocks: Callable[[], Iterator[Columns]]
    """Gives the table `members`, a block at a time."""
    total: int

    @cached_property
    def groups(self) -> Groups:
        rows = _joined(self.blocks())
        return Groups.of(rows["grp"], rows["point"], rows["class"])

    def tested(self, sample: int | None) -> Tested:
        """All of them, or a seeded sample."""
        is_sampled = sample is not None and sample < self.total
        rows = _joined(self._drawn(sample) if sample and is_sampled else self.blocks())
        keys, groups = rows["point"], 1
        if "grp" in rows:
            groups = len(self.groups.names)
            keys = keys * groups + np.searchsorted(self.groups.names, rows["grp"])
        distinct, query_of_row, counts = np.unique(keys, return_inverse=True, return_counts=True)
        queries = {"number": np.arange(len(counts)), "point": distinct // groups, "n": counts}
        by_group = {"grp": distinct % groups} if "grp" in rows else {}
        return Tested(queries | by_group, query_of_row, rows["number"])

    def _drawn(self, sample: int) -> Iterator[Columns]:
        """Within a block, neither the order of the rows nor the scaling has a say in which."""
        ranks = np.random.default_rng(0).choice(self.total, sample, replace=False)
        for rows in self.blocks():
            by_value = rows["shuffle"]
            order = np.lexsort([rows["grp"], by_value]) if "grp" in rows else by_value.argsort()
            drawn = order[ranks[(ranks >= 0) & (ranks < len(order))]]
            yield {name: column[drawn] for name, column in rows.items()}
            ranks -= len(order)


def _joined(blocks: Iterator[Columns]) -> Columns:
    parts = list(blocks)
    return {name: np.concatenate([each[name] for each in parts]) for name in parts[0]}
