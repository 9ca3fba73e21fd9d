"""Fitting, tuning and reopening models."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from sqlmine.classify import assessment, choosing, tuning
from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.curve import Curve
from sqlmine.classify.lesson import Lesson
from sqlmine.classify.marks import Record
from sqlmine.classify.model import Model
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.schema import Schema
from sqlmine.messages import Error, quoted
from sqlmine.options import Options
from sqlmine.options.classifiers import (
    KNN,
    METHODS,
    Auto,
    FitOptions,
    KnnGrid,
    Method,
    NaiveBayes,
    ParzenGrid,
    TrainingOptions,
)
from sqlmine.result import Result
from sqlmine.store import Contents, Saved, Store

_MACROS = {
    "knn": ["neighbours"],
    "parzen": ["neighbours"],
    "bayes": ["predict"],
    "auto": ["neighbours", "predict"],
}


def fit(store: Store, method: Method | Auto | str, source: Any, given: Mapping[str, Any]) -> Model:
    """`given` holds `FitOptions`, and may override the method's settings."""
    method = _method(method)
    settings, others = _split(given, type(method))
    method, options = type(method).of(method.given() | settings), FitOptions.of(others)
    if options.save is not None:
        store.check_can_save(options.save, _MACROS[method.name])
    text = method.text if isinstance(method, NaiveBayes | Auto) else ()
    classifier = _fitted(Lesson.read(store, source, options, text), method)
    if options.save is not None:
        contents = _contents(classifier, method, options)
        store.engine.progress("Saving")
        store.save(options.save, contents, source)
    return Model(classifier)


def tune(store: Store, method: Method | Auto | str, source: Any, given: Mapping[str, Any]) -> Curve:
    """`given` holds `TrainingOptions` and a grid. The method supplies the rest of the grid."""
    method = _method(method)
    if isinstance(method, Auto):
        raise Error("`tune` takes knn or parzen. `fit auto` compares the methods.")
    if isinstance(method, NaiveBayes):
        raise Error("Naive Bayes has no k or h to tune. `evaluate` gives its leave-one-out error.")
    grid_type = KnnGrid if isinstance(method, KNN) else ParzenGrid
    grid_options, others = _split(given, grid_type)
    settings = method.given()
    if grid_options.keys() & {"k", "h"}:
        settings = {name: value for name, value in settings.items() if name not in ("k", "h")}
    grid, options = grid_type.of(settings | grid_options), TrainingOptions.of(others)
    untuned = type(method)(metric=grid.metric, scale=grid.scale, prior=grid.prior)
    return tuning.tune(Lesson.read(store, source, options).fit_neighbours(untuned), grid)


def reopen(store: Store, saved: Saved) -> Model:
    return Model(restore(store, saved))


def restore(store: Store, saved: Saved) -> Classifier:
    if saved.kind not in METHODS:
        raise Error(f"{quoted(saved.name)} holds {saved.kind}, not a model. Make one with `fit`.")
    kind = METHODS[saved.kind]
    method = kind.of(kind.in_effect(saved.settings["options"]))
    schema = Schema(**saved.settings["schema"])
    classifier = BayesClassifier if isinstance(method, NaiveBayes) else NeighbourClassifier
    restored = classifier.restore(store, saved, method, schema)
    if "record" in saved.settings:
        restored.record = Record.of(saved.settings["record"])
    return restored


def show(store: Store, saved: Saved) -> Result:
    """A model's summary, and the name and kind of each of its features."""
    classifier = restore(store, saved)
    kinds = ", ".join(f"{name} ({kind})" for name, kind in classifier.schema.features.items())
    if classifier.record:
        classifier.record.note_remarks()
    return assessment.summary(classifier, feature_kinds=kinds)


def _fitted(lesson: Lesson, method: Method | Auto) -> Classifier:
    if isinstance(method, Auto):
        return choosing.best_of_all(lesson, method)
    if not isinstance(method, NaiveBayes) and method.needs_tuning:
        return choosing.tuned(lesson, method)
    classifier, training = lesson.fit(method), lesson.training
    # Testing it takes longer than fitting did, so that waits until the figures are wanted.
    classifier.training = training
    classifier.engine.scratch.keep(classifier, training.data.relation, training.classes)
    return classifier


def _contents(classifier: Classifier, asked: Method | Auto, options: FitOptions) -> Contents:
    """With the figures that `show` repeats, and what `refresh` is to choose again."""
    if isinstance(classifier, BayesClassifier):
        assessment.keep_leave_one_out(classifier)
    added: dict[str, Any] = {"record": asdict(assessment.record_of(classifier))}
    if isinstance(asked, Auto):
        added["auto"] = asked.recorded()
    else:
        chosen = [name for name in classifier.method.given() if name not in asked.given()]
        if isinstance(asked, KNN) and asked.has_open_weights:
            chosen = list(dict.fromkeys([*chosen, "weights"]))
        added["chosen"] = chosen
    contents = classifier.contents(options)
    return replace(contents, settings={**contents.settings, **added})


def _method(method: object) -> Method | Auto:
    """From settings, their class, or its name."""
    method_types: dict[str, type[Method | Auto]] = {**METHODS, Auto.name: Auto}
    for name, method_type in method_types.items():
        if isinstance(method, method_type):
            return method
        if method is method_type or (isinstance(method, str) and method == name):
            return method_type()
    raise Error(f"{quoted(method)} is no method. Use KNN(), Parzen(), NaiveBayes() or Auto().")


def _split(given: Mapping[str, Any], owner: type[Options]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that belong to a class of settings, and the others."""
    own = {name: value for name, value in given.items() if name in owner.specs()}
    return own, {name: value for name, value in given.items() if name not in own}
