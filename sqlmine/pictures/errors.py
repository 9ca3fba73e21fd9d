"""Pictures of a classifier's errors: over a grid of settings, and by class."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from plotly.graph_objects import Figure, Heatmap, Scatter

from sqlmine.pictures.style import (
    INK,
    colour,
    figure,
    height_for,
    marker,
    named_ticks,
    spread_axis,
)
from sqlmine.pictures.wording import LINE_LENGTH, lines, name_of, percent, tip

_MOST_CLASSES = 30
_LETTER_WIDTH = 7  # pixels

Trial = Mapping[str, Any]


class Loss(NamedTuple):
    """What `tune` made least, and so what its curve shows."""

    title: str
    column: str

    @classmethod
    def of(cls, row: Trial) -> Self:
        if "cost" in row:
            return cls("cost", "cost")
        if "balanced_accuracy" in row:
            return cls("balanced error", "balanced_accuracy")
        return cls("error", "error_rate")

    def amount(self, row: Trial) -> float:
        value: float = row[self.column]
        return 1 - value if self.column == "balanced_accuracy" else value

    def text(self, row: Trial) -> str:
        amount = self.amount(row)
        return f"{amount:,.10g}" if self.column == "cost" else percent(amount)


def error_curve(rows: Sequence[Trial], parameter: str, family: str) -> Figure:
    """From the rows of `tune`: the loss against `parameter`, a line for each value of `family`."""
    loss = Loss.of(rows[0])

    def setting(row: Trial) -> str:
        return f"{parameter} = {row[parameter]:g}, {row[family]}"

    def trace(own: Sequence[Trial], **look: Any) -> Scatter:
        return Scatter(
            x=[row[parameter] for row in own],
            y=[*map(loss.amount, own)],
            hovertext=[tip(setting(row), f"{loss.title}: {loss.text(row)}") for row in own],
            hoverinfo="text",
            cliponaxis=False,
            **look,
        )

    traces = []
    for number, name in enumerate(dict.fromkeys(row[family] for row in rows)):
        own = sorted((row for row in rows if row[family] == name), key=lambda row: row[parameter])
        look = {"line": {"color": colour(number), "width": 1.5}, "marker": marker(number, 5)}
        traces.append(trace(own, name=name, mode="lines+markers", **look))
    best = next(row for row in rows if row["best"])
    ring = {"symbol": "circle-open", "size": 16, "color": INK, "line": {"width": 2}}
    traces.append(trace([best], name=f"best: {setting(best)}", mode="markers", marker=ring))

    drawn = figure(traces, parameter, f"leave-one-out {loss.title}")
    if parameter == "h":
        drawn.update_xaxes(spread_axis([row["h"] for row in rows]))
    return drawn.update_yaxes(tickformat="" if loss.column == "cost" else "~%", rangemode="tozero")


class Matrix(NamedTuple):
    """The part of a confusion matrix that is drawn: its largest classes."""

    actual: list[str]
    predicted: list[str]
    counts: list[list[int]]
    shares: list[list[float]]
    """Of the actual class."""
    remark: str

    @classmethod
    def of(cls, confusion: Mapping[Any, Mapping[Any, int]]) -> Self:
        """From the rows of each actual class that got each predicted one, or None."""
        totals = Counter({label: sum(row.values()) for label, row in confusion.items()})
        largest = {label for label, _ in totals.most_common(_MOST_CLASSES)}
        actual = [label for label in confusion if label in largest]
        predicted = [label for label in confusion[actual[0]] if label is None or label in largest]
        is_cut = len(actual) < len(totals)
        return cls(
            [*map(name_of, actual)],
            ["(no class)" if label is None else name_of(label) for label in predicted],
            [[confusion[label][each] for each in predicted] for label in actual],
            [[confusion[a][each] / max(totals[a], 1) for each in predicted] for a in actual],
            f"the {len(actual)} largest of {len(totals):,} classes" if is_cut else "",
        )


def confusion_matrix(confusion: Mapping[Any, Mapping[Any, int]]) -> Figure:
    matrix = Matrix.of(confusion)
    cells = Heatmap(
        z=matrix.shares,
        zmin=0,
        zmax=1,
        text=[[f"{n:,}" if n else "" for n in counts] for counts in matrix.counts],
        texttemplate="%{text}",
        hovertext=[
            [
                lines(f"{actual} taken for {predicted}: {n:,}")
                for predicted, n in zip(matrix.predicted, counts, strict=True)
            ]
            for actual, counts in zip(matrix.actual, matrix.counts, strict=True)
        ],
        hoverinfo="text",
        colorscale=[[0, "#f4f6f8"], [0.05, "#d5e7f3"], [1, colour(0)]],
        showscale=False,
        xgap=2,
        ygap=2,
    )
    names = [*map(lines, matrix.actual)]
    title = f"actual ({matrix.remark})" if matrix.remark else "actual"
    # Long names turn upright below the cells, and take height from them.
    upright = _LETTER_WIDTH * min(max(map(len, matrix.predicted)), LINE_LENGTH)
    drawn = figure([cells], "predicted", title, height_for(names) + upright)
    drawn.update_xaxes(named_ticks([*map(lines, matrix.predicted)]))
    return drawn.update_yaxes(named_ticks(names), autorange="reversed")
