"""`--top`: the k best results of each group, and the thresholds that could still beat them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from sqlmine.association.apriori import Apriori
from sqlmine.association.counting import Level
from sqlmine.association.found import Found
from sqlmine.association.selection import select
from sqlmine.engine import Relation, Table
from sqlmine.options.mining import MiningOptions, RuleOptions


@dataclass(frozen=True)
class Top:
    """The k best results of each group."""

    k: int
    sort: str
    tie: str
    """What decides between equal scores, before the items do: the highest first."""

    @classmethod
    def of(cls, options: MiningOptions) -> Self:
        if options.is_by_frequency:
            return cls(options.top or 0, "count", "-size")
        return cls(options.top or 0, options.sort or "", "count")

    def kth(self, found: Found) -> Relation:
        """grp, score, tie: of the k-th result, in each group that has so many."""
        scored = found.scored(self.sort)
        return found.search.steps.query("rules/kth", scored=scored, k=self.k, tie=self.tie)

    def contenders(self, found: Found, kth: Relation) -> Relation:
        """The results that do no worse than the k-th."""
        inputs = {"scored": found.scored(self.sort), "kth": kth, "tie": self.tie}
        return found.search.steps.query("rules/contenders", **inputs)

    def least_count(self, kth_score: float, total: int) -> int:
        """What a longer result needs, to beat the k-th."""
        if self.sort == "count":
            return int(kth_score) + 1  # ties go to the shorter
        # Leverage is below support.
        return math.floor(kth_score * total) if self.sort == "leverage" else 0

    def trimmed(self, found: Found) -> Found:
        """Just the k best. The last ties go by items, so only the contenders need names."""
        steps = found.search.steps
        contenders = steps.store(self.contenders(found, self.kth(found)), "contenders")
        keys = found.with_results(contenders).keys()
        named = steps.store(found.named(keys), "named")
        best = steps.create(
            "rules/top", contenders=contenders, named=named, sides=found.sides, k=self.k
        )
        return found.with_results(best)


class Leaders:
    """The best results so far. Each level's are added, and the thresholds raised to beat them."""

    def __init__(self, search: Apriori, options: MiningOptions) -> None:
        self._search, self._options, self._top = search, options, Top.of(options)
        self._kth: Table | None = None
        self.found: Found | None = None
        self.kth_scores: dict[int, float] = {}
        """Of each group that has k results."""

    def add(self, levels: Sequence[Level]) -> Found:
        search, steps = self._search, self._search.steps
        can_narrow = self._kth is not None and self._top.sort != "p_value"
        results = select(search, levels, self._options, self._contenders if can_narrow else None)
        if self.found is not None:
            results = Relation.union([self.found.results, results])
        stored = steps.store(results, "results")
        self.found = self._as_found(stored)
        if stored.rows >= self._top.k:
            self._kth = steps.store(self._top.kth(self.found), "kth")
            self.found = self._as_found(steps.store(self._contenders(stored), "leaders"))
            search.engine.drop(stored)
            self._raise_thresholds()
        return self.found

    def _as_found(self, results: Relation) -> Found:
        return Found(self._search, results, isinstance(self._options, RuleOptions))

    def _contenders(self, results: Relation) -> Relation:
        assert self._kth is not None
        contenders = self._top.contenders(self._as_found(results), self._kth)
        return self._search.steps.query("rules/unscored", contenders=contenders)

    def _raise_thresholds(self) -> None:
        search = self._search
        self.kth_scores = dict(search.engine.rows(f"SELECT grp, score FROM {self._kth}"))
        least_counts = [0] * len(search.baskets.groups)
        for group, score in self.kth_scores.items():
            least_counts[group] = self._top.least_count(score, search.baskets.groups[group].total)
        search.raise_thresholds(least_counts)
