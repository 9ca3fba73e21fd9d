"""Saved results in a DuckDB database: tables in the schema `_sqlmine`, and views over them."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sqlmine.engine import DuckEngine, Relation
from sqlmine.engine.duck import translated_errors
from sqlmine.messages import Error, quoted
from sqlmine.signals import committing
from sqlmine.store import refusals
from sqlmine.store.base import (
    ColumnChoice,
    Store,
    WriteMode,
    narrowed,
    outcome_of_replacing,
    outcome_of_writing,
)
from sqlmine.store.duck_catalog import DuckCatalog
from sqlmine.store.duck_statements import Statement, without_semicolon
from sqlmine.store.formats import FORMAT_VERSION, MARK
from sqlmine.store.origin import is_query
from sqlmine.store.saved import Contents, Saved, part_name

# DuckDB answers a statement that has no rows to give with an empty table of one of these columns.
_NO_ANSWER = (["Success"], ["Count"])


class _Object(NamedTuple):
    kind: str
    comment: str | None
    database: str
    schema: str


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
        rows = Relation.of(without_semicolon(source)) if is_query(source) else self._resolve(source)
        self.engine.columns(rows)
        return self.engine.as_the_user_means(narrowed(self.engine, rows, where, choose))

    def part(self, saved: Saved, part: str) -> Relation:
        return self.part_named(saved.name, part)

    def part_named(self, name: str, part: str) -> Relation:
        """Where a result that is saved under this name keeps that part."""
        return Relation.named(self.engine.name("_sqlmine", part_name(name, part)))

    def view(self, saved: Saved, suffix: str) -> Relation:
        return self._resolve(saved.public_name(suffix))

    def run(self, sql: str) -> Relation | None:
        statements = Statement.all_in(self.engine.connection, sql)
        rows = None
        for number, statement in enumerate(statements, 1):
            name = f"Statement {number}" if len(statements) > 1 else "The statement"
            rows = self._run_one(statement, outcome=f"{name} was committed")
        return rows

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
            f"COMMENT ON MACRO TABLE {name} IS '{MARK}'",
        ]

    def _run_one(self, statement: Statement, outcome: str) -> Relation | None:
        engine = self.engine
        if statement.is_plain_query:
            rows = Relation.of(without_semicolon(statement.sql))
            names = engine.bind(rows).columns
            if len(set(map(str.lower, names))) < len(names):
                rows = rows.select()  # tells columns of one name apart
            return engine.as_the_user_means(rows)
        engine.may_have_begun |= statement.begins
        with engine.users_settings():
            with self._commit_of(statement, outcome), translated_errors():
                engine.show_sql(statement.sql)
                answer = engine.connection.sql(statement.sql)
            with translated_errors():
                if answer.columns in _NO_ANSWER and not answer.limit(1).fetchall():
                    return None
            return engine.store(engine.register(answer), "answer")

    def _commit_of(self, statement: Statement, outcome: str) -> AbstractContextManager[None]:
        if statement.commits:
            return committing("The transaction was committed")
        is_lasting = statement.writes and not self._is_temporary(statement)
        return self.engine.transaction(outcome) if is_lasting else nullcontext()

    def _is_temporary(self, statement: Statement) -> bool:
        """Whether what it changes goes with the connection."""
        if (table := statement.changed_table) is None:
            return statement.creates_temporary
        query = "SELECT lower(table_name) FROM duckdb_tables() WHERE temporary"
        return (table,) in self.engine.rows(query)

    def _resolve(self, name: str) -> Relation:
        """A name as it stands, or else as schema.table."""
        for parts in ([name], name.split(".")):
            if self.catalog.has(table := self.engine.name(*parts)):
                return Relation.named(table)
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
            raise refusals.read_only()

    def _objects(self, name: str) -> list[_Object]:
        return [_Object(*row) for row in self.engine.fetch("store/objects", name=name)]

    def _owner(self, name: str) -> Literal["user", "sqlmine"] | None:
        if not (objects := self._objects(name)):
            return None
        return "sqlmine" if all(each.comment == MARK for each in objects) else "user"

    def _replace(self, old: Saved | None, new: tuple[Saved, Contents] | None) -> None:
        with self.engine.transaction(outcome_of_replacing(old, new)):
            if old is not None:
                self._remove(old)
            if new is not None:
                self._mark_format()
                self._add(*new)

    def _mark_format(self) -> None:
        version = self._version()
        if version is None:
            self.engine.fetch("store/schema", version=FORMAT_VERSION)
        elif version < FORMAT_VERSION:
            self.engine.rows(f"UPDATE _sqlmine.format SET version = {FORMAT_VERSION}")

    def _remove(self, saved: Saved) -> None:
        engine = self.engine
        for name in saved.public_names:
            for each in self._objects(name):
                if each.comment == MARK:
                    engine.rows(f"DROP {each.kind} {engine.name(each.database, each.schema, name)}")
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
            engine.rows(f"COMMENT ON VIEW {view} IS '{MARK}'")
        for suffix, definition in contents.macros.items():
            for statement in self.macro_statements(saved.public_name(suffix), definition):
                engine.rows(statement)
        row = ", ".join(map(engine.text, saved.to_row()))
        engine.rows(f"INSERT INTO _sqlmine.results VALUES ({row})")

    def _write(self, table: str, rows: Relation, mode: WriteMode) -> None:
        engine, name = self.engine, self.engine.name(table)
        if mode != "create" and [each.kind for each in self._objects(table)] != ["TABLE"]:
            raise refusals.not_an_ordinary_table(table)
        if mode == "append":
            self._check_fits(table, rows)
        statement = {
            "create": f"CREATE TABLE {name} AS",
            "replace": f"CREATE OR REPLACE TABLE {name} AS",
            "append": f"INSERT INTO {name} BY NAME",
        }[mode]
        with self.engine.transaction(outcome_of_writing(table, mode)):
            engine.rows(f"{statement}\n{rows.query}")
