"""Labelled and unlabelled rows, as the classifiers read them: features f0, f1, ... by name."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from sqlmine import sources
from sqlmine.classify import keys
from sqlmine.classify.classes import read_classes
from sqlmine.classify.columns import choose
from sqlmine.classify.keys import Key
from sqlmine.classify.schema import LARGEST as LARGEST
from sqlmine.classify.schema import Form, Kind, Schema
from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, folded, quoted
from sqlmine.options.classifiers import FitOptions, TrainingOptions
from sqlmine.sources import Dataset, features
from sqlmine.sources.features import Feature
from sqlmine.store import Store


@dataclass(frozen=True)
class Training:
    """The rows that a model is fitted on."""

    data: Dataset
    label: str
    label_sql: str
    features: list[Feature]
    """In the order of their names, so that the order of columns changes nothing."""
    classes: Relation
    """spelling, label, class (from 0, in the labels' order), n."""
    ignore_case: bool
    forms: dict[str, Form]
    typed: list[str]
    id: Key | None
    group: Key | None

    @classmethod
    def read(
        cls, store: Store, source: Any, options: TrainingOptions, text: Sequence[str] = ()
    ) -> Self:
        """`text` names the columns that are bags of words."""
        engine = store.engine
        engine.progress("Reading")
        named = {"label": options.label, "group": options.group}
        named["id"] = options.id if isinstance(options, FitOptions) else None
        reserved = [*filter(None, named.values()), *text]
        data = sources.read(store, source, features.request(options, reserved, reserved))
        if data.is_computed:
            data = replace(data, relation=engine.store(data.relation, "source"))
        given = {role: data.column(name) for role, name in named.items() if name}
        texts = list(map(data.column, text))
        _refuse_two_roles(given, [*texts, *map(data.column, options.features)])
        label = given["label"]
        label_sql, classes = read_classes(engine, data, label, options)

        taken = {*given.values(), *texts}
        chosen = choose(engine, data, options, [c for c in data.columns if c not in taken])
        found = chosen.features + [features.feature(engine, data, c, None, True) for c in texts]
        if not found:
            raise Error(f"No column is left to predict {quoted(label)} from. Name one: --feature.")
        found.sort(key=lambda feature: folded(feature.name))

        row_id = Key(chosen.id, engine.name(chosen.id)) if chosen.id else None
        if "id" in given:
            row_id = keys.checked_id(engine, data, given["id"], label_sql)
        grouped_by = given.get("group", chosen.group)
        group = keys.checked_group(engine, data, grouped_by, label_sql) if grouped_by else None
        data = replace(data, habits=chosen.habits)
        return cls(
            data,
            label,
            label_sql,
            found,
            classes,
            options.ignore_case,
            chosen.forms,
            chosen.typed,
            row_id,
            group,
        )

    def schema(self, kinds: Sequence[Kind] | None = None) -> Schema:
        """`kinds` has one for each feature, where a method tells more of them apart."""
        names = [each.name for each in self.features]
        return Schema(
            self.label,
            dict(zip(names, kinds or map(_usual_kind, self.features), strict=True)),
            self.ignore_case,
            widths={each.name: each.width for each in self.features if each.width},
            id=self.id.column if self.id else None,
            group=self.group.column if self.group else None,
            forms=self.forms,
            typed=self.typed,
            dates=[each.name for each in self.features if each.is_date],
            decimal=self.data.habits.decimal,
            date_order=self.data.habits.date_order,
        )

    @property
    def class_table(self) -> Relation:
        """class, label, n."""
        return self.classes.select("class, label, sum(n)::BIGINT AS n", "GROUP BY class, label")

    def rows(self, engine: Engine, only: int | None = None, *, numbered: bool) -> Relation:
        """class, f0, f1, ... or `only` one; and `number`, which counts the source's rows from 0.

        With an id there is also `id`, and with a group `grp`, a BIGINT that is never NULL.
        """
        wanted = dict(enumerate(self.features)) if only is None else {only: self.features[only]}
        return engine.query("classify/labelled", training=self, features=wanted, numbered=numbered)


def _refuse_two_roles(given: Mapping[str, str], features: Sequence[str]) -> None:
    for role, column in given.items():
        if column in features:
            raise Error(f"{quoted(column)} is the {role}, so it cannot be a feature too.")
        if role != "label" and column == given["label"]:
            raise Error(f"{quoted(column)} is the label, so it cannot be the {role} too.")


def _usual_kind(feature: Feature) -> Kind:
    if feature.width:
        return "vector"
    return "number" if feature.is_number else "category"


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

    @classmethod
    def of_macro(cls, engine: Engine, schema: Schema, table: str) -> Self:
        """The rows that a DuckDB macro is given. `table` names its numbered copy of them."""
        features = [
            engine.render(
                "classify/macro_feature",
                table=table,
                column=name,
                kind=kind,
                form=schema.forms.get(name),
                width=schema.widths.get(name),
                limit=LARGEST,
                has_decimal_comma=schema.decimal == ",",
            )
            for name, kind in schema.features.items()
        ]
        return cls(Relation.named(table), [], features)

    def rows(self, engine: Engine) -> Relation:
        """number, f0, f1, ..."""
        return engine.query("classify/unlabelled", inputs=self)


def refuse_infinite(engine: Engine, rows: Relation, names: Mapping[int, str]) -> None:
    """Name a value that cannot be computed with, among the features given by index and name."""
    if not names:
        return
    sizes = ", ".join(f"max(abs(f{index}))" for index in names)
    [largest] = engine.rows(rows.select(sizes).query)
    for name, value in zip(names.values(), largest, strict=True):
        if (value or 0) > LARGEST:
            raise Error(
                f"Column {quoted(name)} holds {'infinity' if math.isinf(value) else value}, "
                "which is too large to compute with. Correct it, or leave it out with --where."
            )
