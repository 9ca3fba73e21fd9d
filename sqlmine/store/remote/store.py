"""Tables and saved results in another database."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, Self

import sqlalchemy as sa

from sqlmine.engine import DuckEngine, Relation
from sqlmine.engine.duck import only_reads
from sqlmine.messages import Error, folded, quoted
from sqlmine.store import refusals
from sqlmine.store.base import ColumnChoice, Store, WriteMode
from sqlmine.store.origin import is_query
from sqlmine.store.remote import register, statements
from sqlmine.store.remote.catalog import RemoteCatalog
from sqlmine.store.remote.link import Link
from sqlmine.store.remote.sessions import Session
from sqlmine.store.remote.writing import Outgoing
from sqlmine.store.saved import Contents, Saved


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

    @cached_property
    def catalog(self) -> RemoteCatalog:
        return RemoteCatalog(self._link)

    def close(self) -> None:
        self._link.close()
        super().close()

    def can_read(self, source: object) -> bool:
        return isinstance(source, str | sa.FromClause | sa.SelectBase)

    def table_names(self) -> list[str]:
        with self._link.transaction() as session:
            names = session.names(session.schema)
        return sorted(name for name in names if not name.startswith(register.PREFIX))

    def missing_table(self, name: str) -> Error:
        if file := self._link.missing_file:
            return Error(f"There is no file {quoted(name)}, and no database {quoted(file)}.")
        return super().missing_table(name)

    def read(self, source: Any, where: str | None, choose: ColumnChoice) -> Relation:
        with self._link.transaction() as session:
            if (resolved := statements.resolve(session, source)) is not None:
                return statements.pull(self.engine, session, resolved, where, choose)
        raise self.missing_table(source)

    def part(self, saved: Saved, part: str) -> Relation:
        with self._link.transaction() as session:
            return register.read_part(self.engine, session, saved.name, part)

    def view(self, saved: Saved, suffix: str) -> Relation:
        return self.part(saved, register.view_part(suffix))

    def run(self, sql: str) -> Relation | None:
        is_select = statements.is_one_select(self.engine, sql)
        needs_no_file = self._link.missing_file and is_query(sql) and only_reads(sql)
        cannot_write = is_select and not self._link.session_type.selects_may_write
        if self._read_only or needs_no_file or cannot_write:
            with self._link.transaction() as session:
                if self._read_only:
                    statements.require_only_reads(session, sql)
                return statements.run(self.engine, session, sql)
        with self._link.transaction("run") as session:
            rows = statements.run(self.engine, session, sql)
            session.commit(None if is_select else "The SQL was run")
        return rows

    def save(self, name: str, contents: Contents, source: object) -> Saved:
        """Macros are DuckDB's own, so they are left out."""
        return super().save(name, replace(contents, macros={}), source)

    def write(self, table: str, rows: Relation, mode: WriteMode) -> None:
        """Whether the table exists is settled later, when it is this writer's turn."""
        self.check_can_write(table, mode)
        self._write(table, rows, mode)

    def _version(self) -> int | None:
        with self._link.transaction() as session:
            return register.version(session)

    def _register(self) -> list[tuple[str, str, str]]:
        with self._link.transaction() as session:
            return register.entries(session)

    def _require_writable(self) -> None:
        if self._read_only:
            raise refusals.read_only()

    def _owner(self, name: str) -> Literal["user", "sqlmine"] | None:
        if folded(name).startswith(register.PREFIX):
            return "sqlmine"
        with self._link.transaction() as session:
            if (found := session.find(name)) is None:
                return None
            is_marked = register.is_marked(session, found)
        # A table that the user renamed still has the mark.
        is_ours = is_marked and any(found in saved.public_names for saved in self.entries())
        return "sqlmine" if is_ours else "user"

    def _replace(self, old: Saved | None, new: tuple[Saved, Contents] | None) -> None:
        with self._link.change(register.PREFIX) as change:
            results = register.Edit(self.engine, change)
            if new is not None:
                saved, contents = new
                results.remove(saved.name)
                results.add(saved, contents)
                change.commit(f"The result {quoted(saved.name)} was saved")
            elif old is not None:
                results.remove(old.name)
                change.commit(f"The result {quoted(old.name)} was dropped")

    def _write(self, table: str, rows: Relation, mode: WriteMode) -> None:
        # Computed once, and before any lock: the rows are checked, and then sent.
        rows = self.engine.store(rows, "outgoing")
        if mode == "append" and self._owner(table):
            with self._link.transaction("change") as session:
                self._append(session, table, rows)
            return
        outgoing = Outgoing.to_new_table(self.engine, self._link.session_type.types, rows)
        with self._link.change(table) as change:
            session = change.session
            if session.find(table) is not None:
                if mode == "create":
                    raise refusals.already_exists(table)
                if mode == "append":  # Another writer has made it meanwhile.
                    self._append(session, table, rows)
                    return
                table = _ordinary_table(session, table)
                change.drop(table)
            outgoing.insert(session, change.create(outgoing.table(table)).name)
            change.commit(_written(table))

    def _append(self, session: Session, table: str, rows: Relation) -> None:
        table = _ordinary_table(session, table)
        if not session.can_roll_back(table):
            raise Error(
                f"Cannot append: {quoted(table)} has no transactions, so a failure would leave "
                f"some of the rows. First run: ALTER TABLE {session.quote(table)} ENGINE=InnoDB"
            )
        Outgoing.to_table(self.engine, session, rows, table).insert(session, table)
        session.commit(_written(table))


def _ordinary_table(session: Session, name: str) -> str:
    found = session.find(name)
    if found is None or not session.is_ordinary_table(found):
        raise refusals.not_an_ordinary_table(name)
    return found


def _written(table: str) -> str:
    return f"The table {quoted(table)} was written"
