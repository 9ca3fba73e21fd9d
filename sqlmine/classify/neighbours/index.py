"""The training points, arranged for searching, and where a search gets them from.

The points are cut into blocks that fit in memory, and each block into cells by a tree.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from sqlmine.classify.neighbours.block import Block
from sqlmine.classify.neighbours.points import Array, Points
from sqlmine.classify.neighbours.space import Space
from sqlmine.classify.neighbours.tree import Tree


@dataclass(frozen=True)
class Reach:
    """What a search needs round each query: its `k` nearest rows, or all within its radius."""

    queries: Points
    k: int | None = None
    radii: Array | None = None


class Index(ABC):
    space: Space
    blocks = 1

    @abstractmethod
    def locate(self, coordinates: Array) -> tuple[Array, Array]:
        """The block and the cell in which each point would fall."""

    @abstractmethod
    def block(self, number: int, reach: Reach | None = None) -> Block:
        """At least those of its points that are in reach; with no `reach`, all."""

    def is_in_reach(self, block: int, coordinates: Array, radii: Array) -> bool:
        return True

    def blocks_of(self, points: Array) -> Array:
        """The block that holds each of these points."""
        return np.zeros(len(points), np.intp)

    def points_at(self, ids: Array) -> tuple[Points, Array]:
        """These points, which rise, and their classes."""
        homes, points, classes = self.blocks_of(ids), [], []
        for number in np.unique(homes):
            block = self.block(number)
            places = ids[homes == number] - block.ids[0]
            points.append(block.points[places])
            classes.append(block.classes[places])
        return Points.joined(points), np.concatenate(classes)


@dataclass(frozen=True)
class HeldIndex(Index):
    """One block, in memory. With no connection, it can travel to a cluster's executors."""

    space: Space
    tree: Tree
    held: Block

    def locate(self, coordinates: Array) -> tuple[Array, Array]:
        return np.zeros(len(coordinates), np.intp), self.tree.locate(coordinates)

    def block(self, number: int, reach: Reach | None = None) -> Block:
        return self.held
