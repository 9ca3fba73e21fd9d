"""From frequent itemsets to the results asked for: the itemsets wanted, or their rules."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from sqlmine.association.apriori import Apriori
from sqlmine.association.limits import refuse_above
from sqlmine.engine import Relation, Table
from sqlmine.options.mining import ItemsetOptions, RuleOptions

_WORTH_GATHERING = 200_000
_FEWER_RULES = "Raise --min-support or --min-confidence, set --max-consequent 1 or --max-length"


def select_itemsets(search: Apriori, levels: Sequence[Table], options: ItemsetOptions) -> Relation:
    """key, grp, items, size, count."""
    supersets = [longer for level, longer in pairwise(search.levels) if level in levels]
    return search.query(
        "rules/itemsets",
        itemsets=search.union(levels),
        supersets=search.union(supersets),
        options=options,
        named=_numbered(search),
    )


def select_rules(search: Apriori, levels: Sequence[Table], options: RuleOptions) -> Relation:
    """antecedent, consequent (keys), grp, size, count, antecedent_count, consequent_count."""
    rules = confident_rules(search, levels, options, options.min_confidence, options.min_lift)
    if options.significant is not None:
        rules = _significant(search, rules, options)
    if options.non_redundant:
        rules = _non_redundant(search, rules)
    return rules


def confident_rules(
    search: Apriori,
    levels: Sequence[Table],
    options: RuleOptions,
    min_confidence: Fraction | None,
    min_lift: Fraction | None,
) -> Relation:
    """Move items to the consequent one at a time. Confidence only falls, so failures are final."""
    levels = [level for level in levels if level is not search.levels[0]]
    longest = len(search.levels)
    context: dict[str, Any] = {
        "itemsets": search.itemsets,
        "named": _numbered(search),
        "min_confidence": min_confidence or Fraction(0),
    }
    wholes = search.union(levels)
    if sum(level.rows for level in levels) > _WORTH_GATHERING:
        # The parts of a union are stored one after another, but a table is read on all cores.
        wholes = search.engine.store(wholes, "wholes")
    most = min(options.max_consequent or longest, longest - 1)
    _check_splits(search, wholes, levels, most, context)
    rounds = [search.create("rules/rules", wholes=wholes, earlier=None, moved=0, **context)]
    while rounds[-1].rows and len(rounds) < most:
        search.engine.progress(f"Rules: {sum(each.rows for each in rounds):,}")
        rounds.append(
            search.create(
                "rules/rules", wholes=wholes, earlier=rounds[-1], moved=len(rounds), **context
            )
        )
        refuse_above(options.max_results, sum(r.rows for r in rounds), "rules", _FEWER_RULES)
    groups = search.baskets.group_table
    return search.query("rules/wanted", rounds=rounds, min_lift=min_lift, groups=groups, **context)


def _check_splits(
    search: Apriori, wholes: Relation, levels: Sequence[Table], most: int, context: dict[str, Any]
) -> None:
    limit = search.options.max_results
    sizes = [(search.levels.index(level) + 1, level.rows) for level in levels]
    refuse_above(limit * 4, sum(size * rows for size, rows in sizes), "rules to test", _FEWER_RULES)
    is_constrained = any(context["named"].values())
    if most > 1 and not is_constrained and sum(2**size * rows for size, rows in sizes) > limit:
        [(certain,)] = search.fetch("rules/certain", wholes=wholes, most=most, **context)
        refuse_above(limit, certain, "rules", _FEWER_RULES)


def _significant(search: Apriori, rules: Relation, options: RuleOptions) -> Relation:
    search.engine.progress("Testing significance")
    tests = search.create("rules/fisher", rules=rules, groups=search.baskets.group_table)
    alpha = float(options.significant or 0)
    return search.create(
        "rules/significant",
        rules=rules,
        tests=tests,
        alpha=alpha,
        correction=options.correction,
    )


def _non_redundant(search: Apriori, rules: Relation) -> Relation:
    """Compare each rule with more and more general ones. The first round removes nearly all."""
    search.engine.progress("Removing redundant rules")
    for depth in (1, 2):
        context = {"itemsets": search.itemsets, "longest": len(search.levels)}
        rules = search.create("rules/unbeaten", rules=rules, depth=depth, **context)
    return rules


def _numbered(search: Apriori) -> dict[str, list[list[int]]]:
    """For each option that names items: each item's numbers, of which every group has its own."""
    baskets = search.baskets
    return {
        option: [
            [
                number
                for (number,) in search.fetch(
                    "rules/numbers",
                    items=search.items,
                    catalogue=baskets.catalogue,
                    spelling=spelling,
                )
            ]
            or [0]
            for spelling in baskets.named[option]
        ]
        for option in ("containing", "antecedent", "consequent")
    }
