"""Tests a classifier, on labelled rows or by leave-one-out."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlmine.classify import left_out, new_rows
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.labels import label_expression
from sqlmine.classify.lesson import Lesson
from sqlmine.classify.marks import Record
from sqlmine.classify.neighbours.classifier import note_empty_windows
from sqlmine.classify.probabilities import Probabilities, probability_tables
from sqlmine.classify.repeats import Repeats
from sqlmine.classify.summary import Summary
from sqlmine.engine import Relation
from sqlmine.messages import Error, note
from sqlmine.options.classifiers import EvaluateOptions

Tables = Mapping[str, Relation]
"""`confusion`, and those of `probability_tables`: all that an evaluation needs."""


def evaluate(classifier: Classifier, source: Any, options: EvaluateOptions) -> Evaluation:
    """On a labelled source, or with none, on the training rows."""
    if source is not None:
        return _on_source(classifier, source, options)
    options.refuse(options.given(), "needs a source")
    evaluation = _by_leaving_out(classifier, sample=None)
    record = classifier.record or Record(None, _remarks(classifier))
    if record.is_tuned and record.marks:
        note(
            "The model's settings were chosen on these same rows. "
            f"Allowing for that, its accuracy is {record.marks.accuracy:.1%}."
        )
    record.note_remarks()
    return evaluation


def estimate(classifier: Classifier) -> Evaluation | None:
    """By leave-one-out, on a sample if all rows would be slow. None if the rows are too few."""
    if not left_out.is_possible(classifier):
        return None
    return _by_leaving_out(classifier, left_out.usual_sample(classifier))


def summary(classifier: Classifier, **more: str) -> Summary:
    """`more` holds further columns."""
    record = record_of(classifier)
    if record.marks is None:
        note("There is no accuracy: with some left out for testing, too few rows remain for --k.")
    elif record.marks.total < classifier.classes.total:
        note(f"The accuracy is that of a seeded sample of {record.marks.total:,} rows.")
    return Summary(classifier, record, more)


def record_of(classifier: Classifier) -> Record:
    """The model's own, or if it has none yet, that of leave-one-out."""
    if classifier.record is None:
        classifier.record = Record(left_out.marks(classifier), _remarks(classifier))
        classifier.record.note_remarks()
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
    note_empty_windows(sum(row.get(None, 0) for row in evaluation.confusion.values()))
    return evaluation


def _evaluation(
    classifier: Classifier, tables: Tables, labels: Sequence[Any], *, is_leave_one_out: bool
) -> Evaluation:
    """`labels` names the model's classes, and then any that it never saw."""
    engine, classes = classifier.engine, classifier.classes
    tally = engine.rows(tables["confusion"].select("actual, predicted, n").query)
    has_probabilities = "thresholds" in tables  # the first saved format kept only the confusion
    return Evaluation(
        engine,
        classes,
        [
            (labels[actual], None if predicted is None else labels[predicted], n)
            for actual, predicted, n in tally
        ],
        Probabilities.fetch(engine, classes, tables) if has_probabilities else Probabilities(),
        costs=classifier.schema.costs,
        is_leave_one_out=is_leave_one_out,
    )


def _tables(classifier: Classifier, outcomes: Relation) -> Tables:
    engine = classifier.engine
    confusion = engine.create("evaluation/confusion", outcomes=outcomes)
    return {"confusion": confusion, **probability_tables(engine, classifier.classes, outcomes)}


def _remarks(classifier: Classifier) -> list[str]:
    """On repeated rows, for a model that was not tuned and so has not looked for them yet."""
    training, engine = classifier.training, classifier.engine
    if training is None:
        return []
    try:
        engine.columns(training.rows(engine, numbered=False))
    except Error:
        return []  # its source has gone, which a model with a copy of the rows outlives
    costs = list(zip(classifier.classes.names, classifier.schema.costs or [], strict=False))
    repeats = Repeats.find(Lesson(classifier.store, training, costs))
    if repeats is None or repeats.rows != classifier.classes.total:
        return []
    return [repeats.remark(repeats.marks_without(classifier.method))]
