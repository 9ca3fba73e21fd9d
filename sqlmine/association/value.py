"""What rules are worth, in the money on the lines."""

from sqlmine.association.catalogue import Catalogue
from sqlmine.association.held import Held
from sqlmine.association.recount import count_sides
from sqlmine.engine import Engine, Relation


def valued(engine: Engine, rules: Relation, lines: Catalogue) -> Relation:
    """A row of id, value and upside for each rule.

    `value` is the money on the rule's items, in the baskets that hold the whole rule. `upside` is
    the baskets that hold the antecedent but not the whole consequent, times the consequent's mean
    value in the baskets that hold the whole rule. Baskets count by their weight.

    Args:
        engine: Runs the statements.
        rules: Has a distinct `id`, and `antecedent` and `consequent` as lists of labels. Where the
            lines are in groups, it has the `segment` of each rule's group too. It is read once.
        lines: The catalogue of lines that were read with a `value`.
    """
    labelled = engine.query("recount/mined_lines", catalogue=lines)
    held = Held.of(engine, labelled)
    is_grouped = "segment" in engine.columns(labelled)
    wanted = rules.select("id, antecedent, consequent" + (", segment" if is_grouped else ""))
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
