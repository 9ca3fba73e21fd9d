"""Refuses a search that would explode, before the time and memory are spent."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmine.association.baskets import Baskets
from sqlmine.association.counting import BitmapLevel, Level
from sqlmine.association.steps import Steps
from sqlmine.engine import Relation, Table
from sqlmine.messages import Error, counted, quoted
from sqlmine.options.mining import CountingOptions, RuleOptions

# Pairs within baskets are only counted, so many more of them are affordable than results.
_PAIRS_PER_RESULT = 100
_TESTS_PER_RESULT = 4
_LONGEST_FORESEEN = 200
_MOST_DIGITS = 15

# A search whose thresholds sqlmine chose stays within these, so that it answers soon.
_EXPLORED_PAIRS, _EXPLORED_PAIRS_PER_LINE = 100_000_000, 20
_EXPLORED_ITEMSETS = 150_000

# A look ahead costs statements, so it waits for a level of this size that is still growing.
_SWOLLEN_LEVEL, _SWELLING = 150_000, 2.5
_SAMPLED_ROWS = 5000
# One large family can mislead a sample, so a refusal needs this many samples that agree.
_SAMPLES = 3

_FEWER_ITEMSETS = "Raise --min-support or --min-count, set --max-length"
_FEWER_PAIRS = "Check that --basket is right, raise --min-support, leave baskets out with --where"
FEWER_RULES = "Raise --min-support or --min-confidence, set --max-consequent 1 or --max-length"


class TooLargeError(Error):
    """A search that is beyond the limits."""


def refuse_above(
    limit: int, number: float, what: str, way_out: str, *, is_estimate: bool = False
) -> None:
    if number > limit:
        size = f"about {_rounded(number, 2)}" if is_estimate else f"at least {_rounded(number)}"
        raise TooLargeError(
            f"This would take {size} {what}, "
            f"and the limit is {limit:,}. {way_out}, or raise --max-results."
        )


def _rounded(number: float, digits: int = _MOST_DIGITS) -> str:
    if number >= 10**_MOST_DIGITS:
        return f"{number:.1e}"
    return f"{float(f'{number:.{digits}g}'):,.0f}"


@dataclass(frozen=True)
class Limits:
    options: CountingOptions
    baskets: Baskets
    thresholds_rise: bool = False
    """Whether the thresholds rise as results are found, so that nothing can be foreseen."""
    shortest_explored: int | None = None
    """When exploring: from this length on, end the search rather than let it grow costly."""

    def check_pairs(self, steps: Steps, sizes: Relation) -> None:
        groups, limit = self.baskets.groups, self.options.max_results
        most_pairs = limit * _PAIRS_PER_RESULT
        if self.shortest_explored:
            lines = sum(group.lines for group in groups)
            most_pairs = min(most_pairs, max(_EXPLORED_PAIRS, _EXPLORED_PAIRS_PER_LINE * lines))

        def check(pairs: float, longest: float) -> None:
            what = f"pairs from one basket of {longest:,.0f} items"
            refuse_above(limit, longest * (longest - 1) / 2, what, _FEWER_PAIRS)
            refuse_above(most_pairs, pairs, "pairs within baskets", _FEWER_PAIRS)

        try:
            check(sum(group.pairs for group in groups), max(group.longest for group in groups))
        except TooLargeError:
            # Those figures include rare and repeated items, so look closer before refusing.
            check(*steps.fetch("apriori/pair_load", sizes=sizes)[0])

    def allow_next_level(
        self,
        steps: Steps,
        levels: Sequence[Level],
        items: int,
        kin: Table | None,
        max_length: int | None,
    ) -> bool:
        """Refuse if the next level is too large. When exploring, decline it if it is costly."""
        limit, level = self.options.max_results, levels[-1]
        self._refuse(steps, level, sum(each.length for each in levels), "itemsets")
        may_decline = self.shortest_explored is not None and level.size >= self.shortest_explored
        counted_from_bitmaps = sum(each.length for each in levels[2:])
        affordable = min(limit, _EXPLORED_ITEMSETS - counted_from_bitmaps) if may_decline else limit
        most_candidates = level.length * min(level.length, items) / 2
        if most_candidates <= affordable and not _is_swelling(levels):
            return True
        room = (max_length or _LONGEST_FORESEEN) - level.size
        [(candidates, certain)] = steps.fetch(
            "apriori/outlook", level=level.rows, kin=kin, room=room
        )
        if may_decline:
            return bool(candidates <= affordable)
        if not self.thresholds_rise:
            self._refuse(steps, level, certain, "itemsets")
        self._refuse(steps, level, candidates, f"candidates of {level.size + 1} items")
        return True

    def check_forecast(
        self,
        steps: Steps,
        levels: Sequence[Level],
        last: BitmapLevel,
        kin: Table | None,
        max_length: int | None,
    ) -> None:
        """Mine samples of the families to their ends, and refuse if all promise too much."""
        if self.thresholds_rise or self.shortest_explored or not _is_swelling(levels):
            return
        limit, found = self.options.max_results, {each.size: each.length for each in levels}
        least_itemsets = least_tests = float("inf")
        for seed in range(_SAMPLES):
            lengths = found | _forecast(steps, last, found[last.size], kin, max_length, seed)
            itemsets = sum(lengths.values())
            tests = sum(size * length for size, length in lengths.items())
            least_itemsets, least_tests = min(least_itemsets, itemsets), min(least_tests, tests)
            has_too_many_tests = least_tests > limit * _TESTS_PER_RESULT
            if least_itemsets <= limit and not (self._makes_rules and has_too_many_tests):
                return
        self._refuse(steps, levels[-1], least_itemsets, "itemsets", is_estimate=True)
        self.check_tests(least_tests, is_estimate=True)

    def check_tests(self, tests: float, *, is_estimate: bool = False) -> None:
        limit = self.options.max_results * _TESTS_PER_RESULT
        refuse_above(limit, tests, "rules to test", FEWER_RULES, is_estimate=is_estimate)

    @property
    def _makes_rules(self) -> bool:
        return isinstance(self.options, RuleOptions)

    def _refuse(
        self, steps: Steps, level: Level, number: float, what: str, *, is_estimate: bool = False
    ) -> None:
        if number > self.options.max_results:
            way_out = self._blame(steps, level) + _FEWER_ITEMSETS
            refuse_above(self.options.max_results, number, what, way_out, is_estimate=is_estimate)

    def _blame(self, steps: Steps, level: Level) -> str:
        """A share of a small group is very few baskets, in which everything is frequent."""
        if len(self.baskets.groups) < 2:
            return ""
        [(group, segment, total)] = steps.fetch(
            "apriori/fullest_group", level=level.rows, groups=self.baskets.group_table
        )
        threshold = steps.terms.min_counts[group]
        return (
            f"The most come from the group {quoted('NULL' if segment is None else segment)}, "
            f"which has {counted(total, 'basket')} and so a least count of {threshold}. "
            "Leave small groups out with --min-baskets. "
        )


def _is_swelling(levels: Sequence[Level]) -> bool:
    last, before = levels[-1].length, levels[-2].length
    return last >= _SWOLLEN_LEVEL and last >= _SWELLING * before


def _forecast(
    steps: Steps,
    level: BitmapLevel,
    length: int,
    kin: Table | None,
    max_length: int | None,
    seed: int,
) -> dict[int, float]:
    """The size of each later level. A family grows on its own, so a sample stands for the rest."""
    lengths: dict[int, float] = {}
    scale, start = 1.0, level
    while length > 1 and level.size != max_length:
        share = min(1, _SAMPLED_ROWS / length)
        sample = steps.query("apriori/sample", level=level.table, share=share, seed=seed)
        earlier, level = level, level.extended(steps, kin, only=sample)
        steps.engine.drop(None if earlier is start else earlier.table)
        length = level.length(steps)
        scale /= share
        lengths[level.size] = scale * length
    steps.engine.drop(None if level is start else level.table)
    return lengths
