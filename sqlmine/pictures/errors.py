"""Pictures of a classifier's errors: over a grid of settings, and by class."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from plotly.graph_objects import Figure, Heatmap, Scatter

from sqlmine.pictures.style import HEIGHT, INK, LOG_AXIS, colour, figure, marker, named_ticks, plain

_MOST_CLASSES = 30
_LEAST_ROW_HEIGHT = 22


def error_curve(rows: Sequence[Mapping[str, Any]], parameter: str, family: str) -> Figure:
    """From the rows of `tune`: the error against `parameter`, a line for each value of `family`."""
    lines = []
    for number, name in enumerate(dict.fromkeys(row[family] for row in rows)):
        points = sorted((row[parameter], row["error_rate"]) for row in rows if row[family] == name)
        x, y = zip(*points, strict=True)
        line = {"color": colour(number), "width": 1.5}
        lines.append(
            Scatter(x=x, y=y, name=name, mode="lines+markers", line=line, marker=marker(number, 5))
        )
    best = next(row for row in rows if row["best"])
    ring = Scatter(
        x=[best[parameter]],
        y=[best["error_rate"]],
        name=f"best: {parameter} = {best[parameter]:g}",
        text=best[family],
        mode="markers",
        cliponaxis=False,
        marker={"symbol": "circle-open", "size": 16, "color": INK, "line": {"width": 2}},
    )
    drawn = figure([*lines, ring], parameter, "leave-one-out error")
    if parameter == "h":
        drawn.update_xaxes(LOG_AXIS)
    return drawn.update_yaxes(tickformat="~%", hoverformat=".2%", rangemode="tozero")


def confusion_matrix(confusion: Mapping[Any, Mapping[Any, int]]) -> Figure:
    """From the rows of each actual class that got each predicted one, or None."""
    totals = Counter({label: sum(row.values()) for label, row in confusion.items()})
    largest = {label for label, _ in totals.most_common(_MOST_CLASSES)}
    actual = [label for label in confusion if label in largest]
    predicted = [label for label in confusion[actual[0]] if label is None or label in largest]
    names = ["(no class)" if label is None else label for label in predicted]

    shares, texts, hovers = [], [], []
    for label in actual:
        counts = [confusion[label][each] for each in predicted]
        shares.append([n / max(totals[label], 1) for n in counts])
        texts.append([f"{n:,}" if n else "" for n in counts])
        named = zip(names, counts, strict=True)
        hovers.append([f"{plain(label)} taken for {plain(name)}: {n:,}" for name, n in named])
    cells = Heatmap(
        z=shares,
        zmin=0,
        zmax=1,
        text=texts,
        texttemplate="%{text}",
        hovertext=hovers,
        hoverinfo="text",
        colorscale=[[0, "#f4f6f8"], [0.05, "#d5e7f3"], [1, colour(0)]],
        showscale=False,
        xgap=2,
        ygap=2,
    )
    title = "actual"
    if len(actual) < len(totals):
        title += f" (the {len(actual)} largest of {len(totals):,} classes)"
    drawn = figure([cells], "predicted", title, max(HEIGHT, _LEAST_ROW_HEIGHT * len(actual)))
    drawn.update_xaxes(named_ticks(names))
    return drawn.update_yaxes(named_ticks(actual), autorange="reversed")
