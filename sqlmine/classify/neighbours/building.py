"""Builds the index of some training rows: in memory if they fit, and else a block at a time."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sqlmine.classify.neighbours import tables
from sqlmine.classify.neighbours.block import Block
from sqlmine.classify.neighbours.cores import Cores
from sqlmine.classify.neighbours.outlines import are_boxed
from sqlmine.classify.neighbours.points import Array, Columns, Layout, Points, spread_sample
from sqlmine.classify.neighbours.scaling import Scaling, Summary, robust_spreads
from sqlmine.classify.neighbours.space import Space
from sqlmine.classify.neighbours.tables import Extent
from sqlmine.classify.neighbours.tree import Tree
from sqlmine.classify.neighbours.vocabulary import Vocabulary
from sqlmine.classify.samples import refuse_infinite
from sqlmine.classify.schema import Schema
from sqlmine.engine import EmbeddedEngine, Engine, Relation
from sqlmine.options.classifiers import Distances

_MOST_BLOCK_ROWS = 1_000_000
_MOST_BLOCK_NUMBERS = 32_000_000
_ZONE_SHARE = 0.7  # of a block's rows, at most, so that one block nearly always holds a zone
_SAMPLED_PER_ZONE = 1000  # rows
_SMALL_CELL = 64  # points, at most
_MANY_AXES = 80


class Built(NamedTuple):
    """One block, and for each of its training rows the columns of the table `members`."""

    block: Block
    tree: Tree
    members: Columns

    def extent(self, zone: int = 0, first_cell: int = 0, *, is_alone: bool = True) -> Extent:
        block, corners = self.block, np.zeros((2, 0))
        if not is_alone:
            coordinates = block.space.coordinates(block.measurable, np.float64)
            corners = np.array([coordinates.min(axis=0), coordinates.max(axis=0)])
        first_point = int(block.ids[0])
        return Extent(
            zone, first_point, first_cell, block.cells, block.cell_size, *corners.tolist()
        )


class Written(NamedTuple):
    tables: dict[str, Relation]
    extents: list[Extent]
    vector_type: str


def block_rows(layout: Layout) -> int:
    """The most training rows that are held in memory at once."""
    return max(1, min(_MOST_BLOCK_ROWS, _MOST_BLOCK_NUMBERS // layout.width))


def for_numpy(engine: Engine, rows: Relation, layout: Layout, *others: str) -> Relation:
    """The features as `Layout.points` takes them, and these other columns."""
    return engine.query("neighbours/points", rows=rows, layout=layout, others=others)


@dataclass
class Builder:
    engine: Engine
    rows: Relation
    """number, class, any grp, f0, f1, ..."""
    schema: Schema
    layout: Layout
    vocabulary: Vocabulary
    settings: Distances
    counts_constants: bool
    gaps: int = field(default=0, init=False)
    """How many numbers were missing."""

    def in_memory(self) -> Built:
        columns = self.engine.arrays(self._for_numpy(self.rows))
        points = self._points(columns)
        return self._built(self._space(self._summary(points), points), points, columns, 0)

    def in_blocks(self, count: int) -> tuple[Space, Written]:
        """Nearby rows make a zone, and each zone a block, so that a search needs few blocks."""
        engine, most = self.engine, block_rows(self.layout)
        depth = math.ceil(math.log2(count / (most * _ZONE_SHARE)))
        space, sample = self._survey(share=_SAMPLED_PER_ZONE * 2**depth / count)
        zones, _ = self._tree(space, sample, depth)

        parts: dict[str, list[Relation]] = defaultdict(list)
        parts["trees"].append(engine.store(tables.tree_rows(engine, zones, tables.ZONES), "trees"))
        extents: list[Extent] = []
        vector_types = set()
        for zone, columns in self._by_zone(space, zones):
            engine.progress("Indexing the training rows", zone, zones.cells)
            first_point = extents[-1].last_point + 1 if extents else 0
            built = self._built(space, self._points(columns), columns, first_point)
            first_cell = sum(each.cells for each in extents)
            extent = built.extent(zone, first_cell, is_alone=False)
            for name, rows in tables.written(engine, *built, len(extents), extent).items():
                parts[name].append(engine.store(rows, name))
                engine.drop_what_is_needed_by(rows)
            extents.append(extent)
            vector_types.add(tables.vector_type(built.block))
        unions = {name: Relation.union(each) for name, each in parts.items()}
        return space, Written(unions, extents, min(vector_types))

    def _survey(self, share: float) -> tuple[Space, Points]:
        """The space of all the rows, and about that share of them."""
        summaries, samples = [], []
        rows = self._for_numpy(self.rows)
        for columns in self.engine.batches(rows, self._numbers, block_rows(self.layout)):
            points = self._points(columns)
            summaries.append(self._summary(points))
            wanted = spread_sample(len(points), math.ceil(len(points) * share))
            samples.append(points[np.arange(len(points))[wanted]])
        sample = Points.joined(samples)
        space = self._space(Summary.merged(summaries), sample)
        return space, space.filled(sample)

    def _by_zone(self, space: Space, zones: Tree) -> Iterator[tuple[int, Columns]]:
        """The rows of each block. A zone of too many, such as equal ones, makes several."""
        engine, most, layout, known = (
            self.engine,
            block_rows(self.layout),
            self.layout,
            self.vocabulary,
        )

        def locate(_: EmbeddedEngine, columns: Columns) -> Columns:
            points = space.measurable(space.filled(known.coded(layout.points(columns))))
            zone = zones.locate(space.coordinates(points, np.float32))
            return {"number": columns["number"], "zone": zone}

        rows = self._for_numpy(self.rows)
        located = engine.apply(
            locate, rows, self._numbers, most, {"number": "BIGINT", "zone": "INTEGER"}
        )
        by_zone = engine.create("neighbours/zoned", rows=rows, zones=located, most=most)
        blocks = engine.rows(by_zone.select("DISTINCT zone, part", "ORDER BY zone, part").query)
        for zone, part in blocks:
            yield zone, engine.arrays(by_zone.select("*", f"WHERE zone = {zone} AND part = {part}"))
        engine.drop(by_zone)

    @property
    def _numbers(self) -> int:
        """All rows have a `number` below this, or where those have gaps, are no more than this."""
        limit = "count(*)" if self.engine.numbers_have_gaps else "max(number) + 1"
        return int(self.engine.value(self.rows.select(limit).query))

    def _for_numpy(self, rows: Relation) -> Relation:
        others = ["number", "class", *(["grp"] if self.schema.group else [])]
        return for_numpy(self.engine, rows, self.layout, *others)

    def _points(self, columns: Columns) -> Points:
        points = self.vocabulary.coded(self.layout.points(columns))
        if points.is_too_large:
            refuse_infinite(self.engine, self.rows, self.schema.numbers)
        return points

    def _summary(self, points: Points) -> Summary:
        summary = Summary.of(points.numbers)
        firsts = [span.start for span in self.layout.spans.values()]
        self.gaps += int((len(points) - summary.count[firsts]).sum())
        return summary

    def _space(self, summary: Summary, sample: Points) -> Space:
        scale, layout = self.settings.scale, self.layout
        spreads = robust_spreads(self.engine, self.rows, layout) if scale == "robust" else {}
        scaling = Scaling.of(summary, layout, scale, spreads, self.counts_constants)
        return Space.round(sample, layout, self.settings.metric, scaling, self.vocabulary.sizes)

    def _built(self, space: Space, points: Points, columns: Columns, first_point: int) -> Built:
        points = space.filled(points)
        examples, example_of_row = points.distinct(columns["class"])
        depth = max(0, math.ceil(math.log2(len(examples) / _cell_size(space))))
        tree, places = self._tree(space, points, depth, examples)
        block = Block.of(
            space,
            points,
            columns["class"],
            np.bincount(example_of_row),
            examples=examples,
            places=places,
            cells=tree.cells,
            first_id=first_point,
        )
        members = {"point": places.take(example_of_row) + first_point}
        # The examples' order comes from their values alone, whatever the scaling.
        members["shuffle"] = example_of_row + first_point
        kept = ["number", *(["class", "grp"] if self.schema.group else [])]
        members |= {name: columns[name] for name in kept}
        return Built(block, tree, members)

    def _tree(
        self, space: Space, points: Points, depth: int, examples: Array | None = None
    ) -> tuple[Tree, Array]:
        coordinates = space.coordinates(space.measurable(points), np.float32)
        order = np.arange(len(points)) if examples is None else examples
        return Tree.of(coordinates, order, depth, are_boxed(space), Cores.of(self.engine.embedded))


def _cell_size(space: Space) -> int:
    """The more axes, the less a small cell rules out, and the more a large tile saves."""
    if are_boxed(space):
        return _SMALL_CELL
    return _SMALL_CELL * (2 if space.axes < _MANY_AXES else 4)
