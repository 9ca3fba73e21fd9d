"""One path that takes every source to a table: files, frames, tables and queries."""

import re
from collections.abc import Collection, Mapping
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from sqlmine.engine import DuckEngine, Engine
from sqlmine.export import files_named_in
from sqlmine.messages import Error, folded
from sqlmine.options.reading import ReadOptions
from sqlmine.sources import files, frames, sheets, values
from sqlmine.sources.dataset import Dataset, find_column
from sqlmine.store import Store
from sqlmine.store.base import ColumnChoice, filtered, is_query

__all__ = ["Dataset", "find_column", "read"]


def read(
    store: Store,
    source: Any,
    options: ReadOptions,
    choose: ColumnChoice = list,
    *,
    verbatim: Collection[str] | None = (),
    lines: bool | None = False,
) -> Dataset:
    """Make a source selectable, with `--where` applied.

    `choose` picks the columns that the job needs. Those named in `verbatim` are identifiers,
    and stay as typed; None names them all. With `lines`, a text file holds a basket a line, and
    becomes the columns basket and item; None leaves that to the file's shape.
    """
    engine = store.engine
    is_named = isinstance(source, str | PathLike)
    on_cluster = is_named and engine.reads_path(str(source))
    paths = files.find(source, store) if is_named and not on_cluster else []

    chosen: list[str] = []

    def choose_now(columns: Collection[str]) -> list[str]:
        """A reader that can leave columns out asks early, while it still sees them all."""
        chosen[:] = choose(columns)
        return chosen

    def choose_with_filter(columns: Collection[str]) -> list[str]:
        wanted = choose_now(columns)
        return [name for name in columns if name in wanted or _mentions(options.where, name)]

    doubts: Mapping[str, tuple[str, str]] = {}
    if paths:
        loaded = _read_files(engine, paths, options, choose_with_filter, verbatim, lines)
        doubts = loaded.doubts
        for column, doubt in doubts.items():
            # Compared as text, 9 would come after 10.
            if _mentions(options.where, column, followed_by=r'"?\s*(<(?!>)|>|between)'):
                raise Error(values.complaint(engine, loaded, column, doubt))
        relation = filtered(engine, loaded.relation, options.where)
    else:
        options.refuse(files.TEXT_OPTIONS, "applies only to text files")
        options.refuse(["sheet"], "applies only to xlsx files")
        if lines:
            raise Error("--layout lines applies only to text files.")
        if store.can_read(source):
            relation = store.read(source, options.where, choose_now)
        else:
            relation = filtered(engine, frames.register(engine, source), options.where)
    columns = engine.columns(f"SELECT * FROM {relation}")
    types = {name: columns[name] for name in chosen or choose(columns)}
    is_sql = not paths and isinstance(source, str) and is_query(source)
    inputs = [Path("/dev/stdin") if path == sheets.STANDARD_INPUT else path for path in paths]
    inputs += [Path(source)] if on_cluster else files_named_in(source) if is_sql else []
    # A Spark DataFrame is a query too: it runs again each time that it is read.
    is_lazy = is_sql or type(source).__module__.startswith("pyspark.")
    return Dataset(relation, types, tuple(inputs), is_lazy or options.where is not None, doubts)


def _read_files(engine: Engine, *arguments: Any) -> Dataset:
    """The file readers need DuckDB, so any other engine is handed what an embedded one read."""
    if isinstance(engine, DuckEngine):
        return files.read(engine, *arguments)
    with closing(DuckEngine.open()) as embedded:
        loaded = files.read(embedded, *arguments)
        return replace(loaded, relation=engine.register(embedded.relation(f"FROM {loaded}")))


def _mentions(where: str | None, column: str, followed_by: str = "") -> bool:
    name = re.escape(folded(column).replace('"', '""'))
    return re.search(rf"(?<!\w){name}(?!\w){followed_by}", folded(where or "")) is not None
