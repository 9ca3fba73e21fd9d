"""A naive Bayes model: moments and counts, and the SQL that scores with them."""

import json
import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from sqlmine.classify.bayes.densities import VARIANCE_FLOOR, KernelGrid, Normal
from sqlmine.classify.bayes.fitting import gather, grids_of
from sqlmine.classify.model import NUMBER, Model, Schema, Tally
from sqlmine.classify.samples import Training, refuse_infinite
from sqlmine.messages import Error, counted, note
from sqlmine.options.classifiers import NaiveBayes
from sqlmine.result import Result
from sqlmine.store import Contents, DuckStore, Store

_MOMENTS = {"feature": "INTEGER", "class": "INTEGER", "n": "BIGINT"} | dict.fromkeys(
    ["mean", "variance", "low", "high"], "DOUBLE"
)


@dataclass(frozen=True)
class Terms:
    """What the templates of sql/bayes call `model`. Features go by their index."""

    log_priors: list[float]
    own_log_priors: list[float]
    """With one row taken out of the class."""
    kinds: list[str]
    normals: dict[int, Normal]
    grids: dict[int, KernelGrid]
    tables: dict[int, str]
    """Likelihoods of categories, flags and kernel densities."""
    texts: dict[int, str]
    """Likelihoods of words."""
    alpha: float
    floor: float = VARIANCE_FLOOR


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
        engine.keep_used_by(training.data)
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
        engine, method, kinds = self.engine, self.method, list(self.schema.features.values())
        grids = grids_of(self.normals, method)
        tables = {index: self._kernel_table(index, grid) for index, grid in grids.items()}
        if tallied := [index for index, kind in enumerate(kinds) if kind != "number"]:
            context = {"counts": self.parts["counts"], "classes": len(self.classes)}
            table = engine.create(
                "bayes/likelihoods", features=tallied, alpha=method.alpha, **context
            )
            tables |= {i: f"(SELECT * FROM {table} WHERE feature = {i})" for i in tallied}
        engine.keep_used_by(*tables.values())

        def log_prior(rows: int) -> float:
            return -1e300 if not rows else 0.0 if method.prior == "uniform" else math.log(rows)

        return Terms(
            [log_prior(rows) for rows in self.class_rows.values()],
            [log_prior(rows - 1) for rows in self.class_rows.values()],
            kinds,
            {} if grids else self.normals,
            grids,
            {index: table for index, table in tables.items() if kinds[index] != "text"},
            {index: table for index, table in tables.items() if kinds[index] == "text"},
            method.alpha,
        )

    def score(self, rows: str, count: int, explain: bool) -> str:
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
        return str(scores)

    def leave_one_out(self) -> Tally:
        engine = self.engine
        if "confusion" not in self.parts and self._training is not None:
            engine.progress("Leaving one out")
            rows = self._training.rows(engine, numbered=bool(self.terms.texts))
            if self.terms.texts:  # read twice, so numbered once
                rows = str(engine.store(f"SELECT * FROM {rows}", "numbered"))
            table = engine.create("bayes/leave_one_out", rows=rows, model=self.terms)
            tested = engine.rows(f"SELECT sum(n) FROM {table} GROUP BY actual ORDER BY actual")
            if [n for (n,) in tested] != list(self.class_rows.values()):
                raise Error(
                    "The training table has changed since this model was fitted. Fit again."
                )
            engine.keep_used_by(table)
            self.parts["confusion"] = str(table)
        return engine.rows(f"SELECT actual, predicted, n FROM {self.parts['confusion']}")

    def contents(self) -> Contents:
        """The training rows are not kept, so their leave-one-out result is."""
        self.leave_one_out()
        moments = [
            (index, label, *figures, each.low, each.high)
            for index, each in self.normals.items()
            for label, figures in enumerate(
                zip(each.counts, each.class_means, each.raw_variances, strict=True)
            )
        ]
        self.parts["moments"] = f"({Result.of(self.engine, _MOMENTS, moments).query})"
        macros = {"predict": self._macro()} if isinstance(self.store, DuckStore) else {}
        return replace(super().contents(), macros=macros)

    def _kernel_table(self, index: int, grid: KernelGrid) -> str:
        engine = self.engine
        counts = f"SELECT value, class, n FROM {self.parts['counts']} WHERE feature = {index}"
        return engine.register(grid.likelihoods(engine.rows(counts)))

    def _macro(self) -> str:
        engine, terms = self.engine, self.terms
        tables: dict[str, Any] = {}

        def inlined(table: str, columns: list[str]) -> str:
            query = f"SELECT {', '.join(columns)} FROM {table}"
            rows, name = engine.rows(query), f"_sqlmine_table_{len(tables)}"
            tables[name] = {
                column: (kind, json.dumps([row[place] for row in rows], default=str))
                for place, (column, kind) in enumerate(engine.columns(query).items())
            }
            return name

        likelihoods = ["value", *(f"l_{label}" for label in range(len(self.classes)))]
        terms = replace(
            terms,
            tables={index: inlined(table, likelihoods) for index, table in terms.tables.items()},
            texts={index: inlined(table, likelihoods) for index, table in terms.texts.items()},
        )
        features = [
            engine.render("bayes/macro_feature", column=name, is_number=is_number)
            for name, is_number in self.schema.numbers.items()
        ]
        inputs = "_sqlmine_inputs"
        rows = engine.render("classify/unlabelled", inputs=inputs, number=NUMBER, features=features)
        scores = engine.render("bayes/scores", rows=f"({rows})", model=terms, with_logs=False)
        classes = inlined(self.parts["classes"], ["class", "label"])
        query = self.predictions(
            inputs, f"i.* EXCLUDE ({NUMBER})", f"({scores})", [], classes=classes
        )
        return engine.render("bayes/macro", number=NUMBER, tables=tables, predictions=query)
