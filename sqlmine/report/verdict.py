"""A model's worth in a few figures and sentences, each beside what no model at all would get."""

from collections.abc import Iterator

from sqlmine.classify.classifier import Classifier
from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.marks import Marks, Record
from sqlmine.messages import counted
from sqlmine.pictures.wording import name_of, percent
from sqlmine.report.page import Fact, Section
from sqlmine.report.parts import Sentences


def figures(marks: Marks) -> list[Fact]:
    return [
        Fact("accuracy", percent(marks.accuracy)),
        Fact("baseline", percent(marks.baseline)),
        Fact("balanced accuracy", percent(marks.balanced_accuracy)),
    ]


def verdict(classifier: Classifier, evaluation: Evaluation, record: Record) -> Section:
    """The record's marks are those that `fit` printed, which allow for any tuning."""
    marks = record.marks
    assert marks is not None
    sentences = [*_against_guessing(classifier, marks), *_hardest_class(evaluation)]
    if costs := classifier.schema.costs:
        worth = [cost * rows for cost, rows in zip(costs, marks.rows, strict=True)]
        cost = f"Its mistakes on these rows cost {marks.cost(costs):,.6g}."
        if record.is_tuned:
            rounded = float(f"{marks.cost(costs):.4g}")
            cost = f"On as many new rows, its mistakes would cost about {rounded:,.12g}."
        # It leads, since it is what the model was asked to keep low.
        sentences.insert(
            0, f"{cost} The cheapest fixed answer would cost {sum(worth) - max(worth):,.6g}."
        )
    total, group = classifier.classes.total, classifier.schema.group
    sample = f"a sample of {marks.total:,} of " if marks.total < total else ""
    others = f"the rows of every other {name_of(group)}" if group else "all the others"
    caption = f"Each of {sample}the {counted(total, 'training row')} was predicted from {others}."
    if record.is_tuned and percent(marks.accuracy) != percent(evaluation.accuracy):
        caption += (
            " The figures here allow for the luck in choosing the settings. The pictures below "
            f"do not, and add up to {percent(evaluation.accuracy)}."
        )
    sentences += record.remarks
    return Section("How good is it?", caption, Sentences(sentences), is_wide=True)


def _against_guessing(classifier: Classifier, marks: Marks) -> Iterator[str]:
    largest = name_of(classifier.classes.labels[marks.rows.index(max(marks.rows))])
    outcome = "" if marks.accuracy > marks.baseline else ", so by this measure the model is no help"
    if outcome and (classifier.schema.costs or classifier.method.prior == "uniform"):
        outcome = ", but this model accepts more false alarms to miss less of what matters"
    yield (
        f"It gets {percent(marks.accuracy)} of the rows right. Always answering “{largest}” "
        f"would get {percent(marks.baseline)} (the baseline){outcome}."
    )
    guessing = 1 / sum(rows > 0 for rows in marks.rows)
    yield (
        f"With each class counted equally, it gets {percent(marks.balanced_accuracy)} "
        f"(the balanced accuracy). Guessing would get {percent(guessing)}."
    )


def _hardest_class(evaluation: Evaluation) -> Iterator[str]:
    if not evaluation.errors:
        return
    tested = [each for each in evaluation.classes if each["rows"]]
    hardest = min(tested, key=lambda each: each["recall"])
    label, precision = hardest["class"], hardest["precision"]
    answers = "It never gives that answer."
    if precision is not None:
        answers = f"When it gives that answer, it is right {percent(precision)} of the time."
    yield (
        f"The hardest class is “{name_of(label)}”: it finds {evaluation.confusion[label][label]:,} "
        f"of the {counted(hardest['rows'], 'row')} ({percent(hardest['recall'])}). {answers}"
    )
