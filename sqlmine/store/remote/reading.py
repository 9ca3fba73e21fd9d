"""Brings rows from any driver into a scratch table: as text, in batches, and then typed."""

import json
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any
from uuid import UUID

import numpy as np
import sqlalchemy as sa

from sqlmine.engine import DuckEngine, Relation, Table

BATCH_CELLS = 200_000

# A column's possible types, best first: it takes the first that changes none of its values.
EXACT_NUMBER = ["BIGINT", "HUGEINT", "DOUBLE"]
JSON_VALUE = ["BIGINT[]", "DOUBLE[]", "BOOLEAN[]", "VARCHAR[]", "VARCHAR"]
_BY_PYTHON_TYPE: dict[type, list[str]] = {
    bool: ["BOOLEAN"],
    int: EXACT_NUMBER,
    float: ["DOUBLE"],
    Decimal: EXACT_NUMBER,
    date: ["DATE"],
    datetime: ["TIMESTAMP", "TIMESTAMPTZ"],
    time: ["TIME", "VARCHAR"],
    UUID: ["UUID"],
    bytes: ["BLOB"],
    memoryview: ["BLOB"],
    list: JSON_VALUE,
}
# SQLite gives these as numbers or text, and lets a column hold anything.
_BY_DECLARED_TYPE: dict[type, list[str]] = {
    sa.Boolean: ["BOOLEAN"],
    sa.Integer: ["BIGINT"],
    sa.Date: ["DATE", "TIMESTAMP"],
    sa.DateTime: ["TIMESTAMP", "TIMESTAMPTZ"],
    sa.JSON: JSON_VALUE[:-1],
}


def fetch(engine: DuckEngine, result: sa.CursorResult[Any], declared: Mapping[str, Any]) -> Table:
    """`declared` holds the SQLAlchemy types of those columns that have one."""
    names = list(result.keys())
    texts = text_columns(len(names))
    empty = ", ".join(f"NULL::VARCHAR AS {column}" for column in texts)
    staged = engine.store(Relation.of(f"SELECT {empty} LIMIT 0"), "staged")
    seen: list[set[type]] = [set() for _ in names]
    done = 0
    for rows in result.partitions(BATCH_CELLS // len(names)):
        batch = {}
        for column, kinds, values in zip(texts, seen, zip(*rows, strict=True), strict=True):
            kinds.update(map(type, values))
            batch[column] = np.array([*map(_spelled, values)], object)
        frame = engine.register(batch)
        engine.rows(f"INSERT INTO {staged} SELECT * FROM {frame}")
        engine.drop(frame)
        engine.progress(f"Reading: {(done := done + len(rows)):,} rows")
    choices = [_choices(kinds, declared.get(n)) for n, kinds in zip(names, seen, strict=True)]
    table = typed(engine, staged, names, choices)
    engine.drop(staged)
    return table


def text_columns(count: int) -> list[str]:
    return [f"text_{number}" for number in range(count)]


def typed(
    engine: DuckEngine, texts: Relation, names: Sequence[str], choices: Sequence[Sequence[str]]
) -> Table:
    """Store the `text_columns` of a relation under their names, each as its best type."""
    columns = []
    for text, name, kinds in zip(text_columns(len(names)), names, choices, strict=True):
        fitting = (
            kind
            for kind in kinds[:-1]
            if not engine.fetch("remote/misfit", texts=texts, text=text, type=kind)
        )
        columns.append((text, name, next(fitting, kinds[-1])))
    return engine.create("remote/fetched", texts=texts, columns=columns)


def _spelled(value: object) -> str | None:
    if value is None or type(value) is str:
        return value
    if isinstance(value, list | dict):
        return json.dumps(value, default=_json_value, ensure_ascii=False)
    return f"\\x{value.hex()}" if isinstance(value, bytes | memoryview) else str(value)


def _json_value(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else _spelled(value)


def _choices(seen: set[type], declared: object) -> list[str]:
    kinds = seen - {type(None)}
    if kinds == {int, float} or (not kinds and isinstance(declared, sa.Numeric | sa.Float)):
        kinds = {float}
    found = _BY_PYTHON_TYPE.get(kinds.pop(), ["VARCHAR"]) if len(kinds) == 1 else ["VARCHAR"]
    hints = next((v for k, v in _BY_DECLARED_TYPE.items() if isinstance(declared, k)), [])
    if isinstance(declared, sa.JSON) and seen <= {type(None)}:
        return found
    return [*hints, *found]
