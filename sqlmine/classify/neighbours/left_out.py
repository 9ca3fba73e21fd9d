"""What each query may not count, when training rows are tested on all the others."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sqlmine.classify.neighbours.points import Array

_SEVERAL = -1  # groups


@dataclass(frozen=True)
class _Counts:
    """How many rows have each pair of a group and a key."""

    groups: int
    pairs: Array
    rows: Array

    @classmethod
    def of(cls, group: Array, key: Array) -> Self:
        groups = int(group.max()) + 1
        return cls(groups, *np.unique(key.astype(np.int64) * groups + group, return_counts=True))

    def at(self, group: Array, key: Array) -> Array:
        wanted = key * self.groups + group
        place = np.searchsorted(self.pairs, wanted).clip(max=len(self.pairs) - 1)
        return np.where(self.pairs[place] == wanted, self.rows[place], 0)


@dataclass(frozen=True)
class Groups:
    """The rows that are left out together. A group's number is its place among the `names`."""

    names: Array
    by_point: _Counts
    by_class: _Counts
    only_group: Array
    """For each point, the group that all its rows are in, if there is one."""
    largest: int

    @classmethod
    def of(cls, name: Array, point: Array, classes: Array) -> Self:
        """From a value for each training row."""
        names, group = np.unique(name, return_inverse=True)
        only_group = np.full(point.max() + 1, _SEVERAL)
        only_group[point] = group
        only_group[point[only_group[point] != group]] = _SEVERAL
        largest = int(np.bincount(group).max())
        return cls(names, _Counts.of(group, point), _Counts.of(group, classes), only_group, largest)


@dataclass(frozen=True)
class LeftOut:
    """For each query, the training point that it is one row of. It leaves out that row."""

    point: Array
    actual: Array
    """Its class."""

    def __getitem__(self, queries: Array | slice) -> "LeftOut":
        return LeftOut(self.point[queries], self.actual[queries])

    def points_needed(self, k: int) -> int:
        """So many points, of those that are not hidden, have k rows that count."""
        return k + 1

    def hidden(self, query: Array, point: Array) -> Array | None:
        """Whether a point has no row that counts, unless `points_needed` allows for that."""
        return None

    def rows_that_count(self, query: Array, point: Array, rows: Array) -> Array:
        """Of each point's `rows`. The arrays may broadcast."""
        return np.asarray(rows - (point == self.point[query]))

    def rows_of_classes(self, classes: int) -> Array:
        """(queries, classes)."""
        return np.asarray(np.arange(classes) == self.actual[:, None])


@dataclass(frozen=True)
class GroupLeftOut(LeftOut):
    """Each query leaves out its whole group."""

    group: Array
    groups: Groups

    def __getitem__(self, queries: Array | slice) -> "GroupLeftOut":
        point, actual, group = self.point[queries], self.actual[queries], self.group[queries]
        return GroupLeftOut(point, actual, group, self.groups)

    def points_needed(self, k: int) -> int:
        return k

    def hidden(self, query: Array, point: Array) -> Array:
        return np.asarray(self.groups.only_group.take(point, mode="clip") == self.group[query])

    def rows_that_count(self, query: Array, point: Array, rows: Array) -> Array:
        counted: Array = rows * ~self.hidden(query, point)
        is_shared = (rows > 1) & (self.groups.only_group.take(point, mode="clip") == _SEVERAL)
        if is_shared.any():
            query, point, is_shared = np.broadcast_arrays(query, point, is_shared)
            own = self.groups.by_point.at(self.group[query[is_shared]], point[is_shared])
            counted[is_shared] -= own
        return counted

    def rows_of_classes(self, classes: int) -> Array:
        return self.groups.by_class.at(self.group[:, None], np.arange(classes))
