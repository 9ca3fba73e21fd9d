"""Tests a classifier, on labelled rows or by leave-one-out."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlmine.classify import new_rows
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.labels import NumberedTally, label_expression
from sqlmine.classify.marks import Marks, Record
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.probabilities import Probabilities, probability_tables
from sqlmine.classify.summary import Summary
from sqlmine.engine import Relation
from sqlmine.messages import counted, note
from sqlmine.options.classifiers import EvaluateOptions

Tables = Mapping[str, Relation]
"""`confusion`, and those of `probability_tables`: all that an evaluation needs."""


def evaluate(classifier: Classifier, source: Any, options: EvaluateOptions) -> Evaluation:
    """On a labelled source, or with none, on the training rows."""
    if source is not None:
        return _on_source(classifier, source, options)
    options.refuse(options.given(), "needs a source")
    return _by_leaving_out(classifier, sample=None)


def estimate(classifier: Classifier) -> Evaluation | None:
    """By leave-one-out, on a sample if all rows would be slow. None if the rows are too few."""
    if not _can_leave_out(classifier):
        return None
    return _by_leaving_out(classifier, _usual_sample(classifier))


def summary(classifier: Classifier, **more: str) -> Summary:
    """`more` holds further columns."""
    return Summary(classifier, record_of(classifier), more)


def record_of(classifier: Classifier) -> Record:
    """The model's own, or if it has none yet, that of leave-one-out."""
    if classifier.record is None:
        classifier.record = Record(_marks(classifier))
    return classifier.record


def keep_leave_one_out(classifier: Classifier) -> None:
    """Add the tables of leave-one-out to the parts of a model that will lose its training rows."""
    tables = _tables(classifier, classifier.held_out())
    classifier.parts |= tables
    classifier.engine.scratch.keep(classifier, *tables.values())


def _on_source(classifier: Classifier, source: Any, options: EvaluateOptions) -> Evaluation:
    engine, classes = classifier.engine, classifier.classes
    label = options.label or classifier.schema.label
    data = new_rows.read(classifier, source, options, label)
    actual = label_expression(engine, data, data.column(label))
    predictions, _ = new_rows.predict(classifier, data, options, explain=False)
    numbers, labels = classes.numbered(
        engine, predictions.inputs.table, actual, classifier.schema.ignore_case
    )
    outcomes = engine.create(
        "evaluation/outcomes",
        predictions=predictions,
        label=actual,
        numbers=numbers,
        classes=len(classes),
    )
    return _evaluation(classifier, _tables(classifier, outcomes), labels, is_leave_one_out=False)


def _by_leaving_out(classifier: Classifier, sample: int | None) -> Evaluation:
    is_kept = "confusion" in classifier.parts
    tables = classifier.parts if is_kept else _tables(classifier, classifier.held_out(sample))
    evaluation = _evaluation(classifier, tables, classifier.classes.labels, is_leave_one_out=True)
    _note_empty_windows(sum(row.get(None, 0) for row in evaluation.confusion.values()))
    return evaluation


def _evaluation(
    classifier: Classifier, tables: Tables, labels: Sequence[Any], *, is_leave_one_out: bool
) -> Evaluation:
    """`labels` names the model's classes, and then any that it never saw."""
    engine, classes = classifier.engine, classifier.classes
    has_probabilities = "thresholds" in tables  # the first saved format kept only the confusion
    return Evaluation(
        engine,
        classes,
        [
            (labels[actual], None if predicted is None else labels[predicted], n)
            for actual, predicted, n in _tally(classifier, tables["confusion"])
        ],
        Probabilities.fetch(engine, classes, tables) if has_probabilities else Probabilities(),
        costs=classifier.schema.costs,
        is_leave_one_out=is_leave_one_out,
    )


def _tables(classifier: Classifier, outcomes: Relation) -> Tables:
    engine = classifier.engine
    confusion = engine.create("evaluation/confusion", outcomes=outcomes)
    return {"confusion": confusion, **probability_tables(engine, classifier.classes, outcomes)}


def _marks(classifier: Classifier) -> Marks | None:
    if not _can_leave_out(classifier):
        return None
    confusion = classifier.parts.get("confusion")
    if confusion is None:
        if sample := _usual_sample(classifier):
            note(f"The accuracy is that of a seeded sample of {sample:,} rows.")
        outcomes = classifier.held_out(sample)
        confusion = classifier.engine.query("evaluation/confusion", outcomes=outcomes)
    tally = _tally(classifier, confusion)
    _note_empty_windows(sum(n for _, predicted, n in tally if predicted is None))
    return Marks.of(tally, len(classifier.classes))


def _tally(classifier: Classifier, confusion: Relation) -> NumberedTally:
    return classifier.engine.rows(confusion.select("actual, predicted, n").query)


def _note_empty_windows(count: int) -> None:
    if count:
        rows = counted(count, "row")
        note(f"Predicted NULL for {rows} with an empty window. A larger --h helps.")


def _can_leave_out(classifier: Classifier) -> bool:
    if not isinstance(classifier, NeighbourClassifier):
        return True
    return (classifier.method.k or 0) <= classifier.largest_k(leaving_one_out=True)


def _usual_sample(classifier: Classifier) -> int | None:
    if isinstance(classifier, NeighbourClassifier):
        return classifier.sample_size([classifier.method])
    return None
