"""PostgreSQL's COPY, through psycopg: many times quicker than rows as Python objects."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlalchemy as sa

from sqlmine.engine import DuckEngine, Relation, Table
from sqlmine.store.remote import reading

_TYPES = {
    "bool": "BOOLEAN",
    "int2": "SMALLINT",
    "int4": "INTEGER",
    "int8": "BIGINT",
    "float4": "FLOAT",
    "float8": "DOUBLE",
    "date": "DATE",
    "time": "TIME",
    "timestamp": "TIMESTAMP",
    "timestamptz": "TIMESTAMPTZ",
    "uuid": "UUID",
    "bytea": "BLOB",
}
_SHORTEST_LINE_LIMIT = 2**21


def can_copy(connection: sa.Connection) -> bool:
    return connection.dialect.driver == "psycopg"


def copy_out(engine: DuckEngine, connection: sa.Connection, statement: sa.Select[Any]) -> Table:
    """Fetch a statement that has no parameters."""
    query = str(statement.compile(connection)).replace("%%", "%")
    with TemporaryDirectory(prefix="sqlmine-") as folder, _cursor(connection) as cursor:
        cursor.execute("SET LOCAL datestyle = ISO; SET LOCAL bytea_output = hex")
        cursor.execute("SET LOCAL extra_float_digits = 3")
        columns = cursor.execute(f"SELECT * FROM ({query}) AS source LIMIT 0").description
        arrays = cursor.execute("SELECT oid FROM pg_type WHERE typcategory = 'A'").fetchall()
        is_array = [(column.type_code,) in arrays for column in columns]
        texts = reading.text_columns(len(columns))
        values = [f"to_json({t})" if a else t for t, a in zip(texts, is_array, strict=True)]
        # A lone NULL would be a blank line, so each row ends in one more, empty field.
        command = (
            f"COPY (SELECT {', '.join(values)}, NULL FROM ({query}) AS source ({', '.join(texts)}))"
            " TO STDOUT (FORMAT csv, ENCODING 'UTF8')"
        )
        path, longest = Path(folder, "rows.csv"), _SHORTEST_LINE_LIMIT
        with path.open("wb") as file, cursor.copy(command) as copy:
            for row in _rows(cursor.connection.pgconn, copy):
                if (length := file.write(row)) > longest:
                    longest = length
        choices = [_choices(c.type_display, a) for c, a in zip(columns, is_array, strict=True)]
        scan = Relation.named(
            engine.render("remote/copied", path=path, texts=texts, longest=longest)
        )
        return reading.typed(engine, scan, [column.name for column in columns], choices)


def copy_in(
    connection: sa.Connection, table: sa.TableClause, batches: Iterable[Sequence[Sequence[Any]]]
) -> None:
    name, *columns = ('"' + each.name.replace('"', '""') + '"' for each in (table, *table.columns))
    command = f"COPY {name} ({', '.join(columns)}) FROM STDIN"
    with _cursor(connection) as cursor, cursor.copy(command) as copy:
        for rows in batches:
            for row in rows:
                copy.write_row(row)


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
def _cursor(connection: sa.Connection) -> Iterator[Any]:
    """The driver's own cursor. SQLAlchemy does not see its failures, so tell it of a lost line."""
    driver: Any = connection.connection.driver_connection
    try:
        with driver.cursor() as cursor:
            yield cursor
    except connection.dialect.loaded_dbapi.Error as error:
        if not driver.broken:
            raise
        connection.invalidate()
        raise sa.exc.DBAPIError(None, None, error, connection_invalidated=True) from None


def _choices(declared: str, is_array: bool) -> list[str]:
    base = re.split(r"[(\[]", declared)[0]
    if base in ("json", "jsonb") and not is_array:
        return reading.JSON_VALUE
    kinds = [_TYPES.get(base, "VARCHAR")]
    if base == "numeric":
        digits = [int(number) for number in re.findall(r"\d+", declared)]
        fits = len(digits) == 2 and digits[1] <= digits[0] <= 38
        kinds = [f"DECIMAL({digits[0]},{digits[1]})", "DOUBLE"] if fits else reading.EXACT_NUMBER
    return [*(f"{kind}[]" for kind in kinds), "VARCHAR"] if is_array else kinds
