"""Saved results in another database: sqlmine's own three tables, and the public ones."""

from contextlib import closing
from uuid import uuid4

import sqlalchemy as sa
from sqlalchemy.dialects import mysql

from sqlmine.engine import DuckEngine, Relation, Table
from sqlmine.messages import Error, folded, quoted
from sqlmine.store.formats import FORMAT_VERSION, MARK
from sqlmine.store.remote import parts
from sqlmine.store.remote.change import Change
from sqlmine.store.remote.sessions import Session
from sqlmine.store.remote.writing import Outgoing
from sqlmine.store.saved import Contents, Saved

# Not every database has schemas, nor may every user make one, so our tables share a prefix.
PREFIX = "_sqlmine_"

_LONG_TEXT = sa.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
_LONG_BYTES = sa.LargeBinary().with_variant(sa.LargeBinary(parts.PIECE_BYTES), "mysql", "mariadb")

_FORMAT = sa.Table(f"{PREFIX}format", sa.MetaData(), sa.Column("version", sa.Integer))
_RESULTS = sa.Table(
    f"{PREFIX}results",
    sa.MetaData(),
    sa.Column("name", sa.String(255), primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("details", _LONG_TEXT, nullable=False),
)
_PIECES = sa.Table(
    f"{PREFIX}parts",
    sa.MetaData(),
    sa.Column("name", sa.String(255), primary_key=True),
    sa.Column("part", sa.String(255), primary_key=True),
    sa.Column("piece", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("data", _LONG_BYTES),
)

# Where tables have no comments, the name of a constraint marks ours.
_CONSTRAINT = "made_by_sqlmine"


def version(session: Session) -> int | None:
    if not session.has_table(_FORMAT.name):
        return None
    return int(session.connection.execute(_FORMAT.select()).scalar_one())


def entries(session: Session) -> list[tuple[str, str, str]]:
    if not session.has_table(_RESULTS.name):
        return []
    return [(r.name, r.kind, r.details) for r in session.connection.execute(_RESULTS.select())]


def read_part(engine: DuckEngine, session: Session, name: str, part: str) -> Table:
    query = sa.select(_PIECES.c.data).filter_by(name=name, part=part).order_by(_PIECES.c.piece)
    with session.connection.execute(query.execution_options(yield_per=1)) as result:
        pieces = result.scalars()
        if (header := next(pieces, None)) is None:
            raise Error(f"The saved result {quoted(name)} is incomplete. Save it again.")
        return parts.assembled(engine, header, pieces)


def view_part(suffix: str) -> str:
    """A public table has only the nearest types, so sqlmine keeps a copy to read, as this part."""
    return f"view of {suffix}"


def is_marked(session: Session, table: str) -> bool:
    """Whether sqlmine made this table, under whatever name."""
    if not session.is_ordinary_table(table):
        return False
    if session.connection.dialect.supports_comments:
        return session.inspector.get_table_comment(table, session.schema)["text"] == MARK
    constraints = session.inspector.get_check_constraints(table, session.schema)
    return any(_CONSTRAINT in str(each["name"]) for each in constraints)


class Edit:
    """Removes and adds saved results, as part of a change."""

    def __init__(self, engine: DuckEngine, change: Change) -> None:
        self._engine, self._change, self._session = engine, change, change.session
        self._execute = change.session.connection.execute
        self._results, self._pieces = change.edit(_RESULTS), change.edit(_PIECES)

    def remove(self, name: str) -> None:
        """Looked up anew, since another writer may have come first."""
        for row in entries(self._session):
            if folded(row[0]) != folded(name):
                continue
            saved = Saved.from_row(*row)
            for public in saved.public_names:
                if is_marked(self._session, public):
                    self._change.drop(public)
            for table in (self._pieces, self._results):
                self._execute(table.delete().filter_by(name=saved.name))

    def add(self, saved: Saved, contents: Contents) -> None:
        self._mark_format()
        self._execute(self._results.insert().values(saved.to_row()))
        for part, rows in contents.parts.items():
            self._add_part(saved.name, part, rows)
        for suffix, rows in contents.views(contents.parts).items():
            view = self._engine.store(rows, suffix)
            self._add_part(saved.name, view_part(suffix), view)
            self._publish(saved.public_name(suffix), view)
            self._engine.drop(view)

    def _mark_format(self) -> None:
        if (version(self._session) or 0) < FORMAT_VERSION:
            table = self._change.edit(_FORMAT)
            self._execute(table.delete())
            self._execute(table.insert().values(version=FORMAT_VERSION))

    def _add_part(self, name: str, part: str, rows: Relation) -> None:
        insert = self._pieces.insert().values(name=name, part=part)
        with closing(parts.pieces(self._engine, rows)) as pieces:
            for number, data in enumerate(pieces):
                self._execute(insert, {"piece": number, "data": data})

    def _publish(self, name: str, view: Table) -> None:
        engine, types = self._engine, self._session.types
        public = engine.query("remote/public", rows=view, columns=engine.columns(view), types=types)
        rows = Outgoing.to_new_table(engine, types, public)
        if self._session.connection.dialect.supports_comments:
            table = rows.table(name, comment=MARK)
        else:
            table = rows.table(
                name, sa.CheckConstraint("1 = 1", f"{_CONSTRAINT}_{uuid4().hex[:8]}")
            )
        rows.insert(self._session, self._change.create(table).name)
