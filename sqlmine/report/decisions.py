"""The decision map: the class that a model gives each point of a plane of two features."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from plotly.graph_objects import Heatmap, Scatter

from sqlmine.classify.bayes.densities import Normal
from sqlmine.classify.bayes.model import BayesModel
from sqlmine.classify.model import Model
from sqlmine.classify.neighbours.model import NeighbourModel
from sqlmine.engine import Relation
from sqlmine.messages import Error, listed, quoted
from sqlmine.report.page import Section
from sqlmine.report.style import colour, figure, marker, plain
from sqlmine.sources import find_column

_COLUMNS, _ROWS = 240, 120
_MOST_VOTERS, _MOST_POINTS = 5000, 2000


def decision_map(model: Model, names: Sequence[str]) -> list[Section]:
    """One section, or none if the model lacks two numbers that vary."""
    moments = _moments(model)
    pair = [_axis(model, name, moments) for name in names] or by_separation(moments)[:2]
    if len(pair) < 2:
        return []
    x, y = _steps(moments[pair[0]], _COLUMNS), _steps(moments[pair[1]], _ROWS)
    caption = "The background is the class predicted from these two features alone"
    caption += "." if names else ", which part the classes best."
    if isinstance(model, NeighbourModel):
        flat, voters = _flattened(model, pair)
        guesses, points = _guesses(flat, [0, 1], x, y), _points(model, pair)
        if voters < model.total:
            caption += f" A sample of {voters:,} training rows votes, the same share of each class."
        drawn_rows = sum(len(each.x) for each in points)
        part = f"{drawn_rows:,} of " if drawn_rows < model.total else ""
        caption += f" The marks are {part}the {model.total:,} training rows."
    else:
        guesses = _guesses(model, pair, x, y)
        means = zip(*(moments[index].means for index in pair), strict=True)
        points = [_marks(model, label, [mean], 14) for label, mean in enumerate(means)]
        caption += " Naive Bayes keeps no training rows, so the marks are the classes' means."
    if np.isnan(guesses).any():
        caption += " Where it is blank, the window is empty."
    across, up = (model.features[index] for index in pair)
    drawn = figure([_regions(model, x, y, guesses), *points], across, up, 540)
    drawn.update_xaxes(showgrid=False, range=[x[0], x[-1]])
    drawn.update_yaxes(showgrid=False, range=[y[0], y[-1]]).update_layout(showlegend=True)
    return [Section("Decision map", caption, drawn, is_wide=True)]


def by_separation(moments: dict[int, Normal]) -> list[int]:
    """Features, from the one with the least of its variance inside the classes."""

    def inside(index: int) -> float:
        each = moments[index]
        return float(np.average(each.raw_variances, weights=each.counts)) / each.variance

    return sorted(moments, key=inside)


def _moments(model: Model) -> dict[int, Normal]:
    """Of the numbers that vary."""
    if isinstance(model, BayesModel):
        return {index: _spanned(each) for index, each in model.normals.items()}
    moments = {}
    for index in (index for index, name in enumerate(model.schema.number_names) if name):
        rows = model.engine.fetch("report/moments", samples=model.parts["samples"], feature=index)
        if rows:
            counts, means, variances, lows, highs = zip(*rows, strict=True)
            moments[index] = Normal([*counts], [*means], [*variances], min(lows), max(highs))
    return {index: each for index, each in moments.items() if not each.is_constant}


def _spanned(normal: Normal) -> Normal:
    """Naive Bayes may keep no extremes, so its range reaches three deviations from each mean."""
    means, reach = np.array(normal.means), 3 * np.sqrt(normal.variances)
    return replace(normal, low=min(means - reach), high=max(means + reach))


def _axis(model: Model, name: str, moments: dict[int, Normal]) -> int:
    index = model.features.index(find_column(name, model.features))
    if index not in moments:
        fit = listed(model.features[each] for each in moments)
        advice = f"Choose from {fit}." if len(moments) > 1 else "This model has no two: omit it."
        raise Error(f"--feature needs a number that varies, which {quoted(name)} is not. {advice}")
    return index


def _steps(feature: Normal, count: int) -> Any:
    margin = (feature.high - feature.low) / 15
    return np.linspace(feature.low - margin, feature.high + margin, count)


def _sample(model: NeighbourModel, pair: list[int], rows: int) -> Relation:
    share = min(rows / model.total, 1)
    samples = model.parts["samples"]
    return model.engine.query("report/sample", samples=samples, features=pair, share=share)


def _flattened(model: NeighbourModel, pair: list[int]) -> tuple[NeighbourModel, int]:
    """The same method on two features, and how many training rows it has."""
    rows = max(_MOST_VOTERS, (model.method.k or 0) + 2)
    samples = model.engine.store(_sample(model, pair, rows), "plane")
    schema = replace(model.schema, features={"x": "number", "y": "number"})
    parts = model.parts | {"samples": samples}
    return NeighbourModel(model.store, model.method, schema, parts), samples.rows


def _guesses(model: Model, pair: list[int], x: Any, y: Any) -> Any:
    """A class number or NaN for each point of the grid. Other features are missing."""
    engine, size = model.engine, len(x) * len(y)
    across, up = np.meshgrid(x, y)
    grid = engine.register({"number": np.arange(size), "x": across.ravel(), "y": up.ravel()})
    values = ["NULL::DOUBLE" if n else "NULL::STRING" for n in model.schema.numbers.values()]
    values[pair[0]], values[pair[1]] = "x", "y"
    features = ", ".join(f"{value} AS f{index}" for index, value in enumerate(values))
    scores = model.score(grid.select(f"number, {features}"), size, False)
    found = engine.arrays(scores.select("number, class", "WHERE class >= 0"))
    guesses = np.full(size, np.nan)
    guesses[found["number"]] = found["class"]
    return guesses.reshape(len(y), len(x))


def _regions(model: Model, x: Any, y: Any, guesses: Any) -> Heatmap:
    count = len(model.classes)
    return Heatmap(
        x=x,
        y=y,
        z=guesses.astype(np.float32),
        zmin=-0.5,
        zmax=count - 0.5,
        colorscale=[[(n + end) / count, colour(n)] for n in range(count) for end in (0, 1)],
        opacity=0.22,
        showscale=False,
        hoverinfo="skip",
    )


def _points(model: NeighbourModel, pair: list[int]) -> list[Scatter]:
    sample = _sample(model, pair, _MOST_POINTS)
    places: dict[int, list[tuple[float, float]]] = {}
    for label, x, y in model.engine.rows(f"SELECT class, f0, f1 FROM {sample} ORDER BY 1, 2, 3"):
        if x is not None and y is not None:
            places.setdefault(label, []).append((x, y))
    return [_marks(model, label, each, 8) for label, each in places.items()]


def _marks(model: Model, label: int, places: Sequence[tuple[float, ...]], size: int) -> Scatter:
    x, y = zip(*places, strict=True)
    look = marker(label, size) | {"line": {"width": 0.7, "color": "white"}}
    return Scatter(x=x, y=y, name=plain(model.classes[label], 44), mode="markers", marker=look)
