"""The columns that name training rows (--id), and that gather them into groups (--group)."""

from dataclasses import dataclass

from sqlmine.classify.labels import single_value
from sqlmine.engine import Engine
from sqlmine.messages import Error, quoted
from sqlmine.sources import Dataset


@dataclass(frozen=True)
class Key:
    column: str
    sql: str
    has_gaps: bool = False


def checked_id(engine: Engine, data: Dataset, column: str, label_sql: str) -> Key:
    """It must be present in every labelled row, and different in each."""
    key = single_value(engine, data, column, "id")
    asked = {"source": data, "key": key, "label": label_sql}
    [(rows, _, distinct, _)] = engine.fetch("classify/key_counts", **asked)
    if distinct == rows:
        return Key(column, key)
    [(value, row, earliest)] = engine.fetch("classify/id_fault", **asked)
    if value is None:
        raise Error(f"The id {quoted(column)} is missing in row {row:,}. Every row needs one.")
    raise Error(
        f"The id {quoted(column)} is {quoted(value)} in both row {earliest:,} and row {row:,}. "
        "Each row needs its own. For rows that belong together, use --group."
    )


def checked_group(engine: Engine, data: Dataset, column: str, label_sql: str) -> Key:
    """There must be two groups. A row with no value is a group of its own."""
    key = single_value(engine, data, column, "group")
    [(rows, filled, distinct, example)] = engine.fetch(
        "classify/key_counts", source=data, key=key, label=label_sql
    )
    if not filled:
        raise Error(f"The group {quoted(column)} has no values. Name another column with --group.")
    if distinct == 1 and filled == rows:
        raise Error(
            f"There is only one group: {quoted(column)} is {quoted(example)} in every row. "
            "Leaving it out would leave nothing to learn from."
        )
    return Key(column, key, has_gaps=filled < rows)
