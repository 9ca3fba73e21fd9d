"""Python's own lists and dicts as columns: baskets, one row, several rows, or columns."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from sqlmine.messages import Error, counted, quoted
from sqlmine.sources.objects import is_missing

_Columns = dict[str, Any]


def as_columns(source: Sequence[Any] | Mapping[Any, Any]) -> _Columns:
    """A dict is one row, unless all its values are lists or arrays: then those are columns."""
    if isinstance(source, Mapping):
        are_columns = source and all(map(_holds_several, source.values()))
        return _from_columns(source) if are_columns else _from_rows([source])
    if source and all(isinstance(row, Mapping) for row in source):
        return _from_rows(source)
    if all(map(_holds_several, source)):
        return _from_baskets(source)
    raise Error("A list must hold baskets, as in [['milk', 'eggs'], ...], or a dict for each row.")


def _holds_several(value: object) -> bool:
    is_one_value = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_one_value


def _objects(values: Iterable[Any]) -> Any:
    """An array with a value for each row, even where the values are lists."""
    return np.fromiter(values, object)


def _from_rows(rows: Sequence[Mapping[Any, Any]]) -> _Columns:
    names = dict.fromkeys(name for row in rows for name in row)
    if not names:
        raise Error("An empty dict has no columns to read.")
    return {str(name): _objects(row.get(name) for row in rows) for name in names}


def _from_columns(columns: Mapping[Any, Collection[Any]]) -> _Columns:
    arrays = {
        str(name): values
        if isinstance(values, np.ndarray) and values.ndim == 1
        else _objects(values)
        for name, values in columns.items()
    }
    first, *others = arrays
    for name in others:
        if len(arrays[name]) != len(arrays[first]):
            raise Error(
                f"Column {quoted(name)} has {counted(len(arrays[name]), 'value')}, but "
                f"{quoted(first)} has {len(arrays[first]):,}. If this is one row, put it in a list."
            )
    return arrays


def _from_baskets(baskets: Sequence[Iterable[Any]]) -> _Columns:
    # An empty basket still counts towards N, so it gets a line with no item.
    contents = [list(basket) or [None] for basket in baskets]
    items = [None if is_missing(item) else item for basket in contents for item in basket]
    whole = all(isinstance(item, Integral | None) and not isinstance(item, bool) for item in items)
    convert = int if whole else str
    return {
        "basket": np.repeat(np.arange(1, len(contents) + 1), [len(each) for each in contents]),
        "item": _objects(None if each is None else convert(each) for each in items),
    }
