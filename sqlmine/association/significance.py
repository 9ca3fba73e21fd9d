"""Keeps the rules that chance would not explain, however many rules could have been found.

The level of the test is shared out, as in Webb's layered critical values (2008): equally among the
groups; half to pairs, a quarter to rules of three items, and so on; and within a size, equally
among all the rules that the items allow. Thresholds then only remove rules, and cost no soundness.
"""

from math import comb

from sqlmine.association.apriori import Apriori
from sqlmine.engine import Relation
from sqlmine.options.mining import RuleOptions

_LARGEST_PENALTY = 10**300


def significant(search: Apriori, rules: Relation, options: RuleOptions) -> Relation:
    """The same columns, and `p_value`, which is not corrected."""
    search.engine.progress("Testing significance")
    sizes = range(1, len(search.levels) + 2)
    penalties = [1] * len(sizes)
    if options.correction != "none":
        choices = _choices(search, options)
        penalties = [
            _penalty(size, *choices, options) * len(search.baskets.groups) for size in sizes
        ]
    return search.steps.create(
        "rules/significant",
        rules=rules,
        tests=search.steps.create("rules/fisher", rules=rules, groups=search.baskets.group_table),
        alpha=float(options.significant or 0),
        penalties=[f"{min(penalty, _LARGEST_PENALTY):e}" for penalty in penalties],
        is_step_up=options.correction == "bh",
    )


def _choices(search: Apriori, options: RuleOptions) -> tuple[int, int]:
    """How many items an antecedent can be made of, and how many a consequent."""
    baskets = search.baskets
    items = baskets.catalogue.items.rows
    return len(baskets.named["antecedent"]) or items, len(baskets.named["consequent"]) or items


def _penalty(size: int, antecedent_items: int, consequent_items: int, options: RuleOptions) -> int:
    """What the p-value of a rule of this size is multiplied by, in its group."""
    longest_consequent = min(options.max_consequent or size, size - 1)
    possible_rules = sum(
        comb(antecedent_items, size - moved) * comb(consequent_items, moved)
        for moved in range(1, longest_consequent + 1)
    )
    layer_shares: int = 2 ** (size - 1)  # pairs get half of the level, triples a quarter, ...
    return max(possible_rules, 1) * layer_shares
