"""Reads one row of Python's own values as the SQL readers would, without running any SQL."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from sqlmine.classify.categories import respelt
from sqlmine.classify.schema import LARGEST, Form, Kind, Schema

_LARGEST_WHOLE = 2**63 - 1
_VECTOR_TYPES = {"float32": "FLOAT[]", "float64": "DOUBLE[]"}


class NotPlainError(Exception):
    """A value needs the full reader, which may also have a complaint about it."""


def plain_types(row: Mapping[Any, Any]) -> dict[str, str] | None:
    """The SQL type of each value, or None if the row needs the full reader."""
    if not all(type(name) is str and name.isprintable() and name.strip() for name in row):
        return None
    types = {name: kind for name, value in row.items() if (kind := _type_of(value))}
    return types if len({name.lower() for name in types}) == len(row) else None


def _type_of(value: Any) -> str | None:
    if type(value) is list and set(map(type, value)) == {float}:
        value = np.array(value)
    if type(value) is np.ndarray:
        is_vector = value.ndim == 1 and value.dtype.name in _VECTOR_TYPES
        return _VECTOR_TYPES[value.dtype.name] if is_vector and np.isfinite(value).all() else None
    if type(value) is str:
        return "STRING" if value.isprintable() else None
    if type(value) is int:
        return "BIGINT" if abs(value) <= _LARGEST_WHOLE else None
    if isinstance(value, float):
        return "DOUBLE" if math.isfinite(value) else None
    return "BOOLEAN" if type(value) is bool else None


def plain_row(schema: Schema, row: Mapping[Any, Any]) -> list[Any] | None:
    """The values of f0, f1, ..., or None if the row needs the full reader."""
    if schema.dates or any(type(row.get(name)) is str for name in schema.typed):
        return None
    try:
        return [
            plain_value(row[name], kind, schema.forms.get(name), schema.widths.get(name))
            for name, kind in schema.features.items()
        ]
    except (KeyError, NotPlainError):
        return None


def plain_value(
    value: object, kind: Kind, form: Form | None = None, width: int | None = None
) -> Any:
    """A float for a number, an array for a vector, and else text. None is a missing value."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if kind == "vector":
        return _vector(value, width)
    if type(value) is int and abs(value) > _LARGEST_WHOLE:
        raise NotPlainError
    if kind in ("number", "flag"):
        return _number(value)
    return respelt(_text(value), form) or None


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) > LARGEST:
        raise NotPlainError
    return float(value)


def _text(value: object) -> str:
    if type(value) is bool:
        return str(value).lower()
    if type(value) not in (int, float, str):
        raise NotPlainError
    return str(value)


def _vector(value: Any, width: int | None) -> Any:
    is_array = type(value) is np.ndarray and value.dtype.kind in "fi"
    is_list = type(value) is list and all(type(each) is float for each in value)
    if not (is_array or is_list):
        raise NotPlainError
    numbers = np.asarray(value, dtype=np.float64)
    if numbers.shape != (width,) or not (np.abs(numbers) <= LARGEST).all():
        raise NotPlainError
    return numbers
