"""Runs Apriori for a request: once at a threshold, or as often as `--top` needs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlmine.association.apriori import Apriori
from sqlmine.association.baskets import Baskets
from sqlmine.association.counting import Level
from sqlmine.association.found import Found
from sqlmine.association.limits import Limits
from sqlmine.association.money import with_money
from sqlmine.association.selection import select
from sqlmine.association.shape import MONEY
from sqlmine.engine import Engine, Relation, Table
from sqlmine.options.mining import MiningOptions, RuleOptions

_FIRST_ODDS, _ODDS_STEP = 27, 3


def find(
    engine: Engine,
    baskets: Baskets,
    options: MiningOptions,
    floors: Sequence[int],
    *,
    is_exploring: bool = False,
) -> Found:
    """`floors` holds each group's least count. Exploring may end at a length of its own."""
    is_rising = options.top is not None and options.can_stop_early
    shortest = options.shortest + options.lookahead if is_exploring else None
    limits = Limits(options, baskets, is_rising, shortest and max(shortest, 2))
    if not is_rising:
        search = Apriori(engine, baskets, limits, floors)
        list(search.grow(_deepest(options)))
        found = _found(search, _complete_levels(search, options), options)
    elif options.is_by_frequency:
        found = _descend(engine, limits, options, floors)
    else:
        found, _ = _raise_as_found(Apriori(engine, baskets, limits, floors), options)

    needs_money_first = options.sort in MONEY
    if options.value and needs_money_first:
        found = with_money(found)
    if options.top is not None:
        found = _Top.of(options).trimmed(found)
    return with_money(found) if options.value and not needs_money_first else found


def _found(search: Apriori, levels: Sequence[Level], options: MiningOptions) -> Found:
    return Found(search, select(search, levels, options), isinstance(options, RuleOptions))


def _deepest(options: MiningOptions) -> int | None:
    return options.max_length and options.max_length + options.lookahead


def _complete_levels(search: Apriori, options: MiningOptions) -> list[Level]:
    """Those of a search that has ended. If it was cut short, the last may lack its supersets."""
    unfinished = options.lookahead if search.was_cut_short else 0
    return search.levels[: len(search.levels) - unfinished]


@dataclass(frozen=True)
class _Top:
    """The k best results of each group."""

    k: int
    sort: str
    tie: str
    """What decides between equal scores, before the items do: the highest first."""

    @staticmethod
    def of(options: MiningOptions) -> "_Top":
        if options.is_by_frequency:
            return _Top(options.top or 0, "count", "-size")
        return _Top(options.top or 0, options.sort or "", "count")

    def kth(self, found: Found) -> Relation:
        scored = found.scored(self.sort)
        return found.search.steps.query("rules/kth", scored=scored, k=self.k, tie=self.tie)

    def contenders(self, found: Found, kth: Relation) -> Relation:
        inputs = {"scored": found.scored(self.sort), "kth": kth, "tie": self.tie}
        return found.search.steps.query("rules/contenders", **inputs)

    def least_count(self, kth_score: float, total: int) -> int:
        """What a longer result needs, to beat the k-th."""
        if self.sort == "count":
            return int(kth_score) + 1  # ties go to the shorter
        # Leverage is below support.
        return math.floor(kth_score * total) if self.sort == "leverage" else 0

    def trimmed(self, found: Found) -> Found:
        contenders = found.search.steps.store(self.contenders(found, self.kth(found)), "contenders")
        named = found.with_results(contenders).keys()
        inputs = {"named": found.search.steps.store(found.named(named), "named"), "k": self.k}
        top = found.search.steps.create(
            "rules/top", contenders=contenders, sides=found.sides, **inputs
        )
        return found.with_results(top)


class _Leaders:
    """The best results so far. Each level's are added, and the thresholds raised to beat them."""

    def __init__(self, search: Apriori, options: MiningOptions) -> None:
        self._search, self._options, self._top = search, options, _Top.of(options)
        self._kth: Table | None = None
        self.found: Found | None = None
        self.kth_scores: dict[int, float] = {}
        """Of each group that has k results."""

    def add(self, levels: Sequence[Level]) -> Found:
        search, steps, options = self._search, self._search.steps, self._options
        can_narrow = self._kth is not None and self._top.sort != "p_value"
        results = select(search, levels, options, self._contenders if can_narrow else None)
        results = Relation.union([self.found.results, results]) if self.found else results
        stored = steps.store(results, "results")
        self.found = Found(search, stored, isinstance(options, RuleOptions))
        if stored.rows >= self._top.k:
            self._kth = steps.store(self._top.kth(self.found), "kth")
            self.found = self.found.with_results(steps.store(self._contenders(stored), "leaders"))
            search.engine.drop(stored)
            self._raise_thresholds()
        return self.found

    def _contenders(self, results: Relation) -> Relation:
        assert self._kth is not None
        found = Found(self._search, results, isinstance(self._options, RuleOptions))
        contenders = self._top.contenders(found, self._kth)
        return self._search.steps.query("rules/unscored", contenders=contenders)

    def _raise_thresholds(self) -> None:
        search = self._search
        self.kth_scores = dict(search.engine.rows(f"SELECT grp, score FROM {self._kth}"))
        least_counts = [0] * len(search.baskets.groups)
        for group, score in self.kth_scores.items():
            least_counts[group] = self._top.least_count(score, search.baskets.groups[group].total)
        search.raise_thresholds(least_counts)


def _raise_as_found(search: Apriori, options: MiningOptions) -> tuple[Found, dict[int, float]]:
    """Search for the top results. Also gives the k-th score of each group that has k."""
    leaders, done = _Leaders(search, options), options.shortest - 1
    for _ in search.grow(_deepest(options)):
        ready = len(search.levels) - options.lookahead
        if ready > done:
            leaders.add(search.levels[done:ready])
            done = ready
    rest = _complete_levels(search, options)[done:]
    found = leaders.add(rest) if rest or leaders.found is None else leaders.found
    return found, leaders.kth_scores


def _descend(
    engine: Engine, limits: Limits, options: MiningOptions, floors: Sequence[int]
) -> Found:
    """Lower the threshold until every group has k results, or has reached its floor."""
    groups, k = limits.baskets.groups, options.top or 0
    reached: dict[int, float] = {}

    def is_settled(counts: Sequence[int]) -> bool:
        return all(n in reached or counts[n] == floor for n, floor in enumerate(floors))

    supports = _falling_supports()
    while True:
        support = next(supports)
        counts = [
            int(reached.get(number) or max(floor, math.ceil(support * group.total)))
            for number, (floor, group) in enumerate(zip(floors, groups, strict=True))
        ]
        search = Apriori(engine, limits.baskets, limits, counts)
        # So few items are unlikely to give k results, and a lower threshold will find any they do.
        has_few_items = search.items.rows**2 < k * len(groups)
        if is_settled(counts) or not has_few_items:
            found, reached = _raise_as_found(search, options)
            if is_settled(counts):
                return found


def _falling_supports() -> Iterator[float]:
    """0.96, 0.9, 0.75, 0.5, 0.25, 0.1, 0.036, ...: fine steps where dense data needs them."""
    odds = float(_FIRST_ODDS)
    while True:
        yield odds / (1 + odds)
        odds /= _ODDS_STEP
