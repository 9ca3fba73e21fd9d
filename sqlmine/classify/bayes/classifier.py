"""A naive Bayes classifier: moments and counts, and the SQL that scores with them."""

from dataclasses import replace
from functools import cached_property
from typing import Self

from sqlmine.classify.bayes import fitting
from sqlmine.classify.bayes.densities import Normal
from sqlmine.classify.bayes.macro import predict_macro
from sqlmine.classify.bayes.moments import moments_table, normals_in
from sqlmine.classify.bayes.terms import Terms
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.labels import NumberedTally
from sqlmine.classify.samples import LARGEST, Training, refuse_infinite
from sqlmine.engine import Relation
from sqlmine.messages import Error, counted, note
from sqlmine.options.classifiers import FitOptions, NaiveBayes
from sqlmine.store import Contents, DuckStore, Store


class BayesClassifier(Classifier):
    """Its parts are `classes` and `counts`, and once saved, `moments` and `confusion`."""

    method: NaiveBayes
    _training: Training
    """Only until it is saved and reopened: a saved model keeps no training rows."""

    @classmethod
    def fit(cls, store: Store, method: NaiveBayes, training: Training) -> Self:
        engine = store.engine
        engine.progress("Counting")
        kinds, normals, counts = fitting.summarise(engine, training, method)
        schema = training.schema(kinds)
        fitted = cls(store, method, schema, {"classes": training.class_table, "counts": counts})
        fitted.normals, fitted._training = normals, training
        engine.scratch.keep(fitted, training.data.relation, training.classes)
        return fitted

    @cached_property
    def normals(self) -> dict[int, Normal]:
        """The moments of the numbers that vary, by the feature's index."""
        return normals_in(self.engine, self.parts["moments"])

    @cached_property
    def terms(self) -> Terms:
        kinds, counts = list(self.schema.features.values()), self.parts["counts"]
        terms = Terms.of(self.engine, self.method, kinds, self.classes.rows, self.normals, counts)
        self.engine.scratch.keep(self, *terms.tables.values())
        return terms

    def score(self, rows: Relation, count: int, *, explain: bool) -> Relation:
        engine, terms = self.engine, self.terms
        engine.progress("Scoring")
        scores = engine.create("bayes/scores", rows=rows, terms=terms, with_logs=explain)
        [(has_absurd_score, skipped)] = engine.rows(
            f"SELECT min(best) < {-LARGEST}, sum(skipped) FROM {scores}"
        )
        # A grid would take infinity for its last point, and give it an ordinary score.
        if has_absurd_score or terms.grids:
            refuse_infinite(engine, rows, self.schema.numbers)
        if skipped:
            note(f"Skipped {counted(skipped, 'value')}, missing or not seen in training.")
        if not explain:
            return scores
        names = self.schema.names
        return engine.create("bayes/explain", rows=rows, scores=scores, terms=terms, names=names)

    def leave_one_out(self) -> NumberedTally:
        return self.engine.rows(f"SELECT actual, predicted, n FROM {self._confusion()}")

    def contents(self, training: FitOptions) -> Contents:
        """The training rows are not kept, so their leave-one-out result is."""
        contents = super().contents(training)
        parts = self.parts | {
            "confusion": self._confusion(),
            "moments": moments_table(self.engine, self.normals),
        }
        has_macros = isinstance(self.store, DuckStore)
        macros = {"predict": predict_macro(self, self.terms)} if has_macros else {}
        return replace(contents, parts=parts, macros=macros)

    def _confusion(self) -> Relation:
        """actual, predicted, n: the result of leave-one-out, which is computed once."""
        if "confusion" not in self.parts:
            tally = self.held_out().select(
                "actual, class AS predicted, count(*) AS n", "GROUP BY 1, 2"
            )
            self.parts["confusion"] = self.engine.store(tally, "confusion")
            self.engine.scratch.keep(self, self.parts["confusion"])
        return self.parts["confusion"]

    def held_out(self, sample: int | None = None) -> Relation:
        """number, actual, class, p0, p1, ..., n. Every row is tested, whatever the `sample`."""
        engine = self.engine
        engine.progress("Leaving one out")
        # Read more than once, so numbered once.
        rows = engine.store(self._training.rows(engine, numbered=True), "rows")
        moments = moments_table(engine, self.normals)
        table = engine.create("bayes/leave_one_out", rows=rows, terms=self.terms, moments=moments)
        tested = engine.rows(f"SELECT sum(n) FROM {table} GROUP BY actual ORDER BY actual")
        if [n for (n,) in tested] != self.classes.rows:
            raise Error("The training table has changed since this model was fitted. Fit again.")
        return table
