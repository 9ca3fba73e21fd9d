"""Runs Apriori for a request: once at a threshold, or as often as `--top` needs."""

import math
from collections.abc import Iterator, Sequence

from sqlmine.association.apriori import Apriori
from sqlmine.association.baskets import Baskets
from sqlmine.association.counting import Level
from sqlmine.association.found import Found
from sqlmine.association.limits import Limits
from sqlmine.association.money import with_money
from sqlmine.association.selection import select
from sqlmine.association.shape import MONEY
from sqlmine.association.top import Leaders, Top
from sqlmine.engine import Engine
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
    thresholds_rise = options.top is not None and options.can_stop_early
    shortest_explored = max(options.shortest + options.lookahead, 2) if is_exploring else None
    limits = Limits(options, baskets, thresholds_rise, shortest_explored)
    if not thresholds_rise:
        found = _find_all(Apriori(engine, baskets, limits, floors), options)
    elif options.is_by_frequency:
        found = _descend(engine, limits, options, floors)
    else:
        found, _ = _raise_as_found(Apriori(engine, baskets, limits, floors), options)

    needs_money_first = options.sort in MONEY
    if options.value and needs_money_first:
        found = with_money(found)
    if options.top is not None:
        found = Top.of(options).trimmed(found)
    return with_money(found) if options.value and not needs_money_first else found


def _find_all(search: Apriori, options: MiningOptions) -> Found:
    list(search.grow(_deepest(options)))
    results = select(search, _complete_levels(search, options), options)
    return Found(search, results, isinstance(options, RuleOptions))


def _deepest(options: MiningOptions) -> int | None:
    return options.max_length and options.max_length + options.lookahead


def _complete_levels(search: Apriori, options: MiningOptions) -> list[Level]:
    """Those of a search that has ended. If it was cut short, the last may lack its supersets."""
    unfinished = options.lookahead if search.was_cut_short else 0
    return search.levels[: len(search.levels) - unfinished]


def _raise_as_found(search: Apriori, options: MiningOptions) -> tuple[Found, dict[int, float]]:
    """Search for the top results. Also gives the k-th score of each group that has k."""
    leaders, done = Leaders(search, options), options.shortest - 1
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
    kth_counts: dict[int, float] = {}

    def is_settled(counts: Sequence[int]) -> bool:
        return all(
            number in kth_counts or counts[number] == floor for number, floor in enumerate(floors)
        )

    supports = _falling_supports()
    while True:
        support = next(supports)
        counts = [
            int(kth_counts.get(number) or max(floor, math.ceil(support * group.total)))
            for number, (floor, group) in enumerate(zip(floors, groups, strict=True))
        ]
        search = Apriori(engine, limits.baskets, limits, counts)
        # So few items are unlikely to give k results, and a lower threshold will find any they do.
        has_few_items = search.items.rows**2 < k * len(groups)
        if is_settled(counts) or not has_few_items:
            found, kth_counts = _raise_as_found(search, options)
            if is_settled(counts):
                return found


def _falling_supports() -> Iterator[float]:
    """0.96, 0.9, 0.75, 0.5, 0.25, 0.1, 0.036, ...: fine steps where dense data needs them."""
    odds = float(_FIRST_ODDS)
    while True:
        yield odds / (1 + odds)
        odds /= _ODDS_STEP
