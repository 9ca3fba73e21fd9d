"""Refuses a search that would explode, before the time and memory are spent."""

from collections.abc import Sequence

from sqlmine.association.steps import Steps
from sqlmine.engine import Table
from sqlmine.messages import Error

# Pairs within baskets are only counted, so many more of them are affordable than results.
_PAIRS_PER_RESULT = 100

_FEWER_ITEMSETS = "Raise --min-support or --min-count, set --max-length"
_FEWER_PAIRS = "Check that --basket is right, raise --min-support, leave baskets out with --where"


def refuse_above(limit: int, number: float, what: str, way_out: str) -> None:
    if number > limit:
        size = f"{number:,.0f}" if number < 1e15 else f"{number:.1e}"
        raise Error(
            f"This would take at least {size} {what}, and the limit is {limit:,}. "
            f"{way_out}, or raise --max-results."
        )


def check_outlook(
    steps: Steps, levels: Sequence[Table], kin: Table | None, max_length: int | None, words: float
) -> None:
    """Look at what would follow the last level. `words` is the length of its bitmaps."""
    limit, level = steps.options.max_results, levels[-1]
    refuse_above(limit, sum(each.rows for each in levels), "itemsets", _FEWER_ITEMSETS)
    if len(levels) == 1:
        return
    # Looking ahead costs a statement, so it waits for signs of trouble.
    growth = level.rows / levels[-2].rows
    is_swelling = growth > 3 and level.rows * growth * (words + 10) > 5_000_000
    if not is_swelling and level.rows * min(level.rows, steps.items.rows) / 2 < limit:
        return
    room = (max_length or 200) - len(levels)
    [(candidates, certain)] = steps.fetch(
        "apriori/outlook", level=level, parents=levels[-2], kin=kin, room=room
    )
    if not steps.options.stops_early:  # which raises the threshold
        refuse_above(limit, certain, "itemsets", _FEWER_ITEMSETS)
    refuse_above(limit, candidates, f"candidates of {len(levels) + 1} items", _FEWER_ITEMSETS)


def check_pairs(steps: Steps, contents: Table) -> None:
    limit, groups = steps.options.max_results, steps.baskets.groups

    def check(pairs: float, longest: int) -> None:
        what = f"pairs from one basket of {longest:,} items"
        refuse_above(limit, longest * (longest - 1) / 2, what, _FEWER_PAIRS)
        refuse_above(limit * _PAIRS_PER_RESULT, pairs, "pairs within baskets", _FEWER_PAIRS)

    try:
        check(sum(group.pairs for group in groups), max(group.longest for group in groups))
    except Error:
        # Those figures include rare and repeated items, so look closer before refusing.
        check(*steps.fetch("apriori/pair_load", contents=contents)[0])
