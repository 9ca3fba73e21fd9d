"""Keeps a model's index, in memory or in tables, and hands each search the form that suits it."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any, Self

from sqlmine.classify.neighbours import tables
from sqlmine.classify.neighbours.building import Built, Written
from sqlmine.classify.neighbours.index import HeldIndex, Index
from sqlmine.classify.neighbours.points import Columns, Layout
from sqlmine.classify.neighbours.space import Space
from sqlmine.classify.neighbours.stored import PulledIndex, StoredIndex
from sqlmine.classify.neighbours.tables import Extent
from sqlmine.engine import Engine, Relation
from sqlmine.options.classifiers import Metric
from sqlmine.store.loans import Loan

_MOST_PULLED_NUMBERS = 256  # in a batch of queries; for more, fetching whole blocks is quicker
# An open model is loaded once it has been asked this often, or SQL has had to measure this share.
_MOST_PULLS = 5
_TOO_LARGE_A_SHARE = 0.1


class _Tables:
    """Those of `tables`, and any `ids` (number, id). Each is made or read when first needed."""

    def __init__(
        self, engine: Engine, built: Built | None = None, loan: Loan | None = None, suffix: str = ""
    ) -> None:
        self.built = built
        self._engine, self._loan, self._suffix = engine, loan, suffix
        self._ready: dict[str, Relation] = {}

    def add(self, named: Mapping[str, Relation]) -> None:
        self._ready |= named
        self._engine.scratch.keep(self, *named.values())

    @property
    def has_ids(self) -> bool:
        return self._loan.has(f"ids{self._suffix}") if self._loan else "ids" in self._ready

    def __call__(self, name: str) -> Relation:
        if self._loan:
            return self._loan.part(name + self._suffix)
        if name not in self._ready and self.built:
            self.add(tables.written(self._engine, *self.built, 0, self.built.extent()))
        return self._ready[name]


class Shelf:
    def __init__(
        self, engine: Engine, space: Space, table: _Tables, extents: list[Extent], vector_type: str
    ) -> None:
        self.space, self.table = space, table
        self.stored = StoredIndex(space, engine, table, extents, vector_type)
        self._pulled = PulledIndex(self.stored)
        self._held = table.built and HeldIndex(space, table.built.tree, table.built.block)

    @classmethod
    def holding(cls, engine: Engine, built: Built) -> Self:
        block, table = built.block, _Tables(engine, built)
        return cls(engine, block.space, table, [built.extent()], tables.vector_type(block))

    @classmethod
    def of_tables(cls, engine: Engine, space: Space, written: Written) -> Self:
        table = _Tables(engine)
        table.add(written.tables)
        return cls(engine, space, table, written.extents, written.vector_type)

    @classmethod
    def reopened(
        cls, loan: Loan, recorded: Mapping[str, Any], layout: Layout, metric: Metric
    ) -> Self:
        space = Space.restored(recorded["space"], layout, metric)
        table = _Tables(loan.engine, loan=loan, suffix=recorded["suffix"])
        extents = [Extent(**each) for each in recorded["blocks"]]
        return cls(loan.engine, space, table, extents, recorded["vector_type"])

    def to_save(self) -> tuple[dict[str, Any], dict[str, Relation]]:
        """Settings and tables. Their names are new, so none is ever taken for another model's."""
        suffix, stored = f"_{os.urandom(4).hex()}", self.stored
        recorded = {
            "space": self.space.recorded(),
            "blocks": list(map(asdict, stored.extents)),
            "vector_type": stored.vector_type,
            "suffix": suffix,
        }
        names = [*tables.NAMES, *(["ids"] if self.table.has_ids else [])]
        return recorded, {name + suffix: self.table(name) for name in names}

    def index_for(self, queries: int, *, may_need_all: bool) -> Index:
        """For so many new rows. What SQL pulls out must fit in memory, as one block does."""
        if may_need_all and self.stored.blocks > 1:
            return self.stored
        are_few = queries <= max(1, _MOST_PULLED_NUMBERS // self.space.layout.width)
        if are_few and self._held is None and not self._is_worth_holding:
            return self._pulled
        return self.whole()

    def whole(self) -> Index:
        if self._held is None and self.stored.blocks == 1:
            self._held = self.stored.held()
        return self._held or self.stored

    def members(self) -> Iterator[Columns]:
        """That table, a block at a time."""
        if self.table.built:
            yield self.table.built.members
            return
        for number in range(self.stored.blocks):
            yield self.stored.engine.arrays(self.stored.rows_of_block("members", number))

    @property
    def _is_worth_holding(self) -> bool:
        pulled = self._pulled
        is_slow = pulled.most_measured > _TOO_LARGE_A_SHARE * self.stored.points
        return self.stored.blocks == 1 and (is_slow or pulled.searches >= _MOST_PULLS)
