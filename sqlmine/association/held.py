"""Baskets as the labels that they hold: what given itemsets are counted in."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error, listed


@dataclass(frozen=True)
class Held:
    baskets: Table
    """The keys, segment, basket (a number), grp, weight."""
    groups: Table
    """grp, segment, total."""
    lines: Table
    """basket, grp, label, is_later, and any value: a row for each label of a basket."""
    has_later: bool
    """Whether each basket comes with what is bought next."""

    @classmethod
    def of(cls, engine: Engine, lines: Relation) -> "Held":
        """`lines` have key columns and a `label`; perhaps segment, weight, value and is_later."""
        context = line_columns(engine, lines)
        ungrouped = engine.create("recount/baskets", lines=lines, **context)
        if "weight" in context["roles"]:
            _check_weights(engine, ungrouped, context["keys"])
        groups = engine.create("recount/groups", baskets=ungrouped)
        baskets = engine.create("recount/grouped", baskets=ungrouped, groups=groups)
        engine.drop(ungrouped)
        distinct = engine.create("recount/lines", lines=lines, baskets=baskets, **context)
        return cls(baskets, groups, distinct, "is_later" in context["roles"])


def line_columns(engine: Engine, lines: Relation) -> dict[str, Any]:
    """What a template must know of lines: their `keys`, and the `roles` of their columns."""
    columns = list(engine.columns(lines))
    keys = [column for column in columns if re.fullmatch(r"basket_\d+", column)]
    return {"keys": keys, "roles": columns}


def _check_weights(engine: Engine, baskets: Table, keys: Collection[str]) -> None:
    key = ", ".join(keys)
    for unsound in engine.rows(
        baskets.select(key, "WHERE weight IS NULL ORDER BY 1 LIMIT 1").query
    ):
        raise Error(
            f"The --basket-weight of basket {listed(unsound)} is not one whole number, from 0."
        )
