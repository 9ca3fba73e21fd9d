"""How items are packed into words for counting pairs, and baskets into bitmaps for the rest."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

_WORD_BITS = 63  # words are signed
_NARROWEST_LANE = 15


@dataclass(frozen=True)
class Packing:
    """A word is cut into lanes, each wide enough to count every basket.

    An item is one bit of a word. A sum takes the bit at one offset from each lane, and so counts
    as many items as there are lanes.
    """

    largest_total: int
    sums: int

    @classmethod
    def of(cls, largest_total: int, items: int) -> Self:
        """Full words, unless fewer sums hold all the items."""
        narrowest = cls(largest_total, 1)
        return cls(largest_total, min(narrowest.lane_bits, math.ceil(items / narrowest.lanes) or 1))

    @property
    def lane_bits(self) -> int:
        return _WORD_BITS // self.lanes

    @property
    def lanes(self) -> int:
        return _WORD_BITS // max(self.largest_total.bit_length(), _NARROWEST_LANE)

    @property
    def items_per_word(self) -> int:
        return self.lanes * self.sums

    @property
    def lane_mask(self) -> int:
        return (1 << self.lane_bits) - 1

    @property
    def lowest_bits(self) -> int:
        """A 1 in every lane."""
        return sum(1 << lane * self.lane_bits for lane in range(self.lanes))

    def bits_from(self, count: int) -> int:
        """A lane that holds at least this count has one of these bits set."""
        too_low = (1 << count.bit_length() - 1) - 1
        return self.lowest_bits * (self.lane_mask & ~too_low)


@dataclass(frozen=True)
class Bitmaps:
    """An itemset has a bitmap for each tier: the slots of one weight, that are hits or are not."""

    lengths: Mapping[int, int]
    """Each tier in use, and the most slots that a root has in it."""
    chunk_bits: int
    """A longer bitmap is cut into chunks, a row each."""

    @property
    def is_chunked(self) -> bool:
        return max(self.lengths.values()) > self.chunk_bits
