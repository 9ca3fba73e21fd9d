"""Saved results in a DuckDB database: tables in the schema `_sqlmine`, and views over them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal

from sqlmine.engine import DuckEngine, Relation
from sqlmine.engine.duck import translated_errors
from sqlmine.messages import Error, folded, quoted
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
from sqlmine.store.duck_catalog import DuckCatalog

# Marks our views and macros. A user who replaces one removes the mark, and then owns it.
_MARK = "Made by sqlmine"


class DuckStore(Store):
    engine: DuckEngine

    @cached_property
    def catalog(self) -> DuckCatalog:
        return DuckCatalog(self.engine)

    def table_names(self) -> list[str]:
        names = self.engine.rows("SELECT name FROM (SHOW TABLES)")
        return [name for (name,) in names if not name.startswith("_sqlmine")]

    def is_empty(self) -> bool:
        return not self.table_names() and bool(self.engine.fetch("store/is_empty")[0][0])

    def read(self, source: Any, where: str | None, choose: ColumnChoice) -> Relation:
        rows = (
            Relation.of(_without_semicolon(source)) if is_query(source) else self._resolve(source)
        )
        self.engine.columns(rows)
        return self.engine.as_the_user_means(narrowed(self.engine, rows, where, choose))

    def part(self, saved: Saved, part: str) -> Relation:
        return Relation.named(self.engine.name("_sqlmine", saved.part_name(part)))

    def view(self, saved: Saved, suffix: str) -> Relation:
        return self._resolve(saved.public_name(suffix))

    def run(self, sql: str) -> Relation | None:
        engine = self.engine
        with translated_errors():
            statements = [each.query for each in engine.connection.extract_statements(sql)]
        if len(statements) > 1:
            return [self.run(statement) for statement in statements][-1]
        if engine.is_query(sql) and is_query(sql):
            rows = Relation.of(_without_semicolon(sql))
            engine.columns(rows)
            return engine.as_the_user_means(rows)
        engine.show_sql(sql)
        with translated_errors():
            relation = engine.connection.sql(sql)
        if relation is None:
            return None
        return engine.store(engine.register(relation), "answer")

    def install(self, macros: Mapping[str, str]) -> None:
        self._require_writable()
        for name in macros:
            if self._owner(name) == "user":
                raise Error(f"{quoted(name)} already exists, and sqlmine did not make it.")
        with self.engine.transaction("The macros were installed"):
            for name, definition in macros.items():
                for statement in self.macro_statements(name, definition):
                    self.engine.rows(statement)

    def macro_statements(self, name: str, definition: str) -> list[str]:
        name = self.engine.name(name)
        return [
            f"CREATE OR REPLACE MACRO {name}{definition}",
            f"COMMENT ON MACRO TABLE {name} IS '{_MARK}'",
        ]

    def _resolve(self, name: str) -> Relation:
        """A name as it stands, or else as schema.table."""
        for parts in ([name], name.split(".")):
            table = Relation.named(self.engine.name(*parts))
            with suppress(Error):
                self.engine.columns(table)
                return table
        if folded(name) in map(folded, self.table_names()):
            self.engine.columns(Relation.named(self.engine.name(name)))  # a broken view says why
        raise self.missing_table(name)

    def _version(self) -> int | None:
        tables = self.engine.rows(
            "SELECT table_name FROM duckdb_tables() "
            "WHERE database_name = current_database() AND schema_name = '_sqlmine'"
        )
        if not tables:
            return None
        if ("format",) not in tables:
            raise Error("This database has a schema _sqlmine that sqlmine did not make.")
        return int(self.engine.value("SELECT version FROM _sqlmine.format"))

    def _register(self) -> list[tuple[str, str, str]]:
        return self.engine.rows("SELECT name, kind, details FROM _sqlmine.results")

    def _require_writable(self) -> None:
        if self.engine.value(
            "SELECT readonly FROM duckdb_databases() WHERE database_name = current_database()"
        ):
            raise Error("The database is open read-only, so nothing can be stored in it.")

    def _objects(self, name: str) -> list[tuple[str, str | None, str, str]]:
        return self.engine.fetch("store/objects", name=name)

    def _owner(self, name: str) -> Literal["user", "sqlmine"] | None:
        marks = {comment for _, comment, *_ in self._objects(name)}
        return None if not marks else "sqlmine" if marks == {_MARK} else "user"

    def _replace(self, old: Saved | None, new: tuple[Saved, Contents] | None) -> None:
        outcome = f"{quoted(new[0].name)} was saved" if new else "The result was dropped"
        with self.engine.transaction(outcome):
            version = self._version()
            if version is None:
                self.engine.fetch("store/schema", version=FORMAT_VERSION)
            elif version < FORMAT_VERSION and new is not None:
                self.engine.rows(f"UPDATE _sqlmine.format SET version = {FORMAT_VERSION}")
            if old is not None:
                self._remove(old)
            if new is not None:
                self._add(*new)

    def _remove(self, saved: Saved) -> None:
        engine = self.engine
        for name in saved.public_names:
            for kind, comment, *place in self._objects(name):
                if comment == _MARK:
                    engine.rows(f"DROP {kind} {engine.name(*place, name)}")
        for part in saved.parts:
            engine.rows(f"DROP TABLE IF EXISTS {self.part(saved, part)}")
        engine.rows(f"DELETE FROM _sqlmine.results WHERE name = {engine.text(saved.name)}")

    def _add(self, saved: Saved, contents: Contents) -> None:
        engine = self.engine
        tables = {part: self.part(saved, part) for part in contents.parts}
        for part, rows in contents.parts.items():
            engine.rows(f"CREATE TABLE {tables[part]} AS\n{rows.query}")
        for suffix, rows in contents.views(tables).items():
            view = engine.name(saved.public_name(suffix))
            engine.rows(f"CREATE VIEW {view} AS\n{rows.query}")
            engine.rows(f"COMMENT ON VIEW {view} IS '{_MARK}'")
        for suffix, definition in contents.macros.items():
            for statement in self.macro_statements(saved.public_name(suffix), definition):
                engine.rows(statement)
        row = ", ".join(map(engine.text, saved.to_row()))
        engine.rows(f"INSERT INTO _sqlmine.results VALUES ({row})")

    def _write(self, table: str, rows: Relation, mode: WriteMode) -> None:
        engine, name = self.engine, self.engine.name(table)
        if mode != "create" and [kind for kind, *_ in self._objects(table)] != ["TABLE"]:
            raise Error(f"{quoted(table)} is not an ordinary table. Choose another name.")
        if mode == "append":
            self._check_fits(table, rows)
            engine.rows(f"INSERT INTO {name} BY NAME\n{rows.query}")
        else:
            engine.rows(f"CREATE OR REPLACE TABLE {name} AS\n{rows.query}")


def _without_semicolon(query: str) -> str:
    return re.sub(r";(\s|;|--[^\n']*$)*\Z", "", query.strip(), flags=re.MULTILINE)
