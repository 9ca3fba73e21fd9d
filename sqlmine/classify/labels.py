"""The label column: how it is read, and the classes that it holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error, counted, folded, note, quoted
from sqlmine.options.classifiers import TrainingOptions
from sqlmine.sources import Dataset, features, values
from sqlmine.sources.dataset import element_type, is_text

_COMPOUND_TYPES = ("STRUCT", "TUPLE", "MAP")
_MIXED_TYPES = ("UNION", "VARIANT")
_IDENTIFIER_SHARE = 0.9  # distinct labels, as a share of the rows

Tally = list[tuple[Any, Any, int]]
"""Rows of (actual label, predicted label or None, how many)."""

NumberedTally = list[tuple[int, int | None, int]]
"""The same, with classes given by their numbers."""


@dataclass(frozen=True)
class Classes:
    """A model's classes. A class's number is its place in these lists."""

    labels: list[Any]
    rows: list[int]
    """How many training rows each has."""
    are_spelled_out: bool
    """Whether the labels are the engine's text, as Python's values could not tell them apart."""

    @classmethod
    def fetch(cls, engine: Engine, table: Relation) -> Self:
        """From a table of class, label, n."""
        found = engine.rows(f"SELECT label, label::STRING AS text, n FROM {table} ORDER BY class")
        labels, texts, rows = map(list, zip(*found, strict=True))
        # Python has no nanoseconds and no infinite date, so different labels may arrive equal.
        are_spelled_out = len(set(labels)) < len(labels)
        return cls(texts if are_spelled_out else labels, rows, are_spelled_out)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def total(self) -> int:
        """How many training rows there are."""
        return sum(self.rows)

    @property
    def names(self) -> list[str]:
        """The labels, as they are written in the names of columns."""
        return [_as_text(label) for label in self.labels]

    def labelled(self, tally: NumberedTally) -> Tally:
        """With labels in place of numbers."""
        return [(self.labels[actual], self._label(guess), n) for actual, guess, n in tally]

    def matched(self, tested: Sequence[tuple[Any, ...]], ignore_case: bool) -> Tally:
        """From the rows of classify/tally.sql, with actual labels spelled as in training."""
        key = folded if ignore_case else str
        known = set(self.labels)
        by_name = dict(zip(map(key, self.names), self.labels, strict=True))
        tally, unlabelled = [], 0
        for value, text, guess, n in tested:
            actual = text if self.are_spelled_out else value
            if actual is None:
                unlabelled += n
                continue
            if actual not in known:
                actual = by_name.get(key(_as_text(actual)), actual)
            tally.append((actual, self._label(guess), n))
        if not tally:
            raise Error("There is nothing to evaluate: no row has a label.")
        if unlabelled:
            note(f"Left out {counted(unlabelled, 'row')} with no label.")
        return tally

    def _label(self, number: int | None) -> Any:
        return None if number is None else self.labels[number]


def label_expression(engine: Engine, data: Dataset, label: str) -> str:
    """SQL for a row's label, which is NULL if it has none."""
    kind, column = data.columns[label], engine.name(label)
    if element_type(kind) or kind.startswith(_COMPOUND_TYPES):
        raise Error(f"The label {quoted(label)} is a {kind}. A label is a single value.")
    if is_text(kind) or kind.startswith(_MIXED_TYPES):
        return f"nullif({column}::STRING, '')"
    if kind in ("DOUBLE", "FLOAT"):
        return f"nullif({column}, 'nan'::{kind})"
    return column


def read_classes(
    engine: Engine, data: Dataset, label: str, options: TrainingOptions
) -> tuple[str, Table]:
    """SQL for a training row's label, and the table of classify/classes.sql."""
    holds_text = is_text(data.columns[label])
    expression = label_expression(engine, data, label)
    spellings = engine.create("classify/spellings", source=data, label=expression)
    if holds_text and data.is_from_file and _are_numbers_with_gaps(engine, spellings):
        expression = f"TRY_CAST({engine.name(label)} AS BIGINT)"
        spellings = engine.create("classify/spellings", source=data, label=expression)
    merges_case = holds_text and options.ignore_case
    if holds_text and not merges_case:
        values.note_case_variants(engine, spellings, "spelling", "labels")
    classes = engine.create("classify/classes", spellings=spellings, merges_case=merges_case)
    [(count, rows, unlabelled, example)] = engine.fetch(
        "classify/class_totals", classes=classes, spellings=spellings
    )
    _check_classes(label, count, rows, example, options)
    if unlabelled:
        note(f"Left out {counted(unlabelled, 'row')} with no {quoted(label)}.")
    return expression, classes


def _are_numbers_with_gaps(engine: Engine, spellings: Table) -> bool:
    """NA among classes such as 1, 2 and 3 is a gap; among NA, EU and AS it is a class."""
    found = values.profiles(engine, spellings, ["spelling"])["spelling"]
    return set(found) - {"blank"} == {"whole", "missing"}


def _check_classes(
    label: str, classes: int, rows: int, example: object, options: TrainingOptions
) -> None:
    what = f"The label {quoted(label)}"
    if not classes:
        raise Error(f"{what} has no values{' where --where holds' if options.where else ''}.")
    if classes == 1:
        raise Error(f"{what} has only one class, {quoted(example)}. A classifier needs two.")
    if rows >= features.ENOUGH_ROWS and classes >= _IDENTIFIER_SHARE * rows:
        raise Error(
            f"{what} differs in nearly every row ({classes:,} values in {rows:,}), "
            "so it is an identifier or a measurement, not a class."
        )
    if classes > options.max_classes:
        raise Error(
            f"{what} has {classes:,} classes, and the limit is {options.max_classes:,}. "
            "Merge some, or raise --max-classes."
        )


def _as_text(label: object) -> str:
    return str(label).lower() if isinstance(label, bool) else str(label)
