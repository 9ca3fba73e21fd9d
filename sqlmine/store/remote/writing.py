"""Sends rows to an ordinary table of the other database, or refuses a value that would change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import sqlalchemy as sa

from sqlmine.engine import DuckEngine, Relation
from sqlmine.engine.duck import translated_errors
from sqlmine.messages import Error, note, quoted
from sqlmine.store import refusals
from sqlmine.store.remote import copying
from sqlmine.store.remote.columns import ZONED, ColumnTypes, Room, SqlType
from sqlmine.store.remote.reading import BATCH_CELLS
from sqlmine.store.remote.sessions import Session, spelling

_LONGEST_VALUE_SHOWN = 60


@dataclass(frozen=True)
class Route:
    """The way of one column of ours into one of the other database."""

    name: str
    given: str
    target: str
    target_type: SqlType
    room: Room


@dataclass(frozen=True)
class Outgoing:
    """Rows whose every value is known to survive the journey."""

    engine: DuckEngine
    types: ColumnTypes
    rows: Relation
    routes: Sequence[Route]

    @classmethod
    def to_new_table(cls, engine: DuckEngine, types: ColumnTypes, rows: Relation) -> Self:
        """Each column takes the nearest type that keeps all its values."""
        routes = []
        for name, given in engine.columns(rows).items():
            options = types.options_for(given)
            for option in options:
                route = Route(name, given, name, option, types.room_in(option) or Room("VARCHAR"))
                if (changed := _changed_value(engine, types, rows, route)) is None:
                    break
            else:
                raise Error(
                    f"This database cannot keep the value {changed} of the column {quoted(name)}. "
                    "Make the column text, or leave that row out."
                )
            if option is not options[0] and isinstance(option, sa.Text):
                note(f"{quoted(name)} is stored as text: this database would round its numbers.")
            routes.append(route)
        return cls(engine, types, rows, routes)

    @classmethod
    def to_table(cls, engine: DuckEngine, session: Session, rows: Relation, table: str) -> Self:
        """Columns are matched by name."""
        types, existing = session.types, session.column_types(table, session.schema)
        incoming = engine.columns(rows)
        if extra := [name for name in incoming if spelling(name, existing) is None]:
            raise refusals.no_such_columns(table, extra)
        routes = []
        for name, given in incoming.items():
            target = spelling(name, existing) or name
            if given == ZONED and session.shifts_utc(existing[target]):
                reason = (
                    "takes times in the server's time zone. "
                    "Give them in that zone, as plain timestamps."
                )
                raise refusals.cannot_append(table, name, reason)
            room = types.room_in(existing[target]) or types.room_in(types.options_for(given)[-1])
            route = Route(name, given, target, existing[target], room or Room("VARCHAR"))
            if (changed := _changed_value(engine, types, rows, route)) is not None:
                declared = _declaration(session, existing[target])
                reason = f"is {declared}, which would change the value {changed}."
                raise refusals.cannot_append(table, name, reason)
            routes.append(route)
        return cls(engine, types, rows, routes)

    def table(self, name: str, *constraints: sa.Constraint, comment: str | None = None) -> sa.Table:
        """The definition of a table for these rows."""
        columns = [sa.Column(route.target, route.target_type) for route in self.routes]
        return sa.Table(name, sa.MetaData(), *columns, *constraints, comment=comment)

    def insert(self, session: Session, table: str) -> None:
        if copying.is_possible(session):
            copying.copy_in(session, table, [each.target for each in self.routes], self._batches())
            return
        # Numbered keys, since a column's name may be no name for a parameter.
        columns = {f"value_{number}": route for number, route in enumerate(self.routes)}
        definitions = [sa.Column(r.target, _bound_as(r), key=key) for key, r in columns.items()]
        statement = sa.Table(table, sa.MetaData(), *definitions).insert()
        for rows in self._batches():
            records = [dict(zip(columns, row, strict=True)) for row in rows]
            session.connection.execute(statement, records)

    def _batches(self) -> Iterator[Sequence[Sequence[Any]]]:
        engine = self.engine
        query = engine.render("remote/sent", rows=self.rows, routes=self.routes, types=self.types)
        engine.show_sql(query)
        done = 0
        with translated_errors():
            cursor = engine.connection.execute(query)
            while rows := cursor.fetchmany(BATCH_CELLS // len(self.routes)):
                yield rows
                engine.progress(f"Writing: {(done := done + len(rows)):,} rows")


def _changed_value(
    engine: DuckEngine, types: ColumnTypes, rows: Relation, route: Route
) -> str | None:
    """A value that would not arrive as it is, fit to be shown."""
    found = engine.fetch("remote/changed", rows=rows, route=route, types=types)
    if not found:
        return None
    [(value,)] = found
    is_long = len(value) > _LONGEST_VALUE_SHOWN
    return quoted(f"{value[:_LONGEST_VALUE_SHOWN]}…" if is_long else value)


def _bound_as(route: Route) -> SqlType:
    """Values are ready to send, and must not be encoded again. An array only needs its cast."""
    return route.target_type if route.room.type == "LIST" else sa.types.NullType()


def _declaration(session: Session, column: SqlType) -> str:
    if isinstance(column, sa.types.NullType):
        return "of an unknown type"
    return column.compile(session.connection.dialect)
