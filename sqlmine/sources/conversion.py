"""Stores text columns with the types that their values call for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from unicodedata import category

from sqlmine.engine import Engine, Relation
from sqlmine.messages import note, quoted
from sqlmine.sources import values
from sqlmine.sources.dataset import Dataset, Habits, is_identifier_name
from sqlmine.sources.request import Request
from sqlmine.sources.values import Reading

_SAMPLE_ROWS = 2048
# Below this, a double keeps a number's whole part and its cents.
_LARGEST_EXACT_AMOUNT = 1e13
_LIST_TYPES = ("VARCHAR[]", "BIGINT[]", "DOUBLE[]")
_SPACED_SIGN = r"\pZ*[{}]\pZ*"

_Readings = dict[str, Reading]


def typed(
    engine: Engine,
    raw: Relation,
    columns: Sequence[str],
    request: Request,
    *,
    has_cells: bool,
    texts: Collection[str] = (),
) -> Dataset:
    """The first rows suggest the types, and every row must bear them out.

    `has_cells` says that the text is a workbook's, whose number cells are marked. `texts` are
    columns that must stay text.
    """
    sample = engine.store(raw.select("*", f"LIMIT {_SAMPLE_ROWS}"), "sample")
    everything = sample if sample.rows < _SAMPLE_ROWS else raw
    verbatim = set(filter(request.is_verbatim, columns))
    decimal = request.options.decimal
    text = _Text(engine, everything, columns, verbatim, decimal, request.habits, has_cells, texts)

    readings = text.readings(sample)
    rows: Relation | None = None
    if request.keep and _need_no_second_look(readings):
        if table := request.keep(text.checked(readings)):
            _note_merged_spellings(text, readings, sample)
            return Dataset(table, engine.columns(table))
    elif not any(reading.doubt for reading in readings.values()):
        rows = text.converted_if_all_fit(readings)
    if rows is None:
        readings, rows = _from_every_row(text)
        if signs := _currency_signs(text, readings):
            text = text.without(signs)
            readings, rows = _from_every_row(text)
    if request.is_kept:
        if changed := _changed_numbers(text, readings, rows):
            readings |= changed
            rows = text.converted(readings)
        _note_merged_spellings(text, readings, sample)
        rows = _with_lists(text, readings, rows)
    doubts = {column: reading.doubt for column, reading in readings.items() if reading.doubt}
    habits = values.habits_of(readings, decimal)
    return Dataset(rows, engine.columns(rows), doubts=doubts, habits=habits)


@dataclass(frozen=True)
class _Text:
    """Columns of text, on their way to having types."""

    engine: Engine
    rows: Relation
    columns: Sequence[str]
    verbatim: set[str]
    decimal: str | None
    habits: Habits
    has_cells: bool
    texts: Collection[str]

    def readings(self, rows: Relation) -> _Readings:
        """What some of the rows, or all of them, call for."""
        found = values.profiles(self.engine, rows, self.columns)
        found |= {column: values.WORDS for column in found if column in self.texts}
        free = {column: found[column] for column in self.columns if column not in self.verbatim}
        decided = values.readings(free, self.decimal, self.habits)
        return {
            column: replace(
                decided.get(column) or values.verbatim_reading(profile),
                may_be_padded=any(spelt.is_padded for spelt in profile.values()),
            )
            for column, profile in found.items()
        }

    def spelt_for(self, readings: Mapping[str, Reading]) -> Relation:
        """The text, with a workbook's number cells spelt as their column is read."""
        if not self.has_cells:
            return self.rows
        return self.engine.query("sources/number_cells", source=self.rows, readings=readings)

    def without(self, signs: Mapping[str, str]) -> "_Text":
        """The same, less the sign that each of some columns has."""
        name, literal = self.engine.name, self.engine.text
        patterns = {name(column): literal(_SPACED_SIGN.format(s)) for column, s in signs.items()}
        bare = (f"regexp_replace({c}, {pattern}, '') AS {c}" for c, pattern in patterns.items())
        return replace(self, rows=self.rows.select(f"* REPLACE ({', '.join(bare)})"))

    def converted(self, readings: Mapping[str, Reading], flag: str | None = None) -> Relation:
        return self.engine.store(self._query(readings, flag), "typed")

    def checked(self, readings: Mapping[str, Reading]) -> Relation:
        """Rows that raise an error at a value that does not fit, or may have lost digits."""
        flag = self.engine.scratch.name("misfit")
        rows = self._query(readings, flag, _LARGEST_EXACT_AMOUNT)
        first, *others = map(self.engine.name, readings)
        guarded = f"CASE WHEN {flag} THEN error('A value does not fit') ELSE {first} END AS {first}"
        return rows.select(", ".join([guarded, *others]))

    def _query(
        self, readings: Mapping[str, Reading], flag: str | None, largest: float | None = None
    ) -> Relation:
        return self.engine.query(
            "sources/typed",
            source=self.spelt_for(readings),
            readings=readings,
            verbatim=self.verbatim,
            may_be_guarded=not self.has_cells,
            flag=flag,
            largest=largest,
        )

    def converted_if_all_fit(self, readings: Mapping[str, Reading]) -> Relation | None:
        flag = self.engine.scratch.name("misfit")
        table = self.converted(readings, flag)
        if not self.engine.value(f"SELECT bool_or({flag}) FROM {table}"):
            return table.select(f"* EXCLUDE ({flag})")
        self.engine.drop(table)
        return None


