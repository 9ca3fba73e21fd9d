"""Decides what text columns hold, from how their values are spelt. Nothing ambiguous is guessed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sqlmine.engine import Engine
from sqlmine.messages import listed, note, quoted
from sqlmine.sources.dataset import NO_HABITS, Dataset, Habits
from sqlmine.sources.stops import Choice, UnsettledError

# Sets of spellings, which sql/sources/_spelling.sql defines.
_EMPTY = {"blank", "missing"}
_DIGITS_ONLY = {"whole", "signed", "code"}
_FRACTION_OR_THOUSANDS = {"point_or_thousands", "comma_or_thousands"}
_PROOFS_OF_MARK = {".": {"point", "grouped", "spaced_point"}, ",": {"comma", "spaced_comma"}}
_MARKED = _FRACTION_OR_THOUSANDS.union(*_PROOFS_OF_MARK.values())
_NUMERIC = _DIGITS_ONLY | _MARKED | {"spaced", "number_cell", "decorated", "out_of_range"}
_DATE_ORDERS = {"day_first", "month_first"}
_DATES = _DATE_ORDERS | {"year_first", "day_or_month_first"}
_DATE_FIELDS = {"year_first": "Ymd", "day_first": "dmY", "month_first": "mdY"}

_WHICH_MARK = "which could be a fraction or thousands. Add --decimal . or --decimal ,"


@dataclass(frozen=True)
class Spelt:
    """The values of one column that share a spelling."""

    rows: int
    distinct: int
    has_clock: bool
    example: str
    is_padded: bool = False


Profile = dict[str, Spelt]
WORDS: Profile = {"word": Spelt(1, 1, False, "")}


@dataclass(frozen=True)
class Reading:
    """The type to give a text column."""

    type: str = "VARCHAR"
    style: str | None = None
    """How numbers are written (point, grouped or comma), or the order of a date's parts."""
    doubt: tuple[str, str] | None = None
    """For numbers or dates that had to stay text: the value to blame, and what to do."""
    may_be_lists: bool = field(default=False, compare=False)
    mark: str | None = field(default=None, compare=False)
    """The decimal mark, if any value shows it."""
    may_be_padded: bool = field(default=True, compare=False)
    usual_format: str | None = field(default=None, compare=False)
    """How one of the dates is written. Trying that first is ten times as quick."""

    @property
    def is_date(self) -> bool:
        return self.style in _DATES


TEXT = Reading()


def profiles(engine: Engine, source: object, columns: Sequence[str]) -> dict[str, Profile]:
    found: dict[str, Profile] = {column: {} for column in columns}
    if columns:
        for place, spelling, *facts in engine.fetch(
            "sources/spellings", source=source, columns=columns
        ):
            found[columns[place]][spelling] = Spelt(*facts)
    for column in found.keys() & (source.categories if isinstance(source, Dataset) else ()):
        found[column] = _as_words(found[column])
    return found


def _as_words(profile: Profile) -> Profile:
    filled = [spelt for spelling, spelt in profile.items() if spelling != "blank"]
    rows, distinct = sum(each.rows for each in filled), sum(each.distinct for each in filled)
    return {"word": Spelt(rows, distinct, False, filled[0].example)} if filled else profile


def readings(
    found: Mapping[str, Profile], decimal: str | None, habits: Habits = NO_HABITS
) -> dict[str, Reading]:
    """Where one column proves that commas are decimal marks, that goes for the others too.

    What is then still open is settled by `habits`, unless some column goes against them.
    """
    spellings = [set(profile) - _EMPTY for profile in found.values()]
    seen = set().union(*(each for each in spellings if each <= _NUMERIC or each <= _DATES))
    marks = {mark for mark, proofs in _PROOFS_OF_MARK.items() if seen & proofs}
    habits = Habits(
        habits.decimal if marks <= {habits.decimal} else None,
        habits.date_order if seen & _DATE_ORDERS <= {habits.date_order} else None,
    )
    uses_commas = marks == {","}
    return {c: _reading(profile, decimal, habits, uses_commas) for c, profile in found.items()}


def habits_of(found: Mapping[str, Reading], decimal: str | None = None) -> Habits:
    """What the columns agree on, or --decimal says."""
    marks = {reading.mark for reading in found.values() if reading.mark}
    orders = {reading.style for reading in found.values()} & _DATE_ORDERS
    return Habits(
        decimal or (marks.pop() if len(marks) == 1 else None),
        orders.pop() if len(orders) == 1 else None,
    )


def verbatim_reading(profile: Profile) -> Reading:
    """Identifiers become numbers only if that changes none of them."""
    return Reading("BIGINT") if set(profile) <= {"whole", "blank"} else TEXT


