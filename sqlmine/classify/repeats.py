"""Repeated training rows. Each vouches for its twin, which flatters leave-one-out."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from sqlmine.classify import left_out
from sqlmine.classify.lesson import Lesson, held_notes
from sqlmine.classify.marks import Marks
from sqlmine.messages import counted
from sqlmine.options.classifiers import Method, NaiveBayes

_LEAST_SHARE = 0.01  # of the rows; fewer repeats cannot move a figure by more than that
# Features with few values repeat by chance: many times over, and with different labels.
_MOST_COPIES = 4
_MOST_DISAGREEING = 0.05  # of the sets of twins
_LEAST_DISTINCT_ROWS = 20
_LEAST_FLATTERY = 0.02  # in accuracy


@dataclass(frozen=True)
class Repeats:
    lesson: Lesson
    rows: int
    distinct_rows: int

    @classmethod
    def find(cls, lesson: Lesson) -> Self | None:
        """None if they do not matter, or if groups already say which rows belong together."""
        engine, training = lesson.store.engine, lesson.training
        if training.group:
            return None
        engine.progress("Looking for repeated rows")
        rows, features = training.rows(engine, numbered=False), len(training.features)
        [(total, distinct, twins, disagreeing)] = engine.fetch(
            "evaluation/repeats", rows=rows, features=features
        )
        # Then new rows will repeat them just as often, and the plain figure is the right one.
        are_by_chance = disagreeing > _MOST_DISAGREEING * twins
        found = cls(lesson, total, distinct)
        return found if found.count > _LEAST_SHARE * total and not are_by_chance else None

    @property
    def count(self) -> int:
        return self.rows - self.distinct_rows

    @property
    def look_like_copies(self) -> bool:
        return self.rows <= _MOST_COPIES * self.distinct_rows

    @cached_property
    def without(self) -> Lesson:
        """The distinct rows alone."""
        engine, training = self.lesson.store.engine, self.lesson.training
        rows = engine.create("evaluation/distinct", training=training)
        classes = engine.create("evaluation/distinct_classes", training=training, source=rows)
        data = replace(training.data, relation=rows)
        return replace(self.lesson, training=replace(training, data=data, classes=classes))

    def marks_without(self, method: Method) -> Marks | None:
        """By leave-one-out on the distinct rows. None if they are too few."""
        k = None if isinstance(method, NaiveBayes) else method.k
        if self.distinct_rows < _LEAST_DISTINCT_ROWS or self.distinct_rows <= (k or 0):
            return None
        with held_notes():
            return left_out.marks(self.without.fit(method))

    def remark(self, without: Marks | None) -> str:
        repeats = f"The training data has {counted(self.count, 'repeated row')}"
        if without is None:
            return f"{repeats}, which can flatter the leave-one-out accuracy."
        return (
            f"{repeats}. On its {self.distinct_rows:,} distinct rows, the leave-one-out accuracy "
            f"is {without.accuracy:.1%}. Expect that of new rows, unless they repeat these too."
        )


def is_flattered(with_repeats: Marks, without: Marks) -> bool:
    """Whether the repeats raise the accuracy by enough to matter, and by more than chance."""
    standard_error = math.sqrt(without.accuracy * (1 - without.accuracy) / without.total)
    return with_repeats.accuracy - without.accuracy > max(_LEAST_FLATTERY, 2 * standard_error)
