"""Tables and saved results in another database."""

import re
from typing import Any, Literal, Self
from uuid import uuid4

import sqlalchemy as sa

from sqlmine.engine import DuckEngine, Relation
from sqlmine.engine.duck import only_reads
from sqlmine.messages import Error, folded, quoted
from sqlmine.store.base import (
    FORMAT_VERSION,
    ColumnChoice,
    Contents,
    Saved,
    Store,
    WriteMode,
    is_query,
)
from sqlmine.store.remote import parts, statements
from sqlmine.store.remote.link import Link
from sqlmine.store.remote.writing import Outgoing

# Not every database has schemas, nor may every user make one, so our tables share a prefix.
_PREFIX = "_sqlmine_"
_FORMAT = sa.Table(f"{_PREFIX}format", sa.MetaData(), sa.Column("version", sa.Integer))
_RESULTS = sa.Table(
    f"{_PREFIX}results",
    sa.MetaData(),
    sa.Column("name", sa.String(255), primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("details", sa.Text, nullable=False),
)

# Marks our public tables: as a comment, or where there are none, as a constraint's name.
_COMMENT, _CONSTRAINT = "Made by sqlmine", "made_by_sqlmine"


class RemoteStore(Store):
    engine: DuckEngine

    def __init__(self, engine: DuckEngine, link: Link, *, read_only: bool) -> None:
        super().__init__(engine)
        self._link = link
        self._read_only = read_only

    @classmethod
    def connect(cls, engine: DuckEngine, target: object, *, read_only: bool) -> Self:
        """Take over `engine`, and check that the URL or SQLAlchemy Engine can be reached."""
        try:
            link = Link(target)
            with link.transaction():
                return cls(engine, link, read_only=read_only)
        except BaseException:
            engine.close()
            raise

    def close(self) -> None:
        self._link.close()
        super().close()

    def can_read(self, source: object) -> bool:
        return isinstance(source, str | sa.FromClause | sa.SelectBase)

    def table_names(self) -> list[str]:
        with self._link.transaction() as connection:
            return sorted(name for name in _names(connection) if not name.startswith(_PREFIX))

    def missing_table(self, name: str) -> Error:
        if file := self._link.missing_file:
            return Error(f"There is no file {quoted(name)}, and no database {quoted(file)}.")
        return super().missing_table(name)

    def read(self, source: Any, where: str | None, choose: ColumnChoice) -> Relation:
        if isinstance(source, sa.SelectBase):
            source = source.subquery("source")
        elif isinstance(source, str) and is_query(source):
            source = statements.verbatim(f"(\n{source.strip().rstrip(';')}\n) source")
        elif isinstance(source, str):
            source = self._resolve(source)
        with self._link.transaction() as connection:
            return statements.pull(self.engine, connection, source, where, choose)

    def part(self, saved: Saved, part: str) -> Relation:
        with self._link.transaction() as connection:
            return parts.read(self.engine, connection, saved.name, part)

    def view(self, saved: Saved, suffix: str) -> Relation:
        return self.part(saved, _view_part(suffix))

    def run(self, sql: str) -> Relation | None:
        # A SELECT may call a function that writes, but it is no reason to create a file.
        is_idle = self._link.missing_file and is_query(sql) and only_reads(sql)
        with self._link.transaction(writes=not (self._read_only or is_idle)) as connection:
            return statements.run(self.engine, connection, sql)

    def check_can_write(self, table: str, mode: WriteMode, source: object = None) -> None:
        """Replacing a table that the source reads would lose the job's input."""
        super().check_can_write(table, mode, source)
        if mode == "replace" and self.can_read(source):
            text = str(sa.select(source) if isinstance(source, sa.FromClause) else source)
            query = text if is_query(text) else f"FROM {text}"
            reads = rf"\b(from|join)\s+(\S+\.)?[\"`\[]?{re.escape(table)}(?![\w.])"
            if re.search(reads, query, re.IGNORECASE):
                super().check_can_write(table, mode, table)

    def save(self, name: str, contents: Contents, source: object) -> Saved:
        """Macros are DuckDB's own, so they are left out."""
        kept = Contents(contents.kind, contents.settings, contents.parts, contents.views)
        return super().save(name, kept, source)

    def _resolve(self, name: str) -> sa.TableClause:
        """A name as it stands, or else as schema.table."""
        schema, _, rest = name.partition(".")
        with self._link.transaction() as connection:
            if found := _spelling(name, _names(connection)):
                return sa.table(found)
            schemas = sa.inspect(connection).get_schema_names()
            if (home := _spelling(schema, schemas)) and (
                found := _spelling(rest, _names(connection, home))
            ):
                return sa.table(found, schema=home)
            if sa.inspect(connection).has_table(name):  # further along the search path
                return sa.table(name)
        raise self.missing_table(name)

    def _version(self) -> int | None:
        with self._link.transaction() as connection:
            if not sa.inspect(connection).has_table(_FORMAT.name):
                return None
            return int(connection.execute(_FORMAT.select()).scalar_one())

    def _register(self) -> list[tuple[str, str, str]]:
        with self._link.transaction() as connection:
            return [(r.name, r.kind, r.details) for r in connection.execute(_RESULTS.select())]

    def _require_writable(self) -> None:
        if self._read_only:
            raise Error("The database is open read-only, so nothing can be stored in it.")

    def _owner(self, name: str) -> Literal["user", "sqlmine"] | None:
        if folded(name).startswith(_PREFIX):
            return "sqlmine"
        with self._link.transaction() as connection:
            if (found := _spelling(name, _names(connection))) is None:
                return None
            is_marked = _is_marked(connection, found)
        # A table that the user renamed still has the mark.
        is_ours = is_marked and any(found in saved.public_names for saved in self.entries())
        return "sqlmine" if is_ours else "user"

    def _replace(self, old: Saved | None, new: tuple[Saved, Contents] | None) -> None:
        with self._link.transaction(writes=True) as connection:
            if not sa.inspect(connection).has_table(_FORMAT.name):
                for table in (_FORMAT, _RESULTS, parts.PIECES):
                    table.create(connection)
                connection.execute(_FORMAT.insert().values(version=FORMAT_VERSION))
            if old is not None:
                _remove(connection, old)
            if new is not None:
                self._add(connection, *new)

    def _add(self, connection: sa.Connection, saved: Saved, contents: Contents) -> None:
        engine = self.engine
        connection.execute(_RESULTS.insert().values(saved.to_row()))
        for part, query in contents.parts.items():
            parts.write(engine, connection, saved.name, part, query)
        for suffix, query in contents.views(contents.parts).items():
            view = engine.store(query, suffix)
            # The public table has only the nearest types, so sqlmine keeps a copy to read.
            parts.write(engine, connection, saved.name, _view_part(suffix), view)
            rows, name = Outgoing(engine, connection, view), saved.public_name(suffix)
            if connection.dialect.supports_comments:
                rows.create(name, comment=_COMMENT)
            else:
                rows.create(name, sa.CheckConstraint("1 = 1", f"{_CONSTRAINT}_{uuid4().hex[:8]}"))
            engine.drop(view)

    def _write(self, table: str, query: Relation, mode: WriteMode) -> None:
        if mode == "append":
            self._check_fits(table, query)
        with self._link.transaction(writes=True) as connection:
            rows, inspector = Outgoing(self.engine, connection, query), sa.inspect(connection)
            if mode != "create":
                if (found := _spelling(table, inspector.get_table_names())) is None:
                    raise Error(f"{quoted(table)} is not an ordinary table. Choose another name.")
                table = found
            if mode == "append":
                columns = [column["name"] for column in inspector.get_columns(table)]
                rows.insert(table, [_spelling(name, columns) or name for name in rows.types])
                return
            if mode == "replace":
                _drop(connection, table)
            rows.create(table)


def _view_part(suffix: str) -> str:
    return f"view of {suffix}"


def _names(connection: sa.Connection, schema: str | None = None) -> list[str]:
    inspector = sa.inspect(connection)
    names = inspector.get_table_names(schema) + inspector.get_view_names(schema)
    if connection.dialect.name == "postgresql":
        names += inspector.get_materialized_view_names(schema)
    return names


def _spelling(name: str, known: list[str]) -> str | None:
    """The name as the database spells it."""
    return name if name in known else next((n for n in known if folded(n) == folded(name)), None)


def _is_marked(connection: sa.Connection, table: str) -> bool:
    inspector = sa.inspect(connection)
    if connection.dialect.supports_comments:
        return inspector.get_table_comment(table)["text"] == _COMMENT
    return any(_CONSTRAINT in str(each["name"]) for each in inspector.get_check_constraints(table))


def _drop(connection: sa.Connection, table: str) -> None:
    sa.Table(table, sa.MetaData()).drop(connection)


def _remove(connection: sa.Connection, saved: Saved) -> None:
    tables = sa.inspect(connection).get_table_names()
    for name in saved.public_names:
        if name in tables and _is_marked(connection, name):
            _drop(connection, name)
    for table in (parts.PIECES, _RESULTS):
        connection.execute(table.delete().filter_by(name=saved.name))
