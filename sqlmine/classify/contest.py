"""Chooses the best of some settings, and says how well such a choice does on other rows.

The best of many settings owes some of its score to luck. So the choice is repeated on random halves
of the rows, and each winner is marked on the other half. That needs no further search.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sqlmine.classify.classifier import Classifier
from sqlmine.classify.goal import Goal, least
from sqlmine.classify.marks import Marks
from sqlmine.classify.samples import Training
from sqlmine.options.classifiers import Method

Array = NDArray[Any]

_MOST_SPLITS = 100
_LEAST_SPLITS = 10
_ROWS_OF_ALL_SPLITS = 200_000  # the more rows there are, the less one split differs from another


@dataclass(frozen=True)
class Entry:
    """A classifier, and the training rows that each of its settings misses by leave-one-out."""

    classifier: Classifier
    settings: Sequence[Method]
    """A tie goes to the first."""
    number: Array
    """Of each row that was tested, in the source."""
    actual: Array
    is_missed: Array
    """(settings, rows)"""

    @cached_property
    def class_rows(self) -> list[int]:
        return list(map(int, self.by_class(None)))

    @cached_property
    def penalties(self) -> Array:
        """What missing each row adds to the loss."""
        penalties: Array = Goal.of(self.classifier).penalties(self.class_rows)[self.actual]
        return penalties

    @cached_property
    def losses(self) -> Array:
        losses: Array = self.is_missed @ self.penalties
        return losses

    @property
    def best(self) -> int:
        return int(least(self.losses))

    @property
    def deviation(self) -> float:
        """Of the best setting's loss, if it were measured on a single row."""
        row_losses = self.is_missed[self.best] * self.penalties
        return float(row_losses.std() * len(row_losses))

    def by_class(self, values: Array | None) -> Array:
        """Add up a value of each row."""
        return np.bincount(self.actual, values, minlength=len(self.classifier.classes))

    def followed_by(self, other: Self) -> Self:
        """With the settings of an entry that tested the same rows."""
        is_missed = np.concatenate([self.is_missed, other.is_missed])
        return replace(self, settings=[*self.settings, *other.settings], is_missed=is_missed)

    def only(self, settings: Sequence[Method]) -> Self:
        kept = [index for index, setting in enumerate(self.settings) if setting in settings]
        return replace(
            self, settings=[self.settings[index] for index in kept], is_missed=self.is_missed[kept]
        )


class Verdict(NamedTuple):
    entry: Entry
    """Its best setting is the choice."""
    marks: Marks
    """They allow for the choosing."""

    @property
    def method(self) -> Method:
        return self.entry.settings[self.entry.best]

    @property
    def plain_marks(self) -> Marks:
        """With no allowance."""
        missed = self.entry.by_class(self.entry.is_missed[self.entry.best])
        return Marks(self.entry.class_rows, missed.tolist())

    @property
    def loss(self) -> float:
        penalties = Goal.of(self.entry.classifier).penalties(self.marks.rows)
        return float(penalties @ self.marks.missed)


def decide(entry: Entry, training: Training) -> Verdict:
    """The best setting of one classifier."""
    return _verdict([entry], [0], training)


def decide_among(verdicts: Sequence[Verdict], training: Training) -> Verdict:
    """The best classifier. None gains by the luck of more settings, or of a smaller sample."""
    surest = min(verdicts, key=lambda each: (-each.marks.total, each.loss))
    handicaps = []
    for verdict in verdicts:
        luck_of_tuning = verdict.loss - verdict.entry.losses.min()
        standard_error = surest.entry.deviation / np.sqrt(verdict.marks.total)
        handicaps.append(luck_of_tuning + 2 * standard_error)
    return _verdict([each.entry for each in verdicts], handicaps, training)


def _verdict(entries: Sequence[Entry], handicaps: Sequence[float], training: Training) -> Verdict:
    halves = _halves(entries, training)
    totals, setting_by_half, loss_by_half = [], [], []
    for entry, handicap, is_inside in zip(entries, handicaps, halves, strict=True):
        totals.append(entry.losses.min() + handicap)
        losses = entry.is_missed @ (2 * is_inside * entry.penalties).T
        setting_by_half.append(least(losses))
        loss_by_half.append(losses.min(axis=0) + handicap)
    winner, entry_by_half = entries[int(least(np.array(totals)))], least(np.array(loss_by_half))

    missed = np.zeros(len(winner.class_rows))
    for index, (entry, is_inside) in enumerate(zip(entries, halves, strict=True)):
        won = entry_by_half == index
        is_missed_outside = entry.is_missed[setting_by_half[index][won]] & ~is_inside[won]
        # Entries may have tested samples of different sizes.
        scale = np.divide(winner.class_rows, np.maximum(entry.class_rows, 1))
        missed += entry.by_class(is_missed_outside.sum(axis=0)) * scale
    splits = len(entry_by_half) / 2
    return Verdict(winner, Marks(winner.class_rows, (missed / splits).tolist()))


def _halves(entries: Sequence[Entry], training: Training) -> list[Array]:
    """For each entry, (halves, rows): whether a half has the row. A group stays together."""
    numbers = np.unique(np.concatenate([entry.number for entry in entries]))
    groups = _groups(entries[0].classifier, training, numbers)
    group_of_row = [groups[numbers.searchsorted(entry.number)] for entry in entries]

    # Groups are dealt in the order of a digest of their results, so that of the rows has no say.
    chance, count = np.random.default_rng(0), groups.max() + 1
    digests = np.zeros(count)
    for entry, group in zip(entries, group_of_row, strict=True):
        of_settings = chance.integers(1, 2**24, len(entry.settings))
        of_classes = chance.integers(1, 2**24, len(entry.class_rows))
        digests += np.bincount(
            group, of_settings @ entry.is_missed + of_classes[entry.actual], count
        )
    places = digests.argsort().argsort()

    splits = np.clip(_ROWS_OF_ALL_SPLITS // len(numbers), _LEAST_SPLITS, _MOST_SPLITS)
    is_first = chance.permuted(np.tile(np.arange(count) % 2 == 0, (splits, 1)), axis=1)
    is_inside = np.concatenate([is_first, ~is_first])
    return [is_inside[:, places[group]] for group in group_of_row]


def _groups(classifier: Classifier, training: Training, numbers: Array) -> Array:
    """The group of each of these rows, counted from 0. With no groups, each row is one."""
    if training.group is None:
        return np.arange(len(numbers))
    engine = classifier.engine
    rows = training.rows(engine, only=0, numbered=True)
    wanted = engine.query(
        "evaluation/wanted", rows=rows, wanted=engine.register({"number": numbers})
    )
    groups = engine.arrays(wanted.select("grp", "ORDER BY number"))["grp"]
    return np.unique(groups, return_inverse=True)[1]
