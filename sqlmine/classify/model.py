"""A fitted classifier, as its user sees it."""

from functools import partial
from typing import Any, Unpack

from sqlmine import sources
from sqlmine.classify.classifier import Classifier, Predictions
from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.labels import label_expression
from sqlmine.classify.samples import Inputs, matching_features
from sqlmine.engine import Engine, job
from sqlmine.messages import counted, note, quoted
from sqlmine.options.classifiers import EvaluateOptions, Method, Parzen, PredictOptions
from sqlmine.options.keywords import EvaluateKeywords, PredictKeywords
from sqlmine.options.reading import ReadOptions
from sqlmine.options.signatures import takes
from sqlmine.result import Result
from sqlmine.sources import Dataset, Request
from sqlmine.store.base import WriteMode

_SUMMARY_COLUMNS = {
    "method": "STRING",
    "settings": "STRING",
    "label": "STRING",
    "rows": "BIGINT",
    "classes": "BIGINT",
    "features": "BIGINT",
    "accuracy": "DOUBLE",
}


class Model:
    """A fitted classifier, from `Database.fit` or `Database.model`. Threads may share one.

    >>> model = db.fit(sqlmine.KNN(k=6), "iris", label="species")
    >>> model.method.k, model.label, model.classes
    (6, 'species', ['setosa', 'versicolor', 'virginica'])
    """

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._training_inputs = tuple(classifier.engine.inputs)

    @property
    def engine(self) -> Engine:
        """The engine that holds the model's tables."""
        return self._classifier.engine

    @property
    def method(self) -> Method:
        """The settings, with any k or h that leave-one-out chose."""
        return self._classifier.method

    @property
    def label(self) -> str:
        """The name of the column that held the classes."""
        return self._classifier.schema.label

    @property
    def features(self) -> list[str]:
        """The names of the columns that the model reads."""
        return self._classifier.schema.names

    @property
    def classes(self) -> list[Any]:
        """The labels that the model can give, in order."""
        return list(self._classifier.classes.labels)

    @property
    def class_rows(self) -> dict[Any, int]:
        """Each class, and how many training rows it has."""
        return dict(zip(self.classes, self._classifier.classes.rows, strict=True))

    @takes(PredictOptions)
    def predict(self, source: Any, **options: Unpack[PredictKeywords]) -> Result:
        """Label a source's rows: add `predicted`, `probability` and a `p_` column for each class.

        >>> sizes = "FROM (VALUES (1, 'small'), (2, 'small'), (9, 'big')) t(cm, size)"
        >>> model = db.fit(sqlmine.KNN(k=1), sizes, label="size")
        >>> model.predict("SELECT 8 AS cm").rows()
        [{'cm': 8, 'predicted': 'big', 'probability': 1.0, 'p_big': 1.0, 'p_small': 0.0}]
        """
        return self.predict_with(source, PredictOptions.of(options))

    @job
    def predict_with(self, source: Any, options: PredictOptions) -> Result:
        """As `predict`, with the options as one object."""
        store = self._classifier.store
        mode: WriteMode = "replace" if options.replace else "create"
        if options.into is not None:
            store.check_can_write(options.into, mode, source)
        data = self._read(source, options, label=None)
        predictions, count = self._predict(data, options, explain=options.explain)
        rows = predictions.rows(self.engine)
        if options.into is not None:
            store.write(options.into, rows, mode)
            note(f"Wrote {counted(count, 'row')} to {quoted(options.into)}.")
        return Result(self.engine, rows, length=count, head=partial(predictions.rows, self.engine))

    @takes(EvaluateOptions)
    def evaluate(self, source: Any = None, **options: Unpack[EvaluateKeywords]) -> Evaluation:
        """Test on a labelled source, or with none, by leave-one-out on the training rows.

        >>> db.fit(sqlmine.NaiveBayes(), "iris", label="species").evaluate().headline
        'Leave-one-out accuracy: 95.3% (7 errors in 150 rows)'
        """
        return self.evaluate_with(source, EvaluateOptions.of(options))

    @job
    def evaluate_with(self, source: Any, options: EvaluateOptions) -> Evaluation:
        """As `evaluate`, with the options as one object."""
        engine, classes = self.engine, self._classifier.classes
        if source is None:
            options.refuse(options.given(), "needs a source")
            engine.inputs += self._training_inputs
            tally = classes.labelled(self._classifier.leave_one_out())
        else:
            label = options.label or self.label
            data = self._read(source, options, label)
            actual = label_expression(engine, data, data.column(label))
            predictions, _ = self._predict(data, options, explain=False)
            tested = engine.fetch("classify/tally", predictions=predictions, label=actual)
            tally = classes.matched(tested, self._classifier.schema.ignore_case)
        return Evaluation(engine, classes.labels, tally, is_leave_one_out=source is None)

    @job
    def summary(self) -> Result:
        """One row: the method, what it was fitted on, and its leave-one-out accuracy.

        >>> db.model("flowers").summary().rows()[0]["settings"]
        'k=16'
        """
        self.engine.inputs += self._training_inputs
        tally = self._classifier.estimate()
        tested = sum(n for _, _, n in tally)
        right = sum(n for actual, predicted, n in tally if actual == predicted)
        row = (
            self.method.name,
            _settings_text(self.method),
            self.label,
            self._classifier.classes.total,
            len(self.classes),
            len(self.features),
            right / tested if tested else None,
        )
        return Result.of(self.engine, _SUMMARY_COLUMNS, [row])

    def __repr__(self) -> str:
        return f"<{self.method!r} for {quoted(self.label)}, on {len(self.features)} features>"

    def _read(self, source: Any, options: ReadOptions, label: str | None) -> Dataset:
        """The features, with the label for a test, or else with all the other columns."""
        self.engine.progress("Reading")
        is_number = self._classifier.schema.is_number
        labels = [] if label is None else [label]
        categories = [name for name in is_number if not is_number[name]]
        request = Request(
            options,
            [*self.features, *labels],
            takes_others=label is None,
            verbatim=[*labels, *categories],
        )
        return sources.read(self._classifier.store, source, request)

    def _predict(
        self, data: Dataset, options: ReadOptions, *, explain: bool
    ) -> tuple[Predictions, int]:
        """The predictions, and how many there are."""
        engine, classifier = self.engine, self._classifier
        copy = engine.create("classify/inputs", source=data, number=Inputs.number)
        features = matching_features(
            engine, Dataset(copy, data.columns), classifier.schema.is_number, options.decimal
        )
        inputs = Inputs(copy, list(data.columns), [feature.sql for feature in features])
        scores = classifier.score(inputs.rows(engine), copy.rows, explain=explain)
        class_table, names = classifier.parts["classes"], classifier.classes.names
        return Predictions(inputs, scores, class_table, names, explain), copy.rows


def _settings_text(method: Method) -> str:
    """Those that differ from their defaults, and the kernel, without which h says little."""
    settings = method.given()
    if isinstance(method, Parzen):
        settings["kernel"] = method.kernel
    return " ".join(
        f"{name}={','.join(value) if isinstance(value, tuple) else value}"
        for name, value in settings.items()
    )
