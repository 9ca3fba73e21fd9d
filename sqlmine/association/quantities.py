"""Reads the money and the time on a line, whatever the types of their columns."""

from collections.abc import Iterable

from sqlmine.engine import Engine
from sqlmine.messages import Error, quoted
from sqlmine.options.baskets import BasketOptions, LineOptions
from sqlmine.sources import Dataset, values
from sqlmine.sources.dataset import is_number, is_text

_NO_QUANTITY = {"word", "decorated"}
_TIMESTAMP = "TIMESTAMP"


def money(engine: Engine, data: Dataset, column: str, options: BasketOptions) -> str:
    """An expression for a column's amounts: a DECIMAL or a DOUBLE, and NULL where missing."""
    kind, amount = data.columns[column], engine.name(column)
    if kind.startswith("DECIMAL"):
        return amount
    if is_number(kind):
        return f"nullif({amount}::DOUBLE, 'nan'::DOUBLE)"
    if not is_text(kind):
        raise Error(f"--value needs numbers, and column {quoted(column)} is a {kind}.")
    profile = values.profiles(engine, data, [column])[column]
    if strays := (profile.keys() & _NO_QUANTITY) | _dates_among(profile):
        raise not_money(column, profile[min(strays)].example)
    return _number(engine, column, _reading(engine, data, column, profile, options))


def moment(engine: Engine, data: Dataset, column: str, options: LineOptions) -> str:
    """An expression that orders rows by a column: microseconds, or the column's plain numbers."""
    kind, time = data.columns[column], engine.name(column)
    if is_text(kind):
        time, kind = _spelt_time(engine, data, column, options)
    if kind.startswith(("DATE", _TIMESTAMP)) and not kind.endswith("]"):
        microseconds = engine.in_dialect("microseconds")
        return str(microseconds(time, has_zone=kind.endswith("TIME ZONE")))
    if not is_number(kind):
        raise Error(f"--time needs dates, times or numbers. Column {quoted(column)} is a {kind}.")
    if options.within is not None:
        raise Error(f"--within needs dates or times, and column {quoted(column)} holds numbers.")
    return f"nullif({time}, 'nan'::DOUBLE)" if kind in ("FLOAT", "DOUBLE") else time


def not_money(column: str, value: object) -> Error:
    return Error(f"Column {quoted(column)} holds {quoted(value)}, and --value needs a number.")


def _not_a_time(column: str, value: object) -> Error:
    return Error(
        f"Column {quoted(column)} holds {quoted(value)}, which is not a date or a time. "
        "Write them as 2024-01-31 or 2024-01-31 09:30:00."
    )


def _spelt_time(
    engine: Engine, data: Dataset, column: str, options: LineOptions
) -> tuple[str, str]:
    """An expression for the times or numbers that a text column spells, and its type."""
    profile = values.profiles(engine, data, [column])[column]
    filled, dates = profile.keys() - {"blank", "missing"}, _dates_among(profile)
    if profile and not filled:
        raise Error(f"Column {quoted(column)} is empty, and --time needs dates, times or numbers.")
    strays = filled - dates if dates else filled & _NO_QUANTITY
    if strays:
        raise _not_a_time(column, profile[min(strays)].example)
    reading = _reading(engine, data, column, profile, options)
    if not dates:
        return _number(engine, column, reading, is_exact=True), "BIGINT"
    parsed_time = engine.in_dialect("parsed_time")
    time = str(parsed_time(f"{engine.name(column)}::STRING", reading.style)).strip()
    for (value,) in engine.fetch("baskets/no_such_day", source=data, column=column, time=time):
        raise _not_a_time(column, value)
    return time, _TIMESTAMP


def _dates_among(spellings: Iterable[str]) -> set[str]:
    return {spelling for spelling in spellings if spelling.endswith("_first")}


def _reading(
    engine: Engine, data: Dataset, column: str, profile: values.Profile, options: BasketOptions
) -> values.Reading:
    reading = values.readings({column: profile}, options.decimal)[column]
    if doubt := data.doubts.get(column, reading.doubt):
        raise values.stop(engine, data, column, doubt)
    return reading


def _number(engine: Engine, column: str, reading: values.Reading, *, is_exact: bool = False) -> str:
    """A DOUBLE, or if `is_exact` a BIGINT where that will do. Here 007 is a number, not a code."""
    if reading.type != "DOUBLE" and not (is_exact and reading.type == "BIGINT"):
        reading = values.Reading("DOUBLE", "point")
    converted = engine.macro("sources/_spelling", "converted")
    return str(converted(f"{engine.name(column)}::STRING", reading)).strip()
