"""Says why a result is empty, and which threshold would give something."""

from dataclasses import replace
from decimal import ROUND_DOWN, Context
from fractions import Fraction

from sqlmine.association.apriori import Apriori
from sqlmine.association.found import Found
from sqlmine.association.limits import TooLargeError
from sqlmine.association.search import find
from sqlmine.association.selection import confident_rules
from sqlmine.association.thresholds import Thresholds
from sqlmine.options.mining import MiningOptions, RuleOptions


def share(count: int, total: int) -> str:
    return f"{_reachable(count, total)} ({count:,}/{total:,} baskets)"


def explain_empty(found: Found, options: MiningOptions) -> str:
    largest = found.search.baskets.largest_total
    if largest < (options.min_baskets or 0):
        return f"Nothing was mined: the largest group has {largest:,} baskets. Lower --min-baskets."
    if isinstance(options, RuleOptions) and (reason := _filter_to_blame(found.search, options)):
        return f"No rules: {reason}."
    noun = "rules" if found.is_rules else "itemsets"
    try:
        best = _most_frequent(found, options)
    except TooLargeError:
        return f"No {noun} at this threshold."
    if best is None:
        return f"No {noun} at any threshold: no basket holds the items that one would need."
    count, total = best
    if count >= min(found.search.min_counts) and not found.is_rules:
        return "No itemsets: the frequent ones all have longer supersets. Raise --max-length."
    return f"No {noun}: the best support is {share(count, total)}. Try --min-count {count}."


def _reachable(numerator: int, denominator: int) -> str:
    """A ratio, rounded down so that it works as a threshold."""
    return format(Context(3, ROUND_DOWN).divide(numerator, denominator), "f")


def _filter_to_blame(search: Apriori, options: RuleOptions) -> str | None:
    """Relax the conditions from the last applied to the first, until there are rules."""
    if len(search.levels) < options.shortest:
        return None
    confidence, lift = options.min_confidence, options.min_lift
    if _best(search, options, "lift", confidence, lift):
        test = "--significant" if options.significant is not None else "--non-redundant"
        return f"some meet the thresholds, but none passes {test}"
    if lift and (best_lift := _best(search, options, "lift", confidence, None)):
        return f"the best lift is {best_lift}. Try --min-lift {best_lift}"
    # Of an itemset's rules, one with a single consequent is the most confident.
    if not options.antecedent and not options.customer:
        options = replace(options, max_consequent=1)
    if best_confidence := _best(search, options, "confidence", None, None):
        return f"the best confidence is {best_confidence}. Try --min-confidence {best_confidence}"
    return None


def _best(
    search: Apriori,
    options: RuleOptions,
    measure: str,
    min_confidence: Fraction | None,
    min_lift: Fraction | None,
) -> str | None:
    """The highest confidence or lift among the rules that meet these thresholds."""
    levels = [level for level in search.levels if options.allows_length(level.size)]
    rules = confident_rules(search, levels, options, min_confidence, min_lift)
    groups = search.baskets.group_table
    rows = search.steps.fetch("rules/best", rules=rules, groups=groups, of=measure)
    return _reachable(*rows[0]) if rows else None


def _most_frequent(found: Found, options: MiningOptions) -> tuple[int, int] | None:
    """The count and N of the most frequent result that names the right items."""
    engine, baskets = found.search.engine, found.search.baskets
    # The items named may all be barred from one side, so a rule may need two more.
    further = 2 if options.containing and found.is_rules else 0
    length = max(options.shortest, len(options.containing) + further)
    relaxed = type(options)(
        top=1,
        min_length=options.min_length,
        max_length=min(length, options.max_length or length),
        max_results=options.max_results,
    )
    floors = Thresholds(replace(options, min_count=1, min_support=None), {}).floors(baskets)
    best = find(engine, baskets, relaxed, floors)
    counts = engine.rows(f"SELECT count, grp FROM {best.results}")
    shares = [(count, baskets.groups[group].total) for count, group in counts]
    return max(shares, key=lambda pair: pair[0] / pair[1], default=None)
