"""A naive Bayes model: moments and counts, and the SQL that scores with them."""

import json
import re
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from sqlmine.classify.bayes.densities import Normal
from sqlmine.classify.bayes.fitting import gather
from sqlmine.classify.bayes.terms import Terms
from sqlmine.classify.model import NUMBER, Model, Schema, Tally
from sqlmine.classify.samples import Training, refuse_infinite
from sqlmine.engine import Relation
from sqlmine.messages import Error, counted, note
from sqlmine.options.classifiers import FitOptions, NaiveBayes
from sqlmine.store import Contents, DuckStore, Store

_MOMENTS = {"feature": np.int32, "class": np.int32, "n": np.int64} | dict.fromkeys(
    ["mean", "variance", "low", "high"], np.float64
)


class BayesModel(Model):
    method: NaiveBayes
    _training: Training | None = None

    @classmethod
    def fit(cls, store: Store, method: NaiveBayes, training: Training, ignore_case: bool) -> Self:
        engine = store.engine
        engine.progress("Counting")
        kinds, normals, counts = gather(engine, training, method)
        features = {each.name: kind for each, kind in zip(training.features, kinds, strict=True)}
        parts = {"classes": training.class_table, "counts": counts}
        model = cls(store, method, Schema(training.label, features, ignore_case), parts)
        model.normals, model._training = normals, training
        engine.scratch.keep(model, training.data.relation, training.classes)
        return model

    @cached_property
    def normals(self) -> dict[int, Normal]:
        """The moments of the numbers that vary."""
        columns = ", ".join(_MOMENTS)
        rows = self.engine.rows(f"SELECT {columns} FROM {self.parts['moments']} ORDER BY 1, 2")
        classes = len(self.classes)
        normals = {}
        for start in range(0, len(rows), classes):
            index, _, counts, means, variances, low, high = zip(
                *rows[start : start + classes], strict=True
            )
            normals[index[0]] = Normal([*counts], [*means], [*variances], low[0], high[0])
        return normals

    @cached_property
    def terms(self) -> Terms:
        kinds, class_rows = list(self.schema.features.values()), list(self.class_rows.values())
        counts = self.parts["counts"]
        terms = Terms.of(self.engine, self.method, kinds, class_rows, self.normals, counts)
        self.engine.scratch.keep(self, *terms.tables.values())
        return terms

    def score(self, rows: Relation, count: int, explain: bool) -> Relation:
        engine, terms = self.engine, self.terms
        engine.progress("Scoring")
        scores = engine.create("bayes/scores", rows=rows, model=terms, with_logs=explain)
        [(is_absurd, skipped)] = engine.rows(
            f"SELECT min(best) < -1e100, sum(skipped) FROM {scores}"
        )
        if is_absurd or terms.grids:  # a grid would take infinity for its last point
            refuse_infinite(engine, rows, self.schema.number_names)
        if skipped:
            note(f"Skipped {counted(skipped, 'value')}, missing or not seen in training.")
        if explain:
            context = {"rows": rows, "scores": scores, "model": terms, "names": self.features}
            scores = engine.create("bayes/explain", **context)
        return scores

    def leave_one_out(self) -> Tally:
        engine = self.engine
        if "confusion" not in self.parts and self._training is not None:
            engine.progress("Leaving one out")
            # Read more than once, so numbered once.
            rows = engine.store(self._training.rows(engine, numbered=True), "rows")
            moments = self._moments()
            table = engine.create(
                "bayes/leave_one_out", rows=rows, model=self.terms, moments=moments
            )
            tested = engine.rows(f"SELECT sum(n) FROM {table} GROUP BY actual ORDER BY actual")
            if [n for (n,) in tested] != list(self.class_rows.values()):
                raise Error(
                    "The training table has changed since this model was fitted. Fit again."
                )
            engine.scratch.keep(self, table)
            self.parts["confusion"] = table
        return engine.rows(f"SELECT actual, predicted, n FROM {self.parts['confusion']}")

    def contents(self, training: FitOptions) -> Contents:
        """The training rows are not kept, so their leave-one-out result is."""
        self.leave_one_out()
        self.parts["moments"] = self._moments()
        self.engine.scratch.keep(self, self.parts["moments"])
        macros = {"predict": self._macro()} if isinstance(self.store, DuckStore) else {}
        return replace(super().contents(training), macros=macros)

    def _moments(self) -> Relation:
        rows = [
            (index, label, *figures, each.low, each.high)
            for index, each in self.normals.items()
            for label, figures in enumerate(
                zip(each.counts, each.class_means, each.raw_variances, strict=True)
            )
        ]
        table = np.array(rows, list(_MOMENTS.items()))
        return self.engine.register({name: table[name].copy() for name in _MOMENTS})

    def _macro(self) -> str:
        engine, terms = self.engine, self.terms
        tables: dict[str, Any] = {}

        def inlined(table: Relation) -> Relation:
            columns = engine.columns(table)
            needed = [each for each in columns if not re.match(r"(own|n|total)_", each)]
            rows = engine.rows(f"SELECT {', '.join(needed)} FROM {table}")
            tables[name := f"_sqlmine_table_{len(tables)}"] = {
                column: (columns[column], json.dumps([row[place] for row in rows], default=str))
                for place, column in enumerate(needed)
            }
            return Relation.named(name)

        terms = replace(terms, tables={name: inlined(t) for name, t in terms.tables.items()})
        features = [
            engine.render("bayes/macro_feature", column=name, is_number=is_number)
            for name, is_number in self.schema.numbers.items()
        ]
        inputs = Relation.named("_sqlmine_inputs")
        rows = engine.query("classify/unlabelled", inputs=inputs, number=NUMBER, features=features)
        scores = engine.query("bayes/scores", rows=rows, model=terms, with_logs=False)
        classes = inlined(self.parts["classes"])
        query = self.predictions(inputs, f"i.* EXCLUDE ({NUMBER})", scores, [], classes=classes)
        return engine.render("bayes/macro", number=NUMBER, tables=tables, predictions=query.query)
