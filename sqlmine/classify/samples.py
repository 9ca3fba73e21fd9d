"""Labelled and unlabelled rows, as the classifiers read them: features f0, f1, ... by name."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlmine import sources
from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error, counted, folded, listed, note, quoted
from sqlmine.options.classifiers import TrainingOptions
from sqlmine.sources import Dataset, features, values
from sqlmine.sources.dataset import element_type, is_number, is_text
from sqlmine.sources.features import Feature
from sqlmine.store import Store

# Beyond this, squared distances would overflow.
LARGEST = 1e100


@dataclass(frozen=True)
class Training:
    data: Dataset
    label: str
    label_sql: str
    features: list[Feature]
    """In the order of their names, so that the order of columns changes nothing."""
    classes: Table
    """spelling, label, class (from 0, in the labels' order), rows."""

    @classmethod
    def read(
        cls, store: Store, source: Any, options: TrainingOptions, text: Sequence[str] = ()
    ) -> "Training":
        engine = store.engine
        reserved = [options.label, *text]
        data = sources.read(store, source, features.request(options, reserved, reserved))
        if data.is_computed:
            data = replace(data, relation=engine.store(data.relation, "source"))
        label, *texts = map(data.column, reserved)
        if label in [*texts, *map(data.column, options.features)]:
            raise Error(f"{quoted(label)} is the label, so it cannot be a feature too.")
        label_sql, classes = _classes(engine, data, label, options)
        hint = " For free text, use `fit bayes` with --text."
        found = features.describe(engine, data, options, [label, *texts], identifier_hint=hint)
        found += [features.feature(engine, data, column, None, True) for column in texts]
        if not found:
            raise Error(f"No column is left to predict {quoted(label)} from. Name one: --feature.")
        return cls(data, label, label_sql, sorted(found, key=lambda f: folded(f.name)), classes)

    @property
    def class_table(self) -> Relation:
        """class, label, n."""
        return self.classes.select("class, label, sum(n)::BIGINT AS n", "GROUP BY class, label")

    def rows(self, engine: Engine, only: int | None = None, *, numbered: bool) -> Relation:
        """class, f0, f1, ... or `only` one; and `number`, which counts the source's rows from 0."""
        wanted = dict(enumerate(self.features)) if only is None else {only: self.features[only]}
        context = {"training": self, "features": wanted, "numbered": numbered}
        return engine.query("classify/labelled", **context)


def _classes(
    engine: Engine, data: Dataset, label: str, options: TrainingOptions
) -> tuple[str, Table]:
    kind, value = data.columns[label], engine.name(label)
    if element_type(kind) or kind.startswith(("STRUCT", "MAP")):
        raise Error(f"The label {quoted(label)} is a {kind}. A label is a single value.")
    label_sql = f"nullif({value}::STRING, '')" if is_text(kind) else value
    label_sql = f"nullif({value}, 'nan'::{kind})" if kind in ("DOUBLE", "FLOAT") else label_sql
    spellings = engine.create("classify/spellings", source=data, label=label_sql)
    if data.is_from_file and is_text(kind):
        # NA among classes such as 1, 2 and 3 is a gap; among NA, EU and AS it is a class.
        found = set(values.profiles(engine, spellings, ["spelling"])["spelling"]) - {"blank"}
        if found == {"whole", "missing"}:
            label_sql = f"TRY_CAST({value} AS BIGINT)"
            spellings = engine.create("classify/spellings", source=data, label=label_sql)
    merges_case = options.ignore_case and is_text(kind)
    if is_text(kind) and not merges_case:
        values.note_case_variants(engine, spellings, "spelling", "labels")
    classes = engine.create("classify/classes", spellings=spellings, merges_case=merges_case)
    [(count, rows, unlabelled, example)] = engine.fetch(
        "classify/class_totals", classes=classes, spellings=spellings
    )
    _check_classes(label, count, rows, example, options)
    if unlabelled:
        note(f"Left out {counted(unlabelled, 'row')} with no {quoted(label)}.")
    return label_sql, classes


def _check_classes(
    label: str, classes: int, rows: int, example: object, options: TrainingOptions
) -> None:
    what = f"The label {quoted(label)}"
    if not classes:
        raise Error(f"{what} has no values{' where --where holds' if options.where else ''}.")
    if classes == 1:
        raise Error(f"{what} has only one class, {quoted(example)}. A classifier needs two.")
    if rows >= features.ENOUGH_ROWS and classes >= 0.9 * rows:
        raise Error(
            f"{what} differs in nearly every row ({classes:,} values in {rows:,}), "
            "so it is an identifier or a measurement, not a class."
        )
    if classes > options.max_classes:
        raise Error(
            f"{what} has {classes:,} classes, and the limit is {options.max_classes:,}. "
            "Group them, or raise --max-classes."
        )


def matching_features(
    engine: Engine, data: Dataset, numbers: dict[str, bool], decimal: str | None
) -> list[Feature]:
    """A model's features in new rows. `numbers` says of each whether it is a number."""
    columns = {data.column(name): is_numeric for name, is_numeric in numbers.items()}
    as_text = [c for c, is_numeric in columns.items() if is_numeric and is_text(data.columns[c])]
    found = values.profiles(engine, data, as_text)
    readings = values.readings(found, decimal)
    for column, reading in readings.items():
        if "code" in found[column] and "word" not in found[column] and not reading.doubt:
            readings[column] = values.Reading("DOUBLE", "point")
        elif not is_number(reading.type):
            filled = [s for name, s in found[column].items() if name not in ("blank", "missing")]
            value = reading.doubt[0] if reading.doubt else filled[-1].example
            advice = "but the model was fitted on numbers there."
            raise Error(values.complaint(engine, data, column, (value, advice)))
    matched = [
        features.feature(engine, data, c, readings.get(c), not n) for c, n in columns.items()
    ]
    if odd := [each.name for each in matched if each.is_number != columns[each.name]]:
        raise Error(f"The model was fitted on numbers in {listed(odd)}, but these rows have none.")
    return matched


def refuse_infinite(engine: Engine, rows: object, names: Sequence[str | None]) -> None:
    """Name a value that cannot be computed with. `names` has None for what is not a number."""
    for index, name in enumerate(names):
        query = f"SELECT f{index} FROM {rows} WHERE abs(f{index}) > {LARGEST} LIMIT 1"
        for (value,) in engine.rows(query) if name else []:
            raise Error(
                f"Column {quoted(name)} holds {'infinity' if math.isinf(value) else value}, "
                "which is too large to compute with. Correct it, or leave it out with --where."
            )
