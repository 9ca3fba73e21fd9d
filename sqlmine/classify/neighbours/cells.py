"""Sorts points into small cells by median splits, so that whole cells can be ruled out at once."""

import math
from dataclasses import dataclass

import numpy as np

from sqlmine.classify.neighbours.space import Array

_CELL_SIZE = 64


@dataclass(frozen=True)
class Cells:
    """The leaves of a balanced tree. All have one size, for which a few points are repeated."""

    members: Array
    """(cells, size): the points' numbers."""
    is_repeat: Array
    splits: list[tuple[Array, Array]]
    """For each depth, every node's axis and the value that divides it."""

    @classmethod
    def of(cls, coordinates: Array, first_category: int) -> "Cells":
        """Axes from `first_category` on hold codes, which differ by 1 if they differ at all."""
        count, width = coordinates.shape
        depth = max(0, math.ceil(math.log2(count / _CELL_SIZE)))
        padded = np.arange(math.ceil(count / 2**depth) << depth)
        order = padded % count
        splits = []
        for level in range(depth):
            nodes = order.reshape(2**level, -1)
            half = nodes.shape[1] // 2
            sample = coordinates.take(nodes[:, :: max(1, half // 8)].T, axis=0)
            steps = np.abs(sample - np.roll(sample, len(sample) // 2, axis=0))
            steps[..., first_category:] = steps[..., first_category:] > 0
            axes = steps.sum(axis=0).argmax(axis=1)
            values = coordinates.take(nodes * width + axes[:, None])
            ranks = values.argpartition(half, axis=1)
            ranks += np.arange(0, len(order), 2 * half)[:, None]
            splits.append((axes, values.take(ranks[:, half])))
            order = order.take(ranks.ravel())
        is_repeat = np.ones(len(order), bool)
        first_place = np.empty(count, np.intp)
        first_place[order] = padded
        is_repeat[first_place] = False
        return cls(order.reshape(2**depth, -1), is_repeat.reshape(2**depth, -1), splits)

    def locate(self, coordinates: Array) -> Array:
        """The cell in which each point would fall."""
        node = np.zeros(len(coordinates), np.intp)
        starts = np.arange(len(coordinates)) * coordinates.shape[1]
        for axes, values in self.splits:
            node = 2 * node + (coordinates.take(starts + axes[node]) >= values[node])
        return node

    def main_axes(self, most: int) -> Array:
        """The axes that do most to separate the cells."""
        if not self.splits:
            return np.zeros(1, np.intp)
        shares = [np.full(len(axes), 1 / len(axes)) for axes, _ in self.splits]
        use = np.bincount(np.concatenate([axes for axes, _ in self.splits]), np.concatenate(shares))
        return np.sort(np.argsort(-use, kind="stable")[: min(most, np.count_nonzero(use))])
