"""Numbers the values of each category."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sqlmine.classify.neighbours.points import Array, Layout, Points
from sqlmine.engine import Engine, Relation


@dataclass(frozen=True)
class Vocabulary:
    """Values reach NumPy as hashes. Those may change with the engine, so they are never saved."""

    hashes: list[Array]
    """For each category, rising."""
    codes: list[Array]
    by_text: list[dict[str | None, int]]

    @classmethod
    def fetch(cls, engine: Engine, categories: Relation | None, layout: Layout) -> Self:
        """From the table of neighbours/categories.sql."""
        known = cls([], [], [])
        if categories is None:
            return known
        columns = engine.arrays(engine.query("neighbours/hashes", categories=categories))
        for feature in layout.categories:
            rows = np.flatnonzero(columns["feature"] == feature)
            rows = rows[columns["hash"][rows].astype(np.uint64).argsort()]
            codes = columns["code"][rows]
            known.hashes.append(columns["hash"][rows].astype(np.uint64))
            known.codes.append(codes)
            known.by_text.append(dict(zip(columns["value"][rows].tolist(), codes, strict=True)))
        return known

    @property
    def sizes(self) -> list[int]:
        return list(map(len, self.codes))

    def coded(self, hashed: Points) -> Points:
        """A value that training never saw gets the code after the last."""
        codes = np.empty(hashed.codes.shape, code_type(self.sizes))
        for index, (hashes, known) in enumerate(zip(self.hashes, self.codes, strict=True)):
            column = hashed.codes[:, index]
            place = np.searchsorted(hashes, column).clip(max=len(known) - 1)
            codes[:, index] = np.where(hashes[place] == column, known[place], len(known))
        return Points(hashed.numbers, codes)

    def plain_point(self, layout: Layout, values: Sequence[Any]) -> Points | None:
        """From Python's values of f0, f1, ... None if one is missing or unseen, which is noted."""
        codes = [
            known.get(values[feature])
            for feature, known in zip(layout.categories, self.by_text, strict=True)
        ]
        if any(each is None for each in [*values, *codes]):
            return None
        numbers = np.hstack([np.zeros(0), *(values[feature] for feature in layout.spans)])
        return Points(numbers[None], np.array([codes], code_type(self.sizes)))


def code_type(sizes: Sequence[int]) -> np.dtype[np.unsignedinteger]:
    """The smallest, since it is the quickest to compare."""
    return np.min_scalar_type(max(sizes, default=0))
