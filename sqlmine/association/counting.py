"""Support counting on bitmaps of baskets, which dense and sparse data come by differently."""

import math

from sqlmine.association import limits
from sqlmine.association.steps import Steps
from sqlmine.engine import Relation, Table

# Nanoseconds of work, as measured; only their ratios matter.
_PER_WORD, _PER_CHUNK, _PER_PAIR, _PER_LINE = 25, 150, 70, 200

# Up to this many pairs are kept between their two uses; more are generated twice.
_PAIRS_KEPT = 16_000_000


class DenseCounter:
    """Every item has a bitmap over all baskets."""

    def __init__(self, steps: Steps, bits: float) -> None:
        """`bits` is the usual length of a bitmap."""
        self.steps = steps
        self.words = bits / 64
        chunks = math.ceil(bits / steps.engine.widest_bitmap) or 1
        steps.shared["width"] = 64 * (math.ceil(self.words / chunks) or 1)
        self.bitmaps: Table | None = None

    def first_level(self) -> Table:
        steps = self.steps
        lines = steps.baskets.lines
        self.bitmaps = steps.create("apriori/item_bitmaps", lines=lines, items=steps.items)
        return steps.create("apriori/first_level", source=self.bitmaps, n="bit_count(bits)")

    def count_extensions(self, level: Table, size: int) -> Relation:
        """A query for the frequent extensions of a level's itemsets by one item."""
        if size > 1:
            bitmaps = self._bitmaps_of(level)
            self.release()
            self.bitmaps = bitmaps
        context = {"bitmaps": self.bitmaps, "level": level, "size": size}
        return self.steps.query("apriori/count_candidates", **context)

    def release(self) -> None:
        self.steps.engine.drop(self.bitmaps)

    def _bitmaps_of(self, level: Table) -> Table:
        return self.steps.create("apriori/next_bitmaps", level=level, bitmaps=self.bitmaps)


class SparseCounter(DenseCounter):
    """Pairs are counted where they occur. Bitmaps start from them, over one item's baskets."""

    def __init__(self, steps: Steps, bits: float, pairs: float) -> None:
        super().__init__(steps, bits)
        self.pair_estimate = pairs
        self.pairs: Table | None = None
        steps.shared["radix"] = 1 << steps.items.rows.bit_length()
        lines = steps.baskets.quick_lines
        self.contents = steps.create("apriori/contents", lines=lines, items=steps.items)
        self.occurrences = steps.create("apriori/occurrences", contents=self.contents)

    def first_level(self) -> Table:
        return self.steps.create("apriori/first_level", source=self.occurrences, n="1")

    def count_extensions(self, level: Table, size: int) -> Relation:
        if size > 1:
            return super().count_extensions(level, size)
        limits.check_pairs(self.steps, self.contents)
        if self.pair_estimate > _PAIRS_KEPT:
            return self.steps.query("apriori/count_pairs", pairs=self._pairs(), sieve=None)
        self.pairs = self.steps.engine.store(self._pairs(), "pairs")
        sieve = self._sieve(self.pairs.rows, level.rows)
        return self.steps.query("apriori/count_pairs", pairs=self.pairs, sieve=sieve)

    def release(self) -> None:
        self.steps.engine.drop(self.bitmaps, self.pairs, self.occurrences, self.contents)

    def _pairs(self, roots: str | None = None) -> Relation:
        tables = {"occurrences": self.occurrences, "contents": self.contents}
        return self.steps.query("apriori/pairs", roots=roots, **tables)

    def _sieve(self, pairs: int, items: int) -> int | None:
        """Enough buckets for each root that few fill by chance, if that is far fewer than pairs."""
        buckets = 1 << math.ceil(4 * pairs / items / min(self.steps.min_counts)).bit_length()
        return buckets if 5 * buckets * items < min(pairs, items * items / 2) > 1_000_000 else None

    def _bitmaps_of(self, level: Table) -> Table:
        if self.bitmaps is not None:
            return super()._bitmaps_of(level)
        growing = self.steps.query("apriori/growing_pairs", level=level)
        roots = f"SELECT root FROM {growing} GROUP BY root HAVING count(*) > 1"
        pairs = self.pairs or self._pairs(roots)
        return self.steps.create("apriori/pair_bitmaps", pairs=pairs, growing=growing)


def choose_counter(steps: Steps) -> DenseCounter:
    """Take the way that makes the count of pairs cheaper."""
    groups, widest = steps.baskets.groups, steps.engine.widest_bitmap
    dense_cost = candidates = pairs = lines = 0.0
    for number, items, hits, share in steps.fetch(
        "apriori/shares", items=steps.items, tally=steps.baskets.tally
    ):
        slots, possible = groups[number].slots, items * (items - 1) / 2
        dense_cost += possible * (slots / 64 * _PER_WORD + math.ceil(slots / widest) * _PER_CHUNK)
        candidates += possible
        pairs += groups[number].pairs * share**2
        lines += hits * slots / groups[number].total
    is_dense = dense_cost < pairs * _PER_PAIR + lines * _PER_LINE
    is_dense = is_dense and candidates <= steps.options.max_results
    if {"dense": True, "sparse": False}.get(steps.options.counting, is_dense):
        return DenseCounter(steps, sum(group.slots for group in groups) / len(groups))
    return SparseCounter(steps, min(lines / (steps.items.rows or 1), 1024), pairs)
