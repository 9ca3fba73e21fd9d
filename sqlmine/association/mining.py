"""A mining job from end to end: read, choose thresholds, search, explain, store."""

from typing import Any

from sqlmine.association import results
from sqlmine.association.advice import explain_empty, share
from sqlmine.association.baskets import Baskets
from sqlmine.association.found import Found
from sqlmine.association.limits import TooLargeError
from sqlmine.association.mined import Mined
from sqlmine.association.search import find
from sqlmine.association.shape import Shape
from sqlmine.association.thresholds import Thresholds
from sqlmine.engine import Engine
from sqlmine.messages import counted, note
from sqlmine.options.mining import MiningOptions, RuleOptions
from sqlmine.store import Store


def mine(store: Store, source: Any, given: MiningOptions) -> Mined:
    engine = store.engine
    Shape.of(engine, given)  # refuses a wrong --sort before the work is done
    results.check_can_save(store, given.save, is_rules=isinstance(given, RuleOptions))
    baskets = Baskets.read(store, source, given)

    with engine.in_any_order():
        found, thresholds = _search(engine, baskets, Thresholds.of(given, baskets))
    thresholds.tell(baskets)
    options = thresholds.options
    [(length, least)] = engine.rows(f"SELECT count(*), min(count) FROM {found.results}")
    if not length:
        note(explain_empty(found, options))
    elif options.top and options.is_by_frequency:
        _note_top(found, length, least)

    shape = Shape.of(engine, options, baskets.by, is_explored=given.is_exploring)
    settings = {"options": results.recorded(options), "chosen": list(thresholds.chosen)}
    return results.finish(store, source, found, shape, length, options, settings)


def _search(engine: Engine, baskets: Baskets, thresholds: Thresholds) -> tuple[Found, Thresholds]:
    """Where the count is sqlmine's to choose, it rises until the search is affordable."""
    is_exploring = thresholds.given.needs_a_count
    while True:
        options, floors = thresholds.options, thresholds.floors(baskets)
        try:
            found = find(engine, baskets, options, floors, is_exploring=is_exploring)
        except TooLargeError:
            if not is_exploring or min(floors) > baskets.largest_total:
                raise
            thresholds = thresholds.with_higher_count()
            continue
        if found.search.was_cut_short:
            thresholds = thresholds.with_length(len(found.search.levels) - options.lookahead)
        return found, thresholds


def _note_top(found: Found, length: int, least: int) -> None:
    what = counted(length, "rule" if found.is_rules else "itemset")
    [group, *others] = found.search.baskets.groups
    support = f"a count of {least:,}" if others else f"a support of {share(least, group.total)}"
    note(f"The top {what} came down to {support}.")
