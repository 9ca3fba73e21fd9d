"""Runs the user's SQL, and reads the user's tables, in the other database's own dialect."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import sqlalchemy as sa

from sqlmine.engine import DuckEngine, Table
from sqlmine.messages import Error, quoted
from sqlmine.store.base import ColumnChoice
from sqlmine.store.origin import is_query
from sqlmine.store.remote import copying, reading
from sqlmine.store.remote.commits import Commits
from sqlmine.store.remote.sessions import Session, spelling

Source = sa.FromClause | sa.TextClause

# SQLAlchemy's own conversion of these rounds numbers, and fails on dates that Python lacks.
_CONVERTED_BY_US = (sa.Numeric, sa.Float, sa.Boolean, sa.Date, sa.DateTime, sa.Time, sa.JSON)
_ALL_ROWS = 2**63 - 1


def verbatim(sql: str) -> sa.TextClause:
    """SQL in which a colon is not the start of a parameter."""
    return sa.text(sql.replace(":", "\\:"))


def resolve(session: Session, source: Any) -> Source | None:
    """What to select from, for a name, a query or SQLAlchemy's objects. None if there is none."""
    if isinstance(source, sa.GenerativeSelect) and session.forgets_order(session.text_of(source)):
        source = source.limit(_ALL_ROWS)
    if not isinstance(source, str):
        return as_from(source)
    if is_query(source):
        query = source.strip().rstrip(";")
        limit = f"LIMIT {_ALL_ROWS}\n" if session.forgets_order(query) else ""
        return verbatim(f"(\n{query}\n{limit}) source")
    return _table_named(session, source)


def as_from(source: sa.FromClause | sa.SelectBase) -> sa.FromClause:
    return source.subquery("source") if isinstance(source, sa.SelectBase) else source


def selection(source: Source, where: str | None, *columns: Any) -> sa.Select[Any]:
    statement = sa.select(*columns or [sa.text("*")]).select_from(source)
    return statement if where is None else statement.where(verbatim(f"(\n{where}\n)"))


def pull(
    engine: DuckEngine, session: Session, source: Source, where: str | None, choose: ColumnChoice
) -> Table:
    """Copy the chosen columns of the rows that meet `where` into a scratch table."""
    columns = _columns(session, source)
    # With no column chosen, the rows are still to be counted.
    chosen = choose(list(columns)) or list(columns)[:1]
    statement = selection(source, where, *(columns[name] for name in chosen))
    compiled = statement.compile(session.connection)
    engine.show_sql(str(compiled))
    if copying.is_possible(session) and not compiled.params:
        return copying.copy_out(engine, session, statement)
    declared = _declared_types(session, source)
    session.before_fetching()
    with session.connection.execute(statement.execution_options(stream_results=True)) as result:
        described = _described(session, result)
        return reading.fetch(engine, result, described, [declared.get(name) for name in chosen])


def run(engine: DuckEngine, session: Session, sql: str) -> Table | None:
    """Run statements, and keep the rows of the last, if it gives any."""
    engine.show_sql(sql)
    *earlier, last = session.split(sql)
    commits = Commits(session)
    for statement in earlier:
        with commits.noted(statement):
            session.execute(statement).close()
    session.before_fetching()
    streams = is_one_select(engine, last)
    with commits.noted(last, is_last=True), session.execute(last, streams=streams) as result:
        if not result.returns_rows:
            return None
        described = _described(session, result)
        return reading.fetch(engine, result, described, [None] * len(described))


def require_only_reads(session: Session, sql: str) -> None:
    """A read-only transaction refuses changes, but not the statements that would end it."""
    from sqlmine.store.remote import scripts

    for word in scripts.first_words(sql, session.dialect):
        if word not in session.reading_words:
            raise Error(f"The database is open read-only, so it cannot run {quoted(word)}.")


def is_one_select(engine: DuckEngine, sql: str) -> bool:
    """False also for SQL that only the other database can parse."""
    with suppress(Error):
        return is_query(sql) and engine.is_query(sql)
    return False


def _table_named(session: Session, name: str) -> sa.TableClause | None:
    """A name as it stands, or else as schema.table."""
    if found := session.find(name):
        return sa.table(found, schema=session.schema)
    prefix, _, rest = name.partition(".")
    schema = spelling(session.translated(prefix) or "", session.schemas())
    if schema and (found := spelling(rest, session.names(schema))):
        return sa.table(found, schema=schema)
    # Such as a temporary table, or one of the system's.
    return sa.table(name, schema=session.schema) if session.has_table(name) else None


def _columns(session: Session, source: Source) -> dict[str, sa.ColumnElement[Any]]:
    """What to select for each of a source's columns."""
    known = list(source.columns) if isinstance(source, sa.FromClause) else []
    with session.connection.execute(selection(source, "1 = 0", *known)) as probe:
        descriptions = list(probe.cursor.description)
        names = probe.keys()
    columns = known or [sa.column(sa.quoted_name(name, True)) for name in names]
    return {
        str(column.name): session.whole(_unconverted(session, column), description)
        for column, description in zip(columns, descriptions, strict=True)
    }


def _unconverted(session: Session, column: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    """Without SQLAlchemy's conversion in Python, where that would do harm."""
    arrives_as_text = copying.is_possible(session) and column.type.column_expression(column) is None
    if arrives_as_text or isinstance(column.type, _CONVERTED_BY_US):
        return sa.type_coerce(column, sa.types.NullType()).label(column.name)
    return column


def _declared_types(session: Session, source: Source) -> Mapping[str, object]:
    if isinstance(source, sa.TableClause) and not source.columns:
        return session.column_types(source.name, source.schema)
    if isinstance(source, sa.FromClause):
        return {str(column.name): column.type for column in source.columns}
    return {}


def _described(session: Session, result: sa.CursorResult[Any]) -> list[reading.Arrival | None]:
    return [session.arrival(column) for column in result.cursor.description]
