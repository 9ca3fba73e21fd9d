"""What the first rows of a sheet show about it. Each answer is a function of a few rows alone.

The signs are the same in any language: names stand above figures, and unlike data do not recur.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from math import isclose
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from _csv import Reader

WHOLE_LINE = "\x1f"
"""A delimiter that splits nothing."""
MISSING = {"", "na", "n/a", "#n/a", "?", "nan", "null", "none", "-", "."}
YES = {"1", "1.0", "true", "t", "yes", "y"}
NO = {"0", "0.0", "false", "f", "no", "n"}

_DELIMITERS = "\t;|,"  # on a tie the comma loses: it may be a decimal mark
_FIGURE = re.compile(r"[-+.]?\d[\d\s.,:/T+-]*([eE][-+]?\d+)?")
_DATE_AND_TIME = re.compile(r"[\d./-]+ \d\d?:[\d:.+-]+( ?[AP]M)?")
_LIST = re.compile(r"\[.*\]|\{.*\}|\(.*\)", re.DOTALL)
_WORD_FOR_TOTALS = re.compile(
    r"((grand|sub|\d+)[ -]?)?(total[se]?|sum(me|a)?|gesamt|somme|итого|сумма|合计|合計)"
    r"(:|: *\d.*)?",
    re.I,
)
_WORD_FOR_AVERAGES = re.compile(r"(average|avg|mean|median|sd|std|stdev|mittelwert):?", re.I)
_ID_AND_MARK = re.compile(r"(?!\d[\dT -]*:\d)([\w #-]*\d) ?([:=)]).*", re.DOTALL)  # not 10:30
WIDE_GAP = re.compile(r" {2,}")
# A lone value may be a line of a title, so a row of several counts for more.
_WEIGHT_OF_SEVERAL_VALUES = 3
_MOST_VALUES_IN_A_TITLE = 2
# With fewer rows, a pattern is too likely to be chance.
_ENOUGH_ROWS = 3
_YEARS = range(1900, 2100)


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


def is_figure(value: str) -> bool:
    """A number, a date or a time."""
    return _FIGURE.fullmatch(value) is not None


def is_word(value: str) -> bool:
    return value.lower() not in MISSING and not is_figure(value)


def is_list(value: str) -> bool:
    return _LIST.fullmatch(value) is not None


def column(rows: Iterable[Row], place: int) -> list[str]:
    """Its values, less those that are missing."""
    cells = (row.values[place] for row in rows if place < len(row.values))
    return [cell for cell in cells if cell.lower() not in MISSING]


def are_figures(values: Sequence[str]) -> bool:
    return bool(values) and all(map(is_figure, values))


def delimiter(lines: Sequence[str], quote: str | None) -> str | None:
    """The one that splits the most lines: alike for a table, anyhow for baskets."""
    filled = [line.strip() for line in lines if line.strip()]
    if all(is_list(line) and line.count(line[0]) == 1 for line in filled):
        return WHOLE_LINE

    def score(candidate: str) -> int:
        rows = split(lines, candidate, quote)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return widths.total() + max(widths.values(), default=0)

    scores = {candidate: score(candidate) for candidate in _DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else " " if _is_spaced(filled) else None


def split(
    lines: Iterable[str], delimiter: str, quote: str | None, strict: bool = False
) -> "Reader":
    return csv.reader(
        lines,
        delimiter=delimiter,
        quotechar=quote,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )


def _is_spaced(lines: Sequence[str]) -> bool:
    """Whether spaces stand between values, and not between the words of one."""
    rows = [Row.of(0, values) for values in split(lines, " ", '"')]
    widths = {row.width for row in rows}
    first, *body = rows
    has_lone_name = first.width == 1 and is_word(lines[0]) and not recurs(first, body)
    if max(widths) == 1 or has_lone_name or any(map(_DATE_AND_TIME.fullmatch, lines)):
        return False
    are_codes = all(len(v) == 1 or v[-1:].isdigit() for row in rows for v in row.values)
    has_figures = any(are_figures(column(rows[1:], place)) for place in range(max(widths)))
    return are_codes or (len(widths) == 1 and has_figures)


def are_lined_up(lines: Sequence[str]) -> bool:
    """Whether gaps of several spaces cut every line into the same number of values."""
    gaps = [len(WIDE_GAP.findall(line.strip())) for line in lines if line.strip()]
    return len(gaps) >= _ENOUGH_ROWS and min(gaps) == max(gaps) > 0


def have_row_names(lines: Sequence[str], delimiter: str) -> bool:
    """Whether, as R writes tables, each row starts with a quoted name that has no header."""
    if len(lines) < _ENOUGH_ROWS or not all(line.startswith('"') for line in lines[1:]):
        return False
    header, *body = split(map(str.strip, lines), delimiter, '"')
    names = {row[0] for row in body if len(row) == len(header) + 1}
    return len(names) == len(body) > 1 and not recurs(
        Row.of(0, header), map(partial(Row.of, 0), body)
    )


def mark_after_ids(head: Sequence[Row]) -> str | None:
    """The colon of rows that start as "T1: tea" does, each with an id of its own."""
    starts = [match for row in head if (match := _ID_AND_MARK.fullmatch(row.values[0]))]
    are_ids = len({start[1] for start in starts}) == len(head) > 1
    return starts[0][2] if are_ids else None


def has_single_quotes(head: Sequence[Row]) -> bool:
    """Whether each row has a value such as 'tea'. A header may do without."""
    return all(any(re.fullmatch("'.+'", v) for v in row.values) for row in head[1:] or head)


def comment_rows(head: Sequence[Row]) -> int:
    """How many rows at the top start as a comment does, if some other does not."""
    marked = (row.values[0].startswith(("#", "%", "@", "//")) for row in head)
    return next((place for place, is_marked in enumerate(marked) if not is_marked), 0)


def title_rows(head: Sequence[Row]) -> int:
    """How many rows stand above a header, if that is beyond doubt."""
    width = _usual_width(head)
    if width == 1:
        return 0

    def could_be_header(row: Row) -> bool:
        filled = sum(map(bool, row.values))
        return len(row.values) >= width or filled > max(_MOST_VALUES_IN_A_TITLE, width / 2)

    start = next(index for index, row in enumerate(head) if could_be_header(row))
    start += _starts_with_a_full_title(head[start:])
    is_title = not any(recurs(row, head[start + 1 :]) for row in head[:start])
    return start if is_title and is_table(head[start:]) else 0


def is_table(rows: Sequence[Row]) -> bool:
    """Whether the first row names columns, and most of the others fill just those."""
    header, *body = rows
    is_apart = not any(map(is_figure, header.values)) and not recurs(header, body)
    return (heads_figures(rows) or is_apart or _counts_up(header)) and are_regular(rows)


def are_regular(rows: Sequence[Row]) -> bool:
    first, *body = rows
    alike = sum(len(first.values) <= row.width and len(row.values) <= first.width for row in body)
    return 2 * alike > len(body)


def heads_figures(rows: Sequence[Row]) -> bool:
    """Whether a word that only the first row has stands above a column of figures."""
    header, *others = rows
    body = [row for row in others if row.values != header.values]
    seen = {value for row in body for value in row.values}
    return any(
        is_word(name) and name not in seen and _are_mostly_figures(column(body, place))
        for place, name in enumerate(header.values)
    )


def _are_mostly_figures(values: Sequence[str]) -> bool:
    """A row of units or of totals does not hide them."""
    return 2 * sum(map(is_figure, values)) > len(values)


def _counts_up(header: Row) -> bool:
    """Whether it has names such as 0, 1, 2 or 2023, 2024."""
    numbers = [int(name) for name in header.values if re.fullmatch(r"[0-9]{1,4}", name)]
    if len(numbers) < 2 or not (numbers[0] == 0 or numbers[0] in _YEARS):
        return False
    is_run = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return is_run and len(numbers) == sum(map(is_figure, header.values))


def recurs(row: Row, below: Iterable[Row]) -> bool:
    values = set(filter(None, row.values))
    return any(not values.isdisjoint(other.values) for other in below)


def share_items(rows: Sequence[Row]) -> bool:
    """Whether words move from column to column, as the items of baskets do."""
    places = {(value, place) for row in rows for place, value in enumerate(row.values)}
    words = (value for value, _ in places if is_word(value) and value.lower() not in YES | NO)
    return any(columns > 1 for columns in Counter(words).values())


def starts_with_data(rows: Sequence[Row]) -> bool:
    """Whether the first row is of a kind with those below it."""
    first, *others = rows
    if heads_figures(rows) or _counts_up(first):
        return False
    body = [row for row in others if row.values != first.values]
    cells = [(value, column(body, place)) for place, value in enumerate(first.values) if value]
    if any(is_figure(value) and _is_like(value, below) for value, below in cells):
        return True
    seen = {value for row in body for value in row.values}
    recurring = sum(value in seen for value, _ in cells)
    return 2 * recurring >= max(len(cells), 3) or (recurring > 0 and share_items(body))


def _is_like(figure: str, below: Sequence[str]) -> bool:
    """A product's code above its 0s and 1s is a name."""
    return are_figures(below) and (figure in YES | NO or not set(below) <= YES | NO)


