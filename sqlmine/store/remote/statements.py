"""Runs the user's SQL, and reads the user's tables, in the other database's own dialect."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import sqlalchemy as sa

from sqlmine.engine import DuckEngine, Table
from sqlmine.messages import Error
from sqlmine.store.base import ColumnChoice, is_query
from sqlmine.store.remote import postgres, reading


def verbatim(sql: str) -> sa.TextClause:
    """SQL in which a colon is not the start of a parameter."""
    return sa.text(sql.replace(":", "\\:"))


def pull(
    engine: DuckEngine,
    connection: sa.Connection,
    source: sa.FromClause | sa.TextClause,
    where: str | None,
    choose: ColumnChoice,
) -> Table:
    """Copy the chosen columns of the rows that meet `where` into a scratch table."""
    columns: Mapping[str, sa.ColumnElement[Any]]
    if isinstance(source, sa.FromClause) and source.columns:
        columns = {str(column.name): column for column in source.columns}
    else:
        probe = sa.select(sa.text("*")).select_from(source).where(sa.text("1 = 0"))
        with connection.execute(probe) as result:
            names = result.keys()
        columns = {name: sa.column(sa.quoted_name(name, True)) for name in names}
    # With no column chosen, the rows are still to be counted.
    chosen = choose(list(columns)) or list(columns)[:1]
    statement = sa.select(*(columns[name] for name in chosen)).select_from(source)
    if where is not None:
        statement = statement.where(verbatim(f"(\n{where}\n)"))
    compiled = statement.compile(connection)
    engine.show_sql(str(compiled))
    if postgres.can_copy(connection) and not compiled.params:
        return postgres.copy_out(engine, connection, statement)
    declared = {name: column.type for name, column in columns.items()}
    if isinstance(source, sa.TableClause) and not source.columns:
        found = sa.inspect(connection).get_columns(source.name, source.schema)
        declared = {column["name"]: column["type"] for column in found}
    with connection.execute(statement.execution_options(stream_results=True)) as result:
        return reading.fetch(engine, result, declared)


def run(engine: DuckEngine, connection: sa.Connection, sql: str) -> Table | None:
    """Run statements, and keep the rows of the last, if it gives any."""
    engine.show_sql(sql)
    *earlier, last = _split(sql) if connection.dialect.name == "sqlite" else [sql]
    for statement in earlier:
        connection.exec_driver_sql(statement).close()
    streams = is_one_select(engine, last)
    if postgres.can_copy(connection) and not streams:
        sa.event.listen(connection, "after_cursor_execute", _skip_to_last_result)
    options = {"no_parameters": True, "stream_results": streams}
    with connection.exec_driver_sql(last, execution_options=options) as result:
        return reading.fetch(engine, result, {}) if result.returns_rows else None


def is_one_select(engine: DuckEngine, sql: str) -> bool:
    """False also for SQL that only the other database can parse."""
    with suppress(Error):
        return is_query(sql) and engine.is_query(sql)
    return False


def _skip_to_last_result(connection: sa.Connection, cursor: Any, *details: object) -> None:
    while cursor.nextset():
        pass


def _split(sql: str) -> Iterator[str]:
    """SQLite's driver takes one statement at a time."""
    start = 0
    for end, character in enumerate(sql.rstrip("; \t\r\n"), 1):
        if character == ";" and sqlite3.complete_statement(sql[start:end]):
            yield sql[start:end]
            start = end
    yield sql[start:]
