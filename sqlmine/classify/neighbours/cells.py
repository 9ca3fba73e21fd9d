"""Sorts points into small cells by median splits, so that whole cells can be ruled out at once."""

import math
from dataclasses import dataclass

import numpy as np

from sqlmine.classify.neighbours.points import Array

FLOAT32_RANGE = 1e15  # of coordinates whose squares can still be summed in float32

_CELL_SIZE = 64


@dataclass(frozen=True)
class Cells:
    """The leaves of a balanced tree. All have one size, for which a few points are repeated.

    How good the splits are decides only the speed of a search, so rough arithmetic will do.
    """

    members: Array
    """(cells, size): the points' numbers."""
    is_repeat: Array
    """(cells, size): whether the point only fills a place, and counts in another."""
    splits: list[tuple[Array, Array]]
    """For each depth, every node's direction, and how far along it the node is divided."""

    @classmethod
    def of(cls, coordinates: Array) -> "Cells":
        count, rough = len(coordinates), _rough(coordinates)
        depth = max(0, math.ceil(math.log2(count / _CELL_SIZE)))
        places = np.arange(math.ceil(count / 2**depth) << depth)
        order = places % count
        splits = []
        for level in range(depth):
            nodes = rough.take(order.reshape(2**level, -1), axis=0)
            half = nodes.shape[1] // 2
            directions = _longest_directions(nodes[:, :: max(4, half // 64)])
            along = (nodes @ directions[:, :, None])[..., 0]
            ranks = along.argpartition(half, axis=1)
            ranks += np.arange(0, len(order), 2 * half)[:, None]
            splits.append((directions, along.take(ranks[:, half])))
            order = order.take(ranks.ravel())
        one_place_each = np.empty(count, np.intp)
        one_place_each[order] = places
        is_repeat = np.ones(len(order), bool)
        is_repeat[one_place_each] = False
        return cls(order.reshape(2**depth, -1), is_repeat.reshape(2**depth, -1), splits)

    def __len__(self) -> int:
        return len(self.members)

    @property
    def size(self) -> int:
        return int(self.members.shape[1])

    def locate(self, coordinates: Array) -> Array:
        """The cell in which each point would fall."""
        node, rough = np.zeros(len(coordinates), np.intp), _rough(coordinates)
        for directions, values in self.splits:
            along = np.einsum("ij,ij->i", rough, directions.take(node, axis=0))
            node = 2 * node + (along >= values[node])
        return node


def _rough(coordinates: Array) -> Array:
    rough = np.empty(coordinates.shape, np.float32)
    return np.clip(coordinates, -FLOAT32_RANGE, FLOAT32_RANGE, out=rough)


def _longest_directions(samples: Array) -> Array:
    """For each node, roughly the first principal axis of a sample of its points."""
    centred = samples - samples.mean(axis=1, keepdims=True)
    directions = (centred[:, :1] - centred[:, -1:]).transpose(0, 2, 1)
    for _ in range(2):
        # Signs, not distances, so that an outlier has no more say than any other point.
        directions = centred.transpose(0, 2, 1) @ np.sign(centred @ directions)
    return np.asarray(directions[..., 0] / (np.abs(directions).max(axis=1) + 1e-30))
