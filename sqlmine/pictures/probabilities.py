"""Pictures of a classifier's probabilities: how well they rank rows, and whether they come true."""

from collections.abc import Mapping, Sequence
from typing import Any

from plotly.graph_objects import Figure, Scatter

from sqlmine.messages import counted
from sqlmine.pictures.style import GREY, colour, figure, stroke
from sqlmine.pictures.wording import lines, percent, tip

_SHARE_AXIS = {"tickformat": "~%", "range": [-0.03, 1.03], "dtick": 0.25}

Points = Sequence[Mapping[str, float]]


def roc(curves: Sequence[tuple[str, int, Points]]) -> Figure:
    """From the name, the look and the points of each class."""
    traces = []
    for place, (name, look, points) in enumerate(curves):
        x, y = ([0, *(each[axis] for each in points)] for axis in ("false_positive_rate", "recall"))
        hovers = ["No row is chosen.", *(_at_threshold(name, each) for each in points)]
        traces.append(_curve(name, x, y, hovers, stroke(place) | {"color": colour(look)}))
    guessing = _reference("guessing", 0, 1)
    return _of_shares([*traces, guessing], "false alarms among the rest", "found (recall)")


def precision_recall(name: str, look: int, points: Points, share: float) -> Figure:
    """`share` is the class's, of all rows. Precision holds until the next threshold is reached."""
    points = [points[0], *points]
    x = [0, *(each["recall"] for each in points[1:])]
    y = [each["precision"] for each in points]
    hovers = [_at_threshold(name, each) for each in points]
    steps = _curve(name, x, y, hovers, {"color": colour(look), "shape": "vh"})
    guessing = _reference("guessing", share, share)
    return _of_shares([steps, guessing], "found (recall)", "right when chosen (precision)")


def calibration(bins: Points) -> Figure:
    most = max(each["rows"] for each in bins)
    sizes = [6 + 16 * (each["rows"] / most) ** 0.5 for each in bins]
    hovers = [
        tip(
            f"The model said {percent(each['probability'])} on average for "
            f"{counted(int(each['rows']), 'row')}. It was so for {percent(each['observed'])}."
        )
        for each in bins
    ]
    x, y = ([each[axis] for each in bins] for axis in ("probability", "observed"))
    dots = _curve("this model", x, y, hovers, {"color": colour(0), "width": 1})
    dots.update(mode="lines+markers", marker={"size": sizes, "color": colour(0)}, cliponaxis=False)
    honest = _reference("just as it says", 0, 1)
    return _of_shares([dots, honest], "probability given", "how often it was so")


def _at_threshold(name: str, point: Mapping[str, float]) -> str:
    return tip(
        f"Choose “{name}” from a probability of {percent(point['threshold'])}:",
        f"{percent(point['recall'])} of that class is found,",
        f"{percent(point['precision'])} of those chosen are right, and",
        f"{percent(point['false_positive_rate'])} of the other rows are false alarms.",
    )


def _curve(
    name: str, x: Sequence[float], y: Sequence[float], hovers: list[str], line: dict[str, Any]
) -> Scatter:
    return Scatter(
        x=x, y=y, name=lines(name), mode="lines", line=line, hovertext=hovers, hoverinfo="text"
    )


def _reference(name: str, start: float, end: float) -> Scatter:
    line = {"color": GREY, "dash": "dot", "width": 1.5}
    return Scatter(x=[0, 1], y=[start, end], name=name, mode="lines", line=line, hoverinfo="skip")


def _of_shares(traces: list[Scatter], x: str, y: str) -> Figure:
    return figure(traces, x, y).update_xaxes(_SHARE_AXIS).update_yaxes(_SHARE_AXIS)
