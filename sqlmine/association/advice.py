"""Says why a result is empty, and which threshold would give something."""

from dataclasses import replace
from decimal import ROUND_DOWN, Context

from sqlmine.association.search import Found, Request, find
from sqlmine.association.selection import confident_rules
from sqlmine.options.mining import RuleOptions


def share(count: int, total: int) -> str:
    return f"{_reachable(count, total)} ({count:,}/{total:,} baskets)"


def explain_empty(found: Found, options: Request) -> str:
    if isinstance(options, RuleOptions) and (reason := _filtered_out(found, options)):
        return f"No rules: {reason}."
    noun = "rules" if found.is_rules else "itemsets"
    best = _most_frequent(found, options)
    if best is None:
        return f"No {noun} at any threshold: no basket holds the items that one would need."
    count, total = best
    if count >= max(found.search.min_counts) and not found.is_rules:
        return "No itemsets: the frequent ones all have longer supersets. Raise --max-length."
    return f"No {noun}: the best support is {share(count, total)}. Try --min-count {count}."


def _reachable(numerator: int, denominator: int) -> str:
    """A ratio, rounded down so that it works as a threshold."""
    return format(Context(3, ROUND_DOWN).divide(numerator, denominator), "f")


def _filtered_out(found: Found, options: RuleOptions) -> str | None:
    """Relax the conditions from the last applied to the first, until there are rules."""
    search = found.search
    if not search.levels[1:]:
        return None

    def best(ratio: str, *thresholds: object) -> tuple[int, int] | None:
        rules = confident_rules(search, search.levels, options, *thresholds)  # type: ignore[arg-type]
        rows = search.fetch("rules/best", rules=rules, groups=search.baskets.group_table, of=ratio)
        return rows[0] if rows else None

    if best("lift", options.min_confidence, options.min_lift):
        test = "--significant" if options.significant is not None else "--non-redundant"
        return f"some meet the thresholds, but none passes {test}"
    if options.min_lift and (lift := best("lift", options.min_confidence, None)):
        return f"the best lift is {_reachable(*lift)}. Try --min-lift {_reachable(*lift)}"
    if not options.antecedent:
        options = replace(options, max_consequent=1)
    if confidence := best("confidence", None, None):
        highest = _reachable(*confidence)
        return f"the best confidence is {highest}. Try --min-confidence {highest}"
    return None


def _most_frequent(found: Found, options: Request) -> tuple[int, int] | None:
    """The count and N of the most frequent result that names the right items."""
    engine, baskets = found.search.engine, found.search.baskets
    shortest = max(len(options.containing), 1) + (
        2 if options.containing and found.is_rules else found.is_rules
    )
    kept = {name: getattr(options, name) for name in ("max_results", "counting")}
    relaxed = type(options)(top=1, max_length=min(shortest, options.max_length or shortest), **kept)
    best = find(engine, baskets, relaxed, [1] * len(baskets.groups))
    counts = engine.rows(f"SELECT count, grp FROM {best.results}")
    shares = [(count, baskets.groups[group].total) for count, group in counts]
    return max(shares, key=lambda pair: pair[0] / pair[1], default=None)
