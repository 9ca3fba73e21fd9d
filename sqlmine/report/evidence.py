"""What naive Bayes has learned: each feature's likelihood in each class."""

import math
from statistics import NormalDist

import numpy as np
from plotly.graph_objects import Scatter

from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.classify.bayes.terms import Terms
from sqlmine.classify.neighbours.points import Array
from sqlmine.engine import Relation
from sqlmine.pictures.style import colour, figure, stroke
from sqlmine.pictures.wording import lines, name_of, percent
from sqlmine.report.decisions import by_separation
from sqlmine.report.page import Section
from sqlmine.report.palette import Drawn, drawn_classes, remark_on
from sqlmine.report.parts import Bars, Card, Cards, Cell, Chart, Grid, Length

_MOST_FEATURES = 8
_MOST_VALUES = 12
_HEIGHT = 300
_BELL = np.linspace(-4, 4, 121)  # deviations from the mean


def evidence(classifier: BayesClassifier) -> list[Section]:
    kinds = list(classifier.schema.features.values())
    numbers = by_separation(classifier.normals)
    texts = [index for index, kind in enumerate(kinds) if kind == "text"]
    categories = [index for index, kind in enumerate(kinds) if kind in ("category", "flag")]
    sections = [
        draw(classifier, index)
        for draw, indexes in [(_words, texts), (_curves, numbers), (_shares, categories)]
        for index in indexes[:_MOST_FEATURES]
    ]
    if len(sections) < len(numbers) + len(texts) + len(categories):
        caption = (
            f"{len(sections)} of {len(kinds):,} are drawn: up to {_MOST_FEATURES} numbers "
            f"that part the classes best, and the first {_MOST_FEATURES} of each other kind."
        )
        sections.append(Section("Other features", caption, is_wide=True))
    return sections


def _curves(classifier: BayesClassifier, index: int) -> Section:
    is_kernel = index in classifier.terms.grids
    density = _kernel_density if is_kernel else _normal_density
    curves = []
    for each in drawn_classes(classifier.classes):
        x, y = density(classifier, index, each.number)
        curves.append(
            Scatter(x=x, y=y, name=lines(each.name), mode="lines", line=stroke(each.look))
        )
    feature = classifier.schema.names[index]
    caption = (
        "Where the model expects each class's values to lie. The less the curves overlap, "
        f"the more this feature tells. {remark_on(classifier.classes)}"
    )
    drawn = figure(curves, feature, "density", _HEIGHT).update_yaxes(showticklabels=False)
    return Section(name_of(feature), caption, Chart(drawn))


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


def _shares(classifier: BayesClassifier, index: int) -> Section:
    classes = drawn_classes(classifier.classes)
    rows = classifier.engine.fetch(
        "report/telling_values",
        likelihoods=_likelihoods(classifier.terms, index),
        classes=[each.number for each in classes],
        limit=_MOST_VALUES + 1,
    )
    cells = [
        (name_of(value), [Cell(percent(share), share) for share in shares])
        for value, *shares in rows[:_MOST_VALUES]
    ]
    caption = "The share of each class that the model expects to have each value."
    if len(rows) > _MOST_VALUES:
        caption += f" These {_MOST_VALUES} values differ most between the classes."
    caption += f" {remark_on(classifier.classes)}"
    grid = Grid("", [each.name for each in classes], cells)
    return Section(name_of(classifier.schema.names[index]), caption, grid)


def _words(classifier: BayesClassifier, index: int) -> Section:
    cards = [_telling_words(classifier, index, each) for each in drawn_classes(classifier.classes)]
    caption = (
        "The words that point most strongly to each class, and how many times likelier each is "
        f"there than in the other classes. {remark_on(classifier.classes)}"
    )
    title = f"Telling words in {name_of(classifier.schema.names[index])}"
    return Section(title, caption, Cards(cards), is_wide=True)


def _telling_words(classifier: BayesClassifier, index: int, own: Drawn) -> Card:
    others = {n: rows for n, rows in enumerate(classifier.classes.rows) if n != own.number}
    words = classifier.engine.fetch(
        "report/telling_words",
        likelihoods=_likelihoods(classifier.terms, index),
        number=own.number,
        shares={number: rows / sum(others.values()) for number, rows in others.items()},
        limit=_MOST_VALUES,
    )
    fill = colour(own.look)
    ratios = {word: here / elsewhere for word, here, elsewhere in words if elsewhere}
    longest = max(ratios.values(), default=1)

    def bar(word: str) -> Length:
        """With no smoothing, a word that the other classes lack has no ratio."""
        if word not in ratios:
            return Length(longest, "only here", fill)
        return Length(ratios[word], f"{ratios[word]:,.{0 if ratios[word] >= 10 else 1}f}×", fill)

    bars = Bars([(name_of(word), [bar(word)]) for word, *_ in words])
    return Card(own.name, "" if words else "No word is likelier here.", bars, fill)


def _likelihoods(terms: Terms, index: int) -> Relation:
    table = terms.tables["words" if index in terms.texts else "values"]
    return table.select("*", f"WHERE feature = {index}")