def _need_no_second_look(readings: _Readings) -> bool:
    """Whether `_changed_numbers` and `_with_lists` have nothing to find but a huge amount."""
    is_open = any(reading.doubt or reading.may_be_lists for reading in readings.values())
    return not is_open and not any(map(is_identifier_name, _fractions(readings)))


def _from_every_row(text: _Text) -> tuple[_Readings, Relation]:
    readings = text.readings(text.rows)
    # A date such as 31 February has a date's spelling, so only converting finds it out.
    if dates := [column for column, reading in readings.items() if reading.is_date]:
        if rows := text.converted_if_all_fit(readings):
            return readings, rows
        readings |= dict.fromkeys(dates, values.TEXT)
    return readings, text.converted(readings)


def _currency_signs(text: _Text, readings: _Readings) -> dict[str, str]:
    """The columns whose every number has one and the same."""
    signs = {}
    for column, reading in readings.items():
        blamed = reading.doubt[0] if reading.doubt else ""
        sign = next((each for each in blamed if category(each) == "Sc"), None)
        context = {"source": text.rows, "column": column, "sign": sign}
        if sign and not text.engine.fetch("sources/unlike_prices", **context):
            note(f"Read the amounts in {quoted(column)} without their {sign}.")
            signs[column] = sign
    return signs


def _fractions(readings: _Readings) -> _Readings:
    return {column: reading for column, reading in readings.items() if reading.type == "DOUBLE"}


def _changed_numbers(text: _Text, readings: _Readings, converted: Relation) -> _Readings:
    """The columns that must stay text: a number would respell an identifier, or lose digits."""
    engine, fractions = text.engine, _fractions(readings)
    if not fractions:
        return {}
    sizes = ", ".join(f"max(abs({engine.name(column)}))" for column in fractions)
    largest = dict(zip(fractions, engine.rows(converted.select(sizes).query)[0], strict=True))
    changed = {}
    for column, reading in fractions.items():
        is_identifier = is_identifier_name(column)
        if is_identifier or (largest[column] or 0) >= _LARGEST_EXACT_AMOUNT:
            for (value,) in engine.fetch(
                "sources/changed_number",
                source=text.spelt_for(readings),
                column=column,
                reading=reading,
                is_identifier=is_identifier,
            ):
                changed[column] = replace(
                    values.TEXT, doubt=(value, "which a number would change.")
                )
    return changed


def _note_merged_spellings(text: _Text, readings: _Readings, sample: Relation) -> None:
    """Values alone cannot tell the prices 1.10 and 1.1 from two codes, so the user is told."""
    if fractions := _fractions(readings):
        source = replace(text, rows=sample).spelt_for(readings)
        merged = text.engine.fetch("sources/merged_numbers", source=source, readings=fractions)
        for place, one, other in merged:
            note(
                f"Column {quoted(list(fractions)[place])} holds {quoted(one)} and {quoted(other)}, "
                "which are now one number. If they are names, add --category for it."
            )


def _with_lists(text: _Text, readings: _Readings, rows: Relation) -> Relation:
    """A column of lists, exactly as we write them to CSV, is a column of lists again."""
    engine, casts = text.engine, []
    for column, reading in readings.items():
        if reading.may_be_lists and not text.has_cells:
            name = engine.name(column)
            [fits] = engine.fetch("sources/list_types", source=rows, column=name, types=_LIST_TYPES)
            if any(fits):
                casts.append(f"{name}::JSON::{_LIST_TYPES[fits.index(True)]} AS {name}")
    return rows.select(f"* REPLACE ({', '.join(casts)})") if casts else rows
