"""What all figures share: colours, marks, axes and layout."""

import math
from collections.abc import Sequence
from typing import Any

from plotly.graph_objects import Figure

from sqlmine.pictures.wording import lines

# Okabe and Ito's colours, which colour-blind readers can tell apart; purple stands in for black.
_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#5b3a9b", "#c9bb1c"]
GLYPHS = {
    "circle": "●",
    "square": "■",
    "diamond": "◆",
    "triangle-up": "▲",
    "cross": "✚",
    "triangle-down": "▼",
    "x": "✖",
}
_DASHES = ["solid", "dash", "dot"]

DISTINCT_COLOURS = len(_COLOURS)
HEIGHT = 380
INK, GREY = "#1f2933", "#9aa5b1"
_LINE_HEIGHT, _ROW_GAP, _MARGINS = 17, 10, 120  # in pixels
_MOST_TICKS = 5  # that fit across a phone
_TITLE_WIDTH = 30  # likewise, in characters


def colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def marker(number: int, size: int) -> dict[str, Any]:
    """Shapes repeat at another pace than colours, so that 56 series all differ."""
    return {"color": colour(number), "symbol": list(GLYPHS)[number % len(GLYPHS)], "size": size}


def stroke(number: int) -> dict[str, Any]:
    """Dashes repeat at another pace than colours, so that 24 lines all differ."""
    return {"color": colour(number), "dash": _DASHES[number % len(_DASHES)], "width": 2}


def named_ticks(names: Sequence[str]) -> dict[str, Any]:
    """An axis of positions. Names as coordinates would merge, or turn into numbers and dates."""
    return {"tickvals": list(range(len(names))), "ticktext": list(names), "showgrid": False}


def height_for(names: Sequence[str]) -> int:
    """Of a figure with a row for each name, so that wrapped names do not meet."""
    most_lines = max((name.count("<br>") + 1 for name in names), default=1)
    return max(HEIGHT, _MARGINS + len(names) * (most_lines * _LINE_HEIGHT + _ROW_GAP))


def spread_axis(values: Sequence[float]) -> dict[str, Any]:
    """For positive values: a logarithmic axis with a few round ticks, if they span a decade."""
    if not values or not 0 < 10 * min(values) < max(values):
        return {}
    low, high = min(values), max(values)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in ([1, 2, 5], [1, 3], [1]):
        rounds = (float(f"{digit}e{power}") for power in powers for digit in digits)
        ticks = [each for each in rounds if low <= each <= high]
        if len(ticks) <= _MOST_TICKS:
            break
    ticks = ticks[:: math.ceil(len(ticks) / _MOST_TICKS)]
    return {"type": "log", "tickvals": ticks, "tickformat": "~g"}


def figure(traces: Sequence[Any], x: str = "", y: str = "", height: int = HEIGHT) -> Figure:
    def axis(title: str) -> dict[str, Any]:
        text = lines(title, width=_TITLE_WIDTH)
        return {
            "title": {"text": text, "standoff": 10, "font": {"size": 13}},
            "automargin": True,
            "zeroline": False,
            "gridcolor": "#e9edf1",
            "ticklabelstandoff": 6,
        }

    return Figure(
        list(traces),
        {
            "template": "none",
            "height": height,
            "font": {"family": "system-ui, sans-serif", "size": 12, "color": INK},
            "margin": {"l": 50, "r": 24, "t": 30, "b": 50},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": "white", "font": {"color": INK}, "align": "left"},
            "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
            "xaxis": axis(x),
            "yaxis": axis(y),
        },
    )


def titled(drawn: Figure, title: str) -> Figure:
    """For a figure that stands alone, with no page to caption it. The legend moves aside."""
    return drawn.update_layout(
        title={"text": lines(title, width=80), "font": {"size": 13}},
        margin={"t": 60},
        legend={"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top"},
    )
