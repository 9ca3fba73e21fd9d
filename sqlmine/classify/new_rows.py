"""Reads the rows that a model is to label, with their features as it was fitted on them."""

from numbers import Real
from typing import Any

import numpy as np

from sqlmine import sources
from sqlmine.classify import unseen
from sqlmine.classify.classifier import Classifier, Predictions
from sqlmine.classify.columns import matching
from sqlmine.classify.plain import plain_row, plain_types
from sqlmine.classify.samples import Inputs
from sqlmine.options.classifiers import PredictOptions
from sqlmine.options.reading import ReadOptions
from sqlmine.sources import Dataset, Request


def read(classifier: Classifier, source: Any, options: ReadOptions, label: str | None) -> Dataset:
    """The features, with the label for a test, or else with all the other columns."""
    classifier.engine.progress("Reading")
    schema = classifier.schema
    labels = [] if label is None else [label]
    categories = [name for name, is_number in schema.is_number.items() if not is_number]
    request = Request(
        options,
        [*schema.names, *labels],
        takes_others=label is None,
        verbatim=[*labels, *categories],
        habits=schema.habits,
    )
    source = _as_row(source)
    is_one_row = type(source) is dict and any(
        _is_vector(source.get(name)) for name in schema.widths
    )
    return sources.read(classifier.store, [source] if is_one_row else source, request)


def _as_row(source: Any) -> Any:
    """A pandas Series, such as a row of a frame, is a dict."""
    return source.to_dict() if hasattr(type(source), "case_when") else source


def _is_vector(value: Any) -> bool:
    """Without the model, a dict of only such lists would be taken for columns of numbers."""
    is_list = isinstance(value, list | tuple | np.ndarray)
    return is_list and len(value) > 0 and isinstance(value[0], Real)


def read_and_predict(
    classifier: Classifier, source: Any, options: PredictOptions
) -> tuple[Predictions, int]:
    """The predictions for a source's rows, and how many there are."""
    source = _as_row(source)
    if not options.given() and (plain := _predict_plain(classifier, source)):
        return plain, 1
    data = read(classifier, source, options, label=None)
    return predict(classifier, data, options, explain=options.explain)


def _predict_plain(classifier: Classifier, source: Any) -> Predictions | None:
    """For one row of plain values, which needs no reader, no copy and no checks in SQL."""
    types = plain_types(source) if type(source) is dict else None
    values = types and plain_row(classifier.schema, source)
    scores = classifier.score_plain(values) if values else None
    if scores is None:
        return None
    row = classifier.engine.query(
        "classify/plain_row", row=source, types=types, number=Inputs.number
    )
    inputs = Inputs(row, list(source), [])
    return Predictions(inputs, scores, classifier.parts["classes"], classifier.classes.names)


def numbered(classifier: Classifier, data: Dataset, options: ReadOptions) -> tuple[Inputs, int]:
    """A numbered copy of the rows, and how many there are."""
    engine = classifier.engine
    copy = engine.create("classify/inputs", source=data, number=Inputs.number)
    features = matching(engine, Dataset(copy, data.columns), classifier.schema, options.decimal)
    inputs = Inputs(copy, list(data.columns), features)
    unseen.note_categories(classifier, inputs.rows(engine))
    return inputs, copy.rows


def predict(
    classifier: Classifier, data: Dataset, options: ReadOptions, *, explain: bool
) -> tuple[Predictions, int]:
    """The predictions, and how many there are."""
    inputs, count = numbered(classifier, data, options)
    scores = classifier.score(inputs.rows(classifier.engine), count, explain=explain)
    class_table, names = classifier.parts["classes"], classifier.classes.names
    return Predictions(inputs, scores, class_table, names, explain), count
