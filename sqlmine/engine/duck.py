"""The embedded engine, DuckDB."""

import atexit
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import duckdb

from sqlmine.engine import duck_file
from sqlmine.engine.base import LOCK_WAIT_SECONDS, EmbeddedEngine
from sqlmine.engine.duck_errors import translated_errors
from sqlmine.engine.duck_settings import ASSUMED, ROW_ORDER, Settings
from sqlmine.engine.relation import Relation
from sqlmine.messages import Error
from sqlmine.signals import committing

__all__ = ["DuckEngine", "only_reads", "translated_errors"]

_ROW_GROUP = 122_880
_ROWS_OF_A_PART = 3000  # fewer are joined sooner than their part is planned


def only_reads(sql: str) -> bool:
    """Whether these statements can run on a database that is read-only."""
    reading = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)
    try:
        with translated_errors():
            statements = duckdb.extract_statements(sql)
    except Error:
        return True
    return all(statement.type in reading for statement in statements)


class DuckEngine(EmbeddedEngine):
    dialect = "duckdb"
    widest_bitmap = 16_384

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        """Work on a caller's connection, which is never closed or reconfigured."""
        super().__init__()
        self.connection = connection
        self.may_have_begun = False
        """Whether the user has run BEGIN on a connection of ours."""
        self._is_ours = self._is_in_any_order = False
        self._spill_folder: TemporaryDirectory[str] | None = None
        self._assumed = Settings(self._run, "SESSION", ASSUMED)
        self._limits = Settings(self._run, "GLOBAL", {})

    @classmethod
    def open(
        cls,
        path: Path | None = None,
        *,
        read_only: bool = False,
        threads: int | None = None,
        memory_limit: str | None = None,
        wait: float = LOCK_WAIT_SECONDS,
    ) -> Self:
        """A file, or else memory. Wait up to `wait` seconds while another process has the file."""
        if path is None:
            engine = cls(duckdb.connect())
        else:
            engine = cls(duck_file.connect(path, read_only=read_only, wait=wait))
        engine._is_ours = True
        # These hold for every connection to the file that this process has.
        limits = {"threads": threads, "memory_limit": memory_limit}
        if path is not None and not read_only:
            limits["storage_compatibility_version"] = duck_file.STORAGE_VERSION
        wanted = {name: str(value) for name, value in limits.items() if value is not None}
        engine._limits = Settings(engine._run, "GLOBAL", wanted)
        try:
            engine._run("SET enable_progress_bar = false; SET python_enable_replacements = false")
            if path is None or (read_only and not engine._is_shared):
                engine._spill_privately()
            engine._limits.apply()
            engine._lift_limits_if_shared()
        except BaseException:
            engine.close()
            raise
        return engine

    def close(self) -> None:
        with self._turn:
            super().close()
            self._assumed.restore()
            if self._is_ours:
                self._is_ours = False
                self._close_connection()

    @contextmanager
    def users_settings(self) -> Iterator[None]:
        """For the user's own statements, which may also change those settings."""
        self._assumed.restore()
        try:
            yield
        finally:
            with suppress(Error):
                self._assumed.apply()

    @contextmanager
    def in_any_order(self) -> Iterator[None]:
        if self._is_in_any_order:
            yield
            return
        self._is_in_any_order = True
        try:
            with self._tuned(ROW_ORDER, "false"):
                yield
        finally:
            self._is_in_any_order = False

    def counting_in_arrays(self, cells: int) -> AbstractContextManager[object]:
        return self._tuned("perfect_ht_threshold", str((cells + 2).bit_length()))

    def parts_of_a_join(self, rows: int) -> int:
        """One core reads a whole row group, so fewer groups than cores would leave some idle."""
        if rows < 2 * _ROWS_OF_A_PART or (threads := self.threads) == 1:
            return 1
        return 1 if rows > 2 * threads * _ROW_GROUP else min(2 * threads, rows // _ROWS_OF_A_PART)

    def as_the_user_means(self, rows: Relation) -> Relation:
        if not self._assumed.displaced.keys() - {ROW_ORDER}:
            return rows
        self._assumed.restore(but=ROW_ORDER)
        table = self.store(rows, "source")
        self._assumed.apply()
        return table

    @property
    def in_callers_transaction(self) -> bool:
        if self._is_ours and not self.may_have_begun:
            return False
        return self._run("SELECT txid_current()") == self._run("SELECT txid_current()")

    @contextmanager
    def transaction(self, outcome: str) -> Iterator[None]:
        """All or nothing. Inside the caller's transaction, the caller decides."""
        if self.in_callers_transaction:
            yield
            return
        self.rows("BEGIN")
        try:
            yield
            with committing(outcome):
                self.rows("COMMIT")
        except BaseException:
            with suppress(Error):
                self._run("ROLLBACK")
            raise

    def bind(self, rows: Relation) -> duckdb.DuckDBPyRelation:
        with translated_errors():
            if not self.is_query(rows.query):
                raise Error("Expected one SELECT, or one condition, but found other statements.")
            return self.connection.sql(rows.query)

    def lend(self, rows: Relation) -> duckdb.DuckDBPyRelation:
        if self._assumed.displaced:
            # It will be read under the user's settings, which must not change it.
            rows = self.store(rows, "lent").select("*", "ORDER BY rowid ASC")
        self.scratch.keep(self, rows)
        return self.bind(rows)

    def is_query(self, sql: str) -> bool:
        with translated_errors():
            kinds = [statement.type for statement in self.connection.extract_statements(sql)]
        return kinds == [duckdb.StatementType.SELECT]

    def columns(self, rows: Relation) -> dict[str, str]:
        bound = self.bind(rows)
        return dict(zip(bound.columns, map(str, bound.types), strict=True))

    def register(self, data: object) -> Relation:
        view = self.scratch.reserve("frame", self._unregister)
        with translated_errors():
            self.connection.register(view.sql, data)
        return view

    def records(self, rows: Relation) -> tuple[dict[str, str], list[tuple[Any, ...]]]:
        fetched = self.rows(rows.query)
        return {name: str(kind) for name, kind, *_ in self.connection.description}, fetched

    def arrays(self, rows: Relation) -> Mapping[str, Any]:
        self.show_sql(rows.query)
        with translated_errors():
            return self.connection.execute(rows.query).fetchnumpy()

    @property
    def threads(self) -> int:
        return int(self._run("SELECT current_setting('threads')")[0][0])

    @contextmanager
    def _prepared(self) -> Iterator[None]:
        try:
            self._limits.apply()
            self._assumed.apply()
            yield
        finally:
            self._assumed.restore()
            self._lift_limits_if_shared()

    @contextmanager
    def _tuned(self, name: str, value: str) -> Iterator[None]:
        """A setting that only saves time, so the caller may have locked it."""
        tuning = Settings(self._run, "SESSION", {name: value})
        try:
            with suppress(Error):
                tuning.apply()
            yield
        finally:
            tuning.restore()

    @property
    def _is_shared(self) -> bool:
        """Whether this process has another connection to the same database."""
        with suppress(Error):
            return bool(self._run("FROM duckdb_connection_count()")[0][0] > 1)
        return False

    def _lift_limits_if_shared(self) -> None:
        if self._limits.displaced and self._is_shared:
            self._limits.restore()

    def _spill_privately(self) -> None:
        """The folder that DuckDB would choose may be shared, or not writable."""
        self._spill_folder = TemporaryDirectory(prefix="sqlmine-", ignore_cleanup_errors=True)
        self._run(f"SET temp_directory = {self.text(self._spill_folder.name)}")

    def _close_connection(self) -> None:
        self._lift_limits_if_shared()
        folder = self._spill_folder
        if folder is not None and self._is_shared:
            with suppress(Error):  # DuckDB cannot leave a folder that it has spilled to
                self._run("RESET temp_directory")
            atexit.register(folder.cleanup)
            folder = None
        try:
            with translated_errors():
                self.connection.close()
        finally:
            if folder is not None:
                folder.cleanup()

    def _run(self, statement: str) -> list[tuple[Any, ...]]:
        with translated_errors():
            return self.connection.execute(statement).fetchall()

    def _store(self, name: str, query: str) -> int:
        return int(self.value(f"CREATE TEMPORARY TABLE {name} AS\n{query}"))

    def _drop(self, name: str) -> None:
        self._run(f"DROP TABLE IF EXISTS {name}")

    def _unregister(self, name: str) -> None:
        with translated_errors():
            self.connection.unregister(name)
