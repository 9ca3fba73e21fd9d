"""The one answer to "what does this job read?": the tables and files behind its sources.

A job notes each source as an `Input`, which costs nothing. Only when a table or a file is about
to be replaced is the input traced, through views and macros, with the help of a `Catalog`.
"""

import glob
import os
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sqlmine.engine import Engine
from sqlmine.messages import Error, folded, quoted
from sqlmine.store.origin import is_query

if TYPE_CHECKING:
    from sqlmine.store.mentions import Call, Mentions

Name = tuple[str, ...]
"""The parts of a name, unquoted: ("orders",) or ("sales", "orders")."""

# Table functions whose first argument is a table's name or a query.
_TAKE_SQL = ("query", "query_table", "identifier", "histogram", "histogram_values")
_READS_FILES = re.compile(r"^read_|_scan$|^parquet_|^sniff_|^st_read")
_FILE_FORMAT = re.compile("parquet|csv|json")
_MOST_NESTING = 50


@dataclass(frozen=True)
class Found:
    """A table or a view that a name stands for."""

    identity: Hashable
    """Equal for every spelling of one table, and for no other table."""
    definition: str | None = None
    """A view's query, or its whole CREATE VIEW statement."""
    home: Name = ()
    """The schema in which the definition's names are looked up first."""
    files: Sequence[Path] = ()
    """The files that hold its rows, where the engine tells."""


@dataclass(frozen=True)
class Macro:
    """A function written in SQL."""

    parameters: Sequence[str]
    body: str


class Catalog:
    """What a store knows of its names. A store overrides `look_up`, and whatever else it has."""

    dialect = ""
    """sqlglot's name for the store's SQL: duckdb, postgres, mysql, sqlite, spark, ..."""

    def look_up(self, name: Name, home: Name) -> list[Found]:
        """What a name stands for: nothing, one thing, or if in doubt all that it might.

        `home` is that of the view whose definition holds the name, or else empty.
        """
        return [Found(folded(name[-1]))]

    def planned(self, query: str) -> list[Found]:
        """All that a whole query reads, where the engine's planner tells more than its text."""
        return []

    def macros(self) -> Mapping[str, Sequence[Macro]]:
        """The user's own functions, by lower-case name."""
        return {}

    def constant(self, expression: str) -> object:
        """The value of a table function's argument; None if it cannot be computed."""
        return None

    def folders(self) -> list[Path]:
        """Where a relative path is sought, besides the working folder."""
        return []

    def as_query(self, source: object) -> str | None:
        """The query behind an object such as a DataFrame; None if it only holds values."""
        return None

    def look_up_typed(self, name: str) -> list[Found]:
        """A name given as a source or a target: as it stands, or else as schema.table."""
        found = self.look_up((name,), ())
        return found if found or "." not in name else self.look_up(tuple(name.split(".")), ())


@dataclass
class Reads:
    tables: set[Hashable] = field(default_factory=set)
    files: list[Path] = field(default_factory=list)
    patterns: set[str] = field(default_factory=set)
    """Paths, folders and globs, as the SQL gives them."""
    doubt: str | None = None
    """A function whose argument is unknown, so that it could read anything."""


@dataclass(frozen=True, eq=False)
class Input:
    """A source of the running job: a table's name, SQL, or an object that stands for a query."""

    engine: Engine
    catalog: Catalog
    source: object
    folder: Path = field(default_factory=Path.cwd)

    def __call__(self) -> Iterator[Path]:
        """The files that it reads. This makes it one of `Engine.inputs`."""
        reads = self._trace()
        yield from reads.files
        # Rows that are not yet computed will be read from today's working folder.
        for folder in {self.folder, Path.cwd(), *self.catalog.folders()}:
            for pattern in reads.patterns:
                yield from matching_files(pattern, folder)
        _require_certain(reads, "file")

    def reads_table(self, table: Found) -> bool:
        reads = self._trace()
        if table.identity in reads.tables or not set(table.files).isdisjoint(reads.files):
            return True
        _require_certain(reads, "table")
        return False

    def _trace(self) -> Reads:
        tracer = _Tracer(self.catalog)
        with self.engine.job():
            if isinstance(self.source, str):
                tracer.follow_typed(self.source)
            elif query := self.catalog.as_query(self.source):
                tracer.follow_typed(query)
        return tracer.reads


