"""The decision map: the class that a model gives each point of a plane of two features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from plotly.graph_objects import Heatmap, Scatter

from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.classify.bayes.densities import Normal
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.neighbours.points import Array
from sqlmine.engine import Relation
from sqlmine.messages import Error, listed, quoted
from sqlmine.pictures.style import GREY, colour, figure, marker
from sqlmine.pictures.wording import lines
from sqlmine.report.page import Section
from sqlmine.report.palette import Drawn, drawn_classes
from sqlmine.report.parts import Chart
from sqlmine.sources import find_column

_COLUMNS, _ROWS = 240, 120
_MARGIN = 1 / 15  # of a feature's range, on each side
_DEVIATIONS = 3  # from each mean, where the range is not known
_MOST_VOTERS = 5000
_MOST_MARKS = 2000


@dataclass(frozen=True)
class _Plane:
    """Two features, by index, and the steps of a grid along each."""

    features: Sequence[int]
    x: Array
    y: Array


def decision_map(classifier: Classifier, names: Sequence[str]) -> list[Section]:
    """One section, or none if the model lacks two numbers that vary."""
    features, moments = classifier.schema.names, _moments(classifier)
    pair = [_axis(features, name, moments) for name in names] or by_separation(moments)[:2]
    if len(pair) < 2:
        return []
    across, up = pair
    apart = drawn_classes(classifier.classes)
    plane = _Plane(pair, _steps(moments[across], _COLUMNS), _steps(moments[up], _ROWS))
    if isinstance(classifier, NeighbourClassifier):
        predicted, marks, remarks = _of_neighbours(classifier, plane)
    else:
        predicted = _predicted(classifier, plane)
        means = list(zip(moments[across].means, moments[up].means, strict=True))
        marks = [_marks(each, [means[each.number]], 14) for each in apart]
        remarks = ["Naive Bayes keeps no training rows, so the marks are the classes' means."]
    if np.isnan(predicted).any():
        remarks.append("Where it is blank, the window is empty.")
    if len(apart) < len(classifier.classes):
        remarks.append(f"All but the {len(apart)} largest classes are grey, with no marks.")

    background = _background(plane, predicted, apart, len(classifier.classes))
    drawn = figure([background, *marks], features[across], features[up], 420)
    drawn.update_xaxes(showgrid=False, range=[plane.x[0], plane.x[-1]])
    drawn.update_yaxes(showgrid=False, range=[plane.y[0], plane.y[-1]])
    why = "" if names else ", which part the classes best"
    caption = f"The background is the class predicted from these two features alone{why}."
    return [Section("Decision map", " ".join([caption, *remarks]), Chart(drawn))]


def by_separation(moments: Mapping[int, Normal]) -> list[int]:
    """Features, from the one with the least of its variance inside the classes."""
    return sorted(moments, key=lambda i: moments[i].variance_within / moments[i].variance)


def _moments(classifier: Classifier) -> dict[int, Normal]:
    """Of the numbers that vary."""
    if isinstance(classifier, BayesClassifier):
        return {index: _with_range(each) for index, each in classifier.normals.items()}
    moments, samples = {}, classifier.parts["samples"]
    for index in classifier.schema.numbers:
        if by_class := classifier.engine.fetch("report/moments", samples=samples, feature=index):
            counts, means, variances, lows, highs = zip(*by_class, strict=True)
            moments[index] = Normal(counts, means, variances, min(lows), max(highs))
    return {index: each for index, each in moments.items() if not each.is_constant}


def _with_range(normal: Normal) -> Normal:
    """Naive Bayes may keep no extremes, so its range comes from its means and variances."""
    means, reach = np.array(normal.means), _DEVIATIONS * np.sqrt(normal.variances)
    return replace(normal, low=min(means - reach), high=max(means + reach))


def _axis(features: list[str], name: str, moments: Mapping[int, Normal]) -> int:
    index = features.index(find_column(name, features))
    if index not in moments:
        usable = listed(features[each] for each in moments)
        advice = f"Choose from {usable}." if len(moments) > 1 else "This model has no two: omit it."
        raise Error(f"--feature needs a number that varies, which {quoted(name)} is not. {advice}")
    return index


def _steps(feature: Normal, count: int) -> Array:
    margin = _MARGIN * (feature.high - feature.low)
    return np.linspace(feature.low - margin, feature.high + margin, count)


def _of_neighbours(
    classifier: NeighbourClassifier, plane: _Plane
) -> tuple[Array, list[Scatter], list[str]]:
    """The classes that the same method gives on two features, the marks, and what to say."""
    engine, method, total = classifier.engine, classifier.method, classifier.classes.total
    enough_voters = max(_MOST_VOTERS, (method.k or 0) + 2)
    voters = engine.store(_sample(classifier, plane, enough_voters), "plane")
    schema = replace(classifier.schema, features={"x": "number", "y": "number"})
    parts = classifier.parts | {"samples": voters}
    flat = NeighbourClassifier(classifier.store, method, schema, parts)
    predicted = _predicted(flat, replace(plane, features=[0, 1]))

    marks, remarks = _training_marks(classifier, plane), []
    if voters.rows < total:
        remarks.append(
            f"A sample of {voters.rows:,} training rows votes, the same share of each class."
        )
    marked = sum(len(each.x) for each in marks)
    part = f"{marked:,} of " if marked < total else ""
    return predicted, marks, [*remarks, f"The marks are {part}the {total:,} training rows."]


def _sample(classifier: NeighbourClassifier, plane: _Plane, rows: int) -> Relation:
    share, samples = min(rows / classifier.classes.total, 1), classifier.parts["samples"]
    return classifier.engine.query(
        "report/sample", samples=samples, features=plane.features, share=share
    )


def _predicted(classifier: Classifier, plane: _Plane) -> Array:
    """A class number or NaN for each point of the grid. Other features are missing."""
    engine = classifier.engine
    x, y = np.meshgrid(plane.x, plane.y)
    grid = engine.register({"number": np.arange(x.size), "x": x.ravel(), "y": y.ravel()})
    values = [
        "NULL::DOUBLE" if is_number else "NULL::STRING"
        for is_number in classifier.schema.is_number.values()
    ]
    across, up = plane.features
    values[across], values[up] = "x", "y"
    features = ", ".join(f"{value} AS f{index}" for index, value in enumerate(values))
    scores = classifier.score(grid.select(f"number, {features}"), x.size, explain=False)
    found = engine.arrays(scores.select("number, class", "WHERE class >= 0"))
    predicted = np.full(x.size, np.nan)
    predicted[found["number"]] = found["class"]
    return predicted.reshape(x.shape)


def _background(plane: _Plane, predicted: Array, apart: list[Drawn], classes: int) -> Heatmap:
    fills = dict.fromkeys(range(classes), GREY) | {each.number: colour(each.look) for each in apart}
    return Heatmap(
        x=plane.x,
        y=plane.y,
        z=predicted.astype(np.float32),
        zmin=-0.5,
        zmax=classes - 0.5,
        colorscale=[[(n + end) / classes, fills[n]] for n in fills for end in (0, 1)],
        opacity=0.22,
        showscale=False,
        hoverinfo="skip",
    )


def _training_marks(classifier: NeighbourClassifier, plane: _Plane) -> list[Scatter]:
    sample = _sample(classifier, plane, _MOST_MARKS).select("class, f0, f1", "ORDER BY 1, 2, 3")
    places: dict[int, list[tuple[float, float]]] = {}
    for number, x, y in classifier.engine.rows(sample.query):
        if x is not None and y is not None:
            places.setdefault(number, []).append((x, y))
    apart = [each for each in drawn_classes(classifier.classes) if each.number in places]
    return [_marks(each, places[each.number], 8) for each in apart]


def _marks(own: Drawn, places: Sequence[tuple[float, float]], size: int) -> Scatter:
    x, y = zip(*places, strict=True)
    look = marker(own.look, size) | {"line": {"width": 0.7, "color": "white"}}
    return Scatter(x=x, y=y, name=lines(own.name), mode="markers", marker=look)
