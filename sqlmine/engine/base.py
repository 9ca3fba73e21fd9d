"""What every engine does: render templates, run statements, and own scratch tables."""

import logging
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar

from sqlmine.engine.templates import environment
from sqlmine.messages import Error

if TYPE_CHECKING:
    from sqlmine.engine.duck import DuckEngine

statements = logging.getLogger("sqlmine.sql")


BatchFunction = Callable[["DuckEngine", Mapping[str, Any]], Mapping[str, Any]]


class DataError(Error):
    """The engine could not parse or convert a value."""


@dataclass(frozen=True)
class Table:
    """A scratch table. In a template it stands for its name."""

    name: str
    rows: int

    def __str__(self) -> str:
        return self.name


def _silent(step: str, done: int = 0, total: int | None = None) -> None:
    """The progress display of a program that has none."""


class Engine(ABC):
    dialect: ClassVar[str]
    widest_bitmap: ClassVar[int]
    """The most bits that one value can hold for `bitmap_of` and `bit_count`."""

    def __init__(self) -> None:
        self.progress: Callable[..., None] = _silent
        self.show_sql: Callable[[str], None] = statements.debug
        self._templates = environment(self.dialect)
        self._prefix = f"_sqlmine_{os.urandom(3).hex()}"
        self._serial = count()
        self._scratch: dict[str, Callable[[], object]] = {}
        self._kept: set[str] = set()

    def render(self, template: str, /, **context: Any) -> str:
        return self._templates.get_template(f"{template}.sql").render(context).strip()

    def macro(self, file: str, name: str) -> Any:
        """A macro or a variable that a template exports."""
        return getattr(self._templates.get_template(f"{file}.sql").module, name)

    def name(self, *parts: str) -> str:
        """Quote a name, or the parts of a qualified one."""
        return ".".join(map(self._templates.filters["name"], parts))

    def text(self, value: object) -> str:
        """Quote a value as a text literal."""
        return str(self._templates.filters["text"](value))

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        """Run a statement and fetch all that it returns."""
        self.show_sql(query)
        return self._run(query)

    def value(self, query: str) -> Any:
        return self.rows(query)[0][0]

    def fetch(self, template: str, /, **context: Any) -> list[tuple[Any, ...]]:
        return self.rows(self.render(template, **context))

    def create(self, template: str, /, **context: Any) -> Table:
        """Store a template's rows in a scratch table."""
        return self.store(self.render(template, **context), template.rpartition("/")[2])

    def store(self, query: str, purpose: str) -> Table:
        name = self.scratch_name(purpose)
        self.on_drop(name, lambda: self._drop(name))
        return Table(name, self._store(name, query))

    def computed_once(self, query: str, purpose: str) -> str:
        """The same rows, for a WITH clause that is read more than once."""
        return query

    def scratch_name(self, purpose: str) -> str:
        return f"{self._prefix}_{purpose}_{next(self._serial)}"

    def on_drop(self, name: str, release: Callable[[], object]) -> None:
        """Have a scratch object released with the job that made it."""
        self._scratch[name] = release

    def keep_used_by(self, *queries: object) -> None:
        """Let the scratch tables that these queries read outlive their job, until `close`."""
        for query in queries:
            self._kept.update(re.findall(rf"{self._prefix}_\w+", str(query)))

    def drop(self, *tables: object) -> None:
        for name in map(str, tables):
            if release := self._scratch.pop(name, None):
                # A failed transaction refuses the drop; its rollback removes the table anyway.
                with suppress(Error):
                    release()

    @contextmanager
    def job(self) -> Iterator[None]:
        """Drop the scratch tables made inside: all on failure, else those not kept."""
        earlier = set(self._scratch)
        try:
            yield
            earlier |= self._kept
        finally:
            self.drop(*[name for name in reversed(self._scratch) if name not in earlier])

    def close(self) -> None:
        self.drop(*reversed(self._scratch))

    @property
    def in_callers_transaction(self) -> bool:
        """Whether a failed statement would abort work that is not ours."""
        return False

    def reads_path(self, source: str) -> bool:
        """Whether this is a path for a cluster to read, which need not exist on this machine."""
        return False

    @abstractmethod
    def columns(self, query: str) -> dict[str, str]:
        """A query's column names and types, as DuckDB spells them, without running it."""

    @abstractmethod
    def register(self, data: object) -> str:
        """Make a data frame, or a dict of arrays, readable under the scratch name returned."""

    @abstractmethod
    def arrays(self, query: str) -> Mapping[str, Any]:
        """Fetch a query's columns as NumPy arrays."""

    @abstractmethod
    def apply(
        self, function: BatchFunction, query: str, rows: int, batch: int, columns: Mapping[str, str]
    ) -> str:
        """Run a function over batches of a query's rows, which have a `number` below `rows`.

        Returns something to select its outputs from; `columns` gives their names and types.
        """

    @property
    @abstractmethod
    def embedded(self) -> "DuckEngine":
        """An engine on this machine, for work on rows that were already fetched."""

    @abstractmethod
    def local(self, query: str) -> "tuple[DuckEngine, str]":
        """An embedded engine, and a query there for the same rows in the same order."""

    @abstractmethod
    def _run(self, statement: str) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def _store(self, name: str, query: str) -> int: ...

    @abstractmethod
    def _drop(self, name: str) -> None: ...
