"""Every guess at a sheet's layout: its delimiter, its title, its footer, and whether it is a table.

Each is a function of a few lines or rows alone.
"""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlmine.sources.dataset import looks_like_data

_DELIMITERS = "\t;|,"  # on a tie the comma loses: it may be a decimal mark
_TOTALS = re.compile(
    r'[\s",;|]*((grand|sub)[ -]?)?(totals?|sum|summe|gesamt):?\s*("|[,;|\t]|$)', re.I
)
# A lone value may be a line of a title, so a row of several counts for more.
_WEIGHT_OF_SEVERAL_VALUES = 3
_MOST_VALUES_IN_A_TITLE = 2
# A few stray rows do not unmake a table.
_SHARE_OF_ALIKE_ROWS = 2 / 3


class Row(NamedTuple):
    line: int
    values: list[str]
    """Less any empty ones at the end."""
    width: int
    """How many values were written, empty or not."""

    @staticmethod
    def of(line: int, values: list[str]) -> "Row":
        width = len(values)
        while values and not values[-1]:
            values.pop()
        return Row(line, values, width)


def delimiter(lines: Sequence[str]) -> str | None:
    """The one that splits the most lines: alike for a table, anyhow for baskets."""

    def score(candidate: str) -> int:
        rows = csv.reader(lines, delimiter=candidate, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        split, split_alike = widths.total(), max(widths.values(), default=0)
        return split + split_alike

    scores = {candidate: score(candidate) for candidate in _DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def title_rows(head: Sequence[Row]) -> int:
    """How many rows stand above the header."""
    width = _usual_width(head)
    if width == 1:
        return 0

    def could_be_header(row: Row) -> bool:
        filled = sum(map(bool, row.values))
        return len(row.values) >= width or filled > max(_MOST_VALUES_IN_A_TITLE, width / 2)

    start = next(index for index, row in enumerate(head) if could_be_header(row))
    return start + 1 if _starts_with_a_full_title(head[start:]) else start


def are_baskets(head: Sequence[Row], start: int) -> bool:
    """Whether the rows are too ragged for a table whose header is at `start`."""
    if len({row.width for row in head}) == 1:
        return False
    header, *body = head[start:]
    alike = [row for row in body if row.width == body[len(body) // 2].width]
    is_regular = len(alike) >= 2 and len(alike) / len(body) >= _SHARE_OF_ALIKE_ROWS
    # The names in a header, unlike the items in a basket, do not come again.
    names = set(filter(None, header.values))
    header_recurs = any(names.intersection(row.values) for row in body)
    return header_recurs or not is_regular


def is_totals(line: str) -> bool:
    return _TOTALS.match(line) is not None


def _usual_width(head: Sequence[Row]) -> int:
    rows_of = Counter(len(row.values) for row in head)

    def votes(width: int) -> tuple[int, int]:
        return rows_of[width] * (_WEIGHT_OF_SEVERAL_VALUES if width > 1 else 1), width

    return max(rows_of, key=votes)


def _starts_with_a_full_title(rows: Sequence[Row]) -> bool:
    """Whether the first row, though as full as a header, is set apart from a better one."""
    if len(rows) < 3:
        return False
    first, header, data = rows[:3]
    has_gap_below = header.line - first.line > data.line - header.line
    is_apart = first.width != header.width or has_gap_below
    is_words = len(header.values) == data.width and not looks_like_data(header.values)
    return is_apart and is_words and looks_like_data(data.values)
