"""Sorts points into small cells by median splits, so that whole cells can be ruled out at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sqlmine.classify.neighbours.cores import Cores
from sqlmine.classify.neighbours.points import Array

_STEERING_POINTS = 64  # of a node, which choose its direction
_WORTH_A_THREAD = 50_000  # numbers in a branch


@dataclass(frozen=True)
class Tree:
    """A balanced binary tree, whose leaves are the cells. Node n has the children 2n + 1, 2n + 2.

    How good the splits are decides only the speed of a search, so rough arithmetic will do.
    """

    directions: Array
    """(nodes, axes)."""
    thresholds: Array
    """How far along its direction each node is divided."""

    @classmethod
    def of(
        cls, coordinates: Array, points: Array, depth: int, along_axes: bool, cores: Cores
    ) -> tuple[Self, Array]:
        """The tree of these rows of the coordinates, and each one's place.

        Every cell has as many places, so a few stay empty.
        Splits `along_axes` suit boxes, and those across a node's longest direction suit balls.
        """
        count, axes = len(points), coordinates.shape[1]
        cells = 2**depth
        tree = cls(np.zeros((cells - 1, axes), np.float32), np.zeros(cells - 1, np.float32))
        # The spare places are filled with repeats, until all are sorted.
        order = np.resize(points, -(-count // cells) * cells)

        branches = max(1, min(cores.count, cells, coordinates.size // _WORTH_A_THREAD))
        trunk = (branches - 1).bit_length()
        order = tree._split(coordinates, order, 0, trunk, along_axes)

        def split_branch(branch: int) -> Array:
            members = order.reshape(2**trunk, -1)[branch]
            node = 2**trunk - 1 + branch
            return tree._split(coordinates, members, node, depth - trunk, along_axes)

        order = np.concatenate(cores.map(split_branch, range(2**trunk)))
        places = np.empty(len(coordinates), np.intp)
        places[order] = np.arange(len(order))
        return tree, places.take(points)

    @property
    def cells(self) -> int:
        return len(self.thresholds) + 1

    @property
    def depth(self) -> int:
        return len(self.thresholds).bit_length()

    def locate(self, coordinates: Array) -> Array:
        """The cell in which each point would fall."""
        node = np.zeros(len(coordinates), np.intp)
        for _ in range(self.depth):
            along = np.einsum("ij,ij->i", coordinates, self.directions.take(node, axis=0))
            node = 2 * node + 1 + (along >= self.thresholds.take(node))
        return node - len(self.thresholds)

    def _split(
        self, coordinates: Array, members: Array, node: int, levels: int, along_axes: bool
    ) -> Array:
        """Divide a node's members so many times over, and give them in their new order."""
        axes = coordinates.shape[1]
        for level in range(levels):
            by_node = members.reshape(2**level, -1)
            half = by_node.shape[1] // 2
            samples = coordinates.take(by_node[:, :: max(4, 2 * half // _STEERING_POINTS)], axis=0)
            centred = samples - _means(samples)[:, None]
            if along_axes:
                widest = _means(np.abs(centred)).argmax(axis=1)[:, None]
                directions = np.arange(axes) == widest
                along = coordinates.take(by_node * axes + widest)
            else:
                directions = _longest_directions(centred)
                along = (coordinates.take(by_node, axis=0) @ directions[:, :, None])[..., 0]
            ranks = along.argpartition(half, axis=1)
            ranks += np.arange(0, len(members), 2 * half)[:, None]
            nodes = slice(node, node + 2**level)
            self.directions[nodes], self.thresholds[nodes] = directions, along.take(ranks[:, half])
            members, node = members.take(ranks.ravel()), 2 * node + 1
        return members


def _means(samples: Array) -> Array:
    """Of each node's points. A product is far quicker at this than `mean`."""
    return np.asarray(np.full(samples.shape[1], 1 / samples.shape[1], np.float32) @ samples)


def _longest_directions(centred: Array) -> Array:
    """For each node, roughly the first principal axis of a sample of its points."""
    directions = centred[:, :1] - centred[:, -1:]
    for _ in range(2):
        # Signs, not distances, so that an outlier has no more say than any other point.
        directions = np.sign(directions @ centred.transpose(0, 2, 1)) @ centred
    lengths = np.abs(directions[:, 0]) @ np.ones(centred.shape[2], np.float32)
    return np.asarray(directions[:, 0] / (lengths[:, None] + 1e-30))
