"""The index as plain tables, and the way back.

points   cell, point, class, n, f0, f1, ...: each distinct training row, cell by cell
members  point, number, shuffle, and with groups class and grp: each training row
cells    cell, and its outline: low0, high0, ... for a box, or a point and a radius for a ball
trees    block, node, threshold, direction. Block -1 is the tree that picks a zone.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sqlmine.classify.neighbours.block import Block
from sqlmine.classify.neighbours.points import Array, Columns, Points, cached_runs
from sqlmine.classify.neighbours.space import Space, fits_float32
from sqlmine.classify.neighbours.tree import Tree
from sqlmine.classify.neighbours.vocabulary import code_type
from sqlmine.engine import Engine, Relation

NAMES = ("points", "members", "cells", "trees")
ZONES = -1


@dataclass(frozen=True)
class Extent:
    """Where a block lies, in the tables and in space."""

    zone: int
    first_point: int
    first_cell: int
    cells: int
    cell_size: int
    low: list[float]
    high: list[float]
    """The corners of a box round its coordinates, if there are other blocks."""

    @property
    def last_point(self) -> int:
        return self.first_point + self.cells * self.cell_size - 1


def has_boxes(space: Space) -> bool:
    """SQL can test a box only if each coordinate is a column."""
    return not (space.is_cosine or space.layout.vectors)


def vector_type(block: Block) -> str:
    """FLOAT, if that loses nothing and its squares do not overflow."""
    numbers = block.points.numbers
    return "FLOAT" if numbers.dtype == np.float32 and fits_float32(numbers) else "DOUBLE"


def written(
    engine: Engine, block: Block, tree: Tree, members: Columns, number: int, extent: Extent
) -> dict[str, Relation]:
    """A block's rows of each table."""
    places = np.flatnonzero(block.rows)
    points = {
        "cell": (extent.first_cell + places // block.cell_size).astype(np.int32),
        "point": block.ids[places],
        "class": block.classes[places],
        "n": block.rows[places],
        **_features(block.space, block.points[places]),
    }
    cells = {"cell": np.arange(block.cells, dtype=np.int32) + extent.first_cell}
    cells |= _boxes(block) if has_boxes(block.space) else _balls(block)
    return {
        "points": _registered(engine, points, vector_type(block)),
        "members": engine.register(dict(members)),
        "cells": _registered(engine, cells, vector_type(block)),
        "trees": tree_rows(engine, tree, number),
    }


def tree_rows(engine: Engine, tree: Tree, block: int) -> Relation:
    """With one row more than it has nodes, since an empty column has no type."""
    columns = {
        "block": np.full(tree.cells, block),
        "node": np.arange(tree.cells),
        "threshold": np.append(tree.thresholds, np.float32(0)),
        "direction": np.pad(tree.directions, ((0, 1), (0, 0))),
    }
    return _registered(engine, columns, "FLOAT")


def read_tree(engine: Engine, trees: Relation, block: int) -> Tree:
    nodes = engine.arrays(trees.select("*", f"WHERE block = {block} ORDER BY node"))
    return Tree(np.stack(nodes["direction"])[:-1], nodes["threshold"][:-1])


def read_block(space: Space, columns: Columns, extent: Extent | None) -> Block:
    """From rows of `points`: a whole block, or with no `extent`, any few, which make one cell."""
    fetched = space.layout.points(columns)
    points = Points(fetched.numbers, fetched.codes.astype(code_type(space.category_sizes)))
    ids, classes, rows = columns["point"], columns["class"], columns["n"]
    if extent is None:
        return Block(space, 1, points, ids, classes, rows)
    return Block.of(
        space,
        points,
        classes,
        rows,
        examples=np.arange(len(ids)),
        places=ids - extent.first_point,
        cells=extent.cells,
        first_id=extent.first_point,
    )


def _features(space: Space, points: Points) -> dict[str, Array]:
    lengths = {"length": space.lengths(points)} if space.is_cosine else {}
    return space.layout.columns(points) | lengths


def _boxes(block: Block) -> dict[str, Array]:
    corners: dict[str, Array] = {}
    for name, column in block.space.layout.columns(block.points).items():
        by_cell, feature = column.reshape(block.cells, -1), name.removeprefix("f")
        corners |= {f"low{feature}": by_cell.min(axis=1), f"high{feature}": by_cell.max(axis=1)}
    return corners


def _balls(block: Block) -> dict[str, Array]:
    """Round the point that is nearest to each cell's mean."""
    space, size, points = block.space, block.cell_size, block.measurable
    centres, furthest = np.empty(block.cells, np.intp), np.empty(block.cells)
    for cells in cached_runs(points.numbers.reshape(block.cells, -1)):
        places = np.arange(len(points)).reshape(-1, size)[cells]
        own = points[places.ravel()]
        offsets = space.coordinates(own, np.float64).reshape(*places.shape, -1)
        offsets -= offsets.mean(axis=1, keepdims=True)
        centres[cells] = places[:, 0] + space.norms(offsets).argmin(axis=1)
        reduced = space.reduced_between(own, points[centres[cells].repeat(size)])
        furthest[cells] = reduced.reshape(places.shape).max(axis=1)
    return {"radius": space.spans(furthest), **_features(space, block.points[centres])}


def _registered(engine: Engine, columns: Mapping[str, Array], vector_type: str) -> Relation:
    """A matrix becomes a column of vectors."""
    widths = {name: each.shape[1] if each.ndim == 2 else None for name, each in columns.items()}
    flat: dict[str, Any] = {
        name: np.fromiter(each, object, len(each)) if widths[name] else np.ascontiguousarray(each)
        for name, each in columns.items()
    }
    rows = engine.register(flat)
    return engine.query("neighbours/typed", rows=rows, widths=widths, type=vector_type)
