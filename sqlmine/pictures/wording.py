"""Numbers and names as people read them."""

import math
import re
import textwrap
from typing import Any

from sqlmine.messages import printable

LINE_LENGTH = 40  # of a name in a figure

_SHARES = ("support", "confidence", "coverage", "precision", "recall", "f1")
_TO_TWO_PLACES = ("lift", "conviction", "odds_ratio", "chi_squared", "expected", "value", "upside")
_MOST_PLACES = 12


def percent(share: float, places: int = 1) -> str:
    """A share, with as many more places as it needs not to pass for all or for none.

    >>> percent(670 / 673, 0), percent(1, 0), percent(0.00004)
    ('99.6%', '100%', '0.004%')
    """
    while 0 < share < 1 and round(100 * share, places) in (0, 100) and places < _MOST_PLACES:
        places += 1
    return f"{100 * share:.{places}f}%"


def figure_of(measure: str, value: float | None) -> str:
    """A value of a measure."""
    if value is None:
        return "–"
    if isinstance(value, int):
        return f"{value:,}"
    if measure in _SHARES:
        return percent(value, 2 if measure == "support" else 1)
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if measure == "leverage":
        return f"{value:.4f}" if abs(value) >= 1e-3 else f"{value:.2g}"
    return f"{value:,.2f}" if measure in _TO_TWO_PLACES else f"{value:.4g}"


def name_of(value: Any) -> str:
    """An item, a group or a class; or a list of items."""
    if isinstance(value, list | tuple):
        return " + ".join(map(name_of, value))
    if isinstance(value, bool):
        return str(value).lower()
    if value is None:
        return "(missing)"
    text = printable(str(value))
    return f'"{text}"' if text.isspace() else text or "(blank)"


def plain(text: str) -> str:
    """Plotly reads tags, entities, %{templates} and $TeX$ in any text, unless spelled as codes."""
    return re.sub(r"[<>&%$]", lambda match: f"&#{ord(match[0])};", printable(text))


def lines(*texts: str, width: int = LINE_LENGTH) -> str:
    """For Plotly, which wraps nothing itself. Each text begins a line."""
    wrapped = (line for text in texts for line in textwrap.wrap(text, width))
    return "<br>".join(map(plain, wrapped))


def tip(*texts: str) -> str:
    """What pointing at a mark shows. Each text begins a line."""
    return "<br>".join(plain(text) for text in texts if text)
