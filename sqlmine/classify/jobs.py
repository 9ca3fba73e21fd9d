"""Fitting, tuning and reopening models."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from sqlmine.classify import assessment, tuning
from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.curve import Curve
from sqlmine.classify.marks import Record
from sqlmine.classify.model import Model
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.samples import Training
from sqlmine.classify.schema import Schema
from sqlmine.messages import Error, quoted
from sqlmine.options import Options
from sqlmine.options.classifiers import (
    KNN,
    METHODS,
    FitOptions,
    KnnGrid,
    Method,
    NaiveBayes,
    Parzen,
    ParzenGrid,
    TrainingOptions,
)
from sqlmine.result import Result
from sqlmine.store import Saved, Store


def fit(store: Store, method: Method | str, source: Any, given: Mapping[str, Any]) -> Model:
    """`given` holds `FitOptions`, and may override the method's settings."""
    method = _method(method)
    settings, others = _split(given, type(method))
    method, options = type(method).of(method.given() | settings), FitOptions.of(others)
    if options.save is not None:
        store.check_can_save(
            options.save, ["predict" if isinstance(method, NaiveBayes) else "neighbours"]
        )
    classifier = _fitted(store, method, source, options)
    if options.save is not None:
        if isinstance(classifier, BayesClassifier):
            assessment.keep_leave_one_out(classifier)
        record = asdict(assessment.record_of(classifier))
        contents = classifier.contents(options)
        chosen = [name for name in classifier.method.given() if name not in method.given()]
        contents = replace(
            contents, settings={**contents.settings, "chosen": chosen, "record": record}
        )
        store.engine.progress("Saving")
        store.save(options.save, contents, source)
    return Model(classifier)


def tune(store: Store, method: Method | str, source: Any, given: Mapping[str, Any]) -> Curve:
    """`given` holds `TrainingOptions` and a grid. The method supplies the rest of the grid."""
    method = _method(method)
    if isinstance(method, NaiveBayes):
        raise Error("Naive Bayes has no k or h to tune. `evaluate` gives its leave-one-out error.")
    grid_type = KnnGrid if isinstance(method, KNN) else ParzenGrid
    grid_options, others = _split(given, grid_type)
    settings = method.given()
    if grid_options.keys() & {"k", "h"}:
        settings = {name: value for name, value in settings.items() if name not in ("k", "h")}
    grid, options = grid_type.of(settings | grid_options), TrainingOptions.of(others)
    untuned = type(method)(metric=grid.metric, scale=grid.scale)
    classifier = NeighbourClassifier.fit(store, untuned, Training.read(store, source, options))
    return tuning.tune(classifier, grid)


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
    return assessment.summary(classifier, feature_kinds=kinds)


def _fitted(store: Store, method: Method, source: Any, options: FitOptions) -> Classifier:
    if isinstance(method, NaiveBayes):
        training = Training.read(store, source, options, method.text)
        return BayesClassifier.fit(store, method, training)
    classifier = NeighbourClassifier.fit(store, method, Training.read(store, source, options))
    has_width = isinstance(method, Parzen) and method.h is not None
    if method.k is None and not has_width:
        classifier.method = tuning.choose(classifier)
    return classifier


def _method(method: object) -> Method:
    """From settings, their class, or its name."""
    for name, method_type in METHODS.items():
        if isinstance(method, method_type):
            return method
        if method is method_type or (isinstance(method, str) and method == name):
            return method_type()
    raise Error(f"{quoted(method)} is no method. Use KNN(), Parzen() or NaiveBayes().")


def _split(given: Mapping[str, Any], owner: type[Options]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that belong to a class of settings, and the others."""
    own = {name: value for name, value in given.items() if name in owner.specs()}
    return own, {name: value for name, value in given.items() if name not in own}
