"""What every fitted classifier does: predict, evaluate, describe and store itself."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from sqlmine import sources
from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.samples import matching_features
from sqlmine.engine import Relation, Table, job
from sqlmine.messages import Error, counted, folded, note, quoted
from sqlmine.options.classifiers import EvaluateOptions, FitOptions, Method, PredictOptions
from sqlmine.options.reading import ReadOptions
from sqlmine.result import Result
from sqlmine.sources import Dataset, Request
from sqlmine.sources.dataset import unused_names
from sqlmine.store import Contents, Store
from sqlmine.store.base import WriteMode

NUMBER = "_sqlmine_number"

Tally = list[tuple[Any, int | None, int]]
"""Rows of (true class, predicted class, how many)."""


@dataclass(frozen=True)
class Schema:
    """The columns that a model was fitted on."""

    label: str
    features: dict[str, str]
    """Each name, and its kind: number, flag (a 0/1 number), category or text."""
    ignore_case: bool

    @property
    def numbers(self) -> dict[str, bool]:
        return {name: kind in ("number", "flag") for name, kind in self.features.items()}

    @property
    def number_names(self) -> list[str | None]:
        return [name if is_number else None for name, is_number in self.numbers.items()]


class Model(ABC):
    """A fitted classifier. Its state is a few plain tables, the `parts`."""

    def __init__(
        self, store: Store, method: Method, schema: Schema, parts: Mapping[str, Relation]
    ) -> None:
        self.store = store
        self.engine = store.engine
        self.method = method
        self.schema = schema
        self.parts = dict(parts)
        self.inputs = tuple(self.engine.inputs)
        self.engine.scratch.keep(self, *parts.values())

    @cached_property
    @job
    def class_rows(self) -> dict[Any, int]:
        """Each class, in order, and its training rows."""
        return dict(
            self.engine.rows(f"SELECT label, n FROM {self.parts['classes']} ORDER BY class")
        )

    @cached_property
    def classes(self) -> list[Any]:
        return list(self.class_rows)

    @property
    def features(self) -> list[str]:
        return list(self.schema.features)

    @job
    def predict(self, source: Any, **given: Any) -> Result:
        """Label a source's rows. Options: `PredictOptions`."""
        return self.predict_with(source, PredictOptions.of(given))

    @job
    def predict_with(self, source: Any, options: PredictOptions) -> Result:
        """As `predict`, with the options as one object."""
        engine = self.engine
        mode: WriteMode = "replace" if options.replace else "create"
        if options.into is not None:
            self.store.check_can_write(options.into, mode, source)
        data, inputs, scores = self._predict(source, options, [], options.explain)
        passed = ", ".join(f"i.{engine.name(column)}" for column in data.columns)
        query = partial(self.predictions, inputs, passed, scores, data.columns, options.explain)
        if options.into is not None:
            self.store.write(options.into, query(), mode)
            note(f"Wrote {counted(inputs.rows, 'row')} to {quoted(options.into)}.")
        return Result(engine, query(), length=inputs.rows, head=query)

    @job
    def evaluate(self, source: Any = None, **given: Any) -> Evaluation:
        """Test on a labelled source, or else by leave-one-out. Options: `EvaluateOptions`."""
        return self.evaluate_with(source, EvaluateOptions.of(given))

    @job
    def evaluate_with(self, source: Any, options: EvaluateOptions) -> Evaluation:
        """As `evaluate`, with the options as one object."""
        engine = self.engine
        if source is None:
            options.refuse(options.given(), "needs a source")
            tally = [(self.classes[true], guess, n) for true, guess, n in self.leave_one_out()]
            return Evaluation.of_tally(engine, self.classes, tally, is_leave_one_out=True)
        label = options.label or self.schema.label
        data, inputs, scores = self._predict(source, options, [label], False)
        context = {"inputs": inputs, "scores": scores, "number": NUMBER}
        tally = engine.fetch("classify/tally", label=data.column(label), **context)
        return Evaluation.of_tally(engine, self.classes, self._known(tally), is_leave_one_out=False)

    @job
    def summary(self) -> Result:
        """One row: the method, what it was fitted on, and its leave-one-out accuracy."""
        self.engine.inputs += self.inputs
        tally = self.estimate()
        right = sum(n for true, predicted, n in tally if true == predicted)
        settings = {name: getattr(self.method, name) for name in self.method.specs()}
        shown = self.method.given() | {n: settings[n] for n in ("kernel",) if n in settings}
        columns = dict.fromkeys(["method", "settings", "label"], "STRING")
        columns |= dict.fromkeys(["rows", "classes", "features"], "BIGINT") | {"accuracy": "DOUBLE"}
        row = (
            self.method.name,
            " ".join(f"{n}={','.join(v) if isinstance(v, tuple) else v}" for n, v in shown.items()),
            self.schema.label,
            sum(self.class_rows.values()),
            len(self.classes),
            len(self.features),
            right / sum(n for *_, n in tally) if tally else None,
        )
        return Result.of(self.engine, columns, [row])

    def __repr__(self) -> str:
        return (
            f"<{self.method!r} for {quoted(self.schema.label)}, on {len(self.features)} features>"
        )

    def contents(self, training: FitOptions) -> Contents:
        settings = {
            "options": self.method.recorded(),
            "training": training.recorded(),
            "schema": vars(self.schema),
        }
        return Contents(self.method.name, settings, self.parts)

    def predictions(
        self,
        inputs: Relation,
        passed: str,
        scores: Relation,
        taken: Collection[str],
        explain: bool = False,
        limit: int | None = None,
        classes: Relation | None = None,
    ) -> Relation:
        """The query that puts scores beside the rows that they are for."""
        wanted = [("predicted", "class"), ("probability", "probability")]
        wanted += [(f"p_{_as_text(label)}", f"p{n}") for n, label in enumerate(self.classes)]
        wanted += [("because", "because")] if explain else []
        names, columns = zip(*wanted, strict=True)
        added = dict(zip(unused_names(names, taken), columns, strict=True))
        context = {"inputs": inputs, "passed": passed, "scores": scores, "number": NUMBER}
        classes = classes or self.parts["classes"]
        return self.engine.query(
            "classify/predictions", classes=classes, added=added, limit=limit, **context
        )

    def _predict(
        self, source: Any, options: ReadOptions, label: list[str], explain: bool
    ) -> tuple[Dataset, Table, Relation]:
        engine, numbers = self.engine, self.schema.numbers
        engine.progress("Reading")
        verbatim = [*label, *(name for name, is_number in numbers.items() if not is_number)]
        request = Request(options, [*numbers, *label], takes_others=not label, verbatim=verbatim)
        data = sources.read(self.store, source, request)
        inputs = engine.create("classify/inputs", source=data, number=NUMBER)
        found = matching_features(engine, Dataset(inputs, data.columns), numbers, options.decimal)
        features = [feature.sql for feature in found]
        rows = engine.query("classify/unlabelled", inputs=inputs, number=NUMBER, features=features)
        return data, inputs, self.score(rows, inputs.rows, explain)

    def _known(self, tally: Sequence[tuple[Any, ...]]) -> Tally:
        """Spell true classes as the model does, and leave out rows that have none."""
        key = folded if self.schema.ignore_case else str
        classes = {key(_as_text(label)): label for label in self.classes}
        labelled = [
            (true if true in self.class_rows else classes.get(key(_as_text(true)), true), guess, n)
            for true, guess, n in tally
            if true is not None and true == true and true != ""
        ]
        if not labelled:
            raise Error("There is nothing to evaluate: no row has a label.")
        if unlabelled := sum(row[2] for row in tally) - sum(row[2] for row in labelled):
            note(f"Left out {counted(unlabelled, 'row')} with no label.")
        return labelled

    @abstractmethod
    def score(self, rows: Relation, count: int, explain: bool) -> Relation:
        """For rows of number, f0, f1, ...: number, class, probability, p0, p1, ..., because."""

    @abstractmethod
    def leave_one_out(self) -> Tally:
        """Each training row, predicted from all the others. Classes are given by number."""

    def estimate(self) -> Tally:
        """As `leave_one_out`, but on a sample if that would be slow."""
        return self.leave_one_out()


def _as_text(label: object) -> str:
    return str(label).lower() if isinstance(label, bool) else str(label)
