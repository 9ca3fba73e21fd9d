"""Chooses the columns that describe a row, and tells numbers from categories and identifiers."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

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
_PEEKED_ROWS = 64
_NOT_A_SINGLE_VALUE = re.compile(r"\]$|^(STRUCT|MAP|UNION|BLOB)")


@dataclass(frozen=True)
class Feature:
    name: str
    sql: str
    """The value, or NULL: a DOUBLE for a number, a list for a vector, and else text."""
    is_number: bool
    width: int | None = None
    """How many numbers a vector has."""
    is_date: bool = False
    """Whether the number counts days since 1970."""


class Counts(NamedTuple):
    """How many rows a column has, how many of them have a value, and how many values differ."""

    rows: int
    filled: int
    distinct: int

    @property
    def has_no_repeats(self) -> bool:
        return self.filled > 1 and self.filled == self.distinct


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
    engine: Engine, data: Dataset, options: FeatureOptions, reserved: Collection[str]
) -> list[Feature]:
    """The features of a dataset, less identifiers unless the user named them."""
    columns = [column for column in data.columns if column not in reserved]
    found = text_profiles(engine, data, columns)
    candidates = unchosen(data, options, columns)
    counted = counts(engine, data, possible_keys(engine, data, candidates))
    left_out = identifiers(data, candidates, counted, found, options.decimal)
    note_identifiers(left_out)
    kept = [column for column in columns if column not in left_out]
    return numbers_and_categories(engine, data, options, kept, found)


def text_profiles(
    engine: Engine, data: Dataset, columns: Sequence[str]
) -> dict[str, values.Profile]:
    return values.profiles(engine, data, [c for c in columns if is_text(data.columns[c])])


def unchosen(data: Dataset, options: FeatureOptions, columns: Sequence[str]) -> list[str]:
    """The columns that no option asks for, and that may therefore be left out."""
    if options.features:
        return []
    categories = set(map(data.column, options.categories))
    return [column for column in columns if column not in categories]


def numbers_and_categories(
    engine: Engine,
    data: Dataset,
    options: FeatureOptions,
    columns: Sequence[str],
    found: Mapping[str, values.Profile],
) -> list[Feature]:
    """A feature for each column. `found` has the profiles of those that hold text."""
    categories = set(map(data.column, options.categories))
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
        raise values.stop(engine, data, column, reading.doubt)
    if reading is not None and is_number(reading.type):
        converted = engine.macro("sources/_spelling", "converted")
        return Feature(column, f"({converted(f'{value}::STRING', reading).strip()})::DOUBLE", True)
    if _NOT_A_SINGLE_VALUE.search(kind):
        raise Error(f"Column {quoted(column)} is a {kind}. Leave it out with --exclude-column.")
    if is_category or not (is_number(kind) or is_moment(kind)):
        return Feature(column, f"nullif({value}::STRING, '')", False)
    if is_moment(kind):
        days = engine.in_dialect("days")(value)
        return Feature(column, days, True, is_date=True)
    number = f"{value}::DOUBLE"
    return Feature(column, number if is_whole(kind) else f"nullif({number}, 'nan'::DOUBLE)", True)


def is_moment(kind: str) -> bool:
    return kind.startswith(("DATE", "TIMESTAMP")) and not kind.endswith("]")


def _is_codes(profile: values.Profile, reading: values.Reading) -> bool:
    return reading == values.TEXT and "code" in profile and "word" not in profile


def possible_keys(engine: Engine, data: Dataset, columns: Sequence[str]) -> list[str]:
    """The columns that are identifiers if no value of theirs repeats."""
    whole = [column for column in columns if is_whole(data.columns[column])]
    runs = _unbroken_runs(engine, data, _distinct_at_first(engine, data, whole))
    return [column for column in columns if column in runs or is_key_name(column)]


def counts(engine: Engine, data: Dataset, columns: Sequence[str]) -> dict[str, Counts]:
    found = aggregates(engine, data, ["count(*)", "count({})", "count(DISTINCT {})"], columns)
    return {column: Counts(*numbers) for column, numbers in found.items()}


def identifiers(
    data: Dataset,
    columns: Sequence[str],
    keys: Mapping[str, Counts],
    found: Mapping[str, values.Profile],
    decimal: str | None,
) -> list[str]:
    """The columns that name rows and do not describe them. `keys` counts the possible keys."""
    unique = {column for column, counted in keys.items() if counted.has_no_repeats}
    uuids = {column for column in columns if data.columns[column] == "UUID"}
    free_text = {
        column
        for column, reading in values.readings(found, decimal).items()
        if reading == values.TEXT and _is_mostly_distinct(found[column])
    }
    names_rows = unique | uuids | free_text
    return [column for column in columns if column in names_rows]


def note_identifiers(columns: Sequence[str], hint: str = "") -> None:
    if columns:
        note(f"Left out as identifiers: {listed(columns)}. Use --feature to keep one.{hint}")


def _distinct_at_first(engine: Engine, data: Dataset, columns: Sequence[str]) -> list[str]:
    """The columns that repeat no value in the first rows. This spares most a full reading."""
    if not columns:
        return []
    first = data.relation.select(", ".join(map(engine.name, columns)), f"LIMIT {_PEEKED_ROWS}")
    rows = engine.rows(first.query)
    seen = ([row[i] for row in rows if row[i] is not None] for i in range(len(columns)))
    return [c for c, some in zip(columns, seen, strict=True) if len(set(some)) == len(some)]


def _unbroken_runs(engine: Engine, data: Dataset, columns: Sequence[str]) -> set[str]:
    """The columns of whole numbers that span as many numbers as they have rows, as 1, 2, 3 do."""
    spans = aggregates(engine, data, ["count({})", "min({})", "max({})"], columns)
    return {
        column
        for column, (rows, low, high) in spans.items()
        if rows >= ENOUGH_ROWS and high - low + 1 == rows
    }


def _is_mostly_distinct(profile: values.Profile) -> bool:
    filled = [spelt for spelling, spelt in profile.items() if spelling != "blank"]
    rows, distinct = sum(each.rows for each in filled), sum(each.distinct for each in filled)
    return rows >= ENOUGH_ROWS and distinct > _DISTINCT_SHARE * rows


def aggregates(
    engine: Engine, data: Dataset, functions: Sequence[str], columns: Sequence[str]
) -> dict[str, Sequence[int]]:
    """Each function of each column, from one query."""
    calls = [function.format(engine.name(column)) for column in columns for function in functions]
    row = engine.rows(f"SELECT {', '.join(calls)} FROM {data}")[0] if calls else ()
    size = len(functions)
    return {column: row[size * i : size * (i + 1)] for i, column in enumerate(columns)}
