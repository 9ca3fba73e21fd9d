"""Hands rows to Python, pandas, Arrow and Polars, each of which lacks some of DuckDB's values.

A column that would change comes in a form that keeps it: as Python's own numbers, or as text.
"""

import re
from collections.abc import Mapping
from datetime import MAXYEAR, MINYEAR
from typing import TYPE_CHECKING, Any, cast

from sqlmine.engine import EmbeddedEngine, Relation
from sqlmine.messages import note, quoted

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

# The types that may hold each kind of awkward value; sql/export/awkward.sql looks for the values.
_TYPES = {
    "infinite": r"\b(DATE|TIMESTAMP)",
    "months": r"\bINTERVAL\b",
    "nested_interval": r"\bINTERVAL\b.",
    "rounded": r"\bU?HUGEINT\b|\bDECIMAL\((1[6-9]|[23]\d),\s*\d+\)",
    "too_long": r"\bU?HUGEINT\b",
    "zoned_time": r"\bTIME WITH TIME ZONE",
    "bits": r"\b(BIT|BIGNUM)\b",
}
_QUOTED = re.compile("\"[^\"]*\"|'[^']*'")  # names of fields, and an ENUM's values
_LACKED_BY_PYTHON = ("infinite", "months")
_LACKED_BY_PANDAS = (*_LACKED_BY_PYTHON, "zoned_time", "bits", "rounded")
_LACKED_BY_ARROW = ("infinite", "zoned_time", "bits", "too_long")
_LACKED_BY_POLARS = (*_LACKED_BY_ARROW, "months", "nested_interval")


def to_dicts(engine: EmbeddedEngine, rows: Relation) -> list[dict[str, Any]]:
    columns, records = engine.records(rows)
    if any(_may_have_changed(kind, records, place) for place, kind in enumerate(columns.values())):
        rows, awkward = _examined(engine, rows, _LACKED_BY_PYTHON)
        if awkward:
            _, records = engine.records(_as_text(engine, rows, awkward))
    return [dict(zip(columns, record, strict=True)) for record in records]


def to_pandas(engine: EmbeddedEngine, rows: Relation) -> "pandas.DataFrame":
    rows, awkward = _examined(engine, rows, _LACKED_BY_PANDAS)
    rounded = [column for column, reason in awkward.items() if reason == "rounded"]
    others = {column: reason for column, reason in awkward.items() if reason != "rounded"}
    frame = cast("pandas.DataFrame", engine.bind(_as_text(engine, rows, others)).df())
    for column in rounded:
        import pandas

        _, records = engine.records(rows.select(engine.name(column)))
        frame[column] = pandas.Series([value for (value,) in records], dtype=object)
    return frame


def to_arrow(engine: EmbeddedEngine, rows: Relation) -> "pyarrow.Table":
    rows, awkward = _examined(engine, rows, _LACKED_BY_ARROW)
    return engine.bind(_as_text(engine, rows, awkward)).to_arrow_table()


def to_polars(engine: EmbeddedEngine, rows: Relation) -> "polars.DataFrame":
    """For rows with intervals, which Polars cannot take from Arrow."""
    import polars

    rows = _as_text(engine, *_examined(engine, rows, _LACKED_BY_POLARS))
    spans = [column for column, kind in engine.columns(rows).items() if kind == "INTERVAL"]
    rows = _replaced(rows, {name: f"epoch_us({name})" for name in map(engine.name, spans)})
    frame = polars.DataFrame(engine.bind(rows).to_arrow_table())
    return frame.with_columns(frame[column].cast(polars.Duration("us")) for column in spans)


def arrow_may_change(kind: str) -> bool:
    """Whether a value of this type may not survive Arrow, on its way to another connection."""
    return bool(_suspected(kind, ("zoned_time", "bits", "too_long")))


def needs_examining(engine: EmbeddedEngine, rows: Relation) -> bool:
    """Whether `to_arrow` would have to look at the values of these rows."""
    return any(_suspected(kind, _LACKED_BY_ARROW) for kind in engine.columns(rows).values())


def _may_have_changed(kind: str, records: list[tuple[Any, ...]], place: int) -> bool:
    """An infinite date arrives as Python's first or last, so other dates need no second look."""
    if kind.startswith(("DATE", "TIMESTAMP")) and not kind.endswith("]"):
        return any(getattr(row[place], "year", None) in (MINYEAR, MAXYEAR) for row in records)
    return bool(_suspected(kind, _LACKED_BY_PYTHON))


def _suspected(kind: str, lacked: tuple[str, ...]) -> list[str]:
    types_alone = _QUOTED.sub(" ", kind)
    return [reason for reason in lacked if re.search(_TYPES[reason], types_alone)]


def _examined(
    engine: EmbeddedEngine, rows: Relation, lacked: tuple[str, ...]
) -> tuple[Relation, dict[str, str]]:
    """The same rows, and for each column that would change, why."""
    columns = engine.columns(rows)
    checks = [
        (column, reason, kind, re.sub(_TYPES["rounded"], "{leaf}", kind))
        for column, kind in columns.items()
        for reason in _suspected(kind, lacked)
    ]
    if not checks:
        return rows, {}
    rows = engine.store(rows, "handed")  # computed once, though read twice
    [found] = engine.fetch("export/awkward", rows=rows, checks=checks)
    failed = [check for check, is_found in zip(checks, found, strict=True) if is_found]
    return rows, {column: reason for column, reason, *_ in reversed(failed)}


def _as_text(engine: EmbeddedEngine, rows: Relation, columns: Mapping[str, str]) -> Relation:
    for column in columns:
        note(f"Column {quoted(column)} is given as text, since its values would otherwise change.")
    return _replaced(rows, {name: f"{name}::VARCHAR" for name in map(engine.name, columns)})


def _replaced(rows: Relation, values: Mapping[str, str]) -> Relation:
    replacements = ", ".join(f"{value} AS {name}" for name, value in values.items())
    return rows.select(f"* REPLACE ({replacements})") if values else rows
