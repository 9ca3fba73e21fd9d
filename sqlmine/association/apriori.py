"""Apriori: frequent itemsets, level by level. Each step is a template in sql/apriori."""

import random
from collections.abc import Iterator, Sequence

from sqlmine.association.baskets import Baskets
from sqlmine.association.counting import BitmapLevel, Level
from sqlmine.association.limits import Limits
from sqlmine.association.pairs import PairCounter, pair_counter
from sqlmine.association.steps import Steps, Terms
from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error


class Apriori:
    """One search, with a threshold for each group of baskets."""

    def __init__(
        self, engine: Engine, baskets: Baskets, limits: Limits, min_counts: Sequence[int]
    ) -> None:
        self.engine, self.baskets, self.limits = engine, baskets, limits
        self.min_counts = tuple(min_counts)
        salt = random.SystemRandom().getrandbits(30)
        self.steps = Steps(
            engine, Terms(self.min_counts, baskets.traits, baskets.largest_total, salt)
        )
        self.items = self.steps.create("apriori/items", tally=baskets.tally)
        self.kin: Table | None = None
        if ancestry := baskets.catalogue.ancestry:
            self.kin = self.steps.create("apriori/kin", items=self.items, ancestry=ancestry)
        self.levels: list[Level] = []
        self.was_cut_short = False
        """Whether the limits ended the search at a length of their own choosing."""

    def grow(self, max_length: int | None) -> Iterator[Level]:
        """Yield the levels that are not empty, up to a length."""
        counter, counts = self.count_pairs(with_pairs=max_length != 1)
        singles, pairs = self.first_level(counts, size=1), self.first_level(counts, size=2)
        for level in (singles, pairs):
            if level.length:
                yield self._added(level)
        with_bitmaps = None
        if self._may_grow(pairs, max_length):
            with_bitmaps = BitmapLevel.of_pairs(self.steps, counter, pairs)
        counter.release(self.steps)

        while with_bitmaps is not None:
            self.limits.check_forecast(self.steps, self.levels, with_bitmaps, self.kin, max_length)
            extended = with_bitmaps.extended(self.steps, self.kin)
            self.engine.drop(with_bitmaps.table)
            level = extended.without_bitmaps(self.steps)
            if level.length:
                yield self._added(level)
            with_bitmaps = extended if self._may_grow(level, max_length) else None
        self._check_keys()

    def count_pairs(self, *, with_pairs: bool = True) -> tuple[PairCounter, Table]:
        """The counts of the frequent items and pairs, and what counted them."""
        self.engine.progress("Counting pairs")
        counter = pair_counter(self.steps, self.baskets, self.items, self.limits.options.counting)
        if with_pairs:
            self.limits.check_pairs(self.steps, counter.sizes)
        least = min(self.min_counts)
        return counter, counter.count(self.steps, self.kin, least, with_pairs=with_pairs)

    def first_level(self, counts: Table, size: int) -> Level:
        """Level 1 or 2, from the counts of `count_pairs`."""
        itemsets = self.steps.create("apriori/first_levels", counts=counts, size=size)
        return Level(size, itemsets.rows, itemsets)

    def raise_thresholds(self, least_counts: Sequence[int]) -> None:
        """For the levels that are still to come."""
        self.min_counts = tuple(map(max, self.min_counts, least_counts))
        self.steps = self.steps.with_min_counts(self.min_counts)

    @property
    def itemsets(self) -> Relation:
        return self.union(self.levels)

    def union(self, levels: Sequence[Level]) -> Relation:
        """key, grp, items, size, count: the itemsets of some levels."""
        return self.steps.query("apriori/union", levels=levels)

    def _added(self, level: Level) -> Level:
        self.levels.append(level)
        self.engine.progress(f"Level {level.size}: {level.length:,} itemsets")
        return level

    def _may_grow(self, level: Level, max_length: int | None) -> bool:
        # A longer itemset would have size + 1 subsets in this level.
        if level.length <= level.size or (max_length and level.size >= max_length):
            return False
        is_allowed = self.limits.allow_next_level(
            self.steps, self.levels, self.items.rows, self.kin, max_length
        )
        self.was_cut_short = not is_allowed
        return is_allowed

    def _check_keys(self) -> None:
        """Look-ups by key are exact only if no two itemsets share one."""
        repeats = f"SELECT count(*) - count(DISTINCT key) FROM {self.itemsets}"
        if len(self.levels) > 1 and self.engine.value(repeats):
            raise Error("Two itemsets drew the same 64-bit key, a rare accident. Run this again.")
