"""A fitted classifier, as its user sees it."""

from functools import partial
from typing import Any, Unpack

from sqlmine.classify import assessment, new_rows
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.summary import Summary
from sqlmine.engine import Engine, job
from sqlmine.messages import Error, counted, note, quoted
from sqlmine.options.classifiers import EvaluateOptions, Method, NeighbourOptions, PredictOptions
from sqlmine.options.keywords import EvaluateKeywords, NeighbourKeywords, PredictKeywords
from sqlmine.options.signatures import takes
from sqlmine.result import Result
from sqlmine.store.base import WriteMode

_USUAL_NEIGHBOURS = 5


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
        predictions, count = new_rows.read_and_predict(self._classifier, source, options)
        rows = predictions.rows(self.engine)
        if options.into is not None:
            store.write(options.into, rows, mode)
            note(f"Wrote {counted(count, 'row')} to {quoted(options.into)}.")
        return Result(self.engine, rows, length=count, head=partial(predictions.rows, self.engine))

    @job
    @takes(NeighbourOptions)
    def neighbours(self, source: Any, **options: Unpack[NeighbourKeywords]) -> Result:
        """The training rows that are most like each row of a source, the nearest first.

        >>> sizes = "FROM (VALUES (1, 'small'), (2, 'small'), (9, 'big')) t(cm, size)"
        >>> model = db.fit(sqlmine.KNN(k=1, scale="none"), sizes, label="size")
        >>> model.neighbours({"cm": 8}, k=1).rows()
        [{'query': 1, 'rank': 1, 'neighbour': 3, 'size': 'big', 'distance': 1.0}]
        """
        classifier, checked = self._classifier, NeighbourOptions.of(options)
        if not isinstance(classifier, NeighbourClassifier):
            raise Error("Naive Bayes keeps no training rows. Fit knn or parzen to list neighbours.")
        data = new_rows.read(classifier, source, checked, label=None)
        inputs, count = new_rows.numbered(classifier, data, checked)
        k = checked.k or min(_USUAL_NEIGHBOURS, classifier.classes.total)
        return Result(self.engine, classifier.neighbours(inputs.rows(self.engine), count, k))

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
        if source is None:
            self.engine.inputs += self._training_inputs
        return assessment.evaluate(self._classifier, source, options)

    @job
    def summary(self) -> Summary:
        """One row: the method, what it was fitted on, and its leave-one-out accuracy.

        >>> db.model("flowers").summary().rows()[0]["settings"]
        'k=16'
        """
        self.engine.inputs += self._training_inputs
        return assessment.summary(self._classifier)

    def __repr__(self) -> str:
        return f"<{self.method!r} for {quoted(self.label)}, on {len(self.features)} features>"
