"""What all figures share: colours, layout, readable numbers, and names that stay text."""

import math
import re
from typing import Any

from plotly.graph_objects import Figure

from sqlmine.messages import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#444444", "#c9bb1c"]
_SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "x"]
_SHARES = ("support", "confidence", "precision", "recall", "f1")

DISTINCT_COLOURS = len(_COLOURS)
HEIGHT = 420
LONGEST_NAME = 44  # on an axis or in a legend
INK = "#1f2933"
# With no format, the ticks between powers of ten would read just 2 and 5.
LOG_AXIS = {"type": "log", "dtick": "D2", "tickformat": "~g"}
LIFT_COLOURS = {
    "colorscale": "Viridis",
    "reversescale": True,
    "colorbar": {"title": {"text": "lift"}, "thickness": 12, "outlinewidth": 0},
}


def colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def marker(number: int, size: int) -> dict[str, Any]:
    """Shapes repeat at another pace than colours, so that 56 series all differ."""
    return {"color": colour(number), "symbol": _SYMBOLS[number % len(_SYMBOLS)], "size": size}


def shown(value: Any, column: str = "") -> str:
    """A value as people read it."""
    if isinstance(value, list | tuple):
        return ", ".join(printable(str(each)) for each in value)
    if isinstance(value, float):
        if column in _SHARES:
            return f"{value:.2%}" if value >= 1e-3 else f"{100 * value:.2g}%"
        if math.isinf(value):
            return "∞"
        has_two_places = column in ("lift", "conviction", "expected", "value", "upside")
        return f"{value:,.2f}" if has_two_places else f"{value:.4g}"
    if column in ("count", "rows") and isinstance(value, int):
        return f"{value:,}"
    return "–" if value is None else printable(str(value))


def plain(name: object, longest: int = 120) -> str:
    """Plotly reads tags, entities, %{templates} and $TeX$ in any text, unless spelled as codes."""
    text = printable(str(name))
    text = text if len(text) <= longest else f"{text[: longest - 1]}…"
    return re.sub(r"[<>&%$]", lambda match: f"&#{ord(match[0])};", text)


def named_ticks(names: list[Any]) -> dict[str, Any]:
    """An axis of positions. Names as coordinates would merge, or turn into numbers and dates."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [plain(name, LONGEST_NAME) for name in names],
        "showgrid": False,
    }


def figure(traces: list[Any], x: str = "", y: str = "", height: int = HEIGHT) -> Figure:
    axis = {"automargin": True, "zeroline": False, "gridcolor": "#e9edf1", "ticklabelstandoff": 5}
    return Figure(
        traces,
        {
            "template": "none",
            "height": height,
            "font": {"family": "system-ui, sans-serif", "size": 13, "color": INK},
            "margin": {"l": 60, "r": 20, "t": 30, "b": 50},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": "white", "font": {"color": INK}, "align": "left"},
            "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
            "xaxis": axis | {"title": {"text": plain(x), "standoff": 10}},
            "yaxis": axis | {"title": {"text": plain(y), "standoff": 10}},
        },
    )
