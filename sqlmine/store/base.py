"""The rules of storing: the format version, what a name may replace, and what is refused."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, Literal, cast
from weakref import WeakSet

from duckdb import DuckDBPyRelation

from sqlmine.engine import DuckEngine, Engine, Relation
from sqlmine.messages import Error, folded, listed, quoted, suggestion
from sqlmine.store import refusals
from sqlmine.store.duck_catalog import RelationCatalog
from sqlmine.store.formats import FORMAT_VERSION
from sqlmine.store.inputs import Catalog, Input
from sqlmine.store.loans import Loan
from sqlmine.store.origin import Origin, is_query
from sqlmine.store.saved import Contents, Saved

WriteMode = Literal["create", "replace", "append"]
ColumnChoice = Callable[[Collection[str]], list[str]]
"""Picks, from all of a table's columns, those that a job needs."""


class Store(ABC):
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._loans: WeakSet[Loan] = WeakSet()

    @cached_property
    def catalog(self) -> Catalog:
        """Tells what this store's names stand for, so that no job replaces its own input."""
        return Catalog()

    def entries(self) -> list[Saved]:
        version = self._version()
        if version is None:
            return []
        if version > FORMAT_VERSION:
            raise Error(
                f"This database holds results in format {version}, from a newer sqlmine; "
                f"this one reads up to format {FORMAT_VERSION}. Upgrade sqlmine."
            )
        return sorted((Saved.from_row(*row) for row in self._register()), key=lambda s: s.name)

    def find(self, name: str) -> Saved | None:
        return next((saved for saved in self.entries() if folded(saved.name) == folded(name)), None)

    def open(self, name: str) -> Saved:
        if not isinstance(name, str):
            raise Error(f"Name a saved result with text, not {type(name).__name__}.")
        if saved := self.find(name):
            return saved
        names = [saved.name for saved in self.entries()]
        known = f" Saved: {listed(names)}." if names else " Store one with --save NAME."
        raise Error(f"There is no saved result {quoted(name)}.{suggestion(name, names) or known}")

    def check_can_save(self, name: str, suffixes: Collection[str] = ()) -> None:
        """Refuse before the work is done what `save` would refuse after it."""
        _require_name(name)
        self._require_writable()
        self.entries()  # refuses a newer format
        for public in (f"{name}_{suffix}" for suffix in suffixes):
            if self._owner(public) == "user":
                raise Error(
                    f"Saving as {quoted(name)} would replace {quoted(public)}, "
                    "which sqlmine did not make. Choose another name."
                )

    def save(self, name: str, contents: Contents, source: object) -> Saved:
        """Store a result, replacing sqlmine's earlier one of that name: all of it, or nothing."""
        saved = Saved.of(name, contents, source, self._origin)
        self.check_can_save(name, saved.views + saved.macros)
        old = self.find(name)
        self._call_in_loans(old)
        self._replace(old, (saved, contents))
        return saved

    def drop(self, name: str) -> None:
        saved = self.open(name)
        self._require_writable()
        self._call_in_loans(saved)
        self._replace(saved, None)

    def lend(self, saved: Saved) -> Loan:
        """A saved result's private tables, to read in place for as long as the loan is kept."""
        self._loans.add(loan := Loan(self, saved))
        return loan

    def _call_in_loans(self, removed: Saved | None) -> None:
        for loan in list(self._loans):
            if removed and (loan.saved.name, loan.saved.parts) == (removed.name, removed.parts):
                loan.take_copies()

    def check_can_write(self, table: str, mode: WriteMode, source: object = None) -> None:
        """Refuse what `write` would. Before the work is done, give the source that it will read."""
        _require_name(table)
        if isinstance(source, str) and folded(source) == folded(table):
            raise _is_input(table)
        self._require_writable()
        owner = self._owner(table)
        if owner == "sqlmine":
            raise Error(f"{quoted(table)} belongs to a saved result. Choose another name.")
        if owner is not None and mode == "create":
            raise refusals.already_exists(table)
        if owner is not None and mode == "replace":
            self._require_unread(table, source)

    def write(self, table: str, rows: Relation, mode: WriteMode) -> None:
        """Put rows into a table of the user's: all of them, or none. No input is replaced."""
        self.check_can_write(table, mode)
        is_new = mode == "create" or not self._owner(table)
        self._write(table, rows, "create" if is_new else mode)

    def missing_table(self, name: str) -> Error:
        tables = self.table_names()
        known = f" Tables: {listed(tables)}." if tables else " The database has no tables."
        return Error(
            f"There is no table or file {quoted(name)}.{suggestion(name, tables) or known}"
        )

    def columns(self, table: str) -> dict[str, str]:
        """A table's column names and types; none if there is no such table."""
        if not self._owner(table):
            return {}
        return self.engine.columns(self.read(table, "1 = 0", list))

    def note_input(self, *sources: object) -> None:
        """Record that the running job reads these tables, queries, conditions or relations."""
        self.engine.inputs += self._as_inputs(*sources)

    def close(self) -> None:
        self.engine.close()

    def can_read(self, source: object) -> bool:
        return isinstance(source, str)

    def _as_inputs(self, *sources: object) -> list[Input]:
        """Other objects hold their own values, and are not kept alive for this."""
        return [
            self._as_input(source)
            for source in sources
            if self.can_read(source) or isinstance(source, DuckDBPyRelation)
        ]

    def _as_input(self, source: object) -> Input:
        if isinstance(source, DuckDBPyRelation):
            embedded = cast(DuckEngine, self.engine.embedded)
            return Input(embedded, RelationCatalog(embedded, source), source)
        return Input(self.engine, self.catalog, source)

    def _noted(self) -> list[Input]:
        return [each for each in self.engine.inputs if isinstance(each, Input)]

    def _require_unread(self, table: str, source: object) -> None:
        inputs = [*self._noted(), *self._as_inputs(source)]
        targets = self.catalog.look_up_typed(table) if inputs else []
        if any(each.reads_table(target) for target in targets for each in inputs):
            raise _is_input(table)

    def _origin(self, source: object) -> Origin:
        if not isinstance(source, str):
            return Origin.of(source, is_stored=False)
        # A name that turned out to be a file's was not noted as SQL.
        is_noted = any(each.source is source for each in self._noted())
        is_path = self.engine.reads_path(source) and not is_query(source)
        return Origin.of(source, is_stored=is_noted and not is_path)

    def _check_fits(self, table: str, rows: Relation) -> None:
        """Appending casts silently: 1.5 would become 2, and 007 would become 7."""
        existing = {folded(name): kind for name, kind in self.columns(table).items()}
        incoming = self.engine.columns(rows)
        if extra := [name for name in incoming if folded(name) not in existing]:
            raise refusals.no_such_columns(table, extra)
        for name, given in incoming.items():
            wanted = existing[folded(name)]
            if given == wanted:
                continue
            types = {"given": given, "wanted": wanted}
            if misfits := self.engine.fetch("store/misfit", rows=rows, column=name, **types):
                reason = f"is {wanted}, which would change the value {quoted(misfits[0][0])}."
                raise refusals.cannot_append(table, name, reason)

    @abstractmethod
    def table_names(self) -> list[str]: ...

    @abstractmethod
    def read(self, source: Any, where: str | None, choose: ColumnChoice) -> Relation:
        """The chosen columns of a table's or a query's rows that meet `where`."""

    @abstractmethod
    def part(self, saved: Saved, part: str) -> Relation:
        """A private table of a saved result."""

    def view(self, saved: Saved, suffix: str) -> Relation:
        return self.read(saved.public_name(suffix), None, list)

    @abstractmethod
    def run(self, sql: str) -> Relation | None:
        """Run the user's own SQL, and return the rows that it gives, if any."""

    @abstractmethod
    def _version(self) -> int | None: ...

    @abstractmethod
    def _register(self) -> list[tuple[str, str, str]]: ...

    @abstractmethod
    def _require_writable(self) -> None: ...

    @abstractmethod
    def _owner(self, name: str) -> Literal["user", "sqlmine"] | None: ...

    @abstractmethod
    def _replace(self, old: Saved | None, new: tuple[Saved, Contents] | None) -> None:
        """Remove one entry and add another. Adding marks the database as FORMAT_VERSION."""

    @abstractmethod
    def _write(self, table: str, rows: Relation, mode: WriteMode) -> None: ...


