"""The page of a classifier."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident
from typing import Any

from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.jobs import restore
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.neighbours.tuning import tune, usual_ks
from sqlmine.messages import counted, log
from sqlmine.options.classifiers import KNN, KnnGrid, Method, Parzen, ParzenGrid
from sqlmine.options.report import ReportOptions
from sqlmine.report.decisions import decision_map
from sqlmine.report.densities import densities
from sqlmine.report.page import Page, Section
from sqlmine.store import Saved, Store

_SUBJECTS = {"knn": "Nearest neighbours", "parzen": "Parzen windows", "bayes": "Naive Bayes"}


def model_page(store: Store, saved: Saved, options: ReportOptions) -> Page:
    classifier = restore(store, saved)
    classes = classifier.classes
    facts = {
        "training rows": f"{classes.total:,}",
        "classes": f"{len(classes):,}",
        "features": f"{len(classifier.schema.features):,}",
    }
    with _without_notes():
        sections = decision_map(classifier, options.features)
        if tally := classes.labelled(classifier.estimate()):
            evaluation = Evaluation(store.engine, classes.labels, tally, is_leave_one_out=True)
            facts = {"leave-one-out accuracy": f"{evaluation.accuracy:.1%}"} | facts
            sections += _errors(classifier, evaluation)
        if isinstance(classifier, BayesClassifier):
            sections += densities(classifier)
    settings = {"label": classifier.schema.label} | _settings_in_use(classifier.method)
    return Page(saved.name, f"{_SUBJECTS[saved.kind]} classifier", facts, settings, sections)


def _settings_in_use(method: Method) -> dict[str, Any]:
    settings = {name: value for name, value in method.recorded().items() if value not in (None, [])}
    if isinstance(method, KNN) and method.weights != "rank":
        del settings["decay"]
    return settings


def _errors(classifier: Classifier, evaluation: Evaluation) -> Iterator[Section]:
    tested = _tested(evaluation.total, classifier.classes.total)
    caption = f"{tested} Darker cells hold more of the actual class."
    yield Section("Confusion matrix", caption, evaluation.plot())
    if isinstance(classifier, NeighbourClassifier):
        yield _tuning(classifier)
    caption = (
        "Precision: how many of the rows given a class belong to it. "
        "Recall: how many of its rows were found."
    )
    yield Section("Classes", caption, rows=evaluation.classes)


def _tuning(classifier: NeighbourClassifier) -> Section:
    """The error with every weighting or kernel."""
    method, total = classifier.method, classifier.classes.total
    grid: KnnGrid | ParzenGrid
    if isinstance(method, KNN):
        weights, sample = KNN.specs()["weights"].choices, classifier.sample_size([method])
        grid = KnnGrid(weights=weights, decay=method.decay, sample=sample)
    else:
        kernels = Parzen.specs()["kernel"].choices
        sample = classifier.sample_size([Parzen(kernel=kernel) for kernel in kernels])
        ks = None if method.k is None else usual_ks(classifier)
        grid = ParzenGrid(kernel=kernels, prior=method.prior, k=ks, sample=sample)
    curve = tune(classifier, grid)
    own = getattr(method, curve.parameter)
    drawn = curve.plot().add_vline(own, line={"dash": "dot", "width": 1})
    caption = (
        f"{_tested(sample or total, total)} "
        f"The dotted line is this model's {curve.parameter}, {own:g}."
    )
    return Section(f"Error against {curve.parameter}", caption, drawn)


def _tested(rows: int, total: int) -> str:
    sample = f"a seeded sample of {rows:,} of " if rows < total else ""
    return f"Each of {sample}the {counted(total, 'training row')} is predicted from all the others."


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
