"""Runs the templates of one search, with the values that they all share."""

import random
from collections.abc import Sequence
from typing import Any

from sqlmine.association.baskets import Baskets
from sqlmine.engine import Engine, Relation, Table
from sqlmine.options.mining import MiningOptions


class Steps:
    def __init__(
        self, engine: Engine, baskets: Baskets, options: MiningOptions, min_counts: Sequence[int]
    ) -> None:
        self.engine = engine
        self.baskets = baskets
        self.options = options
        self.min_counts = min_counts
        self.shared: dict[str, Any] = {
            "blocks": baskets.blocks,
            "largest_total": max(group.total for group in baskets.groups),
            "salt": random.SystemRandom().getrandbits(30),
        }
        self.items = self.create("apriori/items", tally=baskets.tally)

    def query(self, template: str, /, **context: Any) -> Relation:
        return self.engine.query(template, min_counts=self.min_counts, **self.shared, **context)

    def create(self, template: str, /, **context: Any) -> Table:
        return self.engine.create(template, min_counts=self.min_counts, **self.shared, **context)

    def fetch(self, template: str, /, **context: Any) -> list[tuple[Any, ...]]:
        return self.engine.rows(self.query(template, **context).query)