def outcome_of_writing(table: str, mode: WriteMode) -> str:
    """What `signals.committing` is told."""
    if mode == "append":
        return f"The rows were added to {quoted(table)}"
    return f"The table {quoted(table)} was written"


def outcome_of_replacing(old: Saved | None, new: tuple[Saved, Contents] | None) -> str:
    """What `signals.committing` is told."""
    if new is not None:
        return f"{quoted(new[0].name)} was saved"
    return f"{quoted(old and old.name)} was dropped"


def narrowed(engine: Engine, rows: Relation, where: str | None, choose: ColumnChoice) -> Relation:
    """The chosen columns of the rows that meet `where`."""
    columns = list(engine.columns(rows.select()))
    chosen = choose(columns)
    if where is not None:
        rows = _filtered(engine, rows, where)
    # With no column chosen, the rows are still to be counted.
    return rows if chosen in ([], columns) else rows.select(", ".join(map(engine.name, chosen)))


def _filtered(engine: Engine, rows: Relation, where: str) -> Relation:
    """Apply `--where`, having checked it in ways that cannot abort a caller's transaction."""
    wanted = rows.select("*", f"WHERE true AND (\n{where}\n)")
    try:
        engine.columns(wanted)
    except Error as error:
        raise Error(f"--where is not valid: {error}") from error
    has_subquery = re.search(r"\bselect\b", where, re.IGNORECASE)  # which TRY does not take
    if not has_subquery and engine.in_callers_transaction:
        failing = rows.select("count(*)", f"WHERE TRY((\n{where}\n) IS NULL) IS NULL")
        engine.columns(failing)
        if failures := engine.value(failing.query):
            raise Error(f"--where cannot be computed for {failures:,} rows. Check its types.")
    return wanted


def _require_name(name: str) -> None:
    if not name.strip() or "\0" in name:
        raise Error(f"{quoted(name)} cannot be used as a name.")


def _is_input(table: str) -> Error:
    return Error(f"{quoted(table)} is an input of this job. Write to another table.")
