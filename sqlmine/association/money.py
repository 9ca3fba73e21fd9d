"""`--value`: what each rule is worth, in the money on the lines."""

from sqlmine.association.baskets import Baskets
from sqlmine.association.found import Found
from sqlmine.association.held import Held
from sqlmine.association.recount import count_sides
from sqlmine.engine import Engine, Relation, Table


def with_money(found: Found) -> Found:
    """The same rules, with `value` and `upside` as sql/recount/valued.sql defines them."""
    search = found.search
    engine, steps, baskets = search.engine, search.steps, search.baskets
    engine.progress("Adding up the money")
    rules = steps.create(
        "rules/labelled",
        rules=found.results,
        named=engine.store(found.named(found.keys()), "named"),
        groups=baskets.group_table,
    )
    values = _values(engine, rules, baskets)
    return found.with_results(steps.create("rules/valued", rules=rules, values=values))


def _values(engine: Engine, rules: Table, baskets: Baskets) -> Table:
    """id, value, upside. The miner keeps no baskets for its rules, so they are found again."""
    held = Held.of(engine, engine.query("recount/mined_lines", catalogue=baskets.catalogue))
    is_grouped = baskets.by is not None
    sides = "id, antecedent_items AS antecedent, consequent_items AS consequent"
    wanted = rules.select(f"{sides}, segment" if is_grouped else sides)
    placed = engine.create(
        "recount/placed", rules=wanted, groups=held.groups, is_grouped=is_grouped
    )
    recount, counts = count_sides(engine, held, placed, ["antecedent", "whole"])

    wholes = counts["whole"].select("itemset")
    elements = Relation.of(f"SELECT * FROM {recount.elements} WHERE itemset IN {wholes}")
    inputs = {"recount": recount, "elements": engine.store(elements, "elements")}
    spent = engine.create("recount/spent", baskets=held.baskets, **inputs)
    takings = engine.create("recount/takings", spent=spent, **inputs)
    return engine.create(
        "recount/valued", rules=placed, takings=takings, has_later=held.has_later, **counts
    )
