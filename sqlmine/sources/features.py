"""Chooses the columns that describe a row, and tells numbers from categories and identifiers."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlmine.engine import Engine
from sqlmine.messages import Error, folded, listed, note, quoted
from sqlmine.options.reading import FeatureOptions
from sqlmine.sources import values
from sqlmine.sources.dataset import Dataset, is_key_name, is_number, is_text, is_whole
from sqlmine.sources.request import Request

# With fewer rows, distinct values are too likely to be chance.
ENOUGH_ROWS = 20

# Text is taken for an identifier if more than this share of its values are different.
_DISTINCT_SHARE = 0.5
_NOT_A_SINGLE_VALUE = re.compile(r"\]$|^(STRUCT|MAP|UNION|BLOB)")


@dataclass(frozen=True)
class Feature:
    name: str
    sql: str
    """The value: a DOUBLE or NULL for a number, else text."""
    is_number: bool


def request(options: FeatureOptions, reserved: Sequence[str], verbatim: Sequence[str]) -> Request:
    """Asks for the columns that have a role of their own, and those that may be features."""
    excluded = set(map(folded, options.exclude_columns))
    features = [name for name in options.features if folded(name) not in excluded]
    return Request(
        options,
        needed=[*reserved, *features],
        takes_others=not options.features,
        excluded=options.exclude_columns,
        mentioned=options.categories,
        verbatim=[*verbatim, *options.categories],
    )


def describe(
    engine: Engine,
    data: Dataset,
    options: FeatureOptions,
    reserved: Collection[str],
    *,
    identifier_hint: str = "",
) -> list[Feature]:
    """The features of a dataset, less identifiers unless the user named them."""
    columns = [column for column in data.columns if column not in reserved]
    categories = [data.column(name) for name in options.categories]
    found = values.profiles(engine, data, [c for c in columns if is_text(data.columns[c])])
    if not options.features:
        candidates = [column for column in columns if column not in categories]
        identifiers = _identifiers(engine, data, candidates, found, options.decimal)
        if identifiers:
            hint = identifier_hint if set(identifiers) & set(found) else ""
            note(
                f"Left out as identifiers: {listed(identifiers)}. Use --feature to keep one.{hint}"
            )
        columns = [column for column in columns if column not in identifiers]
    undecided = {c: found[c] for c in columns if c in found and c not in categories}
    readings = values.readings(undecided, options.decimal)
    if codes := [c for c, reading in readings.items() if _is_codes(found[c], reading)]:
        note(f"Took {listed(codes)} for categories, as digits such as 007 are codes.")
    return [feature(engine, data, c, readings.get(c), c in categories) for c in columns]


def feature(
    engine: Engine, data: Dataset, column: str, reading: values.Reading | None, is_category: bool
) -> Feature:
    kind, value = data.columns[column], engine.name(column)
    if reading is not None and reading.doubt is not None:
        raise Error(values.complaint(engine, data, column, reading.doubt))
    if reading is not None and is_number(reading.type):
        converted = engine.macro("sources/_spelling", "converted")
        return Feature(column, f"({converted(f'{value}::STRING', reading).strip()})::DOUBLE", True)
    if _NOT_A_SINGLE_VALUE.search(kind):
        raise Error(f"Column {quoted(column)} is a {kind}. Leave it out with --exclude-column.")
    is_time = kind.startswith(("DATE", "TIMESTAMP"))
    if is_category or not (is_number(kind) or is_time):
        return Feature(column, f"nullif({value}::STRING, '')", False)
    if is_time:
        return Feature(column, engine.macro(f"dialects/{engine.dialect}", "days")(value), True)
    number = f"{value}::DOUBLE"
    return Feature(column, number if is_whole(kind) else f"nullif({number}, 'nan'::DOUBLE)", True)


def _is_codes(profile: values.Profile, reading: values.Reading) -> bool:
    return reading == values.TEXT and "code" in profile and "word" not in profile


def _identifiers(
    engine: Engine,
    data: Dataset,
    columns: Sequence[str],
    found: Mapping[str, values.Profile],
    decimal: str | None,
) -> list[str]:
    """The columns that name rows and do not describe them."""
    runs = _unbroken_runs(engine, data, [c for c in columns if is_whole(data.columns[c])])
    suspects = [column for column in columns if column in runs or is_key_name(column)]
    counts = _aggregates(engine, data, ["count({})", "count(DISTINCT {})"], suspects)
    keys = {column for column, (rows, distinct) in counts.items() if rows > 1 and rows == distinct}
    uuids = {column for column in columns if data.columns[column] == "UUID"}
    free_text = {
        column
        for column, reading in values.readings(found, decimal).items()
        if reading == values.TEXT and _is_mostly_distinct(found[column])
    }
    identifiers = keys | uuids | free_text
    return [column for column in columns if column in identifiers]


def _unbroken_runs(engine: Engine, data: Dataset, columns: Sequence[str]) -> set[str]:
    """The columns of whole numbers that span as many numbers as they have rows, as 1, 2, 3 do."""
    spans = _aggregates(engine, data, ["count({})", "min({})", "max({})"], columns)
    return {
        column
        for column, (rows, low, high) in spans.items()
        if rows >= ENOUGH_ROWS and high - low + 1 == rows
    }


def _is_mostly_distinct(profile: values.Profile) -> bool:
    filled = [spelt for spelling, spelt in profile.items() if spelling != "blank"]
    rows, distinct = sum(each.rows for each in filled), sum(each.distinct for each in filled)
    return rows >= ENOUGH_ROWS and distinct > _DISTINCT_SHARE * rows


def _aggregates(
    engine: Engine, data: Dataset, functions: Sequence[str], columns: Sequence[str]
) -> dict[str, Sequence[int]]:
    """Each function of each column, from one query."""
    calls = [function.format(engine.name(column)) for column in columns for function in functions]
    row = engine.rows(f"SELECT {', '.join(calls)} FROM {data}")[0] if calls else ()
    size = len(functions)
    return {column: row[size * i : size * (i + 1)] for i, column in enumerate(columns)}
