"""Chooses each basket's best offers, from rules and bestsellers."""

from collections.abc import Sequence

from sqlmine.association.held import Held
from sqlmine.association.recount import Recount
from sqlmine.association.ruleset import RuleSet
from sqlmine.engine import Engine, Relation, Table

# Rules that may be rare are ranked as if this many more baskets had declined them.
_DOUBT = 20
# A menu is a cohort's offers, best first. Few are needed, so it is read in ever longer stretches.
_FIRST_DEPTH = 2
_DEEPENING = 4
# A basket's bar is the rank that an offer must beat to enter its top. At first, any offer does.
_NO_BAR = 2**62


def choose(
    engine: Engine,
    rules: RuleSet,
    held: Held,
    top: int,
    *,
    uses_rules: bool = True,
    uses_bestsellers: bool = True,
    excluded: Sequence[str] = (),
) -> Table:
    """Rows of basket, place, item, confidence, lift and because."""
    engine.progress("Matching rules")
    applicable = engine.create(
        "recommend/applicable",
        rules=rules,
        held=held,
        uses_rules=uses_rules,
        uses_bestsellers=uses_bestsellers,
        excluded=excluded,
        doubt=_DOUBT if rules.may_be_rare else 0,
    )
    antecedents = engine.create("recommend/antecedents", applicable=applicable)
    numbered = engine.create("recommend/numbered", applicable=applicable, antecedents=antecedents)
    unbeaten = engine.query("recommend/unbeaten", numbered=numbered, antecedents=antecedents)
    offers = engine.create("recommend/ranked", unbeaten=unbeaten, antecedents=antecedents)
    engine.drop(applicable, numbered)
    needed = antecedents.select("*", f"WHERE itemset IN (SELECT itemset FROM {offers})")
    recount = Recount.of(engine, held, engine.store(needed, "needed"))

    items = engine.create("recommend/offered", offers=offers)
    menus = engine.create("recommend/menus", offers=offers, matches=recount.matches, items=items)
    owned = engine.create(
        "recommend/owned", lines=held.lines, items=items, offers_again=rules.are_sequences
    )
    best = _best(engine, recount.members, menus, owned, top)
    return engine.create("recommend/chosen", best=best, offers=offers, antecedents=antecedents)


def _best(engine: Engine, members: Relation, menus: Table, owned: Table, top: int) -> Table:
    """Read each basket's menus ever deeper, closing those that can no longer better its top."""
    unread = members.select(f"cohort, basket, {_NO_BAR} AS bar")
    best, start, end = None, 1, _FIRST_DEPTH
    while True:
        context = {"open": unread, "menus": menus, "top": top}
        earlier = best
        best = engine.create(
            "recommend/best", best=earlier, owned=owned, start=start, end=end, **context
        )
        engine.drop(earlier)
        start, end = end + 1, end * _DEEPENING
        unread = engine.create("recommend/open", best=best, start=start, **context)
        if not unread.rows:
            return best
