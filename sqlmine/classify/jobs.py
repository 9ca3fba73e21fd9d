"""Fitting, tuning and reopening models."""

from collections.abc import Mapping
from typing import Any

from sqlmine.classify.bayes.model import BayesModel
from sqlmine.classify.curve import Curve
from sqlmine.classify.model import Model, Schema
from sqlmine.classify.neighbours import tuning
from sqlmine.classify.neighbours.model import NeighbourModel
from sqlmine.classify.samples import Training
from sqlmine.messages import Error, quoted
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
from sqlmine.store import Saved, Store


def fit(store: Store, method: Method | str, source: Any, given: Mapping[str, Any]) -> Model:
    method = _method(method)
    own, others = _split(given, type(method))
    method, options = type(method).of(method.given() | own), FitOptions.of(others)
    if options.save is not None:
        store.check_can_save(options.save, ["predict"] if isinstance(method, NaiveBayes) else [])
    store.engine.progress("Reading")
    training = Training.read(store, source, options, getattr(method, "text", ()))
    model: Model
    if isinstance(method, NaiveBayes):
        model = BayesModel.fit(store, method, training, options.ignore_case)
    else:
        model = NeighbourModel.fit(store, method, training, options.ignore_case)
        if method.k is None and getattr(method, "h", None) is None:
            model.method = tuning.choose(model)
    if options.save is not None:
        contents = model.contents(options)
        store.engine.progress("Saving")
        store.save(options.save, contents, source)
    return model


def tune(store: Store, method: Method | str, source: Any, given: Mapping[str, Any]) -> Curve:
    method = _method(method)
    if isinstance(method, NaiveBayes):
        raise Error("Naive Bayes has no k or h to tune. `evaluate` gives its leave-one-out error.")
    kind = KnnGrid if isinstance(method, KNN) else ParzenGrid
    own, others = _split(given, kind)
    settings = method.given()
    if own.keys() & {"k", "h"}:
        settings = {name: value for name, value in settings.items() if name not in ("k", "h")}
    grid, options = kind.of(settings | own), TrainingOptions.of(others)
    store.engine.progress("Reading")
    training = Training.read(store, source, options)
    base = type(method)(metric=grid.metric, scale=grid.scale)
    return tuning.tune(NeighbourModel.fit(store, base, training, options.ignore_case), grid)


def reopen(store: Store, saved: Saved) -> Model:
    if saved.kind not in METHODS:
        raise Error(f"{quoted(saved.name)} holds {saved.kind}, not a model. Make one with `fit`.")
    method = METHODS[saved.kind].of(saved.settings["options"])
    kind = BayesModel if isinstance(method, NaiveBayes) else NeighbourModel
    # Copies, so that the model stays whole if the name is saved over or dropped.
    parts = {part: store.engine.store(store.part(saved, part), part) for part in saved.parts}
    return kind(store, method, Schema(**saved.settings["schema"]), parts)


def _method(method: object) -> Method:
    method = METHODS.get(method, method) if isinstance(method, str) else method
    method = method() if method in METHODS.values() and callable(method) else method
    if not isinstance(method, KNN | Parzen | NaiveBayes):
        raise Error(f"{quoted(method)} is no method. Use KNN(), Parzen() or NaiveBayes().")
    return method


def _split(given: Mapping[str, Any], kind: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that belong to a class of settings, and the others."""
    own = {name: value for name, value in given.items() if name in kind.specs()}
    return own, {name: value for name, value in given.items() if name not in own}
