"""Sends a DuckDB query's rows to an ordinary table of the other database."""

from collections.abc import Iterator, Sequence
from datetime import UTC
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from sqlmine.engine import DuckEngine, Relation
from sqlmine.engine.duck import translated_errors
from sqlmine.messages import Error, quoted
from sqlmine.store.remote import postgres
from sqlmine.store.remote.reading import BATCH_CELLS

_WIDE_INTEGERS = ("UBIGINT", "HUGEINT", "UHUGEINT")
_TYPES: dict[str, sa.types.TypeEngine[Any]] = {
    "BOOLEAN": sa.Boolean(),
    **dict.fromkeys(["TINYINT", "UTINYINT", "SMALLINT"], sa.SmallInteger()),
    **dict.fromkeys(["USMALLINT", "INTEGER"], sa.Integer()),
    **dict.fromkeys(["UINTEGER", "BIGINT"], sa.BigInteger()),
    **dict.fromkeys(["FLOAT", "DOUBLE"], sa.Double()),
    **dict.fromkeys(["TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"], sa.DateTime()),
    "TIMESTAMP WITH TIME ZONE": sa.DateTime(timezone=True),
    "DATE": sa.Date(),
    "TIME": sa.Time(),
    "BLOB": sa.LargeBinary(),
    "VARCHAR": sa.Text(),
}


class Outgoing:
    """A query's rows, in the nearest types that the other database has."""

    def __init__(self, engine: DuckEngine, connection: sa.Connection, query: Relation) -> None:
        self._engine, self._connection, self._query = engine, connection, query
        self._dialect = connection.dialect.name
        self._values: list[str] = []
        self.types: dict[str, sa.types.TypeEngine[Any]] = {}
        for name, kind in engine.columns(query).items():
            value, self.types[name] = self._converted(name, kind)
            self._values.append(value)

    def create(self, name: str, *constraints: sa.Constraint, comment: str | None = None) -> None:
        """Make a table of these rows."""
        limit = self._connection.dialect.max_identifier_length
        for each in (name, *self.types):
            if len(each.encode()) > limit:
                raise Error(f"{quoted(each)} is too long: names here have up to {limit} bytes.")
        columns = [sa.Column(column, kind) for column, kind in self.types.items()]
        table = sa.Table(name, sa.MetaData(), *columns, *constraints, comment=comment)
        table.create(self._connection)
        self.insert(name, list(self.types))

    def insert(self, name: str, columns: Sequence[str]) -> None:
        # JSON is already text, and must not be encoded again.
        kinds = [None if isinstance(kind, sa.JSON) else kind for kind in self.types.values()]
        table = sa.table(name, *map(sa.column, columns, kinds))
        if postgres.can_copy(self._connection):
            postgres.copy_in(self._connection, table, self._batches())
            return
        for rows in self._batches():
            records = [dict(zip(columns, row, strict=True)) for row in rows]
            self._connection.execute(table.insert(), records)

    def _batches(self) -> Iterator[Sequence[Sequence[Any]]]:
        zoned = [getattr(kind, "timezone", False) for kind in self.types.values()]
        query = f"SELECT {', '.join(self._values)} FROM {self._query}"
        self._engine.show_sql(query)
        done = 0
        with translated_errors():
            cursor = self._engine.connection.execute(query)
            while rows := cursor.fetchmany(BATCH_CELLS // len(zoned)):
                yield [_in_utc(row, zoned) for row in rows] if any(zoned) else rows
                self._engine.progress(f"Writing: {(done := done + len(rows)):,} rows")

    def _converted(self, name: str, kind: str) -> tuple[str, sa.types.TypeEngine[Any]]:
        """What to select for a column, and the type that it takes."""
        column, is_postgres = self._engine.name(name), self._dialect == "postgresql"
        if _is_nested(kind):
            element = kind.rpartition("[")[0]
            if is_postgres and element and not _is_nested(element) and "ZONE" not in element:
                simple = self._simple(element)
                return f"{column}::{element if simple else 'VARCHAR'}[]", sa.ARRAY(
                    simple or sa.Text
                )
            return f"to_json({column})::VARCHAR", JSONB() if is_postgres else sa.JSON()
        if kind in _WIDE_INTEGERS and not self._engine.fetch(
            "store/misfit", rows=self._query, column=name, given=kind, wanted="BIGINT"
        ):
            return column, sa.BigInteger()
        if kind == "TIMESTAMP WITH TIME ZONE":
            return f"timezone('UTC', {column})", _TYPES[kind]
        if kind in ("FLOAT", "DOUBLE") and self._dialect not in ("postgresql", "sqlite"):
            return f"CASE WHEN isfinite({column}) THEN {column} END", _TYPES[kind]
        simple = self._simple(kind)
        return (column, simple) if simple else (f"{column}::VARCHAR", sa.Text())

    def _simple(self, kind: str) -> sa.types.TypeEngine[Any] | None:
        if kind.startswith("DECIMAL"):
            precision, scale = map(int, kind.removeprefix("DECIMAL").strip("()").split(","))
            return sa.Numeric(precision, scale)
        if kind == "UUID" and self._dialect == "postgresql":
            return sa.Uuid()
        # SQLite would round these to doubles, so there they are text.
        if kind in _WIDE_INTEGERS and self._dialect != "sqlite":
            return sa.Numeric(20 if kind == "UBIGINT" else 39, 0)
        return _TYPES.get(kind)


def _is_nested(kind: str) -> bool:
    return kind.endswith("]") or kind.startswith(("STRUCT", "MAP", "JSON"))


def _in_utc(row: Sequence[Any], zoned: Sequence[bool]) -> list[Any]:
    return [v.replace(tzinfo=UTC) if z and v else v for v, z in zip(row, zoned, strict=True)]
