"""The page of a classifier."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident
from typing import Any

from sqlmine.classify.assessment import estimate
from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.classify.jobs import restore
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.messages import log
from sqlmine.options.classifiers import KNN, Method
from sqlmine.options.report import ReportOptions
from sqlmine.pictures.wording import percent
from sqlmine.report import quality
from sqlmine.report.decisions import decision_map
from sqlmine.report.evidence import evidence
from sqlmine.report.page import Fact, Page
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
    with _without_notes():
        sections = decision_map(classifier, options.features)
        if (evaluation := estimate(classifier)) is not None:
            facts.insert(0, Fact("leave-one-out accuracy", percent(evaluation.accuracy)))
            sections += [quality.confusion(evaluation), quality.classes(evaluation)]
            if isinstance(classifier, NeighbourClassifier):
                sections.append(tuning(classifier))
        if isinstance(classifier, BayesClassifier):
            sections += evidence(classifier)
    settings = {"label": classifier.schema.label} | _settings_in_use(classifier.method)
    return Page(saved, f"{_SUBJECTS[saved.kind]} classifier", facts, settings, sections)


def _settings_in_use(method: Method) -> dict[str, Any]:
    settings = {name: value for name, value in method.recorded().items() if value not in (None, [])}
    if isinstance(method, KNN) and method.weights != "rank":
        del settings["decay"]
    return settings


@contextmanager
def _without_notes() -> Iterator[None]:
    """Notes would speak of a map's grid as if it were the user's rows. Captions say what counts."""
    drawing_thread = get_ident()

    def is_from_another_thread(record: object) -> bool:
        return get_ident() != drawing_thread

    log.addFilter(is_from_another_thread)
    try:
        yield
    finally:
        log.removeFilter(is_from_another_thread)
