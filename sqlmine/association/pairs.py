"""Levels 1 and 2, counted from the baskets themselves: as words if dense, else as lists."""

import math
from dataclasses import dataclass, field
from typing import Protocol

from sqlmine.association.baskets import Baskets
from sqlmine.association.packing import Packing
from sqlmine.association.steps import Steps
from sqlmine.engine import Relation, Table

# Data is dense if a basket holds this share of the frequent items, or if those are so few.
_DENSE_SHARE = 0.03
_FEW_ITEMS = 200
_PAIRS_WORTH_PACKING = 300_000  # fewer are counted sooner than the sums are planned

# Up to this many pairs are kept between their two uses; more are generated twice.
_PAIRS_KEPT = 16_000_000
_PAIRS_WORTH_SIEVING = 200_000
_MOST_BUCKETS = 2**21 - 3
# On average a bucket gets this share of the threshold, so that few fill by chance.
_BUCKET_LOAD = 0.25


class PairCounter(Protocol):
    slots: Table
    """root, tier, position: the baskets of each item. It is there once the pairs are counted."""

    @property
    def sizes(self) -> Relation:
        """size: how many frequent items each basket has."""

    def count(self, steps: Steps, kin: Table | None, least: int, *, with_pairs: bool) -> Table:
        """root, item, grp, count, hits: each frequent pair, and each frequent item with itself."""

    def slots_holding(self, steps: Steps, pairs: Table) -> Relation:
        """root, item, tier, position: for these pairs, and perhaps for others."""

    def release(self, steps: Steps) -> None: ...


def pair_counter(steps: Steps, baskets: Baskets, items: Table, counting: str) -> PairCounter:
    items_per_group = items.rows / len(baskets.groups)
    is_dense = items_per_group <= _FEW_ITEMS or baskets.companions >= _DENSE_SHARE * items_per_group
    is_large = sum(group.pairs for group in baskets.groups) >= _PAIRS_WORTH_PACKING
    if counting == "dense" or (counting == "auto" and is_dense and is_large):
        packing = Packing.of(baskets.largest_total, min(items.rows, steps.engine.fullest_word))
        words = steps.create(
            "apriori/dense/words", lines=baskets.lines, items=items, packing=packing
        )
        return _DenseCounter(items, packing, words)
    contents = steps.create("apriori/sparse/contents", lines=baskets.lines, items=items)
    length = steps.engine.in_dialect("length_of")("items")
    return _SparseCounter(items, contents, contents.select(f"{length} AS size"))


@dataclass
class _DenseCounter:
    """A basket is a few words of bits, and one sum counts several of its items."""

    items: Table
    packing: Packing
    words: Table
    slots: Table = field(init=False)

    @property
    def sizes(self) -> Relation:
        return self.words.select("sum(bit_count(mask)) AS size", "GROUP BY basket")

    def count(self, steps: Steps, kin: Table | None, least: int, *, with_pairs: bool) -> Table:
        self.slots = steps.create("apriori/dense/slots", **vars(self))
        inputs = {"kin": kin, "least": least, "with_pairs": str(with_pairs)}
        return steps.create("apriori/dense/count_pairs", **inputs, **vars(self))

    def slots_holding(self, steps: Steps, pairs: Table) -> Relation:
        return steps.query("apriori/dense/held", pairs=pairs, **vars(self))

    def release(self, steps: Steps) -> None:
        steps.engine.drop(self.words, self.slots)


@dataclass
class _SparseCounter:
    """A basket is a list of items, and each pair that occurs is a row."""

    items: Table
    contents: Table
    sizes: Relation
    slots: Table = field(init=False)
    _held: Relation | None = None

    def count(self, steps: Steps, kin: Table | None, least: int, *, with_pairs: bool) -> Table:
        self.slots = steps.create("apriori/sparse/slots", contents=self.contents)
        self._held = self._likely_pairs(steps, least) if with_pairs else None
        return steps.create(
            "apriori/sparse/count_pairs",
            slots=self.slots,
            held=self._held,
            items=self.items,
            radix=self._radix,
            least=least,
            kin=kin,
        )

    def slots_holding(self, steps: Steps, pairs: Table) -> Relation:
        return steps.query("apriori/sparse/wanted", held=self._held, pairs=pairs, radix=self._radix)

    def release(self, steps: Steps) -> None:
        steps.engine.drop(self.contents, self.slots, self._held)

    @property
    def _radix(self) -> int:
        """A pair is stored as one number: root * radix + item."""
        return self.items.rows + 1

    def _likely_pairs(self, steps: Steps, least: int) -> Relation:
        held = steps.query(
            "apriori/sparse/held", slots=self.slots, contents=self.contents, radix=self._radix
        )
        [(pairs, _)] = steps.fetch("apriori/pair_load", sizes=self.sizes)
        buckets = self._buckets(pairs, least)
        if buckets is None:
            return held
        to_count: Relation
        if pairs <= _PAIRS_KEPT:
            held = steps.store(held, "pairs")
            to_count = held
        else:
            to_count = steps.query(
                "apriori/sparse/unnumbered", contents=self.contents, radix=self._radix
            )
        with steps.engine.counting_in_arrays(buckets):
            inputs = {"radix": self._radix, "buckets": buckets, "least": least}
            likely = steps.create("apriori/sparse/sieve", held=held, pairs=to_count, **inputs)
        steps.engine.drop(held)
        return likely

    def _buckets(self, pairs: float, least: int) -> int | None:
        """How many a sieve needs, if one is worth while. With one for each pair, it is exact."""
        possible_pairs = self._radix**2
        needed = min(possible_pairs, math.ceil(pairs / least / _BUCKET_LOAD))
        if pairs < _PAIRS_WORTH_SIEVING or least == 1 or needed > 2 * _MOST_BUCKETS:
            return None
        return min(needed | 1, _MOST_BUCKETS)
