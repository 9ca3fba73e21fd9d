"""Runs Apriori for a request: once at a threshold, or as often as `--top` needs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlmine.association.apriori import Apriori
from sqlmine.association.baskets import Baskets
from sqlmine.association.selection import select_itemsets, select_rules
from sqlmine.engine import Engine, Relation, Table
from sqlmine.options.mining import ItemsetOptions, RuleOptions

Request = ItemsetOptions | RuleOptions


@dataclass(frozen=True)
class Found:
    """Results as keys and counts, with the search that can name them."""

    search: Apriori
    results: Relation
    is_rules: bool

    @property
    def sides(self) -> list[str]:
        """The columns that hold keys of itemsets."""
        return ["antecedent", "consequent"] if self.is_rules else ["key"]

    @property
    def columns(self) -> list[str]:
        return list(self.search.engine.columns(self.results))

    def named(self, keys: Relation | None) -> Relation:
        search = self.search
        return search.query("rules/named", itemsets=search.itemsets, items=search.items, keys=keys)

    def keys_in(self, results: Relation, *others: str) -> Relation:
        return Relation.union(results.select(key) for key in [*self.sides, *others])


def find(engine: Engine, baskets: Baskets, options: Request, floors: Sequence[int]) -> Found:
    """`floors` holds each group's least count."""
    if options.top is None or not options.stops_early:
        search = Apriori(engine, baskets, options, floors)
        levels = list(search.grow(_deepest(options)))
        results = _select(search, levels[: options.max_length], options)
    else:
        search, results = _descend(engine, baskets, options, floors, options.top)
    found = Found(search, results, isinstance(options, RuleOptions))
    return found if options.top is None else _trimmed(found, options.top)


def _select(search: Apriori, levels: Sequence[Table], options: Request) -> Relation:
    if isinstance(options, RuleOptions):
        return select_rules(search, levels, options)
    return select_itemsets(search, levels, options)


def _lookahead(options: Request) -> int:
    """Closed and maximal itemsets are known only once the next level is."""
    return int(isinstance(options, ItemsetOptions) and (options.closed or options.maximal))


def _deepest(options: Request) -> int | None:
    return options.max_length and options.max_length + _lookahead(options)


def _descend(
    engine: Engine, baskets: Baskets, options: Request, floors: Sequence[int], k: int
) -> tuple[Apriori, Relation]:
    """Lower the threshold until every group has k results, or has reached its floor."""
    reached: dict[int, int] = {}
    for support in _supports():
        counts = [
            reached.get(number) or max(floor, math.ceil(support * group.total))
            for number, (floor, group) in enumerate(zip(floors, baskets.groups, strict=True))
        ]
        search = Apriori(engine, baskets, options, counts)
        is_last = all(n in reached or counts[n] == floor for n, floor in enumerate(floors))
        # So few items are unlikely to give k results, and a lower threshold will find any they do.
        if is_last or search.items.rows**2 >= k * len(floors):
            results, reached = _raise_as_found(search, options, k)
            if all(n in reached or counts[n] == floor for n, floor in enumerate(floors)):
                break
    return search, results


def _supports() -> Iterator[float]:
    """0.96, 0.9, 0.75, 0.5, 0.25, 0.1, 0.036, ...: fine steps where dense data needs them."""
    odds = 27.0
    while True:
        yield odds / (1 + odds)
        odds /= 3


def _raise_as_found(search: Apriori, options: Request, k: int) -> tuple[Relation, dict[int, int]]:
    """Once a group has k results, a longer one must be more frequent than the k-th to count."""
    engine = search.engine
    batches: list[Relation] = []
    reached: dict[int, int] = {}

    def take(levels: Sequence[Table]) -> Relation:
        batches.append(engine.store(_select(search, levels, options), "batch"))
        results = Relation.union(batches)
        kth = engine.fetch("rules/kth", results=results, k=k)
        reached.update({group: count for group, count, _ in kth})
        search.min_counts = [
            max(count, reached.get(group, 0) + 1) for group, count in enumerate(search.min_counts)
        ]
        return results

    done = int(isinstance(options, RuleOptions))
    for _ in search.grow(_deepest(options)):
        ready = len(search.levels) - _lookahead(options)
        if ready > done:
            take(search.levels[done:ready])
            done = ready
    return take(search.levels[done : options.max_length]), reached


def _trimmed(found: Found, k: int) -> Found:
    engine = found.search.engine
    contenders = engine.create("rules/contenders", results=found.results, k=k)
    top = engine.create(
        "rules/top",
        contenders=contenders,
        columns=found.columns,
        named=found.named(found.keys_in(contenders)),
        sides=found.sides,
        k=k,
    )
    return Found(found.search, top, found.is_rules)
