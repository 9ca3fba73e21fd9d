"""Reads one row of Python's own values as the SQL readers would, without running any SQL."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from sqlmine.classify.categories import respelt
from sqlmine.classify.schema import LARGEST, Form, Kind, Schema

_LARGEST_WHOLE = 2**63 - 1


class NotPlainError(Exception):
    """A value needs the full reader, which may also have a complaint about it."""


def plain_row(schema: Schema, row: Mapping[Any, Any]) -> list[Any] | None:
    """The values of f0, f1, ..., or None if the row needs the full reader."""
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
