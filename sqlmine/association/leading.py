"""Fetches the rules or itemsets that are drawn. This needs the packages for pictures."""

from sqlmine.association.shape import Shape
from sqlmine.engine import Engine, Relation
from sqlmine.pictures.associations import Selection
from sqlmine.result import Result

_MOST_ROWS = 2000


def leading(engine: Engine, rows: Relation, columns: list[str], is_rules: bool) -> Selection:
    """The strongest of the rows, whatever their group."""
    are_substitutes = is_rules and "expected" in columns[1:]
    strength = "-leverage" if are_substitutes else "leverage" if is_rules else "count"
    shape = Shape(is_rules, columns, None, strength)
    chosen = Result(engine, shape.ordered(engine, rows, _MOST_ROWS)).rows()
    return Selection(
        chosen, engine.value(f"SELECT count(*) FROM {rows}"), is_rules, are_substitutes
    )
