"""Saved results in a Spark catalog: tables in the schema `_sqlmine`, and views over them.

Spark has no transactions. A result's tables therefore get new names each time it is saved, and
a small view, its entry, says which are current. Changing the entry is what commits a save.
"""

import hashlib
import json
import os
import re
from collections.abc import Collection, Mapping
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from sqlmine.engine import Relation
from sqlmine.engine.spark import DataFrame, SparkEngine, spark_errors
from sqlmine.messages import Error, listed, note, quoted
from sqlmine.signals import committing
from sqlmine.store import refusals, spark_writing
from sqlmine.store.base import ColumnChoice, Store, WriteMode, narrowed, outcome_of_replacing
from sqlmine.store.formats import FORMAT_VERSION, MARK
from sqlmine.store.origin import is_query
from sqlmine.store.saved import Contents, Saved, part_name
from sqlmine.store.spark_catalog import SparkCatalog
from sqlmine.store.spark_writing import attempt, full_name

_SCHEMA = "_sqlmine"

_CHANGES_ROWS = re.compile(r"\b(insert|update|delete|merge)\b", re.IGNORECASE)
_ONLY_TELLS = re.compile(r"(show|describe|desc|explain)\b", re.IGNORECASE)
_ONLY_FOR_SESSION = re.compile(
    r"(use|set|reset|declare|cache|uncache|refresh|create\s+(or\s+replace\s+)?temp(orary)?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Objects:
    """What one save put in the catalog."""

    tables: dict[str, str]
    """Each part's table."""
    views: dict[str, str]
    """Each public view's query."""


_NOTHING = _Objects({}, {})


class SparkStore(Store):
    engine: SparkEngine

    def __init__(self, engine: SparkEngine, *, read_only: bool) -> None:
        super().__init__(engine)
        self._read_only = read_only
        self._objects: dict[str, _Objects] = {}
        """By result, as the register was last read."""

    @classmethod
    def connect(cls, target: Any, *, read_only: bool) -> Self:
        if isinstance(target, str):
            return cls(SparkEngine.open(target), read_only=read_only)
        if type(target).__name__ != "SparkSession":
            raise Error(f"Cannot connect to a {type(target).__name__}. Pass its SparkSession.")
        return cls(SparkEngine(target), read_only=read_only)

    @cached_property
    def catalog(self) -> SparkCatalog:
        return SparkCatalog(self.engine)

    def table_names(self) -> list[str]:
        tables = self.engine.rows("SHOW TABLES")
        return [name for _, name, _ in tables if not name.startswith(_SCHEMA)]

    def can_read(self, source: object) -> bool:
        return isinstance(source, str | os.PathLike | DataFrame)

    def read(self, source: Any, where: str | None, choose: ColumnChoice) -> Relation:
        return narrowed(self.engine, self._rows_of(source), where, choose)

    def part(self, saved: Saved, part: str) -> Relation:
        return Relation.named(self._objects[saved.name].tables[part])

    def run(self, sql: str) -> Relation | None:
        engine, statement = self.engine, sql.strip().rstrip(";")
        if is_query(statement):
            try:
                engine.columns(rows := Relation.of(statement))
                return rows
            except Error:
                # WITH and FROM may also lead up to a statement that writes.
                if not _CHANGES_ROWS.search(statement):
                    raise
        if not _ONLY_TELLS.match(statement):
            self._require_writable()
        stores = not (_ONLY_TELLS.match(statement) or _ONLY_FOR_SESSION.match(statement))
        with committing("The statement was run") if stores else nullcontext(), spark_errors():
            answer = engine.frame(statement)
            if not answer.columns:
                return None
        return engine.register(answer)

    def check_can_save(self, name: str, suffixes: Collection[str] = ()) -> None:
        _require_plain(name, r"\w+")
        super().check_can_save(name, suffixes)

    def check_can_write(self, table: str, mode: WriteMode, source: object = None) -> None:
        _require_plain(table, r"\w+(\.\w+){0,2}")
        super().check_can_write(table, mode, source)

    def save(self, name: str, contents: Contents, source: object) -> Saved:
        if contents.macros:
            macros = listed(f"{name}_{suffix}" for suffix in contents.macros)
            note(f"Saved without {macros}: SQL macros exist only in DuckDB.")
        return super().save(name, replace(contents, macros={}), source)

    def _rows_of(self, source: Any) -> Relation:
        engine = self.engine
        if not isinstance(source, DataFrame):
            text = os.fspath(source)
            if is_query(text):
                return Relation.of(text.strip().rstrip(";"))
            if not engine.reads_path(text):
                if not self._owner(text):
                    raise self.missing_table(text)
                return Relation.named(full_name(engine, text))
            path = text if "://" in text else str(Path(text).expanduser().absolute())
            with spark_errors():
                source = engine.session.read.parquet(path, mergeSchema=True)
        self.note_input(source)
        return engine.register(source)

    def _owner(self, name: str) -> Literal["user", "sqlmine"] | None:
        table = self.catalog.described(tuple(name.split(".")))
        if table is None:
            return None
        is_ours = table.description == MARK or table.namespace == [_SCHEMA]
        return "sqlmine" if is_ours else "user"

    def _require_writable(self) -> None:
        if self._read_only:
            raise refusals.read_only()

    def _private_names(self) -> list[str]:
        with spark_errors():
            if not self.engine.session.catalog.databaseExists(_SCHEMA):
                return []
        tables = self.engine.rows(f"SHOW TABLES IN {_SCHEMA}")
        return [name for _, name, is_temporary in tables if not is_temporary]

    def _version(self) -> int | None:
        if not (names := self._private_names()):
            return None
        if "format" not in names:
            raise Error(f"This catalog has a schema {_SCHEMA} that sqlmine did not make.")
        return int(self.engine.value(f"SELECT version FROM {_SCHEMA}.format"))

    def _entry_prefix(self) -> str:
        """Results belong to the current schema, where their views are."""
        with spark_errors():
            schema = self.engine.session.catalog.currentDatabase().lower()
        return f"entry_{hashlib.sha256(schema.encode()).hexdigest()[:12]}_"

    def _register(self) -> list[tuple[str, str, str]]:
        prefix = self._entry_prefix()
        entries = [name for name in self._private_names() if name.startswith(prefix)]
        query = " UNION ALL ".join(f"SELECT * FROM {_SCHEMA}.{entry}" for entry in entries)
        rows = self.engine.rows(query) if entries else []
        self._objects = {name: _Objects(**json.loads(objects)) for name, *_, objects in rows}
        return [(name, kind, details) for name, kind, details, _ in rows]

    def _replace(self, old: Saved | None, new: tuple[Saved, Contents] | None) -> None:
        earlier = self._objects[old.name] if old else _NOTHING
        with ExitStack() as undo:
            current = self._write_parts(*new, undo) if new else _NOTHING
            with committing(outcome_of_replacing(old, new)):
                if new is not None:
                    self._switch_views(earlier, current, undo)
                    self._write_entry(new[0], current, is_new=old is None)
                elif old is not None:
                    self.engine.rows(f"DROP VIEW {self._entry(old)}")
                undo.pop_all()
                self._remove(earlier, but=current)

    def _entry(self, saved: Saved) -> str:
        return f"{_SCHEMA}.{self._entry_prefix()}{saved.name.lower()}"

    def _write_parts(self, saved: Saved, contents: Contents, undo: ExitStack) -> _Objects:
        engine, version = self.engine, self._version()
        if version is None:
            engine.rows(f"CREATE SCHEMA IF NOT EXISTS {_SCHEMA}")
        elif version < FORMAT_VERSION:
            undo.callback(attempt, engine, _marking_format(version))
        if version != FORMAT_VERSION:
            engine.rows(_marking_format(FORMAT_VERSION))
        edition = os.urandom(4).hex()
        tables = {
            part: f"{_SCHEMA}.{part_name(saved.name, part)}_{edition}" for part in contents.parts
        }
        for part, rows in contents.parts.items():
            undo.callback(attempt, engine, f"DROP TABLE IF EXISTS {tables[part]}")
            engine.rows(f"CREATE TABLE {tables[part]} AS\n{rows.query}")
        queries = contents.views({part: Relation.named(table) for part, table in tables.items()})
        views = {saved.public_name(suffix).lower(): rows.query for suffix, rows in queries.items()}
        return _Objects(tables, views)

    def _switch_views(self, earlier: _Objects, current: _Objects, undo: ExitStack) -> None:
        for view in current.views:
            undo.callback(attempt, self.engine, self._defining(view, earlier.views))
            self.engine.rows(self._defining(view, current.views))

    def _write_entry(self, saved: Saved, objects: _Objects, *, is_new: bool) -> None:
        row = ", ".join(map(self.engine.text, [*saved.to_row(), json.dumps(vars(objects))]))
        self.engine.rows(
            f"{'CREATE' if is_new else 'ALTER'} VIEW {self._entry(saved)} AS "
            f"SELECT * FROM VALUES ({row}) AS entry (name, kind, details, objects)"
        )
        self._objects[saved.name] = objects

    def _remove(self, earlier: _Objects, *, but: _Objects) -> None:
        engine = self.engine
        for view in earlier.views.keys() - but.views.keys():
            if self._owner(view) == "sqlmine":
                attempt(engine, f"DROP VIEW {engine.name(view)}")
        for table in earlier.tables.values():
            attempt(engine, f"DROP TABLE IF EXISTS {table}")

    def _defining(self, view: str, queries: Mapping[str, str]) -> str:
        """The statement that gives a view its query, or removes it if it has none."""
        name = self.engine.name(view)
        if view not in queries:
            return f"DROP VIEW IF EXISTS {name}"
        return f"CREATE OR REPLACE VIEW {name} COMMENT '{MARK}' AS\n{queries[view]}"

    def _write(self, table: str, rows: Relation, mode: WriteMode) -> None:
        existing = None if mode == "create" else self.catalog.described(tuple(table.split(".")))
        if existing is not None and existing.tableType not in ("MANAGED", "EXTERNAL"):
            raise refusals.not_an_ordinary_table(table)
        spark_writing.write(self.engine, table, rows, mode)


def _marking_format(version: int) -> str:
    return f"CREATE OR REPLACE VIEW {_SCHEMA}.format (version) AS VALUES ({version})"


def _require_plain(name: str, pattern: str) -> None:
    if not re.fullmatch(pattern, name, re.ASCII):
        raise Error(f"{quoted(name)} cannot be a name on Spark. Use letters A to Z, digits and _.")
