"""What naive Bayes has learned: each feature's likelihood in each class."""

from plotly.graph_objects import Scatter

from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.pictures.style import colour, figure, stroke
from sqlmine.pictures.wording import lines, name_of, percent
from sqlmine.report.axes import Axis, axes_of
from sqlmine.report.page import Section
from sqlmine.report.palette import Drawn, drawn_classes, remark_on
from sqlmine.report.parts import Bars, Card, Cards, Cell, Chart, Grid, Length

_MOST_FEATURES = 8
_MOST_VALUES = 12
_HEIGHT = 300


def evidence(classifier: BayesClassifier) -> list[Section]:
    kinds = list(classifier.schema.features.values())
    numbers = axes_of(classifier)
    texts = [index for index, kind in enumerate(kinds) if kind == "text"]
    categories = [index for index, kind in enumerate(kinds) if kind in ("category", "flag")]
    sections = [_words(classifier, index) for index in texts[:_MOST_FEATURES]]
    sections += [_curves(classifier, axis) for axis in numbers[:_MOST_FEATURES]]
    sections += [_shares(classifier, index) for index in categories[:_MOST_FEATURES]]
    if len(sections) < len(numbers) + len(texts) + len(categories):
        caption = (
            f"{len(sections)} of {len(kinds):,} are drawn: up to {_MOST_FEATURES} numbers "
            f"that part the classes best, and the first {_MOST_FEATURES} of each other kind."
        )
        sections.append(Section("Other features", caption, is_wide=True))
    return sections


def _curves(classifier: BayesClassifier, axis: Axis) -> Section:
    curves = []
    for each in drawn_classes(classifier.classes):
        values, y = classifier.curve(axis.index, each.number)
        x, name = axis.scale.applied(values), lines(each.name)
        curves.append(Scatter(x=x, y=y, name=name, mode="lines", line=stroke(each.look)))
    caption = (
        "Where the model expects each class's values to lie. The less the curves overlap, "
        f"the more this feature tells. {remark_on(classifier.classes)}"
    )
    if axis.scale.log_unit:
        caption += " The axis is logarithmic."
    drawn = figure(curves, axis.name, "density", _HEIGHT).update_xaxes(axis.layout)
    drawn.update_yaxes(showticklabels=False, showgrid=False)
    return Section(name_of(axis.name), caption, Chart(drawn))


def _shares(classifier: BayesClassifier, index: int) -> Section:
    classes = drawn_classes(classifier.classes)
    rows = classifier.engine.fetch(
        "report/telling_values",
        likelihoods=classifier.likelihoods(index, [each.number for each in classes]),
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
        likelihoods=classifier.likelihoods(index, range(len(classifier.classes))),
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
