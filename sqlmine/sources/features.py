"""Chooses the columns that describe a row, and tells numbers from categories and identifiers."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlmine.engine import Engine
from sqlmine.messages import Error, folded, listed, note, quoted
from sqlmine.options.reading import FeatureOptions
from sqlmine.sources import values
from sqlmine.sources.dataset import Dataset, is_number, is_text, is_whole
from sqlmine.sources.request import Request

# With fewer rows, distinct values are too likely to be chance.
ENOUGH_ROWS = 20

_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid|key)|index|row_?(names?|num|number)|unnamed: 0)|.*[a-z]I[dD]"
)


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
    if re.search(r"\]$|^(STRUCT|MAP|UNION|BLOB)", kind):
        raise Error(f"Column {quoted(column)} is a {kind}. Leave it out with --exclude-column.")
    is_time = kind.startswith(("DATE", "TIMESTAMP"))
    if is_category or not (is_number(kind) or is_time):
        return Feature(column, f"nullif({value}::STRING, '')", False)
    if is_time:
        return Feature(column, engine.macro(f"dialects/{engine.dialect}", "days")(value), True)
    number = f"{value}::DOUBLE"
    return Feature(column, number if is_whole(kind) else f"nullif({number}, 'nan'::DOUBLE)", True)


def _is_codes(profile: values.Profile, reading: values.Reading) -> bool:
    return reading == values.Reading() and "code" in profile and "word" not in profile


def _identifiers(
    engine: Engine,
    data: Dataset,
    columns: Sequence[str],
    found: Mapping[str, values.Profile],
    decimal: str | None,
) -> list[str]:
    def aggregates(functions: Sequence[str], names: Sequence[str]) -> dict[str, Sequence[int]]:
        calls = [function.format(engine.name(name)) for name in names for function in functions]
        row = engine.rows(f"SELECT {', '.join(calls)} FROM {data}")[0] if calls else ()
        size = len(functions)
        return {name: row[size * index : size * (index + 1)] for index, name in enumerate(names)}

    whole = [column for column in columns if is_whole(data.columns[column])]
    spans = aggregates(["count({})", "min({})", "max({})"], whole)
    runs = [c for c, (n, low, high) in spans.items() if n >= ENOUGH_ROWS and high - low + 1 == n]
    suspects = [
        column for column in columns if column in runs or _IDENTIFIER_NAME.fullmatch(column)
    ]
    counts = aggregates(["count({})", "count(DISTINCT {})"], suspects)
    identifiers = {column for column, (n, distinct) in counts.items() if n == distinct > 1}
    identifiers |= {column for column in columns if data.columns[column] == "UUID"}
    for column, reading in values.readings(found, decimal).items():
        filled = [spelt for spelling, spelt in found[column].items() if spelling != "blank"]
        rows, distinct = sum(each.rows for each in filled), sum(each.distinct for each in filled)
        if reading == values.Reading() and rows >= ENOUGH_ROWS and 2 * distinct > rows:
            identifiers.add(column)
    return [column for column in columns if column in identifiers]
