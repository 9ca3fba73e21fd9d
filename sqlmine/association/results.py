"""Gives found results their names, measures and order, and stores them."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from sqlmine.association.found import Found
from sqlmine.association.mined import Mined
from sqlmine.association.ruleset import RuleSet, bestsellers
from sqlmine.association.shape import Shape
from sqlmine.association.tables import Tables
from sqlmine.engine import Relation
from sqlmine.options.mining import CountingOptions
from sqlmine.store import Contents, Saved, Store

# Fewer results are quicker to name than to narrow down first.
_WORTH_NARROWING = 20_000


def check_can_save(store: Store, name: str | None, *, is_rules: bool) -> None:
    if name is not None:
        store.check_can_save(name, ["itemsets", "rules"] if is_rules else ["itemsets"])


def finish(
    store: Store,
    source: Any,
    found: Found,
    shape: Shape,
    length: int,
    options: CountingOptions,
    settings: Mapping[str, Any],
) -> Mined:
    """Save the results if that was asked for, and hand them over."""
    engine = store.engine
    contents = partial(_contents, found, shape, options, settings)
    if options.save is not None:
        engine.progress("Saving")
        store.save(options.save, contents(), source)

    def rule_set() -> RuleSet:
        return RuleSet.unsaved(engine, contents())

    def head(n: int) -> Relation:
        inputs = {"scored": found.scored(shape.sort), "by": shape.by, "n": n}
        leaders = engine.create("rules/leading", **inputs)
        return _tables(found.with_results(leaders), shape, leaders.rows).ordered(n)

    is_worth_narrowing = length > _WORTH_NARROWING and shape.sort != "rank"
    quick_head = head if is_worth_narrowing else None
    tables = _tables(found, shape, length)
    result = Mined(store, shape, tables, rule_set, length=length, head=quick_head)
    catalogue = found.search.baskets.catalogue
    if found.is_rules:
        engine.scratch.keep(result, catalogue.lines, catalogue.items, catalogue.vocabulary)
    return result


def reopen(store: Store, saved: Saved) -> Mined:
    shape = Shape(**saved.settings["shape"])
    engine, rule_set = store.engine, partial(RuleSet.saved, store, saved)
    if saved.format == 1:  # whose itemsets have no places
        return Mined(store, shape, shape.ordered(engine, store.view(saved, saved.kind)), rule_set)
    parts = {part: store.part(saved, part) for part in {"groups", "itemsets", saved.kind}}
    return Mined(store, shape, Tables.of(engine, shape, parts), rule_set)


def recorded(options: CountingOptions) -> dict[str, Any]:
    """A taxonomy may be a whole data frame, so here only its use is kept."""
    settings = options.recorded()
    del settings["save"]
    return settings | {"taxonomy": None if options.taxonomy is None else True}


def _tables(found: Found, shape: Shape, length: int) -> Tables:
    search = found.search
    # Picking out the itemsets in use takes a pass over the rules, which many rules are not worth.
    uses_most = found.is_rules and length > 2 * sum(level.length for level in search.levels)
    named = found.named(None if uses_most else found.keys())
    rules = found.results if found.is_rules else None
    return Tables(search.engine, shape, search.baskets.group_table, named, rules)


def _contents(
    found: Found, shape: Shape, options: CountingOptions, settings: Mapping[str, Any]
) -> Contents:
    engine, baskets = found.search.engine, found.search.baskets
    parts: dict[str, Relation] = {
        "groups": baskets.group_table,
        "itemsets": found.named(_keys_to_keep(found, options)),
    }
    if found.is_rules:
        parts |= {"rules": found.results, "vocabulary": baskets.catalogue.vocabulary}
        parts["bestsellers"] = bestsellers(engine, baskets)
    total = sum(group.total for group in baskets.groups)
    return Contents(
        "rules" if found.is_rules else "itemsets",
        {**settings, "shape": asdict(shape), "baskets": total},
        parts,
        views=lambda tables: Tables.of(engine, shape, tables).views(),
        other_sources={} if options.taxonomy is None else {"taxonomy": options.taxonomy},
    )


def _keys_to_keep(found: Found, options: CountingOptions) -> Relation | None:
    """Rules are saved with all the frequent itemsets (None), if the search found them all."""
    engine, baskets = found.search.engine, found.search.baskets
    if not found.is_rules or baskets.is_sequence:
        return found.keys()
    if getattr(options, "top", None) or "focus" in baskets.traits:
        whole = engine.in_dialect("xor")("antecedent", "consequent")
        return found.keys(whole)
    return None
