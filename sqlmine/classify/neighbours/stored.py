"""An index whose points stay in the database until a search needs them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sqlmine.classify.neighbours import tables
from sqlmine.classify.neighbours.block import Block
from sqlmine.classify.neighbours.index import HeldIndex, Index, Reach
from sqlmine.classify.neighbours.outlines import gaps
from sqlmine.classify.neighbours.points import Array, Columns
from sqlmine.classify.neighbours.space import Space
from sqlmine.classify.neighbours.tables import Extent
from sqlmine.classify.neighbours.tiles import Ruler
from sqlmine.classify.neighbours.tree import Tree
from sqlmine.engine import Engine, Relation


@dataclass(frozen=True)
class StoredIndex(Index):
    """For many queries: each block that they reach is fetched whole, one at a time."""

    space: Space
    engine: Engine
    table: Callable[[str], Relation]
    """Gives those of `tables` by name."""
    extents: Sequence[Extent]
    vector_type: str

    @property
    def blocks(self) -> int:  # type: ignore[override]
        return len(self.extents)

    @property
    def points(self) -> int:
        return self.extents[-1].last_point + 1

    def locate(self, coordinates: Array) -> tuple[Array, Array]:
        zones = self._zones.locate(coordinates)
        first_of_zone = np.searchsorted([each.zone for each in self.extents], zones)
        homes, cells = first_of_zone.clip(max=self.blocks - 1), np.empty_like(zones)
        for home in np.unique(homes):
            queries = np.flatnonzero(homes == home)
            cells[queries] = self._tree(home).locate(coordinates[queries])
        return homes, cells

    def block(self, number: int, reach: Reach | None = None) -> Block:
        extent = self.extents[number]
        columns = self.engine.arrays(self.rows_of_block("points", number))
        return tables.read_block(self.space, columns, extent)

    def is_in_reach(self, block: int, coordinates: Array, radii: Array) -> bool:
        extent = self.extents[block]
        limits = Ruler(self.space, np.float64).ceiling(radii, self.space.norms(coordinates))
        distances = gaps(self.space, coordinates, np.array(extent.low), np.array(extent.high))
        return bool((distances <= limits).any())

    def blocks_of(self, points: Array) -> Array:
        return np.searchsorted([each.last_point for each in self.extents], points)

    def rows_of_block(self, table: str, number: int) -> Relation:
        first, last = self.extents[number].first_point, self.extents[number].last_point
        return self.table(table).select("*", f"WHERE point BETWEEN {first} AND {last}")

    def held(self) -> HeldIndex:
        """Its only block, in memory."""
        return HeldIndex(self.space, self._tree(0), self.block(0))

    @cached_property
    def _zones(self) -> Tree:
        return self._tree(tables.ZONES)

    def _tree(self, block: int) -> Tree:
        return tables.read_tree(self.engine, self.table("trees"), block)


class PulledIndex(Index):
    """For a few queries: the SQL distance query picks the cells, and pulls out the near points."""

    def __init__(self, stored: StoredIndex) -> None:
        self.space = stored.space
        self.searches = 0
        self.most_measured = 0
        """The most points that the database has had to measure for one search."""
        self._stored = stored

    def locate(self, coordinates: Array) -> tuple[Array, Array]:
        return np.zeros(len(coordinates), np.intp), np.zeros(len(coordinates), np.intp)

    def block(self, number: int, reach: Reach | None = None) -> Block:
        assert reach is not None
        stored, space = self._stored, self.space
        queries: Columns = space.layout.columns(reach.queries)
        candidates = stored.engine.query(
            "neighbours/candidates",
            queries={name: column.tolist() for name, column in queries.items()},
            radii=None if reach.radii is None else space.spans(reach.radii).tolist(),
            k=reach.k,
            **sql_terms(space, stored.table, stored.extents, stored.vector_type),
        )
        columns = stored.engine.arrays(candidates)
        self.searches += 1
        cells = int(columns["cells_searched"].max(initial=0))
        self.most_measured = max(self.most_measured, cells * stored.extents[0].cell_size)
        return tables.read_block(space, columns, None)


def sql_terms(
    space: Space, table: Callable[[str], Relation], extents: Sequence[Extent], vector_type: str
) -> dict[str, object]:
    """What the templates that import neighbours/_distance.sql need."""
    layout, scaling = space.layout, space.scaling
    features: list[dict[str, object]] = [{"kind": "category"} for _ in layout.features]
    for feature, span in layout.spans.items():
        features[feature] = {
            "kind": "vector" if feature in layout.vectors else "number",
            "width": span.stop - span.start,
            "origin": float(scaling.origins[span.start]),
            "scale": float(scaling.scales[span.start]),
            "means": scaling.means[span].tolist(),
        }
    return {
        "features": features,
        "metric": space.metric,
        "axes": layout.width,
        "has_boxes": tables.has_boxes(space),
        "vector_type": vector_type,
        "cell_size": extents[0].cell_size,
        "points": table("points"),
        "cells": table("cells"),
    }
