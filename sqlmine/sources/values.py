"""Decides what text columns hold, from how their values are spelt. Nothing ambiguous is guessed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlmine.engine import Engine, Relation
from sqlmine.messages import listed, note, quoted
from sqlmine.sources.dataset import Dataset
from sqlmine.sources.request import Request

_SAMPLE_ROWS = 2048

_EMPTY = {"blank", "missing"}
_PLAIN = {"whole", "signed", "code"}
_EITHER = {"point_or_thousands", "comma_or_thousands"}
_NUMERIC = _PLAIN | _EITHER | {"point", "comma", "grouped", "decorated"}
_DATES = {"year_first", "day_first", "month_first", "day_or_month_first"}


@dataclass(frozen=True)
class Spelt:
    """The values of one column that share a spelling."""

    rows: int
    distinct: int
    has_clock: bool
    example: str


Profile = dict[str, Spelt]


@dataclass(frozen=True)
class Reading:
    """The type to give a text column."""

    type: str = "VARCHAR"
    style: str | None = None
    doubt: tuple[str, str] | None = None
    """For numbers or dates that had to stay text: the value to blame, and what to do."""


def profiles(engine: Engine, source: object, columns: Sequence[str]) -> dict[str, Profile]:
    found: dict[str, Profile] = {column: {} for column in columns}
    if columns:
        for place, spelling, *facts in engine.fetch(
            "sources/spellings", source=source, columns=columns
        ):
            found[columns[place]][spelling] = Spelt(*facts)
    return found


def readings(found: Mapping[str, Profile], decimal: str | None) -> dict[str, Reading]:
    """Where one column proves that commas are decimal marks, that goes for the others too."""
    spellings = [set(profile) - _EMPTY for profile in found.values()]
    seen = {spelling for column in spellings if column <= _NUMERIC for spelling in column}
    hint = "," if "comma" in seen and not seen & {"point", "grouped"} else None
    return {column: _reading(profile, decimal, hint) for column, profile in found.items()}


def verbatim_reading(profile: Profile) -> Reading:
    """Identifiers become numbers only if that changes none of them."""
    return Reading("BIGINT") if set(profile) <= {"whole", "blank"} else Reading()


def typed(engine: Engine, raw: Relation, columns: Sequence[str], request: Request) -> Dataset:
    """Store text rows with types. The first rows suggest them, and every row must bear them out."""
    as_typed = set(filter(request.is_verbatim, columns))
    decimal = request.options.decimal

    def decide(source: object) -> dict[str, Reading]:
        found = profiles(engine, source, columns)
        decided = readings({c: found[c] for c in columns if c not in as_typed}, decimal)
        return {c: verbatim_reading(found[c]) if c in as_typed else decided[c] for c in columns}

    def convert(source: object, decided: Mapping[str, Reading]) -> Relation | None:
        flag = engine.scratch.name("misfit")
        context = {"source": source, "readings": decided, "verbatim": as_typed, "flag": flag}
        table = engine.create("sources/typed", **context)
        if not engine.value(f"SELECT bool_or({flag}) FROM {table}"):
            return table.select(f"* EXCLUDE ({flag})")
        engine.drop(table)
        return None

    sample = engine.store(raw.select("*", f"LIMIT {_SAMPLE_ROWS}"), "sample")
    source = sample if sample.rows < _SAMPLE_ROWS else raw
    decided = decide(sample)
    in_doubt = any(reading.doubt for reading in decided.values())
    relation = None if in_doubt else convert(source, decided)
    if relation is None:
        decided = decide(source)
        # A date such as 31 February has a date's spelling, so only converting finds it out.
        dates_as_text = {c: Reading() for c, r in decided.items() if r.style in _DATES}
        relation = convert(source, decided) if dates_as_text else None
        decided = decided if relation else decided | dates_as_text
        context = {"source": source, "readings": decided, "verbatim": as_typed, "flag": None}
        relation = relation or engine.create("sources/typed", **context)
    doubts = {column: reading.doubt for column, reading in decided.items() if reading.doubt}
    return Dataset(relation, {column: decided[column].type for column in columns}, doubts=doubts)


def complaint(engine: Engine, source: object, column: str, doubt: tuple[str, str]) -> str:
    value, advice = doubt
    (row,), *_ = engine.fetch("sources/first_row", source=source, column=column, value=value)
    place = f" in row {row:,}" if row else ""
    return f"Column {quoted(column)} holds {quoted(value)}{place}, {advice}"


def note_case_variants(engine: Engine, source: object, column: str, noun: str) -> None:
    for variants in engine.fetch("sources/case_variants", source=source, column=column):
        note(f"Some {noun} differ only in case, as {listed(variants)}. --ignore-case merges them.")


def _reading(profile: Profile, decimal: str | None, hint: str | None) -> Reading:
    spellings = set(profile) - _EMPTY
    if spellings and spellings <= _DATES:
        return _date_reading(profile, spellings)
    numeric_rows = sum(profile[spelling].rows for spelling in spellings & _NUMERIC)
    if 2 * numeric_rows < sum(profile[spelling].rows for spelling in spellings):
        return Reading()
    if strays := spellings - _NUMERIC or spellings & {"decorated"}:
        advice = "among numbers. Correct it, or if the values are names, add --category for it."
        return Reading(doubt=(profile[min(strays)].example, advice))
    if "code" in spellings and spellings <= _PLAIN:
        return Reading()
    if spellings <= {"whole"}:
        return Reading("BIGINT")
    return _decimal_reading(profile, spellings, decimal, hint)


def _decimal_reading(
    profile: Profile, spellings: set[str], decimal: str | None, hint: str | None
) -> Reading:
    proofs = {".": spellings & {"point", "grouped"}, ",": spellings & {"comma"}}
    mark = decimal or ("." if proofs["."] else "," if proofs[","] else None)
    if mark is None and "comma_or_thousands" in spellings:
        mark = hint
    elif mark is None and not (hint and "point_or_thousands" in spellings):
        mark = "."
    if mark is None:
        advice = "which could be a fraction or thousands. Add --decimal . or --decimal ,"
        return Reading(doubt=(profile[min(spellings & _EITHER)].example, advice))
    if against := proofs["," if mark == "." else "."]:
        advice = f"but its decimal mark is {quoted(mark)}. Write all its numbers one way."
        return Reading(doubt=(profile[min(against)].example, advice))
    grouped = spellings & {"grouped", "comma_or_thousands"}
    return Reading("DOUBLE", "comma" if mark == "," else "grouped" if grouped else "point")


def _date_reading(profile: Profile, spellings: set[str]) -> Reading:
    orders = spellings - {"day_or_month_first"}
    if len(orders) != 1 or (orders != spellings and orders == {"year_first"}):
        advice = "a date whose day and month cannot be told apart. Write dates as 2024-01-31."
        return Reading(doubt=(profile[min(spellings - {"year_first"})].example, advice))
    reading = Reading("DATE", orders.pop())
    has_clock = any(profile[spelling].has_clock for spelling in spellings)
    return replace(reading, type="TIMESTAMP") if has_clock else reading
