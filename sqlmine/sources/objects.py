"""Types a column of Python objects from all of its values.

DuckDB would type it from a sample, and round or merge the rest. So the column is handed over as
text, which it cannot mistake, with a cast to the type that holds every value.
"""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral
from typing import Any
from uuid import UUID

import numpy as np

from sqlmine.engine import Engine
from sqlmine.messages import Error, quoted

_DECIMAL_DIGITS = 38
_WHOLE_BITS = {"BIGINT": 63, "HUGEINT": 127}
_MISSING_CLASSES = ("NoneType", "NAType", "NaTType", "MaskedConstant")
_PANDAS_ONLY = ("PeriodDtype", "IntervalDtype", "SparseDtype")
_NANOSECONDS_A_MICROSECOND = 1000

_LISTS = (list, tuple, set, frozenset, np.ndarray)
_Floats = float | np.floating

# A value is of the first kind that it matches: a bool is also an int, and a datetime a date.
_KINDS: dict[str, Any] = {
    "BOOLEAN": bool | np.bool_,
    "INTERVAL": timedelta | np.timedelta64,
    "whole": Integral,
    "DOUBLE": _Floats,
    "DECIMAL": Decimal,
    "TIMESTAMP": datetime | np.datetime64,
    "DATE": date,
    "TIME": time,
    "BLOB": bytes | bytearray | memoryview,
    "UUID": UUID,
    "list": _LISTS,
    "dict": dict,
    "VARCHAR": object,
}


@dataclass(frozen=True)
class Column:
    values: Any
    """An array for DuckDB."""
    cast: str = ""
    """The SQL that follows the column's name to give it its type."""


class _MixedShapesError(Exception):
    """Some values are lists or dicts, and others are not."""


class _TooFineError(Exception):
    """A duration has nanoseconds, which an INTERVAL lacks."""


def needs_spelling(column: Any) -> bool:
    """Whether DuckDB would guess at, round or refuse an array or a pandas series."""
    dtype = getattr(column, "dtype", None)
    if hasattr(dtype, "categories"):
        dtype = column.cat.categories.dtype
    if type(dtype).__name__ in _PANDAS_ONLY:
        return True
    if not isinstance(dtype, np.dtype) or column.ndim != 1:
        return False
    if dtype == "timedelta64[ns]":
        spans = np.asarray(column)
        return bool((spans[~np.isnat(spans)].view(np.int64) % _NANOSECONDS_A_MICROSECOND).any())
    return dtype.kind in "Oc"


def spelt(engine: Engine, name: str, column: Any, *, is_used: bool) -> Column | None:
    """The column in a form that keeps every value; None if it already has one."""
    if not is_used:
        return Column(np.full(len(column), None))
    if is_sparse := type(column.dtype).__name__ == "SparseDtype":
        column = np.asarray(column)
        if not needs_spelling(column):
            return Column(column)
    # NumPy's tolist would turn durations into whole numbers.
    values = list(column) if column.dtype.kind == "m" else column.tolist()
    classes = set(map(type, values))
    if classes <= {str, type(None)} or _are_alike_arrays(values, classes):
        return Column(column) if is_sparse else None
    try:
        kind = _type_of(engine, values)
    except _MixedShapesError:
        raise Error(
            f"Column {quoted(name)} mixes lists or dicts with other values. Make them all alike."
        ) from None
    except _TooFineError:
        raise too_fine(name) from None
    if kind == "BIGINT" and classes == {int}:
        return Column(np.array(values, np.int64))
    texts = [_as_text(value) for value in values]
    if not any(isinstance(text, list | dict) for text in texts):
        return Column(np.array(texts, object), f"::{kind}")
    documents = [None if text is None else json.dumps(text) for text in texts]
    return Column(np.array(documents, object), f"::JSON::{kind}")


def too_fine(name: str) -> Error:
    return Error(
        f"Column {quoted(name)} has durations with nanoseconds, which SQL cannot keep. "
        "Round them to microseconds, or make them numbers."
    )


def _are_alike_arrays(values: Sequence[Any], classes: set[type]) -> bool:
    """Arrays of one numeric type, such as embeddings, leave DuckDB nothing to guess."""
    if classes != {np.ndarray}:
        return False
    (dtype, axes), *others = {(value.dtype, value.ndim) for value in values}
    is_one_kind = not others and dtype.kind in "iuf" and axes == 1
    return is_one_kind and all(value.size for value in values)