def are_keyed(rows: Sequence[Row]) -> bool:
    """Whether rows start with an id, a count or a date, and only then give their items."""
    firsts = [row.values[0] for row in rows]
    others = [value for row in rows for value in row.values[1:] if value]
    if len(rows) < _ENOUGH_ROWS or not all(first[-1:].isdigit() for first in firsts):
        return False
    are_ids = len(set(firsts)) == len(firsts)
    are_unlike = are_figures(firsts) and not _are_mostly_figures(others)
    return (are_ids or are_unlike) and set(firsts).isdisjoint(others)


def has_units(rows: Sequence[Row]) -> bool:
    """Whether the row under the header has words where all the others have figures."""
    if len(rows) <= _ENOUGH_ROWS or any(map(is_figure, rows[1].values)):
        return False
    words = [place for place, value in enumerate(rows[1].values) if is_word(value)]
    units = [place for place in words if are_figures(column(rows[2:], place))]
    are_codes = all(rows[1].values[place][-1].isdigit() for place in units)
    return rows[1].values != rows[0].values and not are_codes and 2 * len(units) >= len(words)


def names_totals(value: str) -> bool:
    return _WORD_FOR_TOTALS.fullmatch(value) is not None


def is_totals(last: Sequence[str], above: Sequence[Row], *, are_all: bool) -> bool:
    """Whether a row sums up the others. `are_all` says that `above` lacks none of them."""
    filled = {place: value for place, value in enumerate(last) if value}
    if not filled or names_totals(filled[min(filled)]):
        return bool(filled)
    labels = {place: value for place, value in filled.items() if not is_figure(value)}
    sums = [_is_sum(v, column(above, p), are_all) for p, v in filled.items() if p not in labels]
    if len(labels) > 1 or not sums:
        return False
    place, label = next(iter(labels.items()), (0, ""))
    others = column(above, place)
    if label and (not is_word(label) or label[-1].isdigit() or label in others):
        return False
    if names_totals(label) or _WORD_FOR_AVERAGES.fullmatch(label):
        return True
    lacks_id = not last[0] and len(others) == len(above)
    if len(others) > 1 and (are_figures(others) if label else lacks_id):
        return any(sums)
    return all(sums) and len(above) >= _ENOUGH_ROWS and (len(sums) > 1 or (are_all and bool(label)))


def _is_sum(total: str, parts: Sequence[str], are_all: bool) -> bool:
    try:
        claimed, *numbers = (float(value.replace(",", ".")) for value in [total, *parts])
    except ValueError:
        return False
    if not numbers or min(numbers) < 0 or claimed <= max(numbers):
        return False
    return isclose(claimed, sum(numbers)) if are_all else claimed >= sum(numbers)


def _usual_width(head: Sequence[Row]) -> int:
    rows_of = Counter(len(row.values) for row in head)

    def votes(width: int) -> tuple[int, int]:
        return rows_of[width] * (_WEIGHT_OF_SEVERAL_VALUES if width > 1 else 1), width

    return max(rows_of, key=votes)


def _starts_with_a_full_title(rows: Sequence[Row]) -> bool:
    """Whether the first row, though as full as a header, is set apart from a better one."""
    if len(rows) < _ENOUGH_ROWS:
        return False
    first, header, data = rows[:3]
    has_gap_below = header.line - first.line > data.line - header.line
    is_apart = first.width != header.width or has_gap_below
    return is_apart and not any(map(is_figure, header.values)) and heads_figures(rows[1:])
