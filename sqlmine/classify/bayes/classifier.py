"""A naive Bayes classifier: moments and counts, and the SQL that scores with them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from sqlmine.classify.bayes import fitting, saving
from sqlmine.classify.bayes.columns import Column, columns_of, in_columns, refuse_too_large
from sqlmine.classify.bayes.densities import Array, Normal
from sqlmine.classify.bayes.macro import predict_macro
from sqlmine.classify.bayes.numbers import Number
from sqlmine.classify.bayes.scales import AS_IT_IS, Scale
from sqlmine.classify.bayes.terms import Terms
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.samples import Training
from sqlmine.classify.schema import Schema
from sqlmine.engine import Relation
from sqlmine.messages import Error, counted, note
from sqlmine.options.classifiers import FitOptions, NaiveBayes
from sqlmine.store import Contents, DuckStore, Store

_BELL = np.linspace(-4, 4, 121)  # deviations from the mean
_FAR_SPANS = 100  # of the training values; a new value so far beyond them can only be a mistake
_ABSURD_SCORE = -(_FAR_SPANS**2) / 2  # such a value scores far below this in every class


class BayesClassifier(Classifier):
    """Its parts are `classes` and `counts`. Saving adds its numbers, and its leave-one-out."""

    method: NaiveBayes
    _training: Training
    """Only until it is saved and reopened: a saved model keeps no training rows."""

    @classmethod
    def fit(cls, store: Store, method: NaiveBayes, training: Training) -> Self:
        engine = store.engine
        engine.progress("Counting")
        kinds, numbers, counts = fitting.learn(engine, training, method)
        return cls._learned(store, method, training, training.schema(kinds), numbers, counts)

    def with_normal_densities(self) -> Self:
        """What fitting would give without kernels, since their grids are only an addition."""
        numbers = {index: replace(each, grid=None) for index, each in self.numbers.items()}
        others = f"WHERE feature NOT IN ({', '.join(map(str, [-1, *numbers]))})"
        counts = self.engine.store(self.parts["counts"].select("*", others), "counts")
        method = replace(self.method, density="gaussian")
        return self._learned(self.store, method, self._training, self.schema, numbers, counts)

    @classmethod
    def _learned(
        cls,
        store: Store,
        method: NaiveBayes,
        training: Training,
        schema: Schema,
        numbers: dict[int, Number],
        counts: Relation,
    ) -> Self:
        fitted = cls(store, method, schema, {"classes": training.class_table, "counts": counts})
        fitted.numbers, fitted._training = numbers, training
        store.engine.scratch.keep(fitted, training.data.relation, training.classes)
        return fitted

    @cached_property
    def numbers(self) -> dict[int, Number]:
        """Those that vary, by their index in `columns`."""
        with_grids = self.method.density == "kernel"
        return saving.numbers_in(self.engine, self.parts, with_grids=with_grids)

    @property
    def normals(self) -> dict[int, Normal]:
        """The moments of the features that are numbers and vary, each on its scale."""
        features = len(self.schema.features)
        return {index: each.normal for index, each in self.numbers.items() if index < features}

    @cached_property
    def columns(self) -> dict[int, Column]:
        columns = columns_of(self.schema)
        if self.schema.widths:
            # The schema does not say which numbers of a vector are flags, but they are counted.
            for (index,) in self.engine.rows(self.parts["counts"].select("DISTINCT feature").query):
                if columns[index].place and index not in self.numbers:
                    columns[index] = replace(columns[index], kind="flag")
        return columns

    @property
    def terms(self) -> Terms:
        """With the costs as they are now: they may be set after fitting."""
        return replace(self._terms, costs=self.schema.costs)

    def score(self, rows: Relation, count: int, *, explain: bool) -> Relation:
        engine, terms = self.engine, self.terms
        engine.progress("Scoring")

        def scored(scales: Mapping[int, Scale]) -> tuple[Relation, Relation, float, int]:
            scaled = in_columns(engine, rows, ["number"], self.columns, scales)
            scores = engine.create(
                "bayes/scores",
                rows=scaled,
                terms=terms,
                joined=terms.joined(count),
                with_runner_up=explain,
            )
            [(worst, skipped)] = engine.rows(f"SELECT min(best), sum(skipped) FROM {scores}")
            return scaled, scores, worst or 0, skipped

        # Fencing every number is slow. Under a bell curve, the score shows whether it is needed.
        scaled, scores, worst, skipped = scored(self._fenced if terms.grids else self._scales)
        is_absurd = worst < _ABSURD_SCORE
        # A grid or a fence would give infinity an ordinary score.
        if is_absurd or terms.grids or self._scales:
            refuse_too_large(
                engine, in_columns(engine, rows, ["number"], self.columns), self.columns
            )
        if is_absurd and not terms.grids:
            scaled, scores, _, skipped = scored(self._fenced)
        if skipped:
            note(f"Skipped {counted(skipped, 'value')}, missing, far out or not seen in training.")
        if not explain:
            return scores
        by_index = map(self.columns.get, range(max(self.columns) + 1))
        names = [column.name if column else "" for column in by_index]
        return engine.create("bayes/explain", rows=scaled, scores=scores, terms=terms, names=names)

    def held_out(self, sample: int | None = None) -> Relation:
        """Every row is tested, whatever the `sample`."""
        return self.held_out_with(numbers=None)

    def held_out_with(self, numbers: Array | None) -> Relation:
        """number, actual, class, n, p0, p1, ...: for at least these rows, or with None, for all."""
        engine, terms, grouped = self.engine, self.terms, self.schema.group is not None
        engine.progress("Leaving one out")
        kept = ["number", "class AS actual", *(["grp"] if grouped else [])]
        # Read more than once, so numbered once.
        rows = self._training.rows(engine, numbered=True)
        rows = engine.store(in_columns(engine, rows, kept, self.columns, self._scales), "rows")
        tested = engine.rows(f"SELECT count(*) FROM {rows} GROUP BY actual ORDER BY actual")
        if [n for (n,) in tested] != self.classes.rows:
            raise Error("The training table has changed since this model was fitted. Fit again.")
        # A group is left out by subtracting its rows, so none of them may be missing.
        if numbers is not None and len(numbers) < self.classes.total and not grouped:
            wanted = engine.register({"number": numbers})
            rows = engine.create("evaluation/wanted", rows=rows, wanted=wanted)
        sums = terms.sums(engine)
        with engine.in_any_order():
            return engine.create(
                "bayes/held_out", rows=rows, terms=terms, sums=sums, grouped=grouped
            )

    def likelihoods(self, index: int, classes: Sequence[int]) -> Relation:
        """For a category, a flag or a text: value, and its log likelihood l_c in each class c."""
        terms = self.terms
        return self.engine.query(
            "bayes/chosen_classes",
            likelihoods=terms.tables["words" if index in terms.texts else "values"],
            feature=index,
            classes=classes,
            blocks=terms.blocks,
        )

    def curve(self, index: int, number: int) -> tuple[Array, Array]:
        """Values of a number, in its own units, and a class's density at each, on its scale."""
        known = self.numbers[index]
        normal, grid = known.normal, known.grid
        if grid:
            smoothed = replace(self.terms, numbers={index: known}).smoothed(self.engine)
            places, logs = grid.stretches[0].start + grid.places, smoothed[index].logs[:, number]
        else:
            deviation = math.sqrt(normal.variances[number])
            places = normal.means[number] + deviation * _BELL
            logs = -(_BELL**2) / 2 - math.log(deviation)
        return known.scale.restored(places), np.exp(logs) / math.sqrt(math.tau)

    def contents(self, training: FitOptions) -> Contents:
        parts = self.parts | saving.tables_of(self.engine, self.numbers)
        macros = {}
        if isinstance(self.store, DuckStore):
            macros["predict"] = predict_macro(self, self.terms, self.columns, self._fenced)
        return replace(super().contents(training), parts=parts, macros=macros)

    @cached_property
    def _terms(self) -> Terms:
        kinds = {index: column.kind for index, column in self.columns.items()}
        bare = Terms(self.method, self.classes.rows, kinds, self.numbers, self.parts["counts"], {})
        terms = bare.with_tables(self.engine)
        self.engine.scratch.keep(self, *terms.tables.values())
        return terms

    @cached_property
    def _scales(self) -> dict[int, Scale]:
        return {index: each.scale for index, each in self.numbers.items() if each.scale != AS_IT_IS}

    @cached_property
    def _fenced(self) -> dict[int, Scale]:
        """The scales, with distant fences round the other numbers. The first format had none."""
        if "moments" in self.parts and "scales" not in self.parts:
            return self._scales
        scales = {}
        for index, number in self.numbers.items():
            low, high = number.normal.low, number.normal.high
            reach = _FAR_SPANS * (high - low)
            scales[index] = Scale(least=low - reach, greatest=high + reach)
        return scales | self._scales
