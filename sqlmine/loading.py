"""`load`: puts a source into a table of the user's."""

import os
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlmine import samples, sources
from sqlmine.association.layouts import read_lines
from sqlmine.engine import DataError, Relation
from sqlmine.messages import Error, counted, folded, note, quoted
from sqlmine.options.baskets import LoadOptions
from sqlmine.options.reading import ReadOptions
from sqlmine.result import Result
from sqlmine.sources import Request, values
from sqlmine.sources.dataset import is_text
from sqlmine.store import DuckStore, Store
from sqlmine.store.base import WriteMode

_MINED_BY_DEFAULT = ("basket", "item")


@dataclass
class _Target:
    store: Store
    table: str
    mode: WriteMode
    is_written: bool = False

    @property
    def can_try(self) -> bool:
        """Whether a write that fails leaves no trace, and the table holds only the new rows."""
        is_embedded = isinstance(self.store, DuckStore)
        return (
            is_embedded and self.mode != "append" and not self.store.engine.in_callers_transaction
        )

    def try_to_write(self, rows: Relation) -> Relation | None:
        try:
            self.store.write(self.table, rows, self.mode)
        except DataError:
            return None
        self.is_written = True
        return self.store.read(self.table, None, list)


def load(store: Store, source: Any, options: LoadOptions) -> Result:
    engine = store.engine
    table = options.table or _table_name(source)
    mode: WriteMode = "append" if options.append else "replace" if options.replace else "create"
    is_folder = _is_folder(source) and not store.columns(str(source))
    # As a path, a folder is not taken for the table that is named after it.
    store.check_can_write(table, mode, Path(source) if is_folder else source)
    engine.progress("Reading")
    target = _Target(store, table, mode)
    if options.layout or options.item or options.split:
        lines = read_lines(store, source, options)
        keys = ", ".join(f"{key} AS {engine.name(name)}" for key, name in lines.keys.items())
        rows = lines.relation.select(f"{keys}, item")
        has_made_up_keys = lines.has_made_up_keys
    else:
        verbatim = [*_MINED_BY_DEFAULT, *options.categories, *_text_columns(store, table, mode)]
        keep = target.try_to_write if target.can_try and not options.where else None
        request = Request(options, verbatim=verbatim, shape="either", is_kept=True, keep=keep)
        data = sources.read(store, source, request)
        for column, doubt in data.doubts.items():
            note(f"Loaded as text. {values.complaint(engine, data, column, doubt)}")
        rows, has_made_up_keys = data.relation, data.is_lines
    if has_made_up_keys and mode == "append":
        rows = rows.select(f"basket + {_last_basket(store, table)} AS basket, item")
    count = engine.value(f"SELECT count(*) FROM {rows}")
    if not target.is_written:
        store.write(table, rows, mode)
    note(f"Loaded {counted(count, 'row')} into {quoted(table)}.")
    return Result.of(engine, {"table": "STRING", "rows": "BIGINT"}, [(table, count)])


def load_samples(store: Store) -> None:
    """A table of the same name is used if it is the sample, and never replaced."""
    with TemporaryDirectory(prefix="sqlmine-") as folder:
        samples.write_orders(orders := Path(folder, "orders.csv"))
        paths = {"orders": orders, "iris": samples.IRIS}
        tables = {
            name: sources.read(store, path, Request(ReadOptions())) for name, path in paths.items()
        }
        present = [name for name in tables if store.columns(name)]
        for name in present:
            if not _is_sample(store, name, tables[name]):
                raise Error(f"You have a table {quoted(name)}. Run the demo with --db demo.duckdb")
        if not present and (taken := [n for n in ("shop", "flowers") if store.find(n)]):
            raise Error(f"You have a result {quoted(taken[0])}. Run the demo with --db demo.duckdb")
        for name in tables.keys() - present:
            store.write(name, tables[name].relation, "create")


def _is_sample(store: Store, name: str, sample: sources.Dataset) -> bool:
    """Whether a table holds only rows of the sample, as it is now or as it was first released."""
    engine, columns = store.engine, list(store.columns(name))
    if columns not in (list(sample.columns), samples.EARLIER_COLUMNS.get(name)):
        return False
    ours = sample.relation.select(", ".join(map(engine.name, columns)))
    theirs = store.read(name, None, list).select()
    return not engine.rows(f"SELECT 1 FROM (({theirs.query}) EXCEPT ({ours.query})) LIMIT 1")


def _is_folder(source: Any) -> bool:
    # pathlib would raise on a query that is too long for a path.
    return isinstance(source, str | PathLike) and os.path.isdir(source)  # noqa: PTH112


def _table_name(source: Any) -> str:
    if isinstance(source, str | PathLike):
        path = Path(source)
        name = path.name.partition(".")[0]
        is_one_path = bool(path.suffix) or _is_folder(source)
        if is_one_path and name not in ("", "-") and "*" not in name:
            return name
    raise Error("Name the table to load into, with --table.")


def _last_basket(store: Store, table: str) -> int:
    """Baskets that are numbered on from here join none that the table has."""
    names = [name for name in store.columns(table) if folded(name) == "basket"]
    if not names:
        return 0
    engine, baskets = store.engine, store.read(table, None, lambda _: names)
    largest = engine.value(
        f"SELECT max(TRY_CAST({engine.name(names[0])} AS BIGINT)) FROM {baskets}"
    )
    return max(int(largest or 0), 0)


def _text_columns(store: Store, table: str, mode: WriteMode) -> list[str]:
    """What is appended to a text column stays as typed, even if it is all numbers."""
    columns = store.columns(table) if mode == "append" else {}
    return [name for name, kind in columns.items() if is_text(kind)]
