"""The page of a classifier."""

from collections.abc import Iterator
from typing import Any

from sqlmine.classify.assessment import estimate, record_of
from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.jobs import restore
from sqlmine.classify.lesson import held_notes
from sqlmine.classify.marks import Record
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.options.report import ReportOptions
from sqlmine.report import quality, verdict
from sqlmine.report.chances import chances
from sqlmine.report.decisions import decision_map
from sqlmine.report.evidence import evidence
from sqlmine.report.page import Fact, Page, Section
from sqlmine.report.tuning import tuning
from sqlmine.store import Saved, Store

_SUBJECTS = {"knn": "Nearest neighbours", "parzen": "Parzen windows", "bayes": "Naive Bayes"}


def model_page(store: Store, saved: Saved, options: ReportOptions) -> Page:
    classifier = restore(store, saved)
    classes = classifier.classes
    facts = [
        Fact("training rows", f"{classes.total:,}"),
        Fact("classes", f"{len(classes):,}"),
        Fact("features", f"{len(classifier.schema.features):,}"),
    ]
    # Notes would speak of a map's grid as if it were the user's rows. Captions say what counts.
    with held_notes():
        sections = decision_map(classifier, options.features)
        evaluation, record = estimate(classifier), record_of(classifier)
        if evaluation is not None and record.marks is not None:
            facts = verdict.figures(record.marks) + facts
            sections = list(_tested(classifier, evaluation, record, sections))
        if isinstance(classifier, BayesClassifier):
            sections += evidence(classifier)
    subject = f"{_SUBJECTS[saved.kind]} classifier"
    return Page(saved, subject, facts, _settings_in_use(classifier), sections)


def _tested(
    classifier: Classifier, evaluation: Evaluation, record: Record, maps: list[Section]
) -> Iterator[Section]:
    yield verdict.verdict(classifier, evaluation, record)
    yield quality.confusion(evaluation)
    yield quality.classes(evaluation)
    yield from maps
    if isinstance(classifier, NeighbourClassifier):
        yield tuning(classifier)
    yield from chances(evaluation, classifier.classes)


def _settings_in_use(classifier: Classifier) -> dict[str, Any]:
    method, schema = classifier.method, classifier.schema
    costs = zip(classifier.classes.labels, schema.costs or [], strict=False)
    settings = {
        "label": schema.label,
        **method.in_effect(method.recorded()),
        "group": schema.group,
        "cost": {label: f"{cost:g}" for label, cost in costs if cost != 1},
    }
    return {name: value for name, value in settings.items() if value not in (None, [], {})}
