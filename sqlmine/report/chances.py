"""Sections on a model's probabilities. A model of the first saved format may have none."""

from collections.abc import Iterator

from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.labels import Classes
from sqlmine.pictures import probabilities
from sqlmine.pictures.probabilities import Points
from sqlmine.pictures.wording import name_of, percent
from sqlmine.report.page import Section
from sqlmine.report.palette import drawn_classes, remark_on
from sqlmine.report.parts import Chart


def chances(evaluation: Evaluation, classes: Classes) -> Iterator[Section]:
    """With two classes, the curves are those of the rarer."""
    rarer = evaluation.rarer_class
    curves = [
        (each.name, each.look, evaluation.curves[label])
        for each in drawn_classes(classes)
        if (label := classes.labels[each.number]) in evaluation.curves and rarer in (None, label)
    ]
    if curves and rarer is not None:
        yield _precision_recall(evaluation, *curves[0])
    if curves:
        caption = (
            "A lower bar for choosing a class finds more of it, but raises more false alarms. "
            "The nearer a curve comes to the top left corner, the better. The area under it (AUC) "
            f"is {evaluation.auc:.3f}{' on average' if rarer is None else ''}, where guessing "
            f"gives 0.5 and perfection 1. {remark_on(classes)}"
        )
        yield Section("How well it ranks rows (ROC)", caption, Chart(probabilities.roc(curves)))
    if evaluation.calibration:
        yield _calibration(evaluation)


def _precision_recall(evaluation: Evaluation, name: str, look: int, points: Points) -> Section:
    share = sum(evaluation.confusion[evaluation.rarer_class].values()) / evaluation.total
    caption = (
        f"To find more of “{name}”, you must accept more wrong picks. Point at the curve to see "
        "the probability to choose from. The average precision is "
        f"{percent(evaluation.average_precision or 0)}, where guessing gives {percent(share)}."
    )
    drawn = probabilities.precision_recall(name, look, points, share)
    return Section("Finding the rarer class", caption, Chart(drawn))


def _calibration(evaluation: Evaluation) -> Section:
    bins, rarer = evaluation.calibration, evaluation.rarer_class
    gaps = sum(each["rows"] * abs(each["probability"] - each["observed"]) for each in bins)
    gap = gaps / sum(each["rows"] for each in bins)
    what = "its own answer" if rarer is None else f"“{name_of(rarer)}”"
    caption = (
        f"Rows are grouped by the probability that the model gave to {what}. A dot below the "
        "dotted line came true less often than it said, and a larger dot holds more rows. "
        f"On average they are {100 * gap:.1f} percentage points from the line."
    )
    drawn = probabilities.calibration(bins)
    return Section("Can its probabilities be believed?", caption, Chart(drawn))
