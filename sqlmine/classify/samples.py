"""Labelled and unlabelled rows, as the classifiers read them: features f0, f1, ... by name."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from sqlmine import sources
from sqlmine.classify.labels import read_classes
from sqlmine.classify.schema import Kind, Schema
from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error, folded, listed, quoted
from sqlmine.options.classifiers import TrainingOptions
from sqlmine.sources import Dataset, features, values
from sqlmine.sources.dataset import is_number, is_text
from sqlmine.sources.features import Feature
from sqlmine.store import Store

# Beyond this, squared distances would overflow.
LARGEST = 1e100


@dataclass(frozen=True)
class Training:
    """The rows that a model is fitted on."""

    data: Dataset
    label: str
    label_sql: str
    features: list[Feature]
    """In the order of their names, so that the order of columns changes nothing."""
    classes: Table
    """spelling, label, class (from 0, in the labels' order), n."""
    ignore_case: bool

    @classmethod
    def read(
        cls, store: Store, source: Any, options: TrainingOptions, text: Sequence[str] = ()
    ) -> Self:
        """`text` names the columns that are bags of words."""
        engine = store.engine
        engine.progress("Reading")
        reserved = [options.label, *text]
        data = sources.read(store, source, features.request(options, reserved, reserved))
        if data.is_computed:
            data = replace(data, relation=engine.store(data.relation, "source"))
        label, *texts = map(data.column, reserved)
        if label in [*texts, *map(data.column, options.features)]:
            raise Error(f"{quoted(label)} is the label, so it cannot be a feature too.")
        label_sql, classes = read_classes(engine, data, label, options)
        hint = " For free text, use `fit bayes` with --text."
        found = features.describe(engine, data, options, [label, *texts], identifier_hint=hint)
        found += [features.feature(engine, data, column, None, True) for column in texts]
        if not found:
            raise Error(f"No column is left to predict {quoted(label)} from. Name one: --feature.")
        found.sort(key=lambda feature: folded(feature.name))
        return cls(data, label, label_sql, found, classes, options.ignore_case)

    def schema(self, kinds: Sequence[Kind] | None = None) -> Schema:
        """`kinds` has one for each feature, where a method tells more of them apart."""
        usual: list[Kind] = ["number" if each.is_number else "category" for each in self.features]
        names = [each.name for each in self.features]
        return Schema(self.label, dict(zip(names, kinds or usual, strict=True)), self.ignore_case)

    @property
    def class_table(self) -> Relation:
        """class, label, n."""
        return self.classes.select("class, label, sum(n)::BIGINT AS n", "GROUP BY class, label")

    def rows(self, engine: Engine, only: int | None = None, *, numbered: bool) -> Relation:
        """class, f0, f1, ... or `only` one; and `number`, which counts the source's rows from 0."""
        wanted = dict(enumerate(self.features)) if only is None else {only: self.features[only]}
        return engine.query("classify/labelled", training=self, features=wanted, numbered=numbered)


@dataclass(frozen=True)
class Inputs:
    """The rows to label, as the templates of sql/classify read them."""

    number: ClassVar[str] = "_sqlmine_number"
    """The column that numbers the rows, in order."""

    table: Relation
    columns: Sequence[str]
    """The source's own columns. A macro does not know them, and gives none."""
    features: Sequence[str]
    """SQL for each of the model's features."""

    def rows(self, engine: Engine) -> Relation:
        """number, f0, f1, ..."""
        return engine.query("classify/unlabelled", inputs=self)


def matching_features(
    engine: Engine, data: Dataset, numbers: Mapping[str, bool], decimal: str | None
) -> list[Feature]:
    """A model's features in new rows. `numbers` says of each whether it is a number."""
    wants_number = {data.column(name): is_numeric for name, is_numeric in numbers.items()}
    numbers_as_text = [
        column
        for column, wanted in wants_number.items()
        if wanted and is_text(data.columns[column])
    ]
    readings = _number_readings(engine, data, numbers_as_text, decimal)
    matched = [
        features.feature(engine, data, column, readings.get(column), not wanted)
        for column, wanted in wants_number.items()
    ]
    if odd := [each.name for each in matched if each.is_number != wants_number[each.name]]:
        raise Error(f"The model was fitted on numbers in {listed(odd)}, but these rows have none.")
    return matched


def _number_readings(
    engine: Engine, data: Dataset, columns: list[str], decimal: str | None
) -> dict[str, values.Reading]:
    """How to read text columns that have to hold numbers."""
    profiles = values.profiles(engine, data, columns)
    readings = values.readings(profiles, decimal)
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


def refuse_infinite(engine: Engine, rows: Relation, names: Mapping[int, str]) -> None:
    """Name a value that cannot be computed with, among the features given by index and name."""
    for index, name in names.items():
        too_large = rows.select(f"f{index}", f"WHERE abs(f{index}) > {LARGEST} LIMIT 1")
        for (value,) in engine.rows(too_large.query):
            raise Error(
                f"Column {quoted(name)} holds {'infinity' if math.isinf(value) else value}, "
                "which is too large to compute with. Correct it, or leave it out with --where."
            )
