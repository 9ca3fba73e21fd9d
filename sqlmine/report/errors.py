"""Pictures of a classifier's errors: over a grid of settings, and by class."""

from plotly.graph_objects import Figure, Heatmap, Scatter

from sqlmine.classify.curve import Curve
from sqlmine.classify.evaluation import Evaluation
from sqlmine.report.style import INK, LOG_AXIS, colour, figure, marker, named_ticks, plain

_MOST_CLASSES = 30


def error_curve(curve: Curve) -> Figure:
    rows, parameter, best = curve.rows(), curve.parameter, curve.best
    lines = []
    for number, name in enumerate(dict.fromkeys(row[curve.family] for row in rows)):
        points = sorted((r[parameter], r["error_rate"]) for r in rows if r[curve.family] == name)
        x, y = zip(*points, strict=True)
        line = {"color": colour(number), "width": 1.5}
        lines.append(
            Scatter(x=x, y=y, name=name, mode="lines+markers", line=line, marker=marker(number, 5))
        )
    ring = Scatter(
        x=[best[parameter]],
        y=[best["error_rate"]],
        name=f"best: {parameter} = {best[parameter]:g}",
        text=best[curve.family],
        mode="markers",
        cliponaxis=False,
        marker={"symbol": "circle-open", "size": 16, "color": INK, "line": {"width": 2}},
    )
    drawn = figure([*lines, ring], parameter, "leave-one-out error")
    if parameter == "h":
        drawn.update_xaxes(LOG_AXIS)
    return drawn.update_yaxes(tickformat="~%", hoverformat=".2%", rangemode="tozero")


def confusion_matrix(evaluation: Evaluation) -> Figure:
    confusion = evaluation.confusion
    totals = {label: sum(row.values()) for label, row in confusion.items()}
    largest = set(sorted(totals, key=lambda label: -totals[label])[:_MOST_CLASSES])
    actual = [label for label in confusion if label in largest]
    guesses = [guess for guess in confusion[actual[0]] if guess is None or guess in largest]
    names = ["(no class)" if guess is None else guess for guess in guesses]
    counts = [[confusion[label][guess] for guess in guesses] for label in actual]
    cells = Heatmap(
        z=[[confusion[a][guess] / max(totals[a], 1) for guess in guesses] for a in actual],
        zmin=0,
        zmax=1,
        text=[[f"{n:,}" if n else "" for n in row] for row in counts],
        texttemplate="%{text}",
        hovertext=[
            [
                f"{plain(a)} taken for {plain(name)}: {n:,}"
                for name, n in zip(names, row, strict=True)
            ]
            for a, row in zip(actual, counts, strict=True)
        ],
        hoverinfo="text",
        colorscale=[[0, "#f4f6f8"], [0.05, "#d5e7f3"], [1, colour(0)]],
        showscale=False,
        xgap=2,
        ygap=2,
    )
    cut = (
        f" (the {len(actual)} largest of {len(totals):,} classes)"
        if totals.keys() - largest
        else ""
    )
    drawn = figure([cells], "predicted", f"actual{cut}", max(420, 22 * len(actual)))
    drawn.update_xaxes(named_ticks(names))
    return drawn.update_yaxes(named_ticks(actual), autorange="reversed")
