"""From frequent itemsets to the results asked for: the itemsets wanted, or their rules."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import comb

from sqlmine.association import significance
from sqlmine.association.apriori import Apriori
from sqlmine.association.counting import Level
from sqlmine.association.limits import FEWER_RULES, refuse_above
from sqlmine.engine import Relation, Table
from sqlmine.options.mining import ItemsetOptions, MiningOptions, RuleOptions

_SPLITS_IN_A_SAMPLE = 2_000_000


def select(
    search: Apriori,
    levels: Sequence[Level],
    options: MiningOptions,
    narrow: Callable[[Relation], Relation] | None = None,
) -> Relation:
    """The results that some levels of a search give. `narrow` drops rules before any test."""
    levels = [level for level in levels if options.allows_length(level.size)]
    if isinstance(options, RuleOptions):
        rules = confident_rules(search, levels, options, options.min_confidence, options.min_lift)
        return _tested(search, narrow(rules) if narrow else rules, options)
    assert isinstance(options, ItemsetOptions)
    return _itemsets(search, levels, options)


def confident_rules(
    search: Apriori,
    levels: Sequence[Level],
    options: RuleOptions,
    min_confidence: Fraction | None,
    min_lift: Fraction | None,
) -> Relation:
    """antecedent, consequent (keys), grp, size, count, antecedent_count, consequent_count."""
    most = options.max_consequent or len(search.levels)
    wholes = _containing(search, search.union(levels))
    rounds = _Rounds(search, min_confidence or Fraction(0), most)
    return search.steps.query(
        "rules/wanted",
        rules=rounds.confident_splits(levels, wholes),
        consequents=search.union(search.levels[:most]),
        itemsets=search.itemsets,
        groups=search.baskets.group_table,
        min_lift=min_lift,
        barred=_item_numbers(search, "antecedent", "NOT may_precede"),
    )


def _itemsets(search: Apriori, levels: Sequence[Level], options: ItemsetOptions) -> Relation:
    """key, grp, items, size, count."""
    itemsets = _containing(search, search.union(levels))
    if not (options.closed or options.maximal):
        return itemsets
    longer = {level.size + 1 for level in levels}
    supersets = search.union([level for level in search.levels if level.size in longer])
    return search.steps.query(
        "rules/unextended", itemsets=itemsets, supersets=supersets, is_closed=options.closed
    )


def _tested(search: Apriori, rules: Relation, options: RuleOptions) -> Relation:
    if options.significant is not None:
        rules = significance.significant(search, rules, options)
    if options.non_redundant:
        rules = _non_redundant(search, rules)
    return rules


class _Rounds:
    """Moves items to the consequent one at a time. Confidence only falls, so failures are final."""

    def __init__(self, search: Apriori, min_confidence: Fraction, most: int) -> None:
        self._search, self._min_confidence = search, min_confidence
        self._most = min(most, len(search.levels) - 1)

    def confident_splits(self, levels: Sequence[Level], wholes: Relation) -> Relation:
        limits = self._search.limits
        limits.check_tests(sum(level.size * level.length for level in levels))
        splits = sum(
            level.length * comb(level.size, moved)
            for level in levels
            for moved in range(1, min(self._most, level.size - 1) + 1)
        )
        limit = limits.options.max_results
        if splits > max(limit, _SPLITS_IN_A_SAMPLE):
            self._check_by_sample(wholes, _SPLITS_IN_A_SAMPLE / splits, limit)
        rounds = self._all_rounds(wholes)
        refuse_above(limit, sum(each.rows for each in rounds), "rules", FEWER_RULES)
        return Relation.union(rounds)

    def _check_by_sample(self, wholes: Relation, share: float, limit: int) -> None:
        sample = self._search.steps.create("rules/sample", itemsets=wholes, share=share)
        rounds = self._all_rounds(sample)
        estimate = sum(each.rows for each in rounds) / share
        self._search.engine.drop(sample, *rounds)
        refuse_above(limit, estimate, "rules", FEWER_RULES, is_estimate=True)

    def _all_rounds(self, wholes: Relation) -> list[Table]:
        steps = self._search.steps
        rounds = [steps.store(self._round(wholes, None), "rules")]
        while rounds[-1].rows and len(rounds) < self._most:
            steps.engine.progress(f"Rules: {sum(each.rows for each in rounds):,}")
            rounds.append(steps.store(self._round(wholes, rounds[-1]), "rules"))
        return rounds

    def _round(self, wholes: Relation, earlier: Table | None) -> Relation:
        search = self._search
        return search.steps.query(
            "rules/rules",
            earlier=earlier,
            wholes=wholes,
            itemsets=search.itemsets,
            min_confidence=self._min_confidence,
            followers=_item_numbers(search, "consequent", "may_follow"),
        )


def _item_numbers(search: Apriori, side: str, condition: str) -> Relation | None:
    """The numbers of the items that meet a condition; None if any item may be on that side."""
    is_restricted = search.baskets.named[side] or search.baskets.is_sequence
    return search.items.select("id", f"WHERE {condition}") if is_restricted else None


def _containing(search: Apriori, itemsets: Relation) -> Relation:
    baskets = search.baskets
    if not (spellings := baskets.named["containing"]):
        return itemsets
    inputs = {"items": search.items, "catalogue": baskets.catalogue, "spellings": spellings}
    return search.steps.create("rules/containing", itemsets=itemsets, **inputs)


def _non_redundant(search: Apriori, rules: Relation) -> Relation:
    """Compare each rule with more and more general ones. The first round removes nearly all."""
    search.engine.progress("Removing redundant rules")
    longest = len(search.levels)
    # A rule of `longest` items has one fewer in its antecedent, of which one must stay.
    for depth in range(1, min(longest - 2, 2) + 1):
        inputs = {"itemsets": search.itemsets, "longest": longest, "depth": depth}
        rules = search.steps.create("rules/unbeaten", rules=rules, **inputs)
        if not rules.rows:
            break
    return rules