def complaint(engine: Engine, source: object, column: str, doubt: tuple[str, str]) -> str:
    value, advice = doubt
    (row,), *_ = engine.fetch("sources/first_row", source=source, column=column, value=value)
    place = f" in row {row:,}" if row else ""
    return f"Column {quoted(column)} holds {quoted(value)}{place}, {advice}"


def stop(engine: Engine, source: object, column: str, doubt: tuple[str, str]) -> UnsettledError:
    """The complaint as an error, with a choice for each decimal mark if that is what is open."""
    choices = [
        Choice("the decimal mark is a point", {"decimal": "."}),
        Choice("the decimal mark is a comma", {"decimal": ","}),
    ]
    is_open = doubt[1] == _WHICH_MARK
    return UnsettledError(complaint(engine, source, column, doubt), choices if is_open else [])


def note_case_variants(engine: Engine, source: object, column: str, noun: str) -> None:
    for variants in engine.fetch("sources/case_variants", source=source, column=column):
        differ, pair = f"Some {noun} differ only in", listed(variants)
        if len({variant.count(" ") for variant in variants}) > 1:
            note(f"{differ} a no-break space, as {pair}. They stay apart until you correct it.")
        else:
            note(f"{differ} case, as {pair}. --ignore-case merges them.")


def _reading(
    profile: Profile, decimal: str | None, habits: Habits, others_use_commas: bool
) -> Reading:
    spellings = set(profile) - _EMPTY
    if spellings and spellings <= _DATES:
        return _date_reading(profile, spellings, habits.date_order)
    number_rows = sum(profile[spelling].rows for spelling in spellings & _NUMERIC)
    other_rows = sum(profile[spelling].rows for spelling in spellings - _NUMERIC)
    if number_rows < other_rows:
        return Reading(may_be_lists="word" in profile and profile["word"].example.startswith("["))
    if strays := (spellings - _NUMERIC) or (spellings & {"decorated"}):
        advice = "among numbers. Correct it, or if the values are names, add --category for it."
        return _doubtful(profile, strays, advice)
    if "out_of_range" in spellings:
        return _doubtful(profile, {"out_of_range"}, "which is beyond the range of a number.")
    if "code" in spellings and spellings <= _DIGITS_ONLY:
        return TEXT
    if spellings <= {"whole"}:
        return Reading("BIGINT")
    mark = decimal or habits.decimal or _mark(spellings, others_use_commas)
    return _fraction_reading(profile, spellings, mark)


def _mark(spellings: set[str], others_use_commas: bool) -> str | None:
    """A column's decimal mark; None if it could be either."""
    for mark, proofs in _PROOFS_OF_MARK.items():
        if spellings & proofs:
            return mark
    if "comma_or_thousands" in spellings:
        return "," if others_use_commas else None
    if "point_or_thousands" in spellings and others_use_commas:
        return None
    return "."


def _fraction_reading(profile: Profile, spellings: set[str], mark: str | None) -> Reading:
    if mark is None:
        return _doubtful(profile, spellings & _FRACTION_OR_THOUSANDS, _WHICH_MARK)
    other_mark = "," if mark == "." else "."
    if against := spellings & _PROOFS_OF_MARK[other_mark]:
        advice = f"but its decimal mark is {quoted(mark)}. Write all its numbers one way."
        return _doubtful(profile, against, advice)
    shown = mark if spellings & _MARKED else None
    if mark == ",":
        return Reading("DOUBLE", "comma", mark=shown)
    has_thousands = spellings & {"grouped", "comma_or_thousands", "spaced", "spaced_point"}
    return Reading("DOUBLE", "grouped" if has_thousands else "point", mark=shown)


def _date_reading(profile: Profile, spellings: set[str], usual_order: str | None) -> Reading:
    proven_orders = spellings - {"day_or_month_first"}
    if usual_order and not proven_orders:
        proven_orders = {usual_order}
    # A date with its year first says nothing of how to read 01/02/2024 beside it.
    is_open = "day_or_month_first" in spellings and proven_orders == {"year_first"}
    if len(proven_orders) != 1 or is_open:
        advice = "a date whose day and month cannot be told apart. Write dates as 2024-01-31."
        return _doubtful(profile, spellings - {"year_first"}, advice)
    has_clock = any(profile[spelling].has_clock for spelling in spellings)
    order, example = proven_orders.pop(), profile[min(spellings)].example
    kind = "TIMESTAMP" if has_clock else "DATE"
    return Reading(kind, order, usual_format=_format_of(example, order))


def _format_of(example: str, order: str) -> str:
    """For strptime: 31.01.2024 10:30 gives %d.%m.%Y %H:%M."""
    fields = iter(_DATE_FIELDS[order] + "HMSf")
    return re.sub(r"\d+", lambda _: f"%{next(fields)}", example)


def _doubtful(profile: Profile, to_blame: set[str], advice: str) -> Reading:
    return Reading(doubt=(profile[min(to_blame)].example, advice))
