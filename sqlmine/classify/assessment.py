"""Tests a classifier, on labelled rows or by leave-one-out."""

from typing import Any

from sqlmine.classify import new_rows
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.labels import label_expression
from sqlmine.options.classifiers import EvaluateOptions, Method, Parzen
from sqlmine.result import Result

_SUMMARY_COLUMNS = {
    "method": "STRING",
    "settings": "STRING",
    "label": "STRING",
    "rows": "BIGINT",
    "classes": "BIGINT",
    "features": "BIGINT",
    "accuracy": "DOUBLE",
}


def evaluate(classifier: Classifier, source: Any, options: EvaluateOptions) -> Evaluation:
    """On a labelled source, or with none, on the training rows."""
    engine, classes = classifier.engine, classifier.classes
    if source is None:
        options.refuse(options.given(), "needs a source")
        tally = classes.labelled(classifier.leave_one_out())
    else:
        label = options.label or classifier.schema.label
        data = new_rows.read(classifier, source, options, label)
        actual = label_expression(engine, data, data.column(label))
        predictions, _ = new_rows.predict(classifier, data, options, explain=False)
        tested = engine.fetch("classify/tally", predictions=predictions, label=actual)
        tally = classes.matched(tested, classifier.schema.ignore_case)
    return Evaluation(engine, classes.labels, tally, is_leave_one_out=source is None)


def summary(classifier: Classifier) -> Result:
    """One row: the method, what it was fitted on, and its leave-one-out accuracy."""
    tally = classifier.estimate()
    tested = sum(n for _, _, n in tally)
    right = sum(n for actual, predicted, n in tally if actual == predicted)
    row = (
        classifier.method.name,
        _settings_text(classifier.method),
        classifier.schema.label,
        classifier.classes.total,
        len(classifier.classes),
        len(classifier.schema.features),
        right / tested if tested else None,
    )
    return Result.of(classifier.engine, _SUMMARY_COLUMNS, [row])


def _settings_text(method: Method) -> str:
    """Those that differ from their defaults, and the kernel, without which h says little."""
    settings = method.given()
    if isinstance(method, Parzen):
        settings["kernel"] = method.kernel
    return " ".join(
        f"{name}={','.join(value) if isinstance(value, tuple) else value}"
        for name, value in settings.items()
    )
