"""What naive Bayes has learned: each feature's likelihood in each class."""

import math
from collections import Counter
from statistics import NormalDist

import numpy as np
from plotly.graph_objects import Bar, Scatter

from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.classify.bayes.terms import Terms
from sqlmine.classify.neighbours.points import Array
from sqlmine.engine import Relation
from sqlmine.pictures.style import (
    DISTINCT_COLOURS,
    LONGEST_NAME,
    colour,
    figure,
    named_ticks,
    plain,
)
from sqlmine.report.decisions import by_separation
from sqlmine.report.page import Section

_MOST_FEATURES = 8
_MOST_VALUES = 12
_HEIGHT = 320
_DASHES = ["solid", "dash", "dot"]
_BELL = np.linspace(-4, 4, 121)  # deviations from the mean


def densities(classifier: BayesClassifier) -> list[Section]:
    classes, features = classifier.classes, classifier.schema.features
    largest = sorted(Counter(dict(enumerate(classes.rows))).most_common(DISTINCT_COLOURS))
    names = {number: plain(classes.labels[number], LONGEST_NAME) for number, _ in largest}
    remark = ""
    if len(names) < len(classes):
        remark = f" Only the {len(names)} largest of {len(classes):,} classes are drawn."

    numbers = by_separation(classifier.normals)
    others = [index for index, kind in enumerate(features.values()) if kind != "number"]
    sections = [_curves(classifier, index, names, remark) for index in numbers[:_MOST_FEATURES]]
    sections += [_shares(classifier, index, names, remark) for index in others[:_MOST_FEATURES]]
    if len(sections) < len(numbers) + len(others):
        caption = (
            f"{len(sections)} of {len(features):,} are drawn: up to {_MOST_FEATURES} numbers "
            f"that part the classes best, and the first {_MOST_FEATURES} of the other features."
        )
        sections.append(Section("Other features", caption, is_wide=True))
    return sections


def _curves(classifier: BayesClassifier, index: int, names: dict[int, str], remark: str) -> Section:
    """A number's density in each of the classes that `names` holds."""
    is_kernel = index in classifier.terms.grids
    density = _kernel_density if is_kernel else _normal_density
    curves = []
    for place, (number, name) in enumerate(names.items()):
        x, y = density(classifier, index, number)
        line = {"color": colour(number), "dash": _DASHES[place % len(_DASHES)]}
        curves.append(Scatter(x=x, y=y, name=name, mode="lines", line=line))
    caption = f"The {'kernel' if is_kernel else 'normal'} density in each class.{remark}"
    feature = classifier.schema.names[index]
    return Section(feature, caption, figure(curves, feature, "density", _HEIGHT))


def _normal_density(
    classifier: BayesClassifier, index: int, number: int
) -> tuple[Array, list[float]]:
    normal = classifier.normals[index]
    bell = NormalDist(normal.means[number], math.sqrt(normal.variances[number]))
    x = bell.mean + bell.stdev * _BELL
    return x, [bell.pdf(each) for each in x]


def _kernel_density(
    classifier: BayesClassifier, index: int, number: int
) -> tuple[Array, list[float]]:
    grid = classifier.terms.grids[index]
    logs = _likelihoods(classifier.terms, index).select(f"l_{number}", "ORDER BY value::INTEGER")
    # The model leaves out this constant, which all classes share.
    scale = math.sqrt(math.tau)
    y = [math.exp(log) / scale for (log,) in classifier.engine.rows(logs.query)]
    return grid.start + grid.step * np.arange(grid.points), y


def _shares(classifier: BayesClassifier, index: int, names: dict[int, str], remark: str) -> Section:
    """The likelihoods of a feature's values or words, in each of the classes that `names` holds."""
    table = _likelihoods(classifier.terms, index)
    rows = classifier.engine.fetch(
        "report/telling_values", likelihoods=table, classes=list(names), limit=_MOST_VALUES
    )
    bars = [
        Bar(y=[row[column] for row in rows], name=name, marker_color=colour(number))
        for column, (number, name) in enumerate(names.items(), 1)
    ]
    drawn = figure(bars, y="likelihood", height=_HEIGHT).update_yaxes(tickformat="~%")
    drawn.update_xaxes(named_ticks([value for value, *_ in rows]))
    noun = "word" if index in classifier.terms.texts else "value"
    which = f"each {noun}"
    if len(rows) == _MOST_VALUES:
        which = f"the {_MOST_VALUES} {noun}s that differ most"
    caption = f"The likelihood of {which}, by class.{remark}"
    return Section(classifier.schema.names[index], caption, drawn)


def _likelihoods(terms: Terms, index: int) -> Relation:
    table = terms.tables["words" if index in terms.texts else "values"]
    return table.select("*", f"WHERE feature = {index}")
