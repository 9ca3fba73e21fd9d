"""What every engine does: render templates, run statements, and own scratch tables."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar, cast

from sqlmine.engine.relation import Relation, Table
from sqlmine.engine.scratch import Scratch
from sqlmine.engine.templates import environment
from sqlmine.messages import Error

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

statements = logging.getLogger("sqlmine.sql")

LOCK_WAIT_SECONDS = 30
"""How long to wait for a database that another program is using."""

BatchFunction = Callable[["EmbeddedEngine", Mapping[str, Any]], Mapping[str, Any]]
FileFinder = Callable[[], Iterable[Path]]
"""Finds the files behind a source. That takes work, so it waits until one could be overwritten."""


class DataError(Error):
    """The engine could not parse or convert a value."""


def _silent(step: str, done: int = 0, total: int | None = None) -> None:
    """The progress display of a program that has none."""


class Engine(ABC):
    dialect: ClassVar[str]
    fullest_word: ClassVar[int] = 63
    """The most items to pack into one word, for counting pairs."""
    widest_bitmap: ClassVar[int]
    """The most bits that one value can hold for `bitmap_of` and `bit_count`."""

    def __init__(self) -> None:
        self.progress: Callable[..., None] = _silent
        self.show_sql: Callable[[str], None] = statements.debug
        self.scratch = Scratch()
        self.inputs: list[FileFinder] = []
        """What the running job has read. Its results refuse to be written over these files."""
        self.suspects: list[Callable[[], None]] = []
        """If a statement of the job fails, each of these may raise an error that says why."""
        self.is_closed = False
        self._templates = environment(self.dialect)
        self._turn = RLock()
        self._is_in_job = False

    def render(self, template: str, /, **context: Any) -> str:
        """A template's text: a statement or an expression. For rows, use `query`."""
        return self._templates.get_template(f"{template}.sql").render(context).strip()

    def query(self, template: str, /, **context: Any) -> Relation:
        """A template's rows, not yet computed."""
        return Relation.written_by(lambda: self.render(template, **context))

    def macro(self, file: str, name: str) -> Any:
        """A macro or a variable that a template exports."""
        return getattr(self._templates.get_template(f"{file}.sql").module, name)

    def in_dialect(self, name: str) -> Any:
        """One of the macros or variables that engines spell differently."""
        return self.macro(f"dialects/{self.dialect}", name)

    def name(self, *parts: str) -> str:
        """Quote a name, or the parts of a qualified one."""
        return ".".join(map(self._templates.filters["name"], parts))

    def text(self, value: object) -> str:
        """Quote a value as a text literal."""
        return str(self._templates.filters["text"](value))

    def rows(self, statement: str) -> list[tuple[Any, ...]]:
        """Run a statement and fetch all that it returns."""
        self.show_sql(statement)
        return self._run(statement)

    def value(self, statement: str) -> Any:
        return self.rows(statement)[0][0]

    def fetch(self, template: str, /, **context: Any) -> list[tuple[Any, ...]]:
        return self.rows(self.render(template, **context))

    def create(self, template: str, /, **context: Any) -> Table:
        """Store a template's rows in a scratch table."""
        return self.store(self.query(template, **context), template.rpartition("/")[2])

    def store(self, rows: Relation, purpose: str) -> Table:
        """Copy rows into a scratch table."""
        table = self.scratch.reserve(purpose, self._drop)
        return Table(table.sql, False, table.needs, self._store(table.sql, rows.query))

    def computed_once(self, rows: Relation, purpose: str) -> Relation:
        """The same rows, for a WITH clause that is read more than once."""
        return rows

    def in_any_order(self) -> AbstractContextManager[object]:
        """Inside, a table that is stored need not keep the order of its rows."""
        return nullcontext()

    def counting_in_arrays(self, cells: int) -> AbstractContextManager[object]:
        """Inside, a GROUP BY of whole numbers below `cells` may do without hashing."""
        return nullcontext()

    def parts_of_a_join(self, rows: int) -> int:
        """Into how many parts to cut a costly join of so many rows, to keep all cores busy."""
        return 1

    def drop(self, *tables: Relation | None) -> None:
        """Free scratch tables before their job ends."""
        for table in filter(None, tables):
            self.scratch.release(table.sql)

    def drop_what_is_needed_by(self, rows: Relation) -> None:
        for name in rows.needs:
            self.scratch.release(name)

    @contextmanager
    def job(self) -> Iterator[None]:
        """One call by the user. Threads take turns, and no unread scratch table outlasts it."""
        with self._turn:
            if self._is_in_job:
                yield
                return
            self._is_in_job = True
            try:
                with self._prepared():
                    yield
            except Error as error:
                for check in self.suspects if error.__cause__ else []:
                    check()
                raise
            finally:
                self._is_in_job, self.inputs, self.suspects = False, [], []
                self.scratch.release_unread()

    def close(self) -> None:
        with self._turn:
            self.is_closed = True
            self.scratch.release_all()

    def as_the_user_means(self, rows: Relation) -> Relation:
        """The rows of the user's own SQL, under the user's own settings."""
        return rows

    @property
    def in_callers_transaction(self) -> bool:
        """Whether a failed statement would abort work that is not ours."""
        return False

    def reads_path(self, source: str) -> bool:
        """Whether this is a path for a cluster to read, which need not exist on this machine."""
        return False

    @abstractmethod
    def columns(self, rows: Relation) -> dict[str, str]:
        """The column names and types, as DuckDB spells them. Nothing is computed."""

    @abstractmethod
    def register(self, data: object) -> Relation:
        """Make a data frame, or a dict of arrays, readable as a scratch view."""

    @abstractmethod
    def arrays(self, rows: Relation) -> Mapping[str, Any]:
        """Fetch the columns as NumPy arrays."""

    @property
    def numbers_have_gaps(self) -> bool:
        """Whether the numbers that the engine gives to rows skip some."""
        return not self.in_dialect("serial_has_no_gaps")

    def batches(self, rows: Relation, count: int, batch: int) -> Iterator[Mapping[str, Any]]:
        """Fetch rows that have a `number`, about so many at a time. `count` numbers were given."""
        starts = range(0, count, batch)
        for part, start in enumerate(starts):
            wanted = f"number >= {start} AND number < {start + batch}"
            if self.numbers_have_gaps:
                wanted = f"number % {len(starts)} = {part}"
            columns = self.arrays(rows.select("*", f"WHERE {wanted}") if starts[1:] else rows)
            if len(columns["number"]):
                yield columns

    def apply_here(
        self,
        function: BatchFunction,
        rows: Relation,
        count: int,
        batch: int,
        columns: Mapping[str, str],
    ) -> Relation:
        """Run a function over `batches`. `columns` gives the names and types of its outputs."""
        typed = ", ".join(f"{name}::{kind} AS {name}" for name, kind in columns.items())
        parts = []
        for given in self.batches(rows, count, batch):
            output = self.register(function(self.embedded, given))
            parts.append(self.store(output.select(typed), "batch"))
            self.drop(output)
        if parts:
            return Relation.union(parts)
        nothing = ", ".join(f"NULL::{kind} AS {name}" for name, kind in columns.items())
        return Relation.of(f"SELECT {nothing} WHERE false")

    apply = apply_here
    """The same, but on a cluster the function goes to the rows, so it must not use the engine."""

    @property
    @abstractmethod
    def embedded(self) -> "EmbeddedEngine":
        """An engine on this machine, for work on rows that were already fetched."""

    @abstractmethod
    def local(self, rows: Relation) -> "tuple[EmbeddedEngine, Relation]":
        """An embedded engine, and the same rows there, in the same order."""

    def _prepared(self) -> AbstractContextManager[object]:
        """Whatever must hold while a job runs."""
        return nullcontext()

    @abstractmethod
    def _run(self, statement: str) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def _store(self, name: str, query: str) -> int: ...

    @abstractmethod
    def _drop(self, name: str) -> None: ...


