"""Apriori: frequent itemsets, level by level. Each step is a template in sql/apriori."""

import math
import secrets
from collections.abc import Iterator, Sequence
from typing import Any

from sqlmine.association.baskets import Baskets
from sqlmine.association.limits import PAIRS_PER_RESULT, refuse_above
from sqlmine.engine import Engine, Table
from sqlmine.messages import Error
from sqlmine.options.mining import MiningOptions

_FEWER_ITEMSETS = "Raise --min-support or --min-count, set --max-length or --top"

# Nanoseconds of work, as measured; only their ratios matter.
_PER_WORD, _PER_CHUNK, _PER_PAIR, _PER_LINE = 25, 150, 120, 200


class Apriori:
    """One search. `min_counts`, a threshold for each group, may be raised between levels."""

    def __init__(
        self, engine: Engine, baskets: Baskets, options: MiningOptions, min_counts: Sequence[int]
    ) -> None:
        self.engine = engine
        self.baskets = baskets
        self.options = options
        self.min_counts = min_counts
        self.levels: list[Table] = []
        self._salt = secrets.randbits(30)
        self._width = 64
        self.items = self.create("apriori/items", tally=baskets.tally)

    def grow(self, max_length: int | None) -> Iterator[Table]:
        """Yield the levels that are not empty, up to a length."""
        ancestry = self.baskets.catalogue.ancestry
        kin = ancestry and self.create("apriori/kin", items=self.items, ancestry=ancestry)
        is_dense = self._choose_counting()
        if is_dense:
            source = self.create("apriori/item_bitmaps", lines=self.baskets.lines, items=self.items)
        else:
            lines = self.baskets.quick_lines
            source = self.create("apriori/occurrences", lines=lines, items=self.items)
        level = self.create(
            "apriori/first_level", source=source, n="bit_count(bits)" if is_dense else "1"
        )

        while level.rows:
            self.levels.append(level)
            size = len(self.levels)
            self.engine.progress(f"Level {size}: {level.rows:,} itemsets")
            yield level
            if size == max_length:
                break
            self._check_outlook(source, is_dense, max_length)
            if size > 1:
                source = self._bitmaps(level, source, from_pairs=size == 2 and not is_dense)
            step = "count_candidates" if is_dense or size > 1 else "count_pairs"
            counted = self.render(
                f"apriori/{step}", bitmaps=source, occurrences=source, level=level, size=size
            )
            level = self.create("apriori/next_level", level=level, counted=counted, kin=kin)
        self.engine.drop(source, level if not level.rows else None)
        self._check_keys()

    @property
    def itemsets(self) -> str:
        return self.union(self.levels)

    def union(self, levels: Sequence[Table]) -> str:
        """key, grp, items, size, count: the itemsets of some levels."""
        sizes = {level: self.levels.index(level) + 1 for level in levels}
        return f"({self.render('apriori/union', sizes=sizes)})"

    def render(self, template: str, /, **context: Any) -> str:
        return self.engine.render(template, **self._shared(), **context)

    def create(self, template: str, /, **context: Any) -> Table:
        return self.engine.create(template, **self._shared(), **context)

    def fetch(self, template: str, /, **context: Any) -> list[tuple[Any, ...]]:
        return self.engine.fetch(template, **self._shared(), **context)

    def _shared(self) -> dict[str, Any]:
        return {
            "blocks": self.baskets.blocks,
            "min_counts": self.min_counts,
            "width": self._width,
            "salt": self._salt,
        }

    def _bitmaps(self, level: Table, source: Table, *, from_pairs: bool) -> Table:
        if from_pairs:
            bitmaps = self.create("apriori/pair_bitmaps", level=level, occurrences=source)
        else:
            bitmaps = self.create("apriori/next_bitmaps", level=level, bitmaps=source)
        self.engine.drop(source)
        return bitmaps

    def _choose_counting(self) -> bool:
        """Whether to use bitmaps over all baskets, and how wide bitmaps are."""
        widest, groups = self.engine.widest_bitmap, self.baskets.groups
        frequent = self.fetch("apriori/shares", items=self.items, tally=self.baskets.tally)
        dense_cost = sparse_cost = candidates = hits = 0.0
        for group, items, share in frequent:
            slots, pairs = groups[group].slots, items * (items - 1) / 2
            candidates += pairs
            dense_cost += pairs * (slots / 64 * _PER_WORD + math.ceil(slots / widest) * _PER_CHUNK)
            sparse_cost += groups[group].pairs * share**2 * _PER_PAIR
        hits = self.engine.value(f"SELECT coalesce(sum(hits), 0) FROM {self.items}")
        sparse_cost += hits * _PER_LINE
        is_dense = dense_cost < sparse_cost and candidates <= self.options.max_results
        if self.options.counting != "auto":
            is_dense = self.options.counting == "dense"
        slots = sum(group.slots for group in groups) / len(groups)
        bits = slots if is_dense else min(slots, hits / max(self.items.rows, 1), 1024)
        bits /= math.ceil(bits / widest) or 1
        self._width = max(64, 64 * math.ceil(bits / 64))
        self._words = (slots if is_dense else bits) / 64
        return is_dense

    def _check_outlook(self, source: Table, is_dense: bool, max_length: int | None) -> None:
        limit, level = self.options.max_results, self.levels[-1]
        found = sum(each.rows for each in self.levels)
        refuse_above(limit, found, "itemsets", _FEWER_ITEMSETS)
        if len(self.levels) == 1:
            if not is_dense:
                self._check_pairs(source)
            return
        # Looking ahead costs a statement, which a level that is soon done does not need.
        if level.rows**2 / 2 < limit and level.rows * self._words < 500_000:
            return
        room = (max_length or 200) - len(self.levels)
        [(candidates, certain)] = self.fetch(
            "apriori/outlook", level=level, parents=self.levels[-2], room=room
        )
        if not self.baskets.catalogue.ancestry and not self.options.top:
            refuse_above(limit, certain, "itemsets", _FEWER_ITEMSETS)
        what = f"candidates of {len(self.levels) + 1} items"
        refuse_above(limit, candidates, what, _FEWER_ITEMSETS)

    def _check_pairs(self, occurrences: Table) -> None:
        def check(pairs: float, longest: int) -> None:
            way_out = "Check that --basket is right, raise --min-support, leave baskets out with --where"
            limit = self.options.max_results
            what = f"pairs from one basket of {longest:,} items"
            refuse_above(limit, longest * (longest - 1) / 2, what, way_out)
            refuse_above(limit * PAIRS_PER_RESULT, pairs, "pairs within baskets", way_out)

        groups = self.baskets.groups
        try:
            check(sum(group.pairs for group in groups), max(group.longest for group in groups))
        except Error:
            # Those figures include rare and repeated items, so look closer before refusing.
            check(*self.fetch("apriori/pair_load", occurrences=occurrences)[0])

    def _check_keys(self) -> None:
        """Look-ups by key are exact only if no two itemsets share one."""
        if self.levels[1:] and self.engine.value(
            f"SELECT count(*) - count(DISTINCT key) FROM {self.itemsets}"
        ):
            raise Error("Two itemsets drew the same 64-bit key, a rare accident. Run this again.")
