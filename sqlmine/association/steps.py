"""Runs the templates of one search, with the terms that they all share."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from sqlmine.engine import Engine, Relation, Table

_WEIGHTS_OF_A_MACRO = 4


@dataclass(frozen=True)
class Terms:
    """What the templates of sql/apriori and sql/rules call `search`."""

    min_counts: tuple[int, ...] | tuple[str]
    """The threshold of each group; in a SQL macro, the expression that gives it."""
    traits: tuple[str, ...]
    """Those of `grp`, `weight` and `focus` that the baskets have."""
    largest_total: int
    """No count exceeds this."""
    salt: int
    """Makes the items' keys differ from search to search."""
    is_macro: bool = False

    weight_bits: ClassVar[int] = 3

    @property
    def weights(self) -> list[int]:
        """How many baskets a slot can stand for: 1, 8, 64, ..."""
        bits = range(0, self.largest_total.bit_length(), self.weight_bits)
        weights = [1 << each for each in bits]
        # A macro cannot tell which it needs, and each would cost a column.
        return weights[:_WEIGHTS_OF_A_MACRO] if self.is_macro else weights


@dataclass(frozen=True)
class Steps:
    engine: Engine
    terms: Terms

    def query(self, template: str, /, **inputs: Any) -> Relation:
        return self.engine.query(template, search=self.terms, **inputs)

    def create(self, template: str, /, **inputs: Any) -> Table:
        return self.store(self.query(template, **inputs), template.rpartition("/")[2])

    def store(self, rows: Relation, purpose: str) -> Table:
        """No step depends on the order of rows, and without one they are stored on all cores."""
        with self.engine.in_any_order():
            return self.engine.store(rows, purpose)

    def fetch(self, template: str, /, **inputs: Any) -> list[tuple[Any, ...]]:
        return self.engine.fetch(template, search=self.terms, **inputs)

    def with_min_counts(self, min_counts: tuple[int, ...]) -> Self:
        return replace(self, terms=replace(self.terms, min_counts=min_counts))