class EmbeddedEngine(Engine):
    """An engine in this process, whose rows can be handed to Python and written to local files."""

    @property
    @abstractmethod
    def threads(self) -> int: ...

    @abstractmethod
    def bind(self, rows: Relation) -> "DuckDBPyRelation":
        """The rows as DuckDB's own lazy object. An error here does not abort a transaction."""

    @abstractmethod
    def lend(self, rows: Relation) -> "DuckDBPyRelation":
        """As `bind`, for the user to read at any time until `close`."""

    @abstractmethod
    def records(self, rows: Relation) -> tuple[dict[str, str], list[tuple[Any, ...]]]:
        """The columns' names and types, and the rows."""

    @property
    def embedded(self) -> "EmbeddedEngine":
        return self

    def local(self, rows: Relation) -> "tuple[EmbeddedEngine, Relation]":
        return self, rows


class _HasEngine(Protocol):
    @property
    def engine(self) -> Engine: ...


_Method = TypeVar("_Method", bound=Callable[..., Any])


def job(method: _Method) -> _Method:
    """Run a public method as one `Engine.job`."""

    @wraps(method)
    def run(self: _HasEngine, *arguments: Any, **keywords: Any) -> Any:
        with self.engine.job():
            return method(self, *arguments, **keywords)

    return cast(_Method, run)
