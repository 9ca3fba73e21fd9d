"""What naive Bayes has learned: each feature's likelihood in each class."""

import math
from statistics import NormalDist

import numpy as np
from plotly.graph_objects import Bar, Scatter

from sqlmine.classify.bayes.model import BayesModel
from sqlmine.report.decisions import by_separation
from sqlmine.report.page import Section
from sqlmine.report.style import DISTINCT_COLOURS, colour, figure, named_ticks, plain

_MOST_FEATURES, _MOST_VALUES = 8, 12
_DASHES = ["solid", "dash", "dot"]


def densities(model: BayesModel) -> list[Section]:
    sizes = list(model.class_rows.values())
    labels = sorted(sorted(range(len(sizes)), key=lambda n: -sizes[n])[:DISTINCT_COLOURS])
    cut = ""
    if len(labels) < len(sizes):
        cut = f" Only the {len(labels)} largest of {len(sizes):,} classes are drawn."
    numbers = by_separation(model.normals)
    counted = [index for index, kind in enumerate(model.terms.kinds) if kind != "number"]
    sections = [_curves(model, index, labels, cut) for index in numbers[:_MOST_FEATURES]]
    sections += [_shares(model, index, labels, cut) for index in counted[:_MOST_FEATURES]]
    if len(sections) < len(numbers) + len(counted):
        caption = (
            f"{len(sections)} of {len(model.features):,} are drawn: up to {_MOST_FEATURES} numbers "
            f"that part the classes best, and the first {_MOST_FEATURES} of the other features."
        )
        sections.append(Section("Other features", caption, is_wide=True))
    return sections


def _likelihoods(model: BayesModel, index: int) -> str:
    table = model.terms.tables["words" if index in model.terms.texts else "values"]
    return f"(SELECT * FROM {table} WHERE feature = {index})"


def _curves(model: BayesModel, index: int, labels: list[int], cut: str) -> Section:
    normal, grid = model.normals[index], model.terms.grids.get(index)
    curves = []
    for place, label in enumerate(labels):
        if grid:
            logs = model.engine.rows(
                f"SELECT l_{label} FROM {_likelihoods(model, index)} ORDER BY value::INTEGER"
            )
            x = grid.start + grid.step * np.arange(grid.points)
            y = [math.exp(log) / math.sqrt(math.tau) for (log,) in logs]
        else:
            bell = NormalDist(normal.means[label], math.sqrt(normal.variances[label]))
            x = bell.mean + bell.stdev * np.linspace(-4, 4, 121)
            y = [bell.pdf(each) for each in x]
        line = {"color": colour(label), "dash": _DASHES[place % len(_DASHES)]}
        name = plain(model.classes[label], 44)
        curves.append(Scatter(x=x, y=y, name=name, mode="lines", line=line))
    caption = f"The {'kernel' if grid else 'normal'} density in each class.{cut}"
    feature = model.features[index]
    return Section(feature, caption, figure(curves, feature, "density", 320))


def _shares(model: BayesModel, index: int, labels: list[int], cut: str) -> Section:
    terms = model.terms
    table = _likelihoods(model, index)
    rows = model.engine.fetch(
        "report/telling_values", likelihoods=table, classes=labels, limit=_MOST_VALUES
    )
    bars = [
        Bar(
            y=[row[place] for row in rows],
            name=plain(model.classes[label], 44),
            marker_color=colour(label),
        )
        for place, label in enumerate(labels, 1)
    ]
    drawn = figure(bars, y="likelihood", height=320).update_yaxes(tickformat="~%")
    drawn.update_xaxes(named_ticks([row[0] for row in rows]))
    noun = "word" if index in terms.texts else "value"
    which = f"each {noun}"
    if len(rows) == _MOST_VALUES:
        which = f"the {_MOST_VALUES} {noun}s that differ most"
    return Section(model.features[index], f"The likelihood of {which}, by class.{cut}", drawn)
