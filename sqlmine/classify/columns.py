"""Turns columns into features: freely in training, and in new rows as the model has them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlmine.classify import categories, roles, vectors
from sqlmine.classify.schema import Form, Schema
from sqlmine.engine import Engine
from sqlmine.messages import Error, listed
from sqlmine.options.classifiers import TrainingOptions
from sqlmine.sources import Dataset, Habits, features, values
from sqlmine.sources.dataset import is_number, is_text
from sqlmine.sources.features import Feature


@dataclass(frozen=True)
class Chosen:
    """The features of the training rows, and the columns that can serve as the id and the group."""

    features: list[Feature]
    forms: dict[str, Form]
    id: str | None
    group: str | None


def choose(
    engine: Engine, data: Dataset, options: TrainingOptions, columns: Sequence[str]
) -> Chosen:
    """From those columns of the training rows that have no other role."""
    found = features.text_profiles(engine, data, columns)
    named = set(map(data.column, options.categories))
    lists = [
        column
        for column in columns
        if column not in named and vectors.holds_vectors(data.columns[column], found.get(column))
    ]
    columns = [column for column in columns if column not in lists]
    defaults = roles.defaults(engine, data, options, columns, found)
    kept = [column for column in columns if column not in defaults.left_out]
    singles = features.numbers_and_categories(engine, data, options, kept, found)
    forms = categories.forms(engine, data, [f.name for f in singles if not f.is_number], found)
    chosen = [_in_form(engine, data, each, forms.get(each.name)) for each in singles]
    chosen += [vectors.feature(engine, data, column) for column in lists]
    return Chosen(chosen, forms, defaults.id, defaults.group)


def matching(engine: Engine, data: Dataset, schema: Schema, decimal: str | None) -> list[str]:
    """SQL for each of a model's features, in new rows."""
    columns = {name: data.column(name) for name in schema.features}
    numbers = [columns[name] for name in schema.numbers.values()]
    as_text = [column for column in numbers if is_text(data.columns[column])]
    readings = _number_readings(engine, data, as_text, decimal, schema.habits)
    matched = {}
    for (name, column), is_numeric in zip(columns.items(), schema.is_number.values(), strict=True):
        if name in schema.widths:
            matched[column] = vectors.feature(engine, data, column, schema.widths[name])
        else:
            single = features.feature(engine, data, column, readings.get(column), not is_numeric)
            matched[column] = _in_form(engine, data, single, schema.forms.get(name))
    if odd := [column for column in numbers if not matched[column].is_number]:
        raise Error(f"The model was fitted on numbers in {listed(odd)}, but these rows have none.")
    return [feature.sql for feature in matched.values()]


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
        elif not is_number(reading.type):
            filled = [shape for name, shape in shapes.items() if name not in ("blank", "missing")]
            value = reading.doubt[0] if reading.doubt else filled[-1].example
            advice = "but the model was fitted on numbers there."
            raise Error(values.complaint(engine, data, column, (value, advice)))
    return readings
