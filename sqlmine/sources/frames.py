"""Python objects as sources: data frames, DuckDB relations, results and lists of baskets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import duckdb

from sqlmine.engine import Engine, Relation
from sqlmine.handing import arrow_may_change
from sqlmine.messages import Error
from sqlmine.result import Result
from sqlmine.sources import names
from sqlmine.sources.dataset import Dataset
from sqlmine.sources.request import Request

_NANOSECOND_DURATIONS = ("duration[ns]", "Duration(time_unit='ns')")


def own_rows(engine: Engine, source: Any) -> Relation | None:
    """The rows of an earlier result, if this engine already has them."""
    if not isinstance(source, Result):
        return None
    engine.inputs += source.inputs
    return source.content if source.engine is engine else None


def read(engine: Engine, source: Any, request: Request) -> Dataset:
    frame = _as_frame(source)
    if _is_pandas(frame):
        frame = _with_index(frame, request)
    written = _written_names(frame)
    has_twins = len({name.lower() for name in written}) < len(written)
    columns = names.told_apart(written, request) if has_twins else written
    casts: dict[int, str] = {}
    if isinstance(frame, dict) or _is_pandas(frame):
        frame, casts = _with_objects_typed(engine, frame, columns, request)
    else:
        _require_whole_microseconds(frame, columns, request)
    rows = _registered(engine, frame)
    if has_twins:
        rows = names.renamed(engine, rows, written, request)
    if casts:
        rows = _cast(engine, rows, casts)
    return Dataset(rows, engine.columns(rows.select()))


def _as_frame(source: Any) -> Any:
    if isinstance(source, Result):
        return source.relation
    if isinstance(source, list | tuple | Mapping):
        from sqlmine.sources import plain  # only here, since it imports NumPy

        return plain.as_columns(source)
    if _package_of(source) in ("builtins", "numpy"):
        raise Error(
            f"A {type(source).__name__} is not a source. "
            "Give a table's name, a query, a path, a data frame, a list of baskets or of dicts."
        )
    is_arrow_stream = hasattr(type(source), "read_all")  # which can be read only once
    return source.read_all() if is_arrow_stream else source


def _package_of(source: object) -> str:
    return type(source).__module__.partition(".")[0]


def _is_pandas(frame: object) -> bool:
    return hasattr(type(frame), "isetitem")


def _with_index(frame: Any, request: Request) -> Any:
    """A named index is a column, if the rows become a table or the job asks for it by name."""
    by_name = replace(request, takes_others=False)
    levels = [
        name
        for name in frame.index.names
        if name is not None and name not in frame.columns
        if request.is_kept or by_name.may_use(str(name))
    ]
    return frame.reset_index(levels) if levels else frame


def _written_names(frame: Any) -> list[str]:
    """The names of the columns, before DuckDB changes any."""
    if isinstance(frame, dict):
        written = list(frame)
    elif _is_pandas(frame) or isinstance(frame, duckdb.DuckDBPyRelation):
        written = frame.columns
    elif hasattr(frame, "collect_schema"):  # Polars
        written = frame.collect_schema().names()
    else:  # Arrow
        written = getattr(getattr(frame, "schema", None), "names", [])
    return [str(name) for name in written]


def _with_objects_typed(
    engine: Engine, frame: Any, columns: Sequence[str], request: Request
) -> tuple[Any, dict[int, str]]:
    """A copy that DuckDB need not guess the types of, and the casts that its columns then need."""
    from sqlmine.sources import objects  # only here, since it imports NumPy

    is_dict = isinstance(frame, dict)
    copy: Any = dict(frame) if is_dict else frame.copy(deep=False)
    casts = {}
    for place, ((key, values), name) in enumerate(zip(frame.items(), columns, strict=True)):
        if not objects.needs_spelling(values):
            continue
        column = objects.spelt(engine, name, values, is_used=request.may_use(name))
        if column is None:
            continue
        if is_dict:
            copy[key] = column.values
        else:
            copy.isetitem(place, column.values)
        casts[place] = column.cast
    return copy, casts


def _require_whole_microseconds(frame: Any, columns: Sequence[str], request: Request) -> None:
    """Of a Polars frame or an Arrow table."""
    match _package_of(frame), type(frame).__name__:
        case "polars", "DataFrame":
            kinds = frame.dtypes
        case "pyarrow", "Table" | "RecordBatch":
            kinds = frame.schema.types
        case _:
            return
    for place, kind in enumerate(kinds):
        if str(kind) in _NANOSECOND_DURATIONS and request.may_use(columns[place]):
            import numpy as np

            from sqlmine.sources import objects

            if objects.needs_spelling(np.asarray(frame[_written_names(frame)[place]])):
                raise objects.too_fine(columns[place])


def _registered(engine: Engine, frame: Any) -> Relation:
    try:
        return engine.register(frame)
    except Error:
        if not isinstance(frame, duckdb.DuckDBPyRelation):
            raise
    # A relation of another connection has to be copied.
    types = map(str, frame.types)
    casts = {i: f"::{kind}" for i, kind in enumerate(types) if arrow_may_change(kind)}
    if casts:
        columns = enumerate(map(engine.name, frame.columns))
        sent = (f"#{i + 1}{'::VARCHAR' if i in casts else ''} AS {name}" for i, name in columns)
        frame = frame.project(", ".join(sent))
    stream = engine.register(SimpleNamespace(__arrow_c_stream__=frame.__arrow_c_stream__))
    return engine.store(_cast(engine, stream, casts), "relation")


def _cast(engine: Engine, rows: Relation, casts: Mapping[int, str]) -> Relation:
    columns = enumerate(map(engine.name, engine.columns(rows.select())))
    return rows.select(", ".join(f"{name}{casts.get(i, '')} AS {name}" for i, name in columns))
