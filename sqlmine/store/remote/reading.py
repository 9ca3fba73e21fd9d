"""Brings rows from any driver into a scratch table: as text, in batches, and then typed."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

import numpy as np
import sqlalchemy as sa

from sqlmine.engine import DuckEngine, Relation, Table

BATCH_CELLS = 200_000
_MOST_DECIMAL_DIGITS = 38


@dataclass(frozen=True)
class Arrival:
    """How a column's text becomes values."""

    types: Sequence[str]
    """It takes the first that changes none of its values, or else the last."""
    is_untyped: bool = False
    """Whether the text may hold anything, as JSON and SQLite's columns may."""
    is_padded: bool = False


# DECIMAL stands for the widest one, with as many places as the column needs.
EXACT_NUMBER = ["BIGINT", "HUGEINT", "DOUBLE", "DECIMAL", "VARCHAR"]
_JSON_LISTS = ["BIGINT[]", "HUGEINT[]", "DOUBLE[]", "DECIMAL[]", "BOOLEAN[]", "VARCHAR[]"]
JSON_VALUE = Arrival([*_JSON_LISTS, "VARCHAR"], is_untyped=True)

_BY_PYTHON_TYPE: dict[type, Sequence[str]] = {
    bool: ["BOOLEAN"],
    int: EXACT_NUMBER,
    float: ["DOUBLE"],
    Decimal: EXACT_NUMBER,
    date: ["DATE"],
    datetime: ["TIMESTAMP", "TIMESTAMPTZ"],
    time: ["TIME", "VARCHAR"],
    timedelta: ["TIME", "VARCHAR"],  # MariaDB's TIME is also a length of time
    UUID: ["UUID"],
    bytes: ["BLOB"],
    memoryview: ["BLOB"],
    list: JSON_VALUE.types,
}
# SQLite gives these as numbers or text, and lets a column hold anything.
_BY_DECLARED_TYPE: dict[type, Sequence[str]] = {
    sa.Boolean: ["BOOLEAN"],
    sa.Integer: ["BIGINT"],
    sa.Date: ["DATE", "TIMESTAMP"],
    sa.DateTime: ["TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP_NS"],
    sa.Time: ["TIME"],
    sa.JSON: _JSON_LISTS,
}


def decimal(precision: int, scale: int) -> list[str]:
    """The types for a declared decimal, which may still hold NaN or be wider than DuckDB's."""
    if scale <= precision <= _MOST_DECIMAL_DIGITS:
        return [f"DECIMAL({precision},{scale})", *EXACT_NUMBER]
    return EXACT_NUMBER


def fetch(
    engine: DuckEngine,
    result: sa.CursorResult[Any],
    described: Sequence[Arrival | None],
    declared: Sequence[object],
) -> Table:
    """For each column, `described` has what the cursor tells, and `declared` its table's type."""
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
    arrivals = [
        arrival or _inferred(kinds - {type(None)}, declaration)
        for arrival, kinds, declaration in zip(described, seen, declared, strict=True)
    ]
    table = typed(engine, staged, names, arrivals)
    engine.drop(staged)
    return table


def text_columns(count: int) -> list[str]:
    return [f"text_{number}" for number in range(count)]


def typed(
    engine: DuckEngine, texts: Relation, names: Sequence[str], arrivals: Iterable[Arrival]
) -> Table:
    """Store the `text_columns` of a relation under their names, each as its best type."""
    columns = [
        (text, name, _best_type(engine, texts, text, arrival), arrival)
        for text, name, arrival in zip(text_columns(len(names)), names, arrivals, strict=True)
    ]
    return engine.create("remote/fetched", texts=texts, columns=columns)


def _best_type(engine: DuckEngine, texts: Relation, text: str, arrival: Arrival) -> str:
    *preferred, last_resort = arrival.types
    for kind in preferred:
        if kind.removesuffix("[]") == "DECIMAL":
            [(places,)] = engine.fetch("remote/places", texts=texts, text=text)
            digits = f"{_MOST_DECIMAL_DIGITS},{min(places, _MOST_DECIMAL_DIGITS)}"
            kind = kind.replace("DECIMAL", f"DECIMAL({digits})")
        if not engine.fetch("remote/misfit", texts=texts, text=text, type=kind, arrival=arrival):
            return kind
    return last_resort


def _inferred(seen: set[type], declared: object) -> Arrival:
    """From the Python types of a column's values, and the type that its table declares."""
    if seen == {int, float}:
        found: Sequence[str] = EXACT_NUMBER
    elif len(seen) == 1:
        found = _BY_PYTHON_TYPE.get(next(iter(seen)), ["VARCHAR"])
    elif not seen and isinstance(declared, sa.Numeric | sa.Float):
        found = ["DOUBLE"]
    else:
        found = ["VARCHAR"]
    is_empty_json = not seen and isinstance(declared, sa.JSON)
    hints = [] if is_empty_json else _hints(declared)
    return Arrival([*hints, *found], is_untyped=True)


def _hints(declared: object) -> Sequence[str]:
    is_mariadbs_boolean = getattr(declared, "display_width", None) == 1
    if is_mariadbs_boolean:
        return ["BOOLEAN"]
    return next((v for kind, v in _BY_DECLARED_TYPE.items() if isinstance(declared, kind)), [])


def _spelled(value: object) -> str | None:
    if value is None or type(value) is str:
        return value
    if isinstance(value, list | dict):
        return json.dumps(value, default=_spelled, ensure_ascii=False)
    if isinstance(value, bytes | memoryview):
        return f"\\x{value.hex()}"
    if isinstance(value, timedelta):
        return _clock(value)
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def _clock(length: timedelta) -> str:
    """As -838:59:59, where Python would count days."""
    sign = "-" if length < timedelta() else ""
    hours, rest = divmod(abs(length), timedelta(hours=1))
    return f"{sign}{hours:02}{str(rest).removeprefix('0')}"
