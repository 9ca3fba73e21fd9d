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
_MOST_ROWS_TO_A_KEY = 30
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
    times = [c for c in candidates if _holds_times(data.columns[c], found.get(c, {}))]
    candidates = [column for column in candidates if column not in times]
    unnamed = _unnamed(data, candidates)
    uuids = [column for column in candidates if data.columns[column] == "UUID"]
    suspects = dict.fromkeys([*features.possible_keys(engine, data, candidates), *unnamed, *uuids])
    counts = features.counts(engine, data, list(suspects))

    keys = [c for c in counts if (is_key_name(c) or c in uuids) and _has_few_rows_each(counts[c])]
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

    ids = [c for c in identifiers if _names_every_row(counts.get(c), found.get(c))]
    best_id = min(ids, key=lambda c: (c in unnamed, not is_key_name(c), c), default=None)
    return Defaults({*times, *identifiers, *filter(None, [group])}, best_id, group)


def _holds_times(kind: str, profile: values.Profile) -> bool:
    spellings = set(profile) - {"blank", "missing"}
    is_typed = kind.startswith(("DATE", "TIME")) and not kind.endswith("]")
    return is_typed or bool(spellings and spellings <= _DATES)


def _unnamed(data: Dataset, columns: Sequence[str]) -> list[str]:
    """Those that may be row names. In a file with no header, having no name says nothing."""
    if all(map(_NUMBERED.fullmatch, data.columns)):
        return []
    return [
        column
        for column in filter(_UNNAMED.fullmatch, columns)
        if is_whole(data.columns[column]) or is_text(data.columns[column])
    ]


def _has_few_rows_each(key: Counts) -> bool:
    """True of customers, who are many, and not of a handful of shops."""
    most_rows = key.distinct * min(key.distinct, _MOST_ROWS_TO_A_KEY)
    return max(ENOUGH_ROWS, key.distinct + 1) <= key.filled <= most_rows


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
