"""SQLite: one writer at a time, and columns that hold anything."""

import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import sqlalchemy as sa

from sqlmine.store.remote.columns import SqliteTypes
from sqlmine.store.remote.sessions.base import Access, Session

# SQLite's own wait is deaf to Ctrl-C, so we wait in short spells.
_SPELL_MILLISECONDS = 200
_ONLY_COMMENTS = re.compile(r"(?>\s|--[^\n]*|/\*.*?\*/)*", re.DOTALL)


class Sqlite(Session):
    dialect = "sqlite"
    types = SqliteTypes()
    isolation = "SERIALIZABLE"
    selects_may_write = False
    reading_words = Session.reading_words | {"PRAGMA"}

    @staticmethod
    def is_lock_timeout(error: BaseException) -> bool:
        return str(error) == "database is locked"

    @staticmethod
    def is_interruption(error: BaseException) -> bool:
        return str(error) == "interrupted"

    @property
    def is_autocommitting(self) -> bool:
        return not self.driver.in_transaction

    def commit(self, outcome: str | None) -> None:
        """A commit waits for readers. Between its tries, a request to stop is heard."""
        self._patiently(partial(super().commit, outcome))

    def _commit(self) -> None:
        self.driver.commit()  # SQLAlchemy would give the transaction up after one failure
        super()._commit()

    def schemas(self) -> list[str]:
        return ["temp", *super().schemas()]

    def search_path(self) -> list[str]:
        return self.schemas()

    def is_ordinary_table(self, name: str) -> bool:
        """A virtual table has no pages of its own."""
        query = f"SELECT 1 FROM {self._catalogue} WHERE name = :name AND rootpage > 0"
        return bool(self.rows(query, name=name))

    def split(self, script: str) -> list[str]:
        statements, start = [], 0
        for end, character in enumerate(script.rstrip("; \t\r\n"), 1):
            if character == ";" and sqlite3.complete_statement(script[start:end]):
                statements.append(script[start:end])
                start = end
        rest = script[start:]
        return statements if statements and _ONLY_COMMENTS.fullmatch(rest) else [*statements, rest]

    @contextmanager
    def _configured(self, access: Access) -> Iterator[None]:
        with self._pragma("busy_timeout", self.wait_seconds * 1000):
            # Python's driver begins only before INSERT and the like, so a DROP would be final.
            if access == "read":
                if not self.driver.in_transaction:
                    self.driver.execute("BEGIN")
                # The first read takes the lock, and the transaction keeps it.
                self._patiently(lambda: self.driver.execute("PRAGMA schema_version").fetchall())
                with self._pragma("query_only", 1):
                    yield
            else:
                self._begin_as_the_only_writer()
                yield

    def _begin_as_the_only_writer(self) -> None:
        """A transaction that reads first, and only then asks to write, is refused at once."""
        if self.driver.in_transaction:  # begun by a hook on the caller's Engine
            self.driver.execute("COMMIT")
        self._patiently(lambda: self.driver.execute("BEGIN IMMEDIATE"))

    def _patiently(self, take_lock: Callable[[], object]) -> None:
        deadline = time.monotonic() + self.wait_seconds
        with self._pragma("busy_timeout", _SPELL_MILLISECONDS):
            while True:
                try:
                    take_lock()
                    return
                except self.connection.dialect.loaded_dbapi.OperationalError as error:
                    if not self.is_lock_timeout(error) or time.monotonic() > deadline:
                        raise

    def _rename(self, table: sa.Table, name: str) -> None:
        # Otherwise SQLite checks every view, and those over the dropped table fail.
        with self._pragma("legacy_alter_table", 1):
            self.execute(f"ALTER TABLE {self.qualified(table.name)} RENAME TO {self.quote(name)}")

    def _tables_referring_to(self, table: str) -> list[str]:
        query = f"""
            SELECT other.name
            FROM {self._catalogue} other, pragma_foreign_key_list(other.name, :schema) foreign_key
            WHERE other.type = 'table' AND other.name <> :name
              AND foreign_key."table" = :name COLLATE NOCASE"""
        return [name for (name,) in self.rows(query, schema=self.home, name=table)]

    @property
    def _catalogue(self) -> str:
        return self.qualified("sqlite_master")

    @contextmanager
    def _pragma(self, name: str, value: int) -> Iterator[None]:
        driver = self.driver
        [(earlier,)] = driver.execute(f"PRAGMA {name}")
        driver.execute(f"PRAGMA {name} = {value}").close()
        try:
            yield
        finally:
            if not self.connection.invalidated:
                driver.execute(f"PRAGMA {name} = {earlier}").close()
