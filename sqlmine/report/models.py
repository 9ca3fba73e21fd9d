"""The page of a classifier."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlmine.classify.bayes.model import BayesModel
from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.jobs import reopen
from sqlmine.classify.neighbours.model import NeighbourModel
from sqlmine.classify.neighbours.tuning import tune
from sqlmine.messages import counted, log
from sqlmine.options.classifiers import KNN, KnnGrid, Parzen, ParzenGrid
from sqlmine.options.report import ReportOptions
from sqlmine.report.decisions import decision_map
from sqlmine.report.densities import densities
from sqlmine.report.errors import confusion_matrix, error_curve
from sqlmine.report.page import Page, Section
from sqlmine.store import Saved, Store

_LARGEST_K = 50
_SUBJECTS = {"knn": "Nearest neighbours", "parzen": "Parzen windows", "bayes": "Naive Bayes"}


def page(store: Store, saved: Saved, options: ReportOptions) -> Page:
    model = reopen(store, saved)
    total = sum(model.class_rows.values())
    facts = {"training rows": total, "classes": len(model.classes), "features": len(model.features)}
    shown = {name: f"{n:,}" for name, n in facts.items()}
    with _without_notes():
        sections = decision_map(model, options.features)
        if tally := [(model.classes[true], guess, n) for true, guess, n in model.estimate()]:
            evaluation = Evaluation.of_tally(store.engine, model.classes, tally, True)
            shown = {"leave-one-out accuracy": f"{evaluation.accuracy:.1%}"} | shown
            tested = _tested(evaluation.total, total)
            caption = f"{tested} Darker cells hold more of the actual class."
            sections.append(Section("Confusion matrix", caption, confusion_matrix(evaluation)))
            if isinstance(model, NeighbourModel):
                sections.append(_tuning(model))
            caption = (
                "Precision: how many of the rows given a class belong to it. "
                "Recall: how many of its rows were found."
            )
            sections.append(Section("Classes", caption, rows=evaluation.classes))
        if isinstance(model, BayesModel):
            sections += densities(model)
    values = {name: getattr(model.method, name) for name in model.method.specs()}
    if values.get("weights") != "rank":
        values.pop("decay", None)
    settings = {name: value for name, value in values.items() if value not in (None, ())}
    subject = f"{_SUBJECTS[saved.kind]} classifier"
    return Page(saved.name, subject, shown, {"label": model.schema.label} | settings, sections)


def _tuning(model: NeighbourModel) -> Section:
    method = model.method
    grid: KnnGrid | ParzenGrid
    if isinstance(method, KNN):
        weights, sample = KNN.specs()["weights"].choices, model.sample_size([method])
        grid = KnnGrid(weights=weights, decay=method.decay, sample=sample)
    else:
        kernels, sample = Parzen.specs()["kernel"].choices, model.sample_size([Parzen()])
        ks = None if method.k is None else range(1, min(_LARGEST_K, model.total - 2) + 1)
        grid = ParzenGrid(kernel=kernels, prior=method.prior, k=ks, sample=sample)
    curve = tune(model, grid)
    own = getattr(method, curve.parameter)
    drawn = error_curve(curve).add_vline(own, line={"dash": "dot", "width": 1})
    caption = (
        f"{_tested(sample or model.total, model.total)} "
        f"The dotted line is this model's {curve.parameter}, {own:g}."
    )
    return Section(f"Error against {curve.parameter}", caption, drawn)


def _tested(rows: int, total: int) -> str:
    sample = f"a seeded sample of {rows:,} of " if rows < total else ""
    return f"Each of {sample}the {counted(total, 'training row')} is predicted from all the others."


@contextmanager
def _without_notes() -> Iterator[None]:
    """Notes would speak of a map's grid as if it were the user's rows. Captions say what counts."""

    def refuse(record: object) -> bool:
        return False

    log.addFilter(refuse)
    try:
        yield
    finally:
        log.removeFilter(refuse)
