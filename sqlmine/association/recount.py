"""Which of these baskets hold these itemsets? Recommending, comparing and valuing all ask that.

The answer goes through cohorts: sets of baskets that need only one test. An itemset of up to two
items is found by a join, and its baskets are its cohort. A longer one is tested by bit signatures,
and only on the baskets of its rarest item, its root. Those baskets are merged into cohorts wherever
they agree on the items that share an itemset with that root.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmine.association.held import Held
from sqlmine.engine import Engine, Relation, Table


@dataclass(frozen=True)
class Recount:
    members: Relation
    """cohort, basket."""
    matches: Relation
    """itemset, cohort: each basket of the cohort holds the itemset. No basket is matched twice."""
    items: Table
    """item (a number), grp, label, is_later."""
    elements: Table
    """itemset, item, root, size."""
    lines: Table
    """basket, item, and any value."""
    cohorts: Table | None
    """cohort, root, a signature: those for itemsets of three or more."""

    @classmethod
    def of(cls, engine: Engine, held: Held, itemsets: Table) -> "Recount":
        """`itemsets` has itemset (a number from 0), grp and items (a list of labels).

        Where the baskets come with what is bought next, it has the list `later` too.
        """
        items = engine.create("recount/items", lines=held.lines)
        given = {"itemsets": itemsets, "has_later": held.has_later}
        elements = engine.create("recount/elements", items=items, **given)
        lines = engine.create(
            "recount/wanted_lines", lines=held.lines, items=items, elements=elements
        )
        partners = engine.create("recount/partners", elements=elements)
        words = engine.value(f"SELECT max(word) + 1 FROM {partners}") if partners.rows else 0
        context = given | {"elements": elements, "lines": lines, "words": words}
        signed = cohorts = tests = None
        if words:
            signed = engine.create("recount/signed", partners=partners, **context)
            cohorts = engine.create("recount/cohorts", signed=signed, words=words)
            tests = engine.create("recount/tests", partners=partners, **context)
        members = engine.query(
            "recount/members", baskets=held.baskets, signed=signed, cohorts=cohorts, **context
        )
        matches = engine.query("recount/matches", tests=tests, cohorts=cohorts, **context)
        return cls(members, matches, items, elements, lines, cohorts)


def count_sides(
    engine: Engine, held: Held, rules: Relation, sides: Sequence[str]
) -> tuple[Recount, dict[str, Relation]]:
    """Count the "antecedent", "consequent" or "whole" of rules, each distinct itemset once.

    `rules` has id, grp, antecedent and consequent. Each side gives rows of id, itemset and count.
    """
    itemsets = engine.create("recount/sides", rules=rules, sides=sides, has_later=held.has_later)
    recount = Recount.of(engine, held, itemsets)
    counts = engine.create(
        "recount/counts", members=recount.members, matches=recount.matches, baskets=held.baskets
    )
    return recount, {
        side: engine.query("recount/side_counts", itemsets=itemsets, counts=counts, side=side)
        for side in sides
    }
