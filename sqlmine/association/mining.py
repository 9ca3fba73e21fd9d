"""A mining job from end to end: read, choose defaults, search, explain, store."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

from sqlmine.association import results
from sqlmine.association.advice import explain_empty, share
from sqlmine.association.baskets import Baskets
from sqlmine.association.search import Found, Request, find
from sqlmine.association.shape import Shape
from sqlmine.messages import counted, note
from sqlmine.options.mining import RuleOptions
from sqlmine.store import Store

_EXPLORING = {"top": 1000}
_EXPLORING_RULES = {
    "min_confidence": Fraction("0.1"),
    "min_lift": Fraction("1.1"),
    "max_consequent": 1,
}
_RULES = {"min_confidence": Fraction("0.5")}


def mine(store: Store, source: Any, options: Request) -> results.Mined:
    engine = store.engine
    is_rules = isinstance(options, RuleOptions)
    Shape.of(engine, options)
    if options.save is not None:
        store.check_can_save(options.save, ["itemsets", "rules"] if is_rules else ["itemsets"])
    engine.progress("Reading baskets")
    baskets = Baskets.read(store, source, options)

    is_exploring = not options.has_support and options.top is None
    floors = [_floor(options, group.total, is_exploring) for group in baskets.groups]
    options = _with_defaults(options, floors if is_exploring else None)
    found = find(engine, baskets, options, floors)
    [(length, least)] = engine.rows(f"SELECT count(*), min(count) FROM {found.results}")
    if not length:
        note(explain_empty(found, options))
    elif options.top:
        _note_top(found, length, least)

    shape = Shape.of(engine, options, baskets.by)
    if options.save is not None:
        engine.progress("Saving")
        store.save(options.save, results.contents(found, shape, options), source)
    return results.present(found, shape, length)


def _floor(options: Request, total: int, is_exploring: bool) -> int:
    if is_exploring:
        return min(max(math.ceil(total / 100), 2), 10)
    return options.min_count or math.ceil((options.min_support or 0) * total) or 1


def _with_defaults(options: Request, exploring_floors: list[int] | None) -> Request:
    is_rules = isinstance(options, RuleOptions)
    defaults: dict[str, Any] = dict(_RULES) if is_rules else {}
    if exploring_floors:
        defaults = _EXPLORING | (_EXPLORING_RULES if is_rules else {})
    defaults = {name: value for name, value in defaults.items() if getattr(options, name) is None}
    if not exploring_floors:
        return replace(options, **defaults)
    low, high = min(exploring_floors), max(exploring_floors)
    flags = " ".join(f"{options.flag(name)} {float(value):g}" for name, value in defaults.items())
    by_size = "" if low == high else f" (up to {high} in larger groups)"
    note(f"No threshold given, so exploring with --min-count {low}{by_size} {flags}")
    return replace(options, min_count=low, **defaults)


def _note_top(found: Found, length: int, least: int) -> None:
    what = counted(length, "rule" if found.is_rules else "itemset")
    [group, *others] = found.search.baskets.groups
    support = f"a count of {least:,}" if others else f"a support of {share(least, group.total)}"
    note(f"The top {what} came down to {support}.")
