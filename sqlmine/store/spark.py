"""Saved results in a Spark catalog: tables in the schema `_sqlmine`, and views over them.

Spark has no transactions. A result's tables therefore get new names each time it is saved, and
a small view, its entry, says which are current. Changing the entry is what commits a save.
"""

import hashlib
import json
import os
import re
from collections.abc import Collection, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

from sqlmine.engine import Relation
from sqlmine.engine.spark import DataFrame, SparkEngine, spark_errors
from sqlmine.messages import Error, folded, listed, note, quoted
from sqlmine.store.base import (
    FORMAT_VERSION,
    ColumnChoice,
    Contents,
    Saved,
    Store,
    WriteMode,
    is_query,
    narrowed,
)

_SCHEMA = "_sqlmine"
# Marks our views. A user who replaces one removes the mark, and then owns it.
_MARK = "Made by sqlmine"
_WHOLE = {"TINYINT", "SMALLINT", "INTEGER", "BIGINT"}


@dataclass(frozen=True)
class _Objects:
    """What one save put in the catalog."""

    tables: dict[str, str]
    """Each part's table."""
    views: dict[str, str]
    """Each public view's query."""


class SparkStore(Store):
    engine: SparkEngine

    def __init__(self, engine: SparkEngine, *, read_only: bool) -> None:
        super().__init__(engine)
        self._read_only = read_only
        self._catalog = engine.session.catalog
        self._objects: dict[str, _Objects] = {}
        """By result, as the register was last read."""

    @classmethod
    def connect(cls, target: Any, *, read_only: bool) -> Self:
        if isinstance(target, str):
            return cls(SparkEngine.open(target), read_only=read_only)
        if type(target).__name__ != "SparkSession":
            raise Error(f"Cannot connect to a {type(target).__name__}. Pass its SparkSession.")
        return cls(SparkEngine(target), read_only=read_only)

    def table_names(self) -> list[str]:
        tables = self.engine.rows("SHOW TABLES")
        return [name for _, name, _ in tables if not name.startswith(_SCHEMA)]

    def can_read(self, source: object) -> bool:
        return isinstance(source, str | os.PathLike | DataFrame)

    def read(self, source: Any, where: str | None, choose: ColumnChoice) -> Relation:
        engine = self.engine
        if isinstance(source, DataFrame):
            return narrowed(engine, engine.register(source), where, choose)
        text = os.fspath(source)
        if is_query(text):
            relation = Relation.of(text.strip().rstrip(";"))
        elif engine.reads_path(text):
            path = text if "://" in text else str(Path(text).expanduser().absolute())
            with spark_errors():
                relation = engine.register(engine.session.read.parquet(path, mergeSchema=True))
        elif self._owner(text):
            relation = Relation.named(self._qualified(text))
        else:
            raise self.missing_table(text)
        return narrowed(engine, relation, where, choose)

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
                if not re.search(r"\b(insert|update|delete|merge)\b", statement, re.IGNORECASE):
                    raise
        if not re.match(r"(show|describe|desc|explain)\b", statement, re.IGNORECASE):
            self._require_writable()
        with spark_errors():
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

    def _qualified(self, name: str) -> str:
        return self.engine.name(*name.split("."))

    def _described(self, name: str) -> Any:
        with spark_errors():
            table = self._qualified(name)
            return self._catalog.getTable(table) if self._catalog.tableExists(table) else None

    def _owner(self, name: str) -> Literal["user", "sqlmine"] | None:
        # Spark refuses even to look up a name that it would not allow for a table.
        if not re.fullmatch(r"[^./]+(\.[^./]+){0,2}", name) or not (table := self._described(name)):
            return None
        is_ours = table.description == _MARK or table.namespace == [_SCHEMA]
        return "sqlmine" if is_ours else "user"

    def _require_writable(self) -> None:
        if self._read_only:
            raise Error("The database is open read-only, so nothing can be stored in it.")

    def _private_names(self) -> list[str]:
        with spark_errors():
            if not self._catalog.databaseExists(_SCHEMA):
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
            schema = self._catalog.currentDatabase().lower()
        return f"entry_{hashlib.sha256(schema.encode()).hexdigest()[:12]}_"

    def _register(self) -> list[tuple[str, str, str]]:
        prefix = self._entry_prefix()
        entries = [name for name in self._private_names() if name.startswith(prefix)]
        query = " UNION ALL ".join(f"SELECT * FROM {_SCHEMA}.{entry}" for entry in entries)
        rows = self.engine.rows(query) if entries else []
        self._objects = {name: _Objects(**json.loads(objects)) for name, *_, objects in rows}
        return [(name, kind, details) for name, kind, details, _ in rows]

    def _replace(self, old: Saved | None, new: tuple[Saved, Contents] | None) -> None:
        engine = self.engine
        earlier = self._objects[old.name] if old else _Objects({}, {})
        if new is not None:
            current = self._add(*new, earlier, replaces=old is not None)
        elif old is not None:
            engine.rows(f"DROP VIEW {self._entry(old)}")
            current = _Objects({}, {})
        for view in earlier.views.keys() - current.views.keys():
            if self._owner(view) == "sqlmine":
                engine.rows(f"DROP VIEW {engine.name(view)}")
        for table in earlier.tables.values():
            engine.rows(f"DROP TABLE IF EXISTS {table}")

    def _entry(self, saved: Saved) -> str:
        return f"{_SCHEMA}.{self._entry_prefix()}{saved.name.lower()}"

    def _add(
        self, saved: Saved, contents: Contents, earlier: _Objects, *, replaces: bool
    ) -> _Objects:
        engine = self.engine
        if self._version() is None:
            engine.rows(f"CREATE SCHEMA IF NOT EXISTS {_SCHEMA}")
            engine.rows(
                f"CREATE VIEW IF NOT EXISTS {_SCHEMA}.format (version) AS VALUES ({FORMAT_VERSION})"
            )
        edition = os.urandom(4).hex()
        tables = {part: f"{_SCHEMA}.{saved.part_name(part)}_{edition}" for part in contents.parts}
        queries = contents.views({part: Relation.named(table) for part, table in tables.items()})
        views = {saved.public_name(suffix).lower(): rows.query for suffix, rows in queries.items()}
        objects = _Objects(tables, views)
        row = ", ".join(map(engine.text, [*saved.to_row(), json.dumps(vars(objects))]))
        with ExitStack() as undo:
            for part, rows in contents.parts.items():
                undo.callback(self._attempt, f"DROP TABLE IF EXISTS {tables[part]}")
                engine.rows(f"CREATE TABLE {tables[part]} AS\n{rows.query}")
            for view in views:
                undo.callback(self._attempt, self._defining(view, earlier.views))
                engine.rows(self._defining(view, views))
            engine.rows(
                f"{'ALTER' if replaces else 'CREATE'} VIEW {self._entry(saved)} AS "
                f"SELECT * FROM VALUES ({row}) AS entry (name, kind, details, objects)"
            )
            undo.pop_all()
        self._objects[saved.name] = objects
        return objects

    def _defining(self, view: str, queries: Mapping[str, str]) -> str:
        """The statement that gives a view its query, or removes it if it has none."""
        name = self.engine.name(view)
        if view not in queries:
            return f"DROP VIEW IF EXISTS {name}"
        return f"CREATE OR REPLACE VIEW {name} COMMENT '{_MARK}' AS\n{queries[view]}"

    def _attempt(self, statement: str) -> None:
        """Clean up, without hiding the error that made it necessary."""
        with suppress(Error):
            self.engine.rows(statement)

    def _write(self, table: str, rows: Relation, mode: WriteMode) -> None:
        engine, name = self.engine, self._qualified(table)
        if mode != "create" and self._described(table).tableType not in ("MANAGED", "EXTERNAL"):
            raise Error(f"{quoted(table)} is not an ordinary table. Choose another name.")
        if mode == "create":
            engine.rows(f"CREATE TABLE {name} AS\n{rows.query}")
        elif mode == "append":
            self._check_fits(table, rows)
            engine.rows(f"INSERT INTO {name} BY NAME\n{rows.query}")
        else:
            self._swap(table, rows)

    def _swap(self, table: str, rows: Relation) -> None:
        """The earlier table is dropped only once the new one is whole, and has its name."""
        engine, name, edition = self.engine, self._qualified(table), os.urandom(4).hex()
        draft, former = (self._qualified(f"{table}_{role}_{edition}") for role in ("new", "old"))
        with ExitStack() as undo:
            undo.callback(self._attempt, f"DROP TABLE IF EXISTS {draft}")
            engine.rows(f"CREATE TABLE {draft} AS\n{rows.query}")
            undo.callback(self._attempt, f"ALTER TABLE {former} RENAME TO {name}")
            engine.rows(f"ALTER TABLE {name} RENAME TO {former}")
            engine.rows(f"ALTER TABLE {draft} RENAME TO {name}")
            undo.pop_all()
        engine.rows(f"DROP TABLE {former}")

    def _check_fits(self, table: str, rows: Relation) -> None:
        """Appending casts silently: 1.5 would become 1. Only a whole number too large is caught."""
        columns = self.engine.columns(Relation.named(self._qualified(table)))
        existing = {folded(name): kind for name, kind in columns.items()}
        for name, given in self.engine.columns(rows).items():
            if (wanted := existing.get(folded(name))) is None:
                raise Error(f"The table {quoted(table)} has no column {quoted(name)}.")
            if given != wanted and not {given, wanted} <= _WHOLE:
                raise Error(
                    f"Cannot append: column {quoted(name)} of {quoted(table)} is {wanted}, "
                    f"but the new rows hold {given}. Cast them in a query."
                )


def _require_plain(name: str, pattern: str) -> None:
    if not re.fullmatch(pattern, name, re.ASCII):
        raise Error(f"{quoted(name)} cannot be a name on Spark. Use letters A to Z, digits and _.")
