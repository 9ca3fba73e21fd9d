"""Levels 3 and up, which are counted from the bitmaps of the level before."""

from dataclasses import dataclass
from typing import Self

from sqlmine.association.packing import Bitmaps
from sqlmine.association.pairs import PairCounter
from sqlmine.association.steps import Steps
from sqlmine.engine import Relation, Table


@dataclass(frozen=True)
class Level:
    """The frequent itemsets of one size."""

    size: int
    length: int
    rows: Relation
    """key, grp, items, count, hits; and from level 2, parent, parent_hits and item."""


@dataclass(frozen=True)
class BitmapLevel:
    """A level whose itemsets carry their baskets."""

    size: int
    table: Table
    bitmaps: Bitmaps

    @classmethod
    def of_pairs(cls, steps: Steps, counter: PairCounter, pairs: Level) -> Self | None:
        """None if no two pairs are siblings."""
        growing = steps.create("apriori/growing_pairs", pairs=pairs.rows)
        if not growing.rows:
            return None
        lengths = steps.create("apriori/tiers", slots=counter.slots, pairs=growing)
        longest = steps.engine.rows(f"SELECT tier, max(slots) FROM {lengths} GROUP BY 1 ORDER BY 1")
        bitmaps = Bitmaps(dict(longest), steps.engine.widest_bitmap)
        held = counter.slots_holding(steps, growing)
        inputs = {"pairs": growing, "held": held, "lengths": lengths, "bitmaps": bitmaps}
        return cls(2, steps.create("apriori/pair_bitmaps", **inputs), bitmaps)

    def extended(
        self, steps: Steps, kin: Table | None, only: Relation | None = None
    ) -> "BitmapLevel":
        """The next level, of all families or `only` some."""
        table = steps.create(
            "apriori/next_level",
            level=only or self.table,
            bitmaps=self.bitmaps,
            kin=kin,
            parts=1 if only else steps.engine.parts_of_a_join(self.table.rows),
        )
        return BitmapLevel(self.size + 1, table, self.bitmaps)

    def length(self, steps: Steps) -> int:
        if not self.bitmaps.is_chunked:
            return self.table.rows
        return int(steps.engine.value(f"SELECT count(*) FROM {self.table} WHERE is_first_chunk"))

    def without_bitmaps(self, steps: Steps) -> Level:
        once_each = "WHERE is_first_chunk" if self.bitmaps.is_chunked else ""
        rows = self.table.select(
            "key, grp, items, count, hits, parent, parent_hits, item", once_each
        )
        table = steps.store(rows, "level")
        return Level(self.size, table.rows, table)