def is_missing(value: Any) -> bool:
    if isinstance(value, str | int):
        return False
    if isinstance(value, Decimal):
        return value.is_nan()
    if isinstance(value, _Floats | np.datetime64 | np.timedelta64):
        return bool(value != value)
    return type(value).__name__ in _MISSING_CLASSES


def _type_of(engine: Engine, values: Collection[Any]) -> str:
    """The SQL type that holds all these values. Where no other does, that is text."""
    values = [value for value in values if not is_missing(value)]
    kinds = {
        next(kind for kind, classes in _KINDS.items() if issubclass(each, classes))
        for each in set(map(type, values))
    }
    if kinds == {"list"}:
        return _type_of(engine, [element for value in values for element in value]) + "[]"
    if kinds == {"dict"}:
        return _dict_type(engine, values)
    if kinds & {"list", "dict"}:
        raise _MixedShapesError
    if not kinds:
        return "VARCHAR"
    if kinds == {"INTERVAL"} and any(map(_has_nanoseconds, values)):
        raise _TooFineError
    if kinds <= {"whole", "DOUBLE", "DECIMAL"}:
        return _number_type(values, kinds)
    if kinds in ({"TIMESTAMP"}, {"TIMESTAMP", "DATE"}, {"TIME"}):
        return _clock_type(values, "TIME" if "TIME" in kinds else "TIMESTAMP")
    return kinds.pop() if len(kinds) == 1 else "VARCHAR"


def _has_nanoseconds(span: Any) -> bool:
    if isinstance(span, np.timedelta64):
        return bool(span != span.astype("timedelta64[us]"))
    return bool(getattr(span, "nanoseconds", 0))


def _dict_type(engine: Engine, dicts: Sequence[dict[Any, Any]]) -> str:
    keys = dicts[0].keys()
    are_names = len({key.lower() for key in keys if isinstance(key, str) and key}) == len(keys)
    if keys and are_names and all(each.keys() == keys for each in dicts):
        fields = (f"{engine.name(k)} {_type_of(engine, [each[k] for each in dicts])}" for k in keys)
        return f"STRUCT({', '.join(fields)})"
    key_type = _type_of(engine, [key for each in dicts for key in each])
    value_type = _type_of(engine, [value for each in dicts for value in each.values()])
    return f"MAP({key_type}, {value_type})"


def _number_type(numbers: Sequence[Any], kinds: set[str]) -> str:
    if kinds == {"DOUBLE"}:
        return "DOUBLE"
    if kinds == {"whole"}:
        bits = max(int(max(numbers)), -int(min(numbers)) - 1).bit_length()
        return next((kind for kind, most in _WHOLE_BITS.items() if bits <= most), "VARCHAR")
    exact = [Decimal(_as_text(number)) for number in numbers]
    are_finite = all(number.is_finite() for number in exact)
    if "DOUBLE" in kinds or not are_finite:
        if all(Decimal(repr(float(number))) == number for number in exact):
            return "DOUBLE"
        if not are_finite:
            return "VARCHAR"
    scale = max(0, *(-int(number.as_tuple().exponent) for number in exact))
    digits = scale + max(1, *(number.adjusted() + 1 for number in exact))
    return f"DECIMAL({digits}, {scale})" if digits <= _DECIMAL_DIGITS else "VARCHAR"


def _clock_type(values: Sequence[Any], kind: str) -> str:
    have_zones = {getattr(value, "tzinfo", None) is not None for value in values}
    if any(isinstance(v, np.datetime64) or getattr(v, "nanosecond", 0) for v in values):
        return "TIMESTAMP_NS" if have_zones == {False} else "VARCHAR"
    if len(have_zones) > 1:
        return "VARCHAR"
    return f"{kind}TZ" if have_zones.pop() else kind


def _as_text(value: Any) -> Any:
    """A value as text that casts back to it; a list or a dict with its members as text."""
    if isinstance(value, str):
        return str.__str__(value)
    if is_missing(value):
        return None
    if isinstance(value, set | frozenset):
        return sorted(map(_as_text, value), key=str)
    if isinstance(value, _LISTS):
        return [_as_text(element) for element in value]
    if isinstance(value, dict):
        return {str(_as_text(key)): _as_text(member) for key, member in value.items()}
    if isinstance(value, np.timedelta64):
        value = value.astype("timedelta64[us]").item()
    if isinstance(value, timedelta):
        return f"{value.days} days {value.seconds} seconds {value.microseconds} microseconds"
    if isinstance(value, _KINDS["BLOB"]):
        return "".join(f"\\x{byte:02X}" for byte in bytes(value))
    return format(value, "f") if isinstance(value, Decimal) else str(value)
