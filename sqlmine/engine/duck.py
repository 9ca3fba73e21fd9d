"""The embedded engine, DuckDB."""

import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import duckdb

from sqlmine.engine.base import BatchFunction, DataError, EmbeddedEngine
from sqlmine.engine.relation import Relation
from sqlmine.messages import Error, quoted
from sqlmine.signals import committing

# Many SQL clients still embed DuckDB 1.4, which cannot open a newer storage format.
_STORAGE_VERSION = "v1.4.0"

_ADVICE = {
    "Could not set lock": "The database is in use by another program. Close it there first.",
    "read-only mode": "The database is open read-only, so nothing can be stored in it.",
    "No space left": "The disk is full. Free some space and try again.",
    "Out of Memory": "Out of memory. Raise --memory-limit, lower --threads, or ask for less.",
    "newer version of DuckDB": "The database is from a newer DuckDB. Upgrade the duckdb package.",
}


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        cause = " ".join(re.split(r"\n\s*\n|\nLINE \d", str(error))[0].split("\n")[:2])
        cause = re.sub(r"^[\w ]+ Error: ", "", cause)
        advice = [text for sign, text in _ADVICE.items() if sign in str(error)]
        bad_data = isinstance(error, duckdb.InvalidInputException | duckdb.ConversionException)
        bad_data |= "Parallel CSV Reader" in cause  # a row is longer than its buffer
        raise (DataError if bad_data else Error)(
            f"{advice[0]} ({cause})" if advice else cause
        ) from error
    except RuntimeError as error:
        if "Query interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise


def only_reads(sql: str) -> bool:
    """Whether these statements can run on a database that is read-only."""
    reading = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)
    try:
        return all(statement.type in reading for statement in duckdb.extract_statements(sql))
    except duckdb.Error:
        return True


class DuckEngine(EmbeddedEngine):
    dialect = "duckdb"
    widest_bitmap = 8192

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        """Work on a caller's connection, which is never closed or reconfigured."""
        super().__init__()
        self.connection = connection
        self._owned: ExitStack | None = None

    @classmethod
    def open(
        cls,
        path: Path | None = None,
        *,
        read_only: bool = False,
        threads: int | None = None,
        memory_limit: str | None = None,
    ) -> Self:
        if path is not None and path.is_file():
            _require_duckdb_file(path)
        with ExitStack() as owned, translated_errors():
            is_new = path is not None and not path.exists()
            if is_new:
                config: Any = {"storage_compatibility_version": _STORAGE_VERSION}
                duckdb.connect(str(path), config=config).close()
            connection = duckdb.connect(str(path or ":memory:"), read_only=read_only)
            engine = cls(connection)
            settings = {
                "storage_compatibility_version": _STORAGE_VERSION,
                "enable_progress_bar": "false",
                "threads": threads,
                "memory_limit": memory_limit,
            }
            if read_only or path is None:
                # Spill to a private folder: the current one may be shared, or not writable.
                spill = TemporaryDirectory(prefix="sqlmine-", ignore_cleanup_errors=True)
                settings["temp_directory"] = owned.enter_context(spill)
            owned.callback(connection.close)
            for name, value in settings.items():
                if value is not None:
                    connection.execute(f"SET {name} = {engine.text(value)}")
            engine._owned = owned.pop_all()
        return engine

    def close(self) -> None:
        super().close()
        if self._owned is not None:
            with translated_errors():
                self._owned.close()

    @property
    def in_callers_transaction(self) -> bool:
        if self._owned is not None:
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

    def records(self, rows: Relation) -> tuple[list[str], list[tuple[Any, ...]]]:
        fetched = self.rows(rows.query)
        return [column[0] for column in self.connection.description], fetched

    def arrays(self, rows: Relation) -> Mapping[str, Any]:
        self.show_sql(rows.query)
        with translated_errors():
            return self.connection.execute(rows.query).fetchnumpy()

    def apply(
        self,
        function: BatchFunction,
        rows: Relation,
        count: int,
        batch: int,
        columns: Mapping[str, str],
    ) -> Relation:
        typed = ", ".join(f"{name}::{kind} AS {name}" for name, kind in columns.items())
        parts = []
        for start in range(0, count, batch):
            wanted = rows.select("*", f"WHERE number >= {start} AND number < {start + batch}")
            output = self.register(function(self, self.arrays(wanted)))
            parts.append(self.store(output.select(typed), "batch"))
            self.drop(output)
        if parts:
            return Relation.union(parts)
        nothing = ", ".join(f"NULL::{kind} AS {name}" for name, kind in columns.items())
        return Relation.of(f"SELECT {nothing} WHERE false")

    @property
    def threads(self) -> int:
        return int(self._run("SELECT current_setting('threads')")[0][0])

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


def _require_duckdb_file(path: Path) -> None:
    """DuckDB would open a CSV or SQLite file too, and then lose or download things."""
    try:
        with path.open("rb") as file:
            is_duckdb = file.read(12)[8:] == b"DUCK"
    except OSError as error:
        raise Error(f"Cannot open {quoted(path)}: {error.strerror}.") from error
    if not is_duckdb:
        raise Error(
            f"{quoted(path)} is not a DuckDB database. For a SQLite file, use sqlite:///{path}"
        )
