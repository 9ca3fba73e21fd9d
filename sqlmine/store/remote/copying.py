"""PostgreSQL's COPY, through psycopg: many times quicker than rows as Python objects."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlalchemy as sa

from sqlmine.engine import DuckEngine, Relation, Table
from sqlmine.store.remote import reading
from sqlmine.store.remote.sessions import Session, postgres

_SHORTEST_LINE_LIMIT = 2**21


def is_possible(session: Session) -> bool:
    return session.has_psycopg


def copy_out(engine: DuckEngine, session: Session, statement: sa.Select[Any]) -> Table:
    """Fetch a statement that has no parameters."""
    query = session.text_of(statement).replace("%%", "%")
    with TemporaryDirectory(prefix="sqlmine-") as folder, _cursor(session) as cursor:
        columns = cursor.execute(f"SELECT * FROM ({query}) AS source LIMIT 0").description
        found = cursor.execute("SELECT oid FROM pg_type WHERE typcategory = 'A'")
        arrays = {oid for (oid,) in found}
        texts = reading.text_columns(len(columns))
        values = [_value(text, column, arrays) for text, column in zip(texts, columns, strict=True)]
        # A lone NULL would be a blank line, so each row ends in one more, empty field.
        command = (
            f"COPY (SELECT {', '.join(values)}, NULL FROM ({query}) AS source ({', '.join(texts)}))"
            " TO STDOUT (FORMAT csv, ENCODING 'UTF8')"
        )
        path = Path(folder, "rows.csv")
        longest = _copy_to_file(cursor, command, path)
        scan = engine.render("remote/copied", path=path, texts=texts, longest=longest)
        arrivals = [postgres.arrival(c.type_display, c.type_code in arrays) for c in columns]
        return reading.typed(engine, Relation.named(scan), [c.name for c in columns], arrivals)


def copy_in(
    session: Session, table: str, columns: Sequence[str], batches: Iterable[Sequence[Sequence[Any]]]
) -> None:
    names = ", ".join(map(session.quote, columns))
    command = f"COPY {session.qualified(table)} ({names}) FROM STDIN"
    with _cursor(session) as cursor, cursor.copy(command) as copy:
        for rows in batches:
            for row in rows:
                copy.write_row(row)


def _value(name: str, column: Any, arrays: set[int]) -> str:
    """An array travels as JSON, in which only a quoted number keeps all its digits."""
    if column.type_code not in arrays:
        return name
    is_numeric = column.type_display.startswith("numeric")
    return f"to_json({name}::text[])" if is_numeric else f"to_json({name})"


def _copy_to_file(cursor: Any, command: str, path: Path) -> int:
    """Return a bound on the bytes of a row."""
    longest = _SHORTEST_LINE_LIMIT
    with path.open("wb") as file, cursor.copy(command) as copy:
        for row in _rows(cursor.connection.pgconn, copy):
            if (length := file.write(row)) > longest:
                longest = length
    return longest


def _rows(wire: Any, copy: Any) -> Iterator[Any]:
    """Take the rows that have already arrived straight from libpq: psycopg's wait costs more."""
    while row := copy.read():
        yield row
        length, row = wire.get_copy_data(1)
        while length > 0:
            yield row
            length, row = wire.get_copy_data(1)
        if length < 0:
            _finish(wire)
            return


def _finish(wire: Any) -> None:
    """A COPY that failed midway ends like any other: only its result tells."""
    from psycopg import errors, pq

    for result in list(iter(wire.get_result, None)):
        if result.status != pq.ExecStatus.COMMAND_OK:
            raise errors.error_from_result(result)


@contextmanager
def _cursor(session: Session) -> Iterator[Any]:
    """The driver's own cursor. SQLAlchemy does not see its failures, so tell it of a lost line."""
    connection, driver = session.connection, session.driver
    try:
        with driver.cursor() as cursor:
            yield cursor
    except connection.dialect.loaded_dbapi.Error as error:
        if not driver.broken:
            raise
        connection.invalidate()
        raise sa.exc.DBAPIError(None, None, error, connection_invalidated=True) from None
