"""A kNN or Parzen model: a copy of the training rows, and the settings to vote by."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Self

import numpy as np

from sqlmine.classify.model import Model, Schema, Tally
from sqlmine.classify.neighbours.space import Array
from sqlmine.classify.neighbours.voters import NO_CLASS, Setting, Voters, points_of, too_large
from sqlmine.classify.samples import Training, refuse_infinite
from sqlmine.engine import Relation
from sqlmine.messages import Error, counted, note
from sqlmine.options.classifiers import Parzen
from sqlmine.store import Store

_BATCH_NUMBERS = 8_000_000  # held at once for a batch of queries

_SAMPLE_ROWS = 10_000
_GAUSSIAN_PAIRS = 50_000_000


class NeighbourModel(Model):
    method: Setting

    @classmethod
    def fit(cls, store: Store, method: Setting, training: Training, ignore_case: bool) -> Self:
        engine = store.engine
        kinds = {f.name: "number" if f.is_number else "category" for f in training.features}
        samples = engine.store(training.rows(engine, numbered=True), "samples")
        parts = {"classes": training.class_table, "samples": samples}
        model = cls(store, method, Schema(training.label, kinds, ignore_case), parts)
        model.check_k([method], leaving_one_out=False)
        _note_gaps(model.voters.gaps)
        return model

    @property
    def total(self) -> int:
        return sum(self.class_rows.values())

    @cached_property
    def voters(self) -> Voters:
        engine, samples = self.engine, self.parts["samples"]
        engine.progress("Indexing the training rows")
        columns = engine.arrays(self._points(samples, True))
        points = points_of(columns, list(self.schema.numbers.values()))
        if too_large(points).any():
            refuse_infinite(engine, samples, self.schema.number_names)
        return Voters(points, columns, self.schema.numbers, self.classes, self.method)

    def check_k(self, settings: Sequence[Setting], *, leaving_one_out: bool) -> None:
        k = max(each.k or 0 for each in settings)
        most = self.total - leaving_one_out - isinstance(self.method, Parzen)
        if k > most:
            why = " Leave-one-out sets one aside." if leaving_one_out else ""
            raise Error(
                f"--k {k} is too large for {counted(self.total, 'training row')}: "
                f"the most is {most}.{why}"
            )

    def score(self, rows: Relation, count: int, explain: bool) -> Relation:
        engine, voters = self.engine, self.voters
        columns = {"number": "BIGINT", "class": "INTEGER", "probability": "DOUBLE"}
        columns |= {"gaps": "INTEGER", "is_blank": "BOOLEAN", "is_too_large": "BOOLEAN"}
        columns |= {f"p{number}": "DOUBLE" for number in range(len(self.classes))}
        columns |= {"because": "STRING"} if explain else {}
        predict = partial(voters.predict, setting=self.method, explain=explain)
        scores = engine.apply(
            predict, self._points(rows, False), count, self._batch_rows(1), columns
        )
        [(gaps, blank, empty, is_too_large)] = engine.fetch("neighbours/faults", scores=scores)
        if is_too_large:
            refuse_infinite(engine, rows, self.schema.number_names)
        _note_gaps(gaps)
        if blank:
            note(f"Predicted NULL for {counted(blank, 'row')} with no feature at all.")
        _note_empty_windows(empty)
        return scores

    def leave_one_out(self, sample: int | None = None) -> Tally:
        self.check_k([self.method], leaving_one_out=True)
        counts = self.test([self.method], sample)
        _note_empty_windows(sum(n for _, _, predicted, n in counts if predicted == NO_CLASS))
        return [(true, None if guess == NO_CLASS else guess, n) for _, true, guess, n in counts]

    def estimate(self) -> Tally:
        if (self.method.k or 0) + isinstance(self.method, Parzen) >= self.total:
            return []
        if sample := self.sample_size([self.method]):
            note(f"The accuracy is that of a seeded sample of {sample:,} rows.")
        return self.leave_one_out(sample)

    def sample_size(self, settings: Sequence[Setting]) -> int | None:
        """How many rows to test where an estimate will do; None for all."""
        size = _SAMPLE_ROWS
        if any(isinstance(each, Parzen) and each.kernel == "gaussian" for each in settings):
            size = min(max(_GAUSSIAN_PAIRS // self.total, 500), size)  # a window may hold every row
        return size if self.total > 2 * size else None

    def tested(self, sample: int | None) -> tuple[Array, Array]:
        """The training points to test, and how many rows of each."""
        rows = self.voters.index.rows
        if sample is None or sample >= self.total:
            cells = self.voters.index.cells
            point = cells.members[~cells.is_repeat]  # cell by cell, so that a batch lies together
            return point, rows[point]
        # The points' order comes from their values, so the order of rows has no say.
        drawn = np.random.default_rng(0).choice(self.total, sample, replace=False)
        return np.unique(np.searchsorted(rows.cumsum(), drawn, side="right"), return_counts=True)

    def test(
        self, settings: Sequence[Setting], sample: int | None
    ) -> list[tuple[int, int, int, int]]:
        """Leave-one-out: setting, actual, predicted, rows."""
        engine = self.engine
        point, times = self.tested(sample)
        queries = engine.register({"number": np.arange(len(point)), "point": point, "n": times})
        columns = dict.fromkeys(["setting", "actual", "predicted", "n"], "BIGINT")
        test = partial(self.voters.leave_one_out, settings=settings)
        batch = self._batch_rows(len(settings))
        counts = engine.apply(test, queries, len(point), batch, columns)
        return engine.rows(
            f"SELECT setting, actual, predicted, sum(n)::BIGINT FROM {counts} GROUP BY 1, 2, 3"
        )

    def _points(self, rows: Relation, is_training: bool) -> Relation:
        is_number = list(self.schema.numbers.values())
        return self.engine.query(
            "neighbours/points", rows=rows, is_number=is_number, is_training=is_training
        )

    def _batch_rows(self, settings: int) -> int:
        numbers = self.voters.index.points.width + len(self.classes) + 4 * settings
        return max(1024, _BATCH_NUMBERS // numbers)


def _note_gaps(gaps: int) -> None:
    if gaps:
        note(f"Used the training mean for {counted(gaps, 'missing number')}.")


def _note_empty_windows(rows: int) -> None:
    if rows:
        note(f"Predicted NULL for {counted(rows, 'row')} with an empty window. A larger --h helps.")
