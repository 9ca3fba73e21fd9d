"""`related`: each item's best partners, or its substitutes, from the miner's count of pairs."""

from typing import Any

from sqlmine.association import results
from sqlmine.association.apriori import Apriori
from sqlmine.association.baskets import Baskets
from sqlmine.association.found import Found
from sqlmine.association.limits import Limits
from sqlmine.association.mined import Mined
from sqlmine.association.money import with_money
from sqlmine.association.shape import Shape
from sqlmine.engine import Relation, Table
from sqlmine.messages import note
from sqlmine.options.mining import RelatedOptions
from sqlmine.store import Store

# Substitutes meet at most half as often as chance would have it, and that by three deviations.
_HIGHEST_LIFT, _LEAST_SHORTFALL = 0.5, 3


def related(store: Store, source: Any, options: RelatedOptions) -> Mined:
    engine = store.engine
    results.check_can_save(store, options.save, is_rules=True)
    baskets = Baskets.read(store, source, options)
    search = Apriori(engine, baskets, Limits(options, baskets), [1] * len(baskets.groups))
    counter, counts = search.count_pairs()
    counter.release(search.steps)

    search.levels.append(search.first_level(counts, size=1))
    inputs = {"counts": counts, "groups": baskets.group_table, "is_negative": options.negative}
    partners = _partners(search, counts, options)
    rules = search.steps.create("related/rules", partners=partners, **inputs)
    engine.drop(counts)
    if not rules.rows and options.negative:
        note("No substitutes: no two items meet far less often than chance would have it.")
    elif not rules.rows:
        note("No partners: no basket holds two items.")

    found = Found(search, rules, is_rules=True)
    found = with_money(found) if options.value else found
    shape = Shape.of_related(engine, options, baskets.by)
    settings = {"options": results.recorded(options), "job": "related"}
    return results.finish(store, source, found, shape, rules.rows, options, settings)


def _partners(search: Apriori, counts: Table, options: RelatedOptions) -> Relation:
    """item, partner, count, rank."""
    if not options.negative:
        radix = search.items.rows + 1
        top = min(options.top, radix)
        inputs = {
            "counts": counts,
            "items": search.items,
            "is_sequence": search.baskets.is_sequence,
        }
        return search.steps.query("related/partners", top=top, radix=radix, **inputs)
    return search.steps.query(
        "related/substitutes",
        counts=counts,
        groups=search.baskets.group_table,
        kin=search.kin,
        top=options.top,
        least_shortfall=_LEAST_SHORTFALL,
        highest_lift=_HIGHEST_LIFT,
    )
