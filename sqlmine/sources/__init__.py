"""One path that takes every source to a table: files, frames, tables and queries."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from sqlmine.engine import DuckEngine, Engine
from sqlmine.messages import Error
from sqlmine.sources import files, frames, sheets, values
from sqlmine.sources.dataset import Dataset, find_column
from sqlmine.sources.request import Request
from sqlmine.store import Store
from sqlmine.store.base import is_query, narrowed

__all__ = ["Dataset", "Request", "find_column", "read"]

_COMPARED_BY_ORDER = r'"?\s*(<(?!>)|>|between)'


def read(store: Store, source: Any, request: Request) -> Dataset:
    """The columns that a job asks for, of the rows that meet `--where`."""
    engine = store.engine
    store.note_input(request.options.where)
    is_named = isinstance(source, str | PathLike)
    if is_named and engine.reads_path(str(source)):
        engine.inputs.append(lambda: [Path(source)])
    elif is_named and (paths := files.find(source, store)):
        return _read_files(engine, paths, request)
    _refuse_file_options(request)
    if store.can_read(source):
        return _read_stored(store, source, request)
    return _read_frame(engine, source, request)


def _read_files(engine: Engine, paths: Sequence[Path], request: Request) -> Dataset:
    read = [Path("/dev/stdin") if path == sheets.STANDARD_INPUT else path for path in paths]
    engine.inputs.append(lambda: read)
    loaded = _on_this_machine(engine, paths, request)
    for column, doubt in loaded.doubts.items():
        # Compared as text, 9 would come after 10.
        if request.filters_on(column, followed_by=_COMPARED_BY_ORDER):
            raise Error(values.complaint(engine, loaded, column, doubt))
    where = request.options.where
    rows = narrowed(engine, loaded.relation, where, lambda _: list(loaded.columns))
    return Dataset(rows, engine.columns(rows), where is not None, loaded.doubts, is_from_file=True)


def _on_this_machine(engine: Engine, paths: Sequence[Path], request: Request) -> Dataset:
    """The file readers need DuckDB, so any other engine is handed what an embedded one read."""
    if isinstance(engine, DuckEngine):
        return files.read(engine, paths, request)
    with closing(DuckEngine.open()) as embedded:
        loaded = files.read(embedded, paths, request)
        return replace(loaded, relation=engine.register(embedded.bind(loaded.relation)))


def _read_stored(store: Store, source: Any, request: Request) -> Dataset:
    """A table or a query of the database."""
    where = request.options.where
    if isinstance(source, str):
        store.note_input(source)
    rows = store.read(source, where, request.choose)
    # A Spark DataFrame is a query too: it runs again each time that it is read.
    is_table = isinstance(source, str | PathLike) and not is_query(str(source))
    is_computed = not is_table or where is not None
    return Dataset(rows, store.engine.columns(rows.select()), is_computed)


def _read_frame(engine: Engine, source: Any, request: Request) -> Dataset:
    where = request.options.where
    rows = narrowed(engine, frames.register(engine, source), where, request.choose)
    return Dataset(rows, engine.columns(rows.select()), where is not None)


def _refuse_file_options(request: Request) -> None:
    request.options.refuse(files.TEXT_OPTIONS, "applies only to text files")
    request.options.refuse(["sheet"], "applies only to xlsx files")
    if request.shape == "lines":
        raise Error("--layout lines applies only to text files.")
