"""Turns columns into features: freely in training, and in new rows as the model has them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlmine.classify import categories, roles, units, vectors
from sqlmine.classify.schema import Form, Schema
from sqlmine.engine import Engine
from sqlmine.messages import Error, listed, quoted
from sqlmine.options.classifiers import TrainingOptions
from sqlmine.sources import Dataset, Habits, features, values
from sqlmine.sources.dataset import element_type, is_number, is_text
from sqlmine.sources.features import Feature, is_moment

_MANY_COLUMNS = 100
_BY_VALUE: Form = "value"
_ONLY_NULL = ('"NULL"', "VOID")  # the type of a column with no value, in DuckDB and in Spark


@dataclass(frozen=True)
class Chosen:
    """The features of the training rows, and the columns that can serve as the id and the group."""

    features: list[Feature]
    forms: dict[str, Form]
    typed: list[str]
    habits: Habits
    id: str | None
    group: str | None


def choose(
    engine: Engine, data: Dataset, options: TrainingOptions, columns: Sequence[str]
) -> Chosen:
    """From those columns of the training rows that have no other role."""
    found = features.text_profiles(engine, data, columns)
    named = set(map(data.column, options.categories))
    undecided = [column for column in columns if column not in named]
    texts = {column: found[column] for column in undecided if column in found}
    for column, profile in texts.items():
        units.refuse(engine, data, column, profile)
    lists = [c for c in undecided if vectors.holds_vectors(data.columns[c], found.get(c))]
    columns = [column for column in columns if column not in lists]
    defaults = roles.defaults(engine, data, options, columns, found)
    kept = [column for column in columns if column not in defaults.left_out]

    readings = values.readings(texts, options.decimal)
    singles = [
        _dated(engine, each, readings.get(each.name))
        for each in features.numbers_and_categories(engine, data, options, kept, found)
    ]
    names = [each.name for each in singles if not each.is_number]
    spelt = values.readings(
        {c: found[c] for c in names if c in found}, options.decimal, data.habits
    )
    local = _local_categories(engine, spelt)
    forms = categories.forms(engine, data, names, found) | dict.fromkeys(local, _BY_VALUE)
    singles = [local.get(f.name) or _in_form(engine, data, f, forms.get(f.name)) for f in singles]
    typed = [
        c for c in names if c in local or is_number(data.columns[c]) or is_moment(data.columns[c])
    ]
    chosen = _unguarded(engine, data, singles, forms)
    chosen += [vectors.feature(engine, data, column) for column in lists]
    habits = data.habits if data.is_from_file else values.habits_of(readings, options.decimal)
    own = values.habits_of({name: spelt[name] for name in local})
    habits = Habits(habits.decimal or own.decimal, habits.date_order or own.date_order)
    return Chosen(chosen, forms, typed, habits, defaults.id, defaults.group)


def matching(engine: Engine, data: Dataset, schema: Schema, decimal: str | None) -> list[str]:
    """SQL for each of a model's features, in new rows."""
    columns = {name: data.column(name) for name in schema.features}
    numbers = {name: columns[name] for name in schema.numbers.values()}
    as_text = [column for column in numbers.values() if is_text(data.columns[column])]
    readings = _number_readings(engine, data, as_text, decimal, schema.habits)
    forms = {columns[name]: form for name, form in schema.forms.items()}
    typed = [columns[name] for name in schema.typed if is_text(data.columns[columns[name]])]
    spelt = values.readings(values.profiles(engine, data, typed), decimal, schema.habits)
    local = _local_categories(engine, spelt)
    matched = {}
    for name, column in columns.items():
        if name in numbers and element_type(data.columns[column]):
            raise Error(
                f"Column {quoted(column)} holds lists, but the model was fitted on numbers."
            )
        if name in numbers:
            matched[name] = _number(engine, data, column, readings.get(column))
        elif name in schema.widths:
            matched[name] = vectors.feature(engine, data, column, schema.widths[name])
        else:
            text = features.feature(engine, data, column, None, is_category=True)
            matched[name] = local.get(column) or _in_form(engine, data, text, forms.get(column))
    if odd := [column for name, column in numbers.items() if not matched[name].is_number]:
        raise Error(f"The model was fitted on numbers in {listed(odd)}, but these rows have none.")
    for name, column in numbers.items():
        is_date = matched[name].is_date
        was_date = is_date if schema.dates is None else name in schema.dates
        if is_date != was_date and _has_values(engine, data, column):
            held, fitted = ("dates", "numbers") if is_date else ("numbers", "dates")
            raise Error(
                f"Column {quoted(column)} holds {held}, but the model was fitted on {fitted}."
            )
    return [each.sql for each in _unguarded(engine, data, list(matched.values()), forms)]


