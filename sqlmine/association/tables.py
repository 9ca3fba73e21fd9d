"""A result as its tables, and the queries that put them together for the user."""

from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from sqlmine.association.shape import Shape, measures
from sqlmine.engine import EmbeddedEngine, Engine, Relation

if TYPE_CHECKING:
    import pyarrow

_LISTS = {"antecedent": "items", "consequent": "items", "items": "items"}
_LISTS |= {f"{column}_code": "codes" for column in _LISTS}
_ROWS_AT_A_TIME = 65_536


@dataclass(frozen=True)
class Tables:
    engine: Engine
    shape: Shape
    groups: Relation
    itemsets: Relation
    """As sql/rules/named.sql gives them."""
    rules: Relation | None

    @classmethod
    def of(cls, engine: Engine, shape: Shape, parts: Mapping[str, Relation]) -> Self:
        return cls(engine, shape, parts["groups"], parts["itemsets"], parts.get("rules"))

    def views(self) -> dict[str, Relation]:
        """What a saved result shows to SQL."""
        views = {}
        # Of what is bought next, an itemset means nothing without its side of the rule.
        if not self.shape.is_sequence:
            views["itemsets"] = self._itemsets_view(with_places=False)
        if self.rules is not None:
            views["rules"] = self._rules_view(measures(self.engine, "formulas"), with_places=False)
        return views

    def ordered(self, limit: int | None = None) -> Relation:
        shape = self.shape
        if shape.is_rules:
            view = self._rules_view([*shape.columns, shape.sort], with_places=True)
        else:
            view = self._itemsets_view(with_places=True)
        return shape.ordered(self.engine, view, limit, has_places=True)

    def to_arrow(self, engine: EmbeddedEngine) -> "pyarrow.Table":
        """The rows of `ordered`. Lists are slow to sort, so they replace their places last."""
        import pyarrow

        lists = ["items", "codes"] if self.shape.has_codes else ["items"]
        with engine.in_any_order():
            itemsets = engine.store(self.itemsets, "named")
        in_place = ", ".join(f"rowid::INTEGER AS {column}" for column in lists)
        numbered = replace(self, itemsets=itemsets.select(f"* REPLACE ({in_place})"))
        table = engine.bind(numbered.ordered()).to_arrow_table(_ROWS_AT_A_TIME)
        names = engine.bind(itemsets.select(", ".join(lists))).to_arrow_table().combine_chunks()
        with ThreadPoolExecutor(engine.threads) as pool:
            for place, column in enumerate(table.column_names):
                if column in _LISTS and column != self.shape.by:
                    named = names[_LISTS[column]]
                    chunks = pool.map(named.take, table[column].chunks)
                    looked_up = [part for chunk in chunks for part in chunk.chunks]
                    table = table.set_column(
                        place, column, pyarrow.chunked_array(looked_up, named.type)
                    )
        return table

    def _itemsets_view(self, *, with_places: bool) -> Relation:
        inputs = {"named": self.itemsets, "groups": self.groups, "shape": self.shape}
        return self.engine.query("rules/itemsets_view", with_places=with_places, **inputs)

    def _rules_view(self, wanted: Collection[str], *, with_places: bool) -> Relation:
        return self.engine.query(
            "rules/rules_view",
            rules=self.rules,
            named=self.itemsets,
            groups=self.groups,
            shape=self.shape,
            measures=[name for name in measures(self.engine, "formulas") if name in wanted],
            with_places=with_places,
        )
