"""The decision map: the class that a model gives each point of a plane of two features."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from plotly.graph_objects import Heatmap, Scatter

from sqlmine.classify.classifier import Classifier
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.neighbours.points import Array
from sqlmine.classify.schema import Schema
from sqlmine.engine import Relation
from sqlmine.messages import Error, listed, quoted
from sqlmine.pictures.style import GREY, colour, figure, marker
from sqlmine.pictures.wording import lines
from sqlmine.report.axes import Axis, axes_of
from sqlmine.report.page import Section
from sqlmine.report.palette import Drawn, drawn_classes
from sqlmine.report.parts import Chart
from sqlmine.sources import find_column

_COLUMNS, _ROWS = 200, 140
_HEIGHT = 420
_MOST_VOTERS = 5000
_MOST_MARKS = 2000


def decision_map(classifier: Classifier, names: Sequence[str]) -> list[Section]:
    """One section, or none if the model lacks two numbers that vary."""
    axes, classes = axes_of(classifier), classifier.classes
    plane = [_named(classifier, name, axes) for name in names] or axes[:2]
    if len(plane) < 2:
        return []
    (across, up), apart = plane, drawn_classes(classes)
    if isinstance(classifier, NeighbourClassifier):
        predicted, marks, remarks = _of_neighbours(classifier, plane)
    else:
        predicted = _predicted(classifier, plane)
        means = list(zip(across.normal.means, up.normal.means, strict=True))
        marks = [_marks(each, [means[each.number]], 14) for each in apart]
        remarks = ["Naive Bayes keeps no training rows, so the marks are the classes' centres."]
    if np.isnan(predicted).any():
        remarks.append("Where it is blank, the window is empty.")
    if len(apart) < len(classes):
        remarks.append(f"All but the {len(apart)} largest classes are grey, with no marks.")

    background = _background(plane, predicted, apart, len(classes))
    drawn = figure([background, *marks], across.name, up.name, _HEIGHT)
    drawn.update_xaxes(across.layout, showgrid=False).update_yaxes(up.layout, showgrid=False)
    why = "" if names else ", which part the classes best"
    caption = f"The background is the class predicted from these two features alone{why}."
    return [Section("Decision map", " ".join([caption, *remarks]), Chart(drawn))]


def _named(classifier: Classifier, name: str, axes: Sequence[Axis]) -> Axis:
    usable = {axis.name: axis for axis in axes}
    if axis := usable.get(find_column(name, classifier.schema.names)):
        return axis
    advice = f"Choose from {listed(usable)}." if axes[1:] else "This model has no two: omit it."
    raise Error(f"--feature needs a number that varies, which {quoted(name)} is not. {advice}")


def _of_neighbours(
    classifier: NeighbourClassifier, plane: Sequence[Axis]
) -> tuple[Array, list[Scatter], list[str]]:
    """The classes that the same method gives on two features, the marks, and what to say."""
    engine, method, total = classifier.engine, classifier.method, classifier.classes.total
    enough_voters = max(_MOST_VOTERS, (method.k or 0) + 2)
    voters = engine.store(_sample(classifier, plane, enough_voters), "plane")
    schema = Schema("", {"x": "number", "y": "number"}, False, costs=classifier.schema.costs)
    parts = classifier.parts | {"samples": voters}
    flat = NeighbourClassifier(classifier.store, method, schema, parts)
    predicted = _predicted(flat, [replace(axis, index=n) for n, axis in enumerate(plane)])

    marks, remarks = _training_marks(classifier, plane), []
    if voters.rows < total:
        remarks.append(
            f"A sample of {voters.rows:,} training rows votes, the same share of each class."
        )
    marked = sum(len(each.x) for each in marks)
    part = f"{marked:,} of " if marked < total else ""
    return predicted, marks, [*remarks, f"The marks are {part}the {total:,} training rows."]


def _sample(classifier: NeighbourClassifier, plane: Sequence[Axis], rows: int) -> Relation:
    share, features = min(rows / classifier.classes.total, 1), [axis.index for axis in plane]
    return classifier.engine.query(
        "report/sample", samples=classifier.samples, features=features, share=share
    )


def _predicted(classifier: Classifier, plane: Sequence[Axis]) -> Array:
    """A class number or NaN for each point of the grid. Other features are missing."""
    engine, (across, up) = classifier.engine, plane
    x, y = np.meshgrid(
        across.scale.restored(across.steps(_COLUMNS)), up.scale.restored(up.steps(_ROWS))
    )
    grid = engine.register({"number": np.arange(x.size), "x": x.ravel(), "y": y.ravel()})
    no_numbers = engine.in_dialect("empty_list")("DOUBLE")
    missing = {"number": "NULL::DOUBLE", "flag": "NULL::DOUBLE", "vector": no_numbers}
    values = [missing.get(kind, "NULL::STRING") for kind in classifier.schema.features.values()]
    values[across.index], values[up.index] = "x", "y"
    features = ", ".join(f"{value} AS f{index}" for index, value in enumerate(values))
    scores = classifier.score(grid.select(f"number, {features}"), x.size, explain=False)
    found = engine.arrays(scores.select("number, class", "WHERE class >= 0"))
    predicted = np.full(x.size, np.nan)
    predicted[found["number"]] = found["class"]
    return predicted.reshape(x.shape)


def _background(
    plane: Sequence[Axis], predicted: Array, apart: list[Drawn], classes: int
) -> Heatmap:
    across, up = plane
    fills = dict.fromkeys(range(classes), GREY) | {each.number: colour(each.look) for each in apart}
    return Heatmap(
        x=across.steps(_COLUMNS),
        y=up.steps(_ROWS),
        z=predicted.astype(np.float32),
        zmin=-0.5,
        zmax=classes - 0.5,
        colorscale=[[(n + end) / classes, fills[n]] for n in fills for end in (0, 1)],
        opacity=0.22,
        showscale=False,
        hoverinfo="skip",
    )


def _training_marks(classifier: NeighbourClassifier, plane: Sequence[Axis]) -> list[Scatter]:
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
    return Scatter(x=x, y=y, name=lines(own.name), mode="markers", marker=look, cliponaxis=False)