def _has_values(engine: Engine, data: Dataset, column: str) -> bool:
    filled = f"count(nullif(nullif({engine.name(column)}::STRING, ''), 'nan'))"
    return bool(engine.value(data.relation.select(filled).query))


def _number(engine: Engine, data: Dataset, column: str, reading: values.Reading | None) -> Feature:
    if data.columns[column] in ("BOOLEAN", *_ONLY_NULL):
        return Feature(column, f"{engine.name(column)}::INTEGER::DOUBLE", True)
    feature = features.feature(engine, data, column, reading, is_category=False)
    return _dated(engine, feature, reading)


def _dated(engine: Engine, feature: Feature, reading: values.Reading | None) -> Feature:
    """Text that spells dates is a number of days, as a column of dates is."""
    if reading is None or not reading.is_date:
        return feature
    moment = engine.in_dialect("parsed_time")(feature.sql, reading.style).strip()
    return Feature(feature.name, engine.in_dialect("days")(moment), True, is_date=True)


def _unguarded(
    engine: Engine, data: Dataset, found: list[Feature], forms: Mapping[str, Form]
) -> list[Feature]:
    """In a wide table, takes the columns that hold no NaN or empty text just as they are.

    A guard mentions its column twice. DuckDB's time to plan those grows as their number squared.
    """
    if len(found) <= _MANY_COLUMNS:
        return found
    checks = {}
    for each in found:
        kind, column = data.columns[each.name], engine.name(each.name)
        if each.is_number and kind in ("DOUBLE", "FLOAT"):
            checks[each.name] = f"bool_or(isnan({column}))", f"{column}::DOUBLE"
        elif not (each.is_number or each.width or each.name in forms):
            checks[each.name] = f"bool_or({column}::STRING = '')", f"{column}::STRING"
    if not checks:
        return found
    [gaps] = engine.rows(data.relation.select(", ".join(c for c, _ in checks.values())).query)
    bare = {
        name: checks[name][1] for name, has_gap in zip(checks, gaps, strict=True) if not has_gap
    }
    return [replace(each, sql=bare.get(each.name, each.sql)) for each in found]


def _local_categories(engine: Engine, readings: Mapping[str, values.Reading]) -> dict[str, Feature]:
    found = {c: categories.in_local_spelling(engine, c, reading) for c, reading in readings.items()}
    return {column: Feature(column, sql, False) for column, sql in found.items() if sql}


def _in_form(engine: Engine, data: Dataset, feature: Feature, form: Form | None) -> Feature:
    if form is None:
        return feature
    kind = data.columns[feature.name]
    return replace(feature, sql=categories.expression(engine, feature.name, kind, form))


def _number_readings(
    engine: Engine, data: Dataset, columns: list[str], decimal: str | None, habits: Habits
) -> dict[str, values.Reading]:
    """How to read text columns that have to hold numbers."""
    profiles = values.profiles(engine, data, columns)
    readings = values.readings(profiles, decimal, habits)
    for column, reading in readings.items():
        shapes = profiles[column]
        # 007 would be a code to `fit`, but this model knows that the column holds numbers.
        holds_padded_numbers = "code" in shapes and "word" not in shapes and not reading.doubt
        if holds_padded_numbers:
            readings[column] = values.Reading("DOUBLE", "point")
        elif not (is_number(reading.type) or reading.is_date):
            filled = [shape for name, shape in shapes.items() if name not in ("blank", "missing")]
            value = reading.doubt[0] if reading.doubt else filled[-1].example
            advice = "but the model was fitted on numbers there."
            raise Error(values.complaint(engine, data, column, (value, advice)))
    return readings
