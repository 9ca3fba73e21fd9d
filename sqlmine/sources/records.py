"""JSON files. Strings stay strings, unless all of them are dates, and no whole number is rounded.

DuckDB finds the shape of the records, but also takes "3:16" for a time and a long id for a double.
So whatever it guessed is read as text, and then gets a type only if that changes no value.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from sqlmine.engine import Engine, Relation
from sqlmine.sources import damage
from sqlmine.sources.dataset import Dataset
from sqlmine.sources.decoding import as_utf8
from sqlmine.sources.paths import Files, literal_pattern
from sqlmine.sources.request import Request

if TYPE_CHECKING:
    from duckdb.sqltypes import DuckDBPyType

_CERTAIN = ("BOOLEAN", "BIGINT", "UBIGINT", "HUGEINT", "VARCHAR")

_LeafType = Callable[[str, Relation], str]
"""Given the type that DuckDB guessed for some plain values, and the values: the type to use."""


def read(engine: Engine, files: Files, request: Request, folder: Path) -> Dataset:
    paths = [as_utf8(path, None, folder, may_have_bom=False) for path in files.paths]
    patterns = [literal_pattern(path) for path in paths]
    with damage.named(files, "JSON"):
        everything = engine.query("sources/json_files", patterns=patterns, types={})
        guessed = engine.columns(everything)
    # With no column chosen, the rows are still to be counted.
    used = {name: guessed[name] for name in request.uses(guessed) or guessed}

    def types(rows: Relation, leaf_type: _LeafType) -> dict[str, str]:
        return {
            name: _retyped(engine, duckdb.dtype(kind), _values(rows, engine.name(name)), leaf_type)
            for name, kind in used.items()
        }

    def fitting_type(guess: str, values: Relation) -> str:
        return _fitting_type(engine, guess, values)

    as_written = types(everything, lambda guess, _: guess if guess in _CERTAIN else "VARCHAR")
    rows = engine.query("sources/json_files", patterns=patterns, types=as_written)
    with damage.named(files, "JSON"):
        if engine.in_callers_transaction:
            damage.rehearse(rows)
        rows = engine.store(rows, "json")
    if (fitting := types(rows, fitting_type)) != as_written:
        casts = (f"{engine.name(n)}::{kind} AS {engine.name(n)}" for n, kind in fitting.items())
        rows = engine.store(rows.select(", ".join(casts)), "records")
    columns = engine.columns(rows)
    return Dataset(rows, {name: columns[name] for name in request.choose(guessed)})


def _values(rows: Relation, expression: str) -> Relation:
    return rows.select(f"{expression} AS value")


def _retyped(engine: Engine, kind: "DuckDBPyType", values: Relation, leaf_type: _LeafType) -> str:
    """A type of the same shape, with another for each plain value in its lists and objects."""
    if kind.id not in ("list", "struct"):
        return leaf_type(str(kind), values)
    members: dict[str, Any] = dict(kind.children)
    if kind.id == "list":
        return (
            _retyped(engine, members["child"], _values(values, "unnest(value)"), leaf_type) + "[]"
        )
    fields = {
        key: _retyped(engine, member, _values(values, f"value[{engine.text(key)}]"), leaf_type)
        for key, member in members.items()
    }
    return f"STRUCT({', '.join(f'{engine.name(key)} {field}' for key, field in fields.items())})"


def _fitting_type(engine: Engine, guess: str, values: Relation) -> str:
    if guess in _CERTAIN:
        return guess
    if guess != "DOUBLE" and not guess.startswith(("DATE", "TIMESTAMP")):
        return "VARCHAR"
    fits = engine.query("sources/json_spellings", source=values, are_numbers=guess == "DOUBLE")
    candidates = zip(engine.columns(fits), engine.rows(fits.query)[0], strict=True)
    return next((kind for kind, holds_all in candidates if holds_all), "VARCHAR")