class _Tracer:
    """Follows SQL down to the tables and the files at the bottom."""

    def __init__(self, catalog: Catalog) -> None:
        self.reads = Reads()
        self._catalog = catalog
        self._depth = 0

    @cached_property
    def _macros(self) -> Mapping[str, Sequence[Macro]]:
        return self._catalog.macros()

    def follow_typed(self, text: str) -> None:
        """What a user typed: a table's name, statements, or a condition."""
        if is_query(text):
            self._follow_found(self._catalog.planned(text))
        elif found := self._catalog.look_up_typed(text):
            self._follow_found(found)
            return
        self._follow_sql(text)

    def _follow_sql(self, sql: str, home: Name = ()) -> None:
        from sqlmine.store import mentions  # sqlglot is slow to import

        self._follow(mentions.in_sql(sql, self._catalog.dialect), home)

    def _follow(self, mentions: "Mentions", home: Name) -> None:
        self.reads.patterns |= mentions.paths
        for name in mentions.tables:
            self._follow_name(name, home)
        for call in mentions.calls:
            if self._depth == _MOST_NESTING:
                self.reads.doubt = call.name
                return
            self._depth += 1
            self._follow_call(call, home)
            self._depth -= 1

    def _follow_name(self, name: Name, home: Name) -> None:
        found = self._catalog.look_up(name, home)
        self._follow_found(found)
        if not found:
            # DuckDB's FROM sales.csv, and Spark's FROM parquet.`sales`.
            self.reads.patterns |= {".".join(name), name[-1]}

    def _follow_found(self, found: Sequence[Found]) -> None:
        for each in found:
            if each.identity not in self.reads.tables:
                self.reads.tables.add(each.identity)
                self.reads.files += each.files
                if each.definition is not None:
                    self._follow_sql(each.definition, each.home)

    def _follow_call(self, call: "Call", home: Name) -> None:
        if macros := self._macros.get(call.name):
            for macro in macros:
                self._follow(call.expanded(macro.parameters, macro.body), home)
        elif call.gives_rows and call.name in _TAKE_SQL:
            for text in self._first_argument(call):
                self._follow_sql(text if is_query(text) else f"SELECT * FROM {text}", home)
                self._follow_name((text,), home)
        elif call.gives_rows and _READS_FILES.search(call.name):
            format = _FILE_FORMAT.search(call.name)
            for path in self._first_argument(call):
                # Of a folder, a reader takes the files of its own format.
                self.reads.patterns |= {path, f"{path}/**/*.{format[0] if format else ''}*"}

    def _first_argument(self, call: "Call") -> list[str]:
        texts = call.first_argument(self._catalog.constant)
        if texts is None:
            self.reads.doubt = call.name
        return texts or []


def matching_files(pattern: str, folder: Path) -> Iterator[Path]:
    """The files that a path or a glob names."""
    local = os.path.expanduser(re.sub(r"^file:(//(localhost)?)?", "", pattern))  # noqa: PTH111
    matches = glob.iglob(local, root_dir=folder, recursive=True, include_hidden=True)  # noqa: PTH207
    yield from (folder / match for match in matches)
    if os.path.isfile(folder / local):  # noqa: PTH113 (false, not an error, for too long a name)
        yield folder / local


def _require_certain(reads: Reads, target: str) -> None:
    if reads.doubt is not None:
        raise Error(
            f"Cannot tell what {quoted(reads.doubt)} reads here, so this {target} may be an input "
            f"of the job. Write to a new {target}."
        )
