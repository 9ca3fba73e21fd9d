"""A kNN or Parzen classifier: a copy of the training rows, and the settings to vote by."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Self

import numpy as np

from sqlmine.classify.classifier import Classifier
from sqlmine.classify.labels import NumberedTally
from sqlmine.classify.neighbours.points import Array, Points
from sqlmine.classify.neighbours.voters import Guesses, Setting, Voters
from sqlmine.classify.neighbours.votes import NO_CLASS
from sqlmine.classify.samples import Training, refuse_infinite
from sqlmine.engine import Relation
from sqlmine.engine.base import BatchFunction
from sqlmine.messages import Error, counted, note
from sqlmine.options.classifiers import Parzen
from sqlmine.store import Store

_BATCH_NUMBERS = 8_000_000  # held at once for a batch of queries
_NUMBERS_PER_SETTING = 4  # held for each query
_LEAST_BATCH_ROWS = 1024

_SAMPLE_ROWS = 10_000
_LEAST_SAMPLE_ROWS = 500
_MOST_GAUSSIAN_PAIRS = 50_000_000


class NeighbourClassifier(Classifier):
    """Its parts are `classes` and `samples`, the training rows."""

    method: Setting

    @classmethod
    def fit(cls, store: Store, method: Setting, training: Training) -> Self:
        engine = store.engine
        samples = engine.store(training.rows(engine, numbered=True), "samples")
        parts = {"classes": training.class_table, "samples": samples}
        fitted = cls(store, method, training.schema(), parts)
        fitted._check_k([method], leaving_one_out=False)
        _note_gaps(fitted.voters.gaps)
        return fitted

    @cached_property
    def voters(self) -> Voters:
        engine, samples = self.engine, self.parts["samples"]
        engine.progress("Indexing the training rows")
        columns = engine.arrays(self._points(samples, is_training=True))
        points = Points.of(columns, list(self.schema.is_number.values()))
        if points.too_large().any():
            refuse_infinite(engine, samples, self.schema.numbers)
        return Voters(points, columns, self.schema.is_number, self.classes.labels, self.method)

    def score(self, rows: Relation, count: int, *, explain: bool) -> Relation:
        engine = self.engine
        predict = partial(self.voters.predict, setting=self.method, explain=explain)
        queries = self._points(rows, is_training=False)
        columns = self.voters.prediction_columns(explain)
        scores = engine.apply(predict, queries, count, self._batch_rows(settings=1), columns)
        [(gaps, blank, empty, is_too_large)] = engine.fetch("neighbours/faults", scores=scores)
        if is_too_large:
            refuse_infinite(engine, rows, self.schema.numbers)
        _note_gaps(gaps)
        if blank:
            note(f"Predicted NULL for {counted(blank, 'row')} with no feature at all.")
        _note_empty_windows(empty)
        return scores

    def leave_one_out(self, sample: int | None = None) -> NumberedTally:
        self._check_k([self.method], leaving_one_out=True)
        test = partial(self.voters.confusion, setting=self.method)
        counts = self._test(test, ["actual", "predicted"], sample, settings=1)
        _note_empty_windows(sum(n for _, predicted, n in counts if predicted == NO_CLASS))
        return [
            (actual, None if predicted == NO_CLASS else predicted, n)
            for actual, predicted, n in counts
        ]

    def estimate(self) -> NumberedTally:
        if (self.method.k or 0) > self.largest_k(leaving_one_out=True):
            return []
        if sample := self.sample_size([self.method]):
            note(f"The accuracy is that of a seeded sample of {sample:,} rows.")
        return self.leave_one_out(sample)

    def errors(self, settings: Sequence[Setting], sample: int | None) -> list[int]:
        """How many rows each setting gets wrong by leave-one-out, from one search."""
        self._check_k(settings, leaving_one_out=True)
        test = partial(self.voters.errors, settings=settings)
        return [n for _, n in sorted(self._test(test, ["setting"], sample, len(settings)))]

    def held_out(self, sample: int | None = None) -> Relation:
        self._check_k([self.method], leaving_one_out=True)
        points, rows = self.tested_points(sample)
        queries = self.engine.register(
            {"number": np.arange(len(points)), "point": points, "n": rows}
        )
        columns = {"actual": "INTEGER", "class": "INTEGER", "n": "BIGINT"}
        columns |= {f"p{number}": "DOUBLE" for number in range(len(self.classes))}
        test = partial(self.voters.held_out, setting=self.method)
        return self.engine.apply(test, queries, len(points), self._batch_rows(1), columns)

    def guesses(self, settings: Sequence[Setting], sample: int | None) -> Guesses:
        """What each setting predicts for each tested row, from one search."""
        self._check_k(settings, leaving_one_out=True)
        points, rows = self.tested_points(sample)
        return self.voters.guesses(self.engine.embedded, points, rows, settings)

    def mistakes(self, settings: Sequence[Setting], sample: int | None) -> Array:
        """(settings, classes): the rows of each class that a setting gets wrong. It scales."""
        _, actual, predicted = self.guesses(settings, sample)
        classes = len(self.classes)
        return np.array(
            [np.bincount(actual[each != actual], minlength=classes) for each in predicted]
        )

    @property
    def samples(self) -> Relation:
        """The training rows: number, class, f0, f1, ..."""
        return self.parts["samples"]

    def largest_k(self, *, leaving_one_out: bool) -> int:
        """A Parzen window needs one row more than its k, to reach to."""
        return self.classes.total - leaving_one_out - isinstance(self.method, Parzen)

    def sample_size(self, settings: Sequence[Setting]) -> int | None:
        """How many rows to test where an estimate will do; None for all."""
        total, size = self.classes.total, _SAMPLE_ROWS
        if any(isinstance(each, Parzen) and each.kernel == "gaussian" for each in settings):
            # Such a window may hold every row.
            size = min(size, max(_MOST_GAUSSIAN_PAIRS // total, _LEAST_SAMPLE_ROWS))
        saves_half = total > 2 * size
        return size if saves_half else None

    def tested_points(self, sample: int | None) -> tuple[Array, Array]:
        """The training points to test, and how many rows of each."""
        index, total = self.voters.index, self.classes.total
        if sample is None or sample >= total:
            # Cell by cell, so that a batch lies together.
            points = index.cells.members[~index.cells.is_repeat]
            return points, index.rows[points]
        # The points' order comes from their values, so the order of rows has no say.
        drawn_rows = np.random.default_rng(0).choice(total, sample, replace=False)
        drawn_points = np.searchsorted(index.rows.cumsum(), drawn_rows, side="right")
        return np.unique(drawn_points, return_counts=True)

    def _test(
        self, test: BatchFunction, keys: list[str], sample: int | None, settings: int
    ) -> list[tuple[int, ...]]:
        """Run a leave-one-out test in batches, and add up its column `n` by the others, `keys`."""
        engine = self.engine
        points, rows = self.tested_points(sample)
        queries = engine.register({"number": np.arange(len(points)), "point": points, "n": rows})
        columns = dict.fromkeys([*keys, "n"], "BIGINT")
        counts = engine.apply(test, queries, len(points), self._batch_rows(settings), columns)
        by = ", ".join(keys)
        return engine.rows(f"SELECT {by}, sum(n)::BIGINT FROM {counts} GROUP BY {by}")

    def _check_k(self, settings: Sequence[Setting], *, leaving_one_out: bool) -> None:
        k = max(each.k or 0 for each in settings)
        most = self.largest_k(leaving_one_out=leaving_one_out)
        if k > most:
            why = " Leave-one-out sets one aside." if leaving_one_out else ""
            raise Error(
                f"--k {k} is too large for {counted(self.classes.total, 'training row')}: "
                f"the most is {most}.{why}"
            )

    def _points(self, rows: Relation, *, is_training: bool) -> Relation:
        is_number = list(self.schema.is_number.values())
        return self.engine.query(
            "neighbours/points", rows=rows, is_number=is_number, is_training=is_training
        )

    def _batch_rows(self, settings: int) -> int:
        width = self.voters.index.points.width
        numbers_per_query = width + len(self.classes) + _NUMBERS_PER_SETTING * settings
        return max(_LEAST_BATCH_ROWS, _BATCH_NUMBERS // numbers_per_query)


def _note_gaps(gaps: int) -> None:
    if gaps:
        note(f"Used the training mean for {counted(gaps, 'missing number')}.")


def _note_empty_windows(rows: int) -> None:
    if rows:
        note(f"Predicted NULL for {counted(rows, 'row')} with an empty window. A larger --h helps.")
