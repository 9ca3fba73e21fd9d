"""Chooses the default features: all columns but those that would leak the label, or drift."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlmine.engine import Engine
from sqlmine.messages import listed, note, quoted
from sqlmine.options.classifiers import TrainingOptions
from sqlmine.sources import Dataset, features, values
from sqlmine.sources.dataset import is_key_name, is_text, is_whole
from sqlmine.sources.features import ENOUGH_ROWS, Counts

# What our readers, R, pandas and Spark call a first column with no name.
_UNNAMED = re.compile(r"column1|\.\.\.1|__index_level_0__|_c0")
_NUMBERED = re.compile(r"(column|_c)\d+")
_PEOPLE = "customer|cust|client|patient|user|member|person|participant|visitor|employee|student"
_OTHER_KEYED = "account|order|invoice|transaction|receipt|ticket|session|subject|household|device"
_KEY_ENDING = r"[\W_]?(id|key|no\.?|nr\.?|num|number|code|ref)"
_PERSON = re.compile(rf"({_PEOPLE})({_KEY_ENDING})?", re.IGNORECASE)
_OTHER_KEY = re.compile(rf"({_OTHER_KEYED}){_KEY_ENDING}|invoice", re.IGNORECASE)
_MOST_ROWS_TO_A_KEY = 30
_LEAST_PEOPLE = 10
_TIME_NAME = re.compile(r"(?i:(.*[\W_])?(date|datetime|timestamp|ts)|.+_at)|.*[a-z](Date|At)")
# As in 20240131, and the seconds or milliseconds since 1970.
_TIMES_AS_NUMBERS = [(19000101, 21001231), (5e8, 4e9), (5e11, 4e12)]
_MONTH = re.compile(r"(19|20)\d\d-(0[1-9]|1[0-2])")
_DATES = {"year_first", "day_first", "month_first", "day_or_month_first"}


@dataclass(frozen=True)
class Defaults:
    """The columns that are no features, and the roles that two of them can have."""

    left_out: set[str]
    id: str | None
    group: str | None


def defaults(
    engine: Engine,
    data: Dataset,
    options: TrainingOptions,
    columns: Sequence[str],
    found: Mapping[str, values.Profile],
) -> Defaults:
    """Says what it leaves out, and why. `found` profiles the columns of text."""
    candidates = features.unchosen(data, options, columns)
    times = _times(engine, data, candidates, found)
    candidates = [column for column in candidates if column not in times]
    unnamed = _unnamed(data, candidates)
    named = [column for column in candidates if _is_named_as_a_key(column, data.columns[column])]
    suspects = dict.fromkeys([*features.possible_keys(engine, data, candidates), *unnamed, *named])
    counts = features.counts(engine, data, list(suspects))

    keys = [column for column in named if _is_key(column, counts[column])]
    group = (
        None if options.group else min(keys, key=lambda c: (counts[c].distinct, c), default=None)
    )
    identifiers = features.identifiers(data, candidates, counts, found, options.decimal)
    identifiers = [c for c in candidates if c != group and (c in identifiers or c in keys)]

    row_numbers = [column for column in unnamed if column in identifiers]
    _note(times, row_numbers, group, counts)
    is_prose = any(column in found and column not in counts for column in identifiers)
    hint = " For free text, use `fit bayes` with --text." if is_prose else ""
    features.note_identifiers([c for c in identifiers if c not in row_numbers], hint)
    _note_kept_keys([c for c in named if c not in (*identifiers, group)], counts)

    ids = [c for c in identifiers if _names_every_row(counts.get(c), found.get(c))]
    best_id = min(ids, key=lambda c: (c in unnamed, c not in named, c), default=None)
    return Defaults({*times, *identifiers, *filter(None, [group])}, best_id, group)


def _times(
    engine: Engine, data: Dataset, columns: Sequence[str], found: Mapping[str, values.Profile]
) -> list[str]:
    """Whole numbers are taken for times only if their column's name says so too."""
    numbers = [c for c in columns if is_whole(data.columns[c]) and _TIME_NAME.fullmatch(c)]
    ranges = features.aggregates(engine, data, ["min({})", "max({})"], numbers)

    def holds_times(column: str) -> bool:
        kind, profile = data.columns[column], found.get(column, {})
        spellings = set(profile) - {"blank", "missing"}
        if column in ranges:
            low, high = (each or 0 for each in ranges[column])
            return any(first <= low and high <= last for first, last in _TIMES_AS_NUMBERS)
        if spellings == {"word"}:
            return _MONTH.fullmatch(profile["word"].example) is not None
        is_typed = kind.startswith(("DATE", "TIME")) and not kind.endswith("]")
        return is_typed or bool(spellings and spellings <= _DATES)

    return list(filter(holds_times, columns))


def _is_named_as_a_key(column: str, kind: str) -> bool:
    is_spelt_out = _PERSON.fullmatch(column) or _OTHER_KEY.fullmatch(column)
    may_name = is_whole(kind) or is_text(kind)
    return kind == "UUID" or is_key_name(column) or bool(is_spelt_out and may_name)


def _unnamed(data: Dataset, columns: Sequence[str]) -> list[str]:
    """Those that may be row names. In a file with no header, having no name says nothing."""
    if all(map(_NUMBERED.fullmatch, data.columns)):
        return []
    return [
        column
        for column in filter(_UNNAMED.fullmatch, columns)
        if is_whole(data.columns[column]) or is_text(data.columns[column])
    ]


def _is_key(column: str, key: Counts) -> bool:
    """Whether new rows will have new values: true of customers, and not of a handful of shops."""
    are_people = _PERSON.fullmatch(column) and key.distinct >= _LEAST_PEOPLE
    has_few_rows_each = key.filled <= key.distinct * min(key.distinct, _MOST_ROWS_TO_A_KEY)
    has_repeats = key.filled >= max(ENOUGH_ROWS, key.distinct + 1)
    return has_repeats and bool(are_people or has_few_rows_each)


def _note_kept_keys(columns: Sequence[str], counts: Mapping[str, Counts]) -> None:
    for column in columns:
        if counts[column].distinct >= _LEAST_PEOPLE and counts[column].filled >= ENOUGH_ROWS:
            note(
                f"Kept {quoted(column)} as a feature, since it has many rows to a value. "
                "If new rows will have new values there, name it with --group."
            )


def _names_every_row(counts: Counts | None, profile: values.Profile | None) -> bool:
    if profile is None:
        return counts is not None and counts.distinct == counts.rows
    return "blank" not in profile and all(each.rows == each.distinct for each in profile.values())


def _note(
    times: Sequence[str], row_names: Sequence[str], group: str | None, counts: Mapping[str, Counts]
) -> None:
    if times:
        note(
            f"Left out as dates or times, since new rows will lie beyond them: {listed(times)}. "
            "Use --feature to keep one."
        )
    for column in row_names:
        note(f"Left out {quoted(column)}, a column with no name that numbers the rows.")
    if group:
        note(
            f"Took {quoted(group)} for the --group, not a feature: it has "
            f"{counts[group].distinct:,} values in {counts[group].filled:,} rows. "
            "Rows with the same value are left out together in testing."
        )
