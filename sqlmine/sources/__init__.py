"""One path that takes every source to a table: files, frames, tables and queries.

A job says what it wants in a `Request`, and `read` gives it a `Dataset`.

| module | job |
|---|---|
| `paths`, `files` | Which files a source names; which reader each suffix has |
| `parquet`, `records` | Parquet and JSON, whose values carry their types |
| `decoding`, `sheets`, `workbooks` | Text files and workbooks become rows of text |
| `guesses`, `text` | What the first rows show; whether they are a table or baskets |
| `grids`, `basket_lines`, `arff` | Tables, a basket a line, and Weka's files |
| `delimited` | How DuckDB reads those rows |
| `cells` | A basket in one cell |
| `stops`, `advice` | The choices when a source could mean several things; the likely layouts |
| `values`, `conversion` | What type a text column's spellings call for; giving it that type |
| `damage` | Files that cannot be read |
| `frames`, `objects` | Data frames; the types of their columns of Python objects |
| `plain` | Lists and dicts |
| `scans` | The files behind a lazy frame |
| `names` | Columns that share a name |
| `features` | Which of a dataset's columns describe a row |
"""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from sqlmine.engine import DuckEngine, Engine
from sqlmine.messages import Error
from sqlmine.sources import files, frames, parquet, paths, scans, values
from sqlmine.sources.dataset import Dataset, Habits, find_column
from sqlmine.sources.request import Request
from sqlmine.sources.stops import UnsettledError
from sqlmine.store import Store
from sqlmine.store.base import narrowed
from sqlmine.store.origin import is_query

__all__ = ["Dataset", "Habits", "Request", "find_column", "read"]

_COMPARED_BY_ORDER = r'"?\s*(<(?!>)|>|between)'


def read(store: Store, source: Any, request: Request) -> Dataset:
    """The columns that a job asks for, of the rows that meet `--where`."""
    engine = store.engine
    store.note_input(request.options.where)
    is_named = isinstance(source, str | PathLike)
    if is_named and engine.reads_path(str(source)):
        engine.inputs.append(lambda: [Path(source)])
    elif is_named and (found := paths.find(source, store, files.FORMATS)):
        return _read_files(engine, found, request)
    files.refuse_other_options(request)
    if store.can_read(source):
        return _read_stored(store, source, request)
    store.note_input(source)
    if scans.is_scan(source):
        engine.inputs.append(scans.ScannedFiles(source))
    return _read_frame(engine, source, request)


def _read_files(engine: Engine, found: paths.Files, request: Request) -> Dataset:
    engine.inputs.append(found)
    # Parquet is read only as the job needs it, so damage shows up in any of its statements.
    engine.suspects.append(lambda: parquet.require_undamaged(engine, found))
    try:
        loaded = _with_duckdb(engine, lambda duck: files.read(duck, found, request))
    except UnsettledError as stop:
        if request.takes_options:
            raise
        raise Error(f"{stop.problem} Put it in a table with `load`, and name that.") from None
    for column, doubt in loaded.doubts.items():
        # Compared as text, 9 would come after 10.
        if request.filters_on(column, followed_by=_COMPARED_BY_ORDER):
            raise values.stop(engine, loaded, column, doubt)
    where = request.options.where
    rows = narrowed(engine, loaded.relation, where, lambda _: list(loaded.columns))
    read = replace(loaded, relation=rows, columns=engine.columns(rows))
    return replace(read, is_computed=where is not None, is_from_file=True)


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
    rows = frames.own_rows(engine, source)
    if rows is None:
        rows = _with_duckdb(engine, lambda duck: frames.read(duck, source, request)).relation
    rows = narrowed(engine, rows, where, request.choose)
    is_lines = isinstance(source, list | tuple) and not any(isinstance(r, Mapping) for r in source)
    return Dataset(rows, engine.columns(rows.select()), where is not None, is_lines=is_lines)


def _with_duckdb(engine: Engine, reader: Callable[[Engine], Dataset]) -> Dataset:
    """The readers need DuckDB, so any other engine is handed what an embedded one read."""
    if isinstance(engine, DuckEngine):
        return reader(engine)
    with closing(DuckEngine.open()) as embedded:
        loaded = reader(embedded)
        return replace(loaded, relation=engine.register(embedded.bind(loaded.relation)))
