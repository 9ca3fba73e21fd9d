"""A table's columns as table.js takes them: the distinct values in order, and each row's index.

So the page sorts by the exact values, while it holds only their rounded text.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from sqlmine.pictures.wording import figure_of

_MISSING = -1


def of_names(title: str, names: Sequence[str], choices: Iterable[str] = ()) -> dict[str, Any]:
    """A column that is searched. `choices` fills a menu that keeps the rows of one name."""
    texts = alphabetical(names)
    index = {text: place for place, text in enumerate(texts)}
    return {
        "title": title,
        "isNumber": False,
        "texts": texts,
        "rows": [index[name] for name in names],
        "choices": [index[name] for name in dict.fromkeys(choices) if name in index],
    }


def of_figures(measure: str, values: Sequence[float | None]) -> dict[str, Any]:
    distinct = sorted({value for value in values if value is not None})
    index = {value: place for place, value in enumerate(distinct)}
    return {
        "title": measure.replace("_", " "),
        "isNumber": True,
        "texts": [figure_of(measure, value) for value in distinct],
        "rows": [_MISSING if value is None else index[value] for value in values],
        "choices": [],
    }


def alphabetical(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=_natural_order)


def _natural_order(text: str) -> tuple[str, str]:
    """Whatever the letter case, and with 9 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold()), text
