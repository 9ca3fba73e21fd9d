"""A model's classes, and how the labels of test rows are matched to them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sqlmine.classify import categories
from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, counted, folded, listed, note, quoted
from sqlmine.sources import Dataset
from sqlmine.sources.dataset import element_type, is_text

_COMPOUND_TYPES = ("STRUCT", "TUPLE", "MAP")
_MIXED_TYPES = ("UNION", "VARIANT")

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

    def numbered(
        self, engine: Engine, rows: Relation, label_sql: str, ignore_case: bool
    ) -> tuple[Relation, list[Any]]:
        """The class of each test label, as rows of (spelling, class), and each class's label.

        Join on `(label_sql)::STRING = spelling`. Unseen labels are numbered after the known ones.
        It notes those, and the rows that have no label.
        """
        counts = rows.select(f"{label_sql} AS spelling, count(*) AS n", "GROUP BY 1")
        spellings = engine.rows(counts.select("spelling, spelling::STRING AS text, n").query)
        labels, numbers = self._numbers(spellings, ignore_case)
        table = {
            "spelling": np.array(list(numbers), dtype=object),
            "class": np.array(list(numbers.values()), dtype=np.int32),
        }
        return engine.register(table).select("spelling::STRING AS spelling, class"), labels

    def _numbers(
        self, spellings: Sequence[tuple[Any, ...]], ignore_case: bool
    ) -> tuple[list[Any], dict[str, int]]:
        """From test rows of (label, its text, how many): all labels, and each text's number."""
        labelled = [row for row in spellings if row[1] is not None]
        if not labelled:
            raise Error("There is nothing to evaluate: no row has a label.")
        if unlabelled := sum(n for _, text, n in spellings if text is None):
            note(f"Left out {counted(unlabelled, 'row')} with no label.")
        key = self._key(ignore_case)
        by_key = {key(name): number for number, name in enumerate(self.names)}
        by_label = {label: number for number, label in enumerate(self.labels)}
        labels, numbers = list(self.labels), {}
        unseen: Counter[str] = Counter()
        for value, text, n in sorted(labelled, key=lambda row: row[1]):
            label = text if self.are_spelled_out else value
            name = _as_text(label)
            number = by_label.get(label, by_key.get(key(name)))
            if number is None:
                number = by_key[key(name)] = len(labels)
                labels.append(label)
            if number >= len(self):
                unseen[_as_text(labels[number])] += n
            numbers[text] = number
        self._note_unseen(unseen)
        return labels, numbers

    def _key(self, ignore_case: bool) -> Callable[[str], str]:
        """What labels are matched by: their value, as far as that keeps the classes apart."""
        cased = folded if ignore_case else str
        form = categories.form_of(set(map(cased, self.names)))
        return lambda name: categories.respelt(cased(name), form)

    def _note_unseen(self, unseen: Counter[str]) -> None:
        if unseen:
            names = [name for name, _ in unseen.most_common()]
            note(
                f"Training never saw the label of {counted(unseen.total(), 'row')}: "
                f"{listed(names, most=5)}. The model cannot get those right."
                f"{categories.nearest_spelling(names, self.names)}"
            )


def label_expression(engine: Engine, data: Dataset, label: str) -> str:
    """SQL for a row's label, which is NULL if it has none."""
    return single_value(engine, data, label, "label")


def single_value(engine: Engine, data: Dataset, name: str, role: str) -> str:
    """SQL for a label, an id or a group, in which empty text and NaN are NULL."""
    kind, column = data.columns[name], engine.name(name)
    if element_type(kind) or kind.startswith(_COMPOUND_TYPES):
        article = "An" if role == "id" else "A"
        raise Error(f"The {role} {quoted(name)} is a {kind}. {article} {role} is a single value.")
    if is_text(kind) or kind.startswith(_MIXED_TYPES):
        return f"nullif({column}::STRING, '')"
    if kind in ("DOUBLE", "FLOAT"):
        return f"nullif({column}, 'nan'::{kind})"
    return column


def _as_text(label: object) -> str:
    return str(label).lower() if isinstance(label, bool) else str(label)
