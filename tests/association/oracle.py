"""Itemsets and rules by brute force, in exact fractions. It shares no code with the product."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb


def subsets(items, proper=False):
    items = sorted(items)
    return [s for size in range(1, len(items) + (not proper)) for s in combinations(items, size)]


class Oracle:
    def __init__(self, baskets, weights=None, parents=None, exclude_items=()):
        weights = weights or [1] * len(baskets)
        parents = parents or {}
        self.total = sum(weights)
        self.counts = Counter()
        for basket, weight in zip(baskets, weights, strict=True):
            held = {*basket, *(up for item in basket for up in parents.get(item, ()))}
            for itemset in subsets(held - set(exclude_items)):
                if weight and not any(up in itemset for i in itemset for up in parents.get(i, ())):
                    self.counts[itemset] += weight

    def frequent(self, min_count=1, min_support=0):
        least = max(min_count, Fraction(str(min_support)) * self.total)
        return {itemset: n for itemset, n in self.counts.items() if n >= least}

    def itemsets(self, closed=False, maximal=False, top=None, sort="count", **options):
        """{items: count}"""
        wanted, frequent = self._wanted(**options)
        for itemset, n in list(wanted.items()):
            larger = [m for other, m in frequent.items() if set(itemset) < set(other)]
            if (maximal and larger) or (closed and n in larger):
                del wanted[itemset]
        orders = {"count": lambda s, n: (-n, len(s), s), "size": lambda s, n: (-len(s), -n, s)}
        return dict(sorted(wanted.items(), key=lambda entry: orders[sort](*entry))[:top])

    def rules(
        self,
        min_confidence=0.5,
        min_lift=0,
        max_consequent=99,
        antecedent=(),
        consequent=(),
        non_redundant=False,
        significant=None,
        correction="bonferroni",
        top=None,
        sort="count",
        items=None,
        groups=1,
        **options,
    ):
        """{(antecedent, consequent): count}. `items` and `groups` count those of all the data."""
        rules = {
            (x, y): n
            for itemset, n in self._wanted(**options)[0].items()
            for y in subsets(itemset, proper=True)
            for x in [tuple(item for item in itemset if item not in y)]
            if len(y) <= max_consequent
            and set(x) <= set(antecedent or x)
            and set(y) <= set(consequent or y)
            and self.confidence(x, y) >= Fraction(str(min_confidence))
            and self.lift(x, y) >= Fraction(str(min_lift))
        }
        if significant:
            sides = len(antecedent) or items, len(consequent) or items
            p = {
                rule: self.p_value(*rule)
                * penalty(len(rule[0] + rule[1]), *sides, max_consequent)
                * groups
                if correction != "none"
                else self.p_value(*rule)
                for rule in rules
            }
            bound = highest_passing(p.values(), Fraction(str(significant)), correction)
            rules = {rule: n for rule, n in rules.items() if p[rule] <= bound}
        if non_redundant:
            rules = {
                (x, y): n
                for (x, y), n in rules.items()
                if all(self.confidence(s, y) < self.confidence(x, y) for s in subsets(x, True))
            }

        def order(rule):
            if sort == "count":
                return -rules[rule], len(rule[0] + rule[1]), rule
            return -getattr(self, sort)(*rule), -rules[rule], rule

        return {rule: rules[rule] for rule in sorted(rules, key=order)[:top]}

    def confidence(self, x, y):
        return Fraction(self.counts[tuple(sorted(x + y))], self.counts[x])

    def lift(self, x, y):
        return self.confidence(x, y) * self.total / self.counts[y]

    def leverage(self, x, y):
        return (self.confidence(x, y) - Fraction(self.counts[y], self.total)) * self.counts[x]

    def p_value(self, x, y):
        n, nx, ny = self.total, self.counts[x], self.counts[y]
        tail = range(self.counts[tuple(sorted(x + y))], min(nx, ny) + 1)
        return Fraction(sum(comb(ny, k) * comb(n - ny, nx - k) for k in tail), comb(n, nx))

    def _wanted(self, max_length=99, min_length=1, containing=(), **support):
        frequent = self.frequent(**support)
        fits = [
            s for s in frequent if min_length <= len(s) <= max_length and set(containing) <= set(s)
        ]
        return {itemset: frequent[itemset] for itemset in fits}, frequent


def penalty(size, antecedent_items, consequent_items, max_consequent):
    splits = [(size - moved, moved) for moved in range(1, size) if moved <= max_consequent]
    possible = sum(comb(antecedent_items, a) * comb(consequent_items, c) for a, c in splits)
    return possible * 2 ** (size - 1)


def highest_passing(p_values, alpha, correction):
    if correction != "bh":
        return alpha
    ranked = enumerate(sorted(p_values), 1)
    return max((p for rank, p in ranked if p <= alpha * rank), default=-1)


def as_itemsets(rows):
    rows = list(rows)
    found = {tuple(row["items"]): row["count"] for row in rows}
    assert len(found) == len(rows), "an itemset is repeated"
    return found


def as_rules(rows):
    rows = list(rows)
    found = {(tuple(row["antecedent"]), tuple(row["consequent"])): row["count"] for row in rows}
    assert len(found) == len(rows), "a rule is repeated"
    return found
