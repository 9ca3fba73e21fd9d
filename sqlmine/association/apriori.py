"""Apriori: frequent itemsets, level by level. Each step is a template in sql/apriori."""

from collections.abc import Iterator, Sequence

from sqlmine.association import limits
from sqlmine.association.baskets import Baskets
from sqlmine.association.counting import choose_counter
from sqlmine.association.steps import Steps
from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error
from sqlmine.options.mining import MiningOptions


class Apriori(Steps):
    """One search. `min_counts`, a threshold for each group, may be raised between levels."""

    def __init__(
        self, engine: Engine, baskets: Baskets, options: MiningOptions, min_counts: Sequence[int]
    ) -> None:
        super().__init__(engine, baskets, options, min_counts)
        self.levels: list[Table] = []

    def grow(self, max_length: int | None) -> Iterator[Table]:
        """Yield the levels that are not empty, up to a length."""
        ancestry = self.baskets.catalogue.ancestry
        kin = ancestry and self.create("apriori/kin", items=self.items, ancestry=ancestry)
        counter = choose_counter(self)
        level = counter.first_level()
        while level.rows:
            self.levels.append(level)
            size = len(self.levels)
            self.engine.progress(f"Level {size}: {level.rows:,} itemsets")
            yield level
            # A longer itemset would have size + 1 subsets in this level.
            if size == max_length or level.rows <= size:
                break
            limits.check_outlook(self, self.levels, kin, max_length, counter.words)
            counted = self.engine.computed_once(counter.count_extensions(level, size), "counted")
            level = self.create("apriori/next_level", level=level, counted=counted, kin=kin)
        counter.release()
        self._check_keys()

    @property
    def itemsets(self) -> Relation:
        return self.union(self.levels)

    def union(self, levels: Sequence[Table]) -> Relation:
        """key, grp, items, size, count: the itemsets of some levels."""
        sizes = {level: self.levels.index(level) + 1 for level in levels}
        return self.query("apriori/union", sizes=sizes)

    def _check_keys(self) -> None:
        """Look-ups by key are exact only if no two itemsets share one."""
        if self.levels[1:] and self.engine.value(
            f"SELECT count(*) - count(DISTINCT key) FROM {self.itemsets}"
        ):
            raise Error("Two itemsets drew the same 64-bit key, a rare accident. Run this again.")
