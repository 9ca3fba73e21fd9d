"""Python objects as sources: data frames, DuckDB relations, results and lists of baskets."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from types import SimpleNamespace
from typing import Any

import duckdb

from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error
from sqlmine.result import Result


def register(engine: Engine, source: Any) -> Relation:
    if isinstance(source, Result):
        engine.inputs += source.inputs
        if source.engine is engine:
            return source.content
        source = source.relation
    if isinstance(source, list | tuple):
        source = _long_columns(source)
    elif type(source).__module__.partition(".")[0] in ("builtins", "numpy") and not isinstance(
        source, dict
    ):
        raise Error(
            f"A {type(source).__name__} is not a source. "
            "Give a table's name, a query, a path, a data frame or a list of baskets."
        )
    if hasattr(source, "read_all"):  # an Arrow stream, which can be read only once
        source = source.read_all()
    try:
        return engine.register(source)
    except Error:
        if not isinstance(source, duckdb.DuckDBPyRelation):
            raise
    # A relation of another connection has to be copied.
    stream = engine.register(SimpleNamespace(__arrow_c_stream__=source.__arrow_c_stream__))
    return engine.store(stream, "relation")


def _long_columns(baskets: Sequence[Any]) -> dict[str, Any]:
    import numpy as np

    if not all(isinstance(b, Iterable) and not isinstance(b, str | dict) for b in baskets):
        raise Error("A list of baskets must hold lists of items, as in [['milk', 'eggs'], ...].")
    # An empty basket still counts towards N, so it gets a line with no item.
    contents = [list(basket) or [None] for basket in baskets]
    items = [item for basket in contents for item in basket]
    present = [item is not None and item == item for item in items]
    values = [item if is_there else None for item, is_there in zip(items, present, strict=True)]
    whole = all(isinstance(item, Integral | None) and not isinstance(item, bool) for item in values)
    convert = int if whole else str
    return {
        "basket": np.repeat(np.arange(1, len(contents) + 1), [len(each) for each in contents]),
        "item": np.array([None if each is None else convert(each) for each in values], object),
    }
