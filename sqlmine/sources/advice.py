"""The layouts that some first rows could have, as choices for the user. Nothing here decides."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from sqlmine.engine import Engine
from sqlmine.messages import Error, listed, quoted
from sqlmine.sources import cells, guesses
from sqlmine.sources.dataset import is_key_name
from sqlmine.sources.guesses import NO, YES, Row, is_word
from sqlmine.sources.request import Request
from sqlmine.sources.sheets import HEAD_ROWS
from sqlmine.sources.stops import Choice, UnsettledError

_QUESTION = "Say how the baskets are laid out, with --basket and --item or with --layout."
_BASKET_NAME = re.compile(r"basket|order|invoice|trans|receipt|ticket|bill|cart|^tid$", re.I)
_ITEM_NAME = re.compile(r"item|produ[ck]t|arti[ck][el]|descr|sku|stock", re.I)
_NOT_A_NAME = re.compile(r"date|time|price|quantity|qty|amount|total|count$", re.I)
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+.*")
_QUANTITY = re.compile(r"-?\d+(\.0)?")
_TICKS = YES | {"x"}


def _layout(meaning: str, **options: Any) -> Choice:
    return Choice(meaning, {"layout": None, "basket": None, "item": None} | options)


LINES = _layout("every line is a basket, the first one too", layout="lines")
_ATTRIBUTES = _layout("each row is a case, described by its columns", layout="attributes")


@dataclass(frozen=True)
class Sample:
    """The first rows of a table, as text."""

    columns: Sequence[str]
    rows: Sequence[Row]

    @classmethod
    def of(cls, engine: Engine, source: object, columns: Sequence[str]) -> "Sample":
        texts = ", ".join(f"coalesce({engine.name(name)}::STRING, '')" for name in columns)
        rows = engine.rows(f"SELECT {texts} FROM {source} LIMIT {HEAD_ROWS}")
        return cls(columns, [Row(0, [v.strip() for v in row], len(row)) for row in rows])

    def values(self, name: str) -> list[str]:
        return guesses.column(self.rows, self.columns.index(name))

    def non_items(self) -> list[str]:
        """Among columns of items, those that hold an id, a count or a date."""
        has_words = any(any(map(is_word, self.values(name))) for name in self.columns[1:])
        in_columns = Counter(v for name in self.columns for v in set(self.values(name)))
        wordless = [name for name in self.columns if not any(map(is_word, self.values(name)))]
        full = [name for name in wordless if len(self.values(name)) == len(self.rows)]
        # If a figure follows the first item in every row, so does one follow each further item.
        has_amounts = any(a not in wordless and b in full for a, b in pairwise(self.columns))

        def is_no_item(name: str) -> bool:
            values = self.values(name)
            is_amount = (has_amounts and values) or _NOT_A_NAME.search(name)
            if has_words and name in wordless and (name in full or is_amount):
                return True
            is_first = name == self.columns[0]
            is_named = is_key_name(name) or bool(is_first and _BASKET_NAME.match(name))
            are_ids = is_first and guesses.are_keyed(self.rows)
            is_apart = all(in_columns[value] == 1 for value in values)
            return are_ids or (is_named and (is_apart or is_first))

        return list(filter(is_no_item, self.columns))


def may_be_spaced(rows: Sequence[Row], request: Request) -> bool:
    """Whether the job's columns would be found if spaces separated them."""
    names = rows[0].values[0].split()
    if request.options.no_header:
        names = _numbered(len(names))
    with suppress(Error):
        return not request.options.delimiter and bool(request.choose(names))
    return False


def for_table(sample: Sample, **also: Any) -> UnsettledError:
    """The stop for a source whose layout was not given."""
    choices = [replace(c, options=also | dict(c.options)) for c in _choices(sample)]
    columns = f"The columns are {listed(sample.columns)}."
    return UnsettledError(f"{_QUESTION} {columns}", choices)


def for_sheet(rows: Sequence[Row], columns: Sequence[str], request: Request) -> UnsettledError:
    """The same for a sheet, whose first row may be no header."""
    lacks_header = request.options.no_header or guesses.starts_with_data(rows)
    if lacks_header:
        stop = for_table(sample := Sample(_numbered(len(columns)), rows), no_header=True)
    else:
        stop = for_table(sample := Sample(columns, rows[1:]))
    if sample.non_items() or guesses.heads_figures(rows):
        return stop
    if lacks_header and guesses.share_items(rows):
        return UnsettledError(_QUESTION, [LINES])
    may_be_lines = lacks_header or guesses.recurs(rows[0], rows[1:]) or len(columns) == 1
    return UnsettledError(stop.problem, [*stop.choices, LINES]) if may_be_lines else stop


def for_ragged_rows(rows: Sequence[Row], request: Request) -> list[Choice]:
    first, *body = rows
    width = max(len(row.values) for row in rows)
    columns = _numbered(width)
    if request.options.no_header or guesses.are_keyed(rows):
        wide = _wide(Sample(columns, rows))
        return [replace(wide, options={"no_header": True, **wide.options}), LINES]
    named = [*(name or columns[place] for place, name in enumerate(first.values))]
    sample = Sample([*named, *columns[len(named) :]], body)
    choices = [_wide(sample), LINES]
    has_title = not sample.non_items() and len(first.values) < width
    recurring = (row for place, row in enumerate(rows) if guesses.recurs(row, rows[place + 1 :]))
    if has_title and (basket := next(recurring, None)) and basket is not first:
        meaning = f"the baskets start on line {basket.line}"
        choices[0] = _layout(meaning, layout="lines", skip=basket.line - 1)
    if request.is_kept and first.width >= width:
        # A last row of one value would else be asked about, as a remark.
        options = {"header_rows": 1} | ({"skip_footer": 0} if rows[-1].width == 1 else {})
        choices.insert(0, Choice("it is a table, with some rows cut short", options))
    return choices


def long_choices(sample: Sample, item: str) -> Iterator[Choice]:
    """A row for each item. With no column named like a basket, one may be a customer's day."""
    others = [name for name in sample.columns if name != item and sample.values(name)]
    dates = _dates(sample)
    ids = [name for name in others if name not in dates and not _NOT_A_NAME.search(name)]
    named = [name for name in ids if _BASKET_NAME.search(name)]
    ids = (
        named or [name for name in ids if is_key_name(name) and not _ITEM_NAME.search(name)] or ids
    )
    keys = [[*ids[:1], dates[0]]] if dates and not named else []
    for key in [*keys, ids[:1]] if ids else keys:
        meaning = f"each row is one item, and a basket is the rows with one {listed(key)}"
        yield _layout(meaning, basket=key, item=item)


def _choices(sample: Sample) -> list[Choice]:
    """The likeliest come first, and a clear sign of one layout rules out the vaguer ones."""
    columns = sample.columns
    flags = [name for name in columns if _holds_flags(sample, name)]
    # An item may be in each of these few baskets. Reading all the rows will ask about it.
    unsure = [name for name in columns[1:] if name not in flags and _may_count(sample, name)]
    if len(flags) > 1 and 2 * len(flags + unsure) >= len(columns):
        others = [name for name in columns if name not in flags + unsure]
        meaning = "each row is a basket, with a column for each item"
        onehot = _layout(meaning, layout="onehot", exclude_columns=others)
        is_clear = others in ([], columns[:1]) and not unsure
        return [onehot] if is_clear else [onehot, _ATTRIBUTES]
    stems = Counter(name.rstrip("0123456789") for name in columns if name[-1:].isdigit())
    if any(places > 1 and _ITEM_NAME.search(stem) for stem, places in stems.items()):
        return [_wide(sample)]

    lists = [name for name in columns if cells.look_like_lists(sample.values(name))]
    choices = [_layout(f"{quoted(n)} lists the items of each basket", item=n) for n in lists[:2]]
    item = _item_column(sample)
    if item is not None and item not in lists and (mark := _loose_separator(sample, item)):
        meaning = f"{quoted(item)} lists the items of each basket, between {cells.MARKS[mark]}"
        return [_layout(meaning, item=item, split=cells.option_for(mark))]
    if guesses.share_items(sample.rows):
        choices.append(_wide(sample))
        if not sample.non_items() and item is None:
            return choices
    if item is not None and item not in lists:
        choices += long_choices(sample, item)
    is_sales = item is not None and bool(_ITEM_NAME.search(item) or _dates(sample))
    return choices if choices and (is_sales or item in lists) else [*choices, _ATTRIBUTES]


def _loose_separator(sample: Sample, item: str) -> str | None:
    """A mark that names may hold too, if no other column could tie rows into baskets."""
    others = [sample.values(name) for name in sample.columns if name != item]
    if any(len(set(each)) < len(each) for each in others[:1]):
        return None
    values = sample.values(item)
    if 2 * sum("+" in cell for cell in values) > len(values):
        return "+"
    return " " if guesses.share_items([Row.of(0, cell.split()) for cell in values]) else None


def _dates(sample: Sample) -> list[str]:
    filled = filter(sample.values, sample.columns)
    return [name for name in filled if all(map(_DATE.fullmatch, sample.values(name)))]


def _wide(sample: Sample) -> Choice:
    meaning = "each row is a basket, with its items across the columns"
    return _layout(meaning, layout="wide", exclude_columns=sample.non_items())


def _holds_flags(sample: Sample, name: str) -> bool:
    values = [value.lower() for value in sample.values(name)]
    is_full = len(values) == len(sample.rows) and NO.isdisjoint(values)
    is_id = is_full and len(set(values)) > 1 and not _TICKS.issuperset(values)
    is_row_number = values == list(map(str, range(len(sample.rows)))) and len(values) > 2
    are_flags = all(value in _TICKS | NO or _QUANTITY.fullmatch(value) for value in values)
    return are_flags and not (is_id or is_row_number or is_key_name(name))


def _may_count(sample: Sample, name: str) -> bool:
    is_named = is_key_name(name) or _NOT_A_NAME.search(name) or _BASKET_NAME.search(name)
    return not is_named and all(map(_QUANTITY.fullmatch, sample.values(name)))


def _item_column(sample: Sample) -> str | None:
    """The one named so, or else the last of the one or two that hold words."""
    columns = [name for name in sample.columns if not _NOT_A_NAME.search(name)]
    named = [name for name in columns if _ITEM_NAME.search(name)]
    words = [name for name in named or columns if any(map(is_word, sample.values(name)))]
    if named:
        return (words or named)[0]
    is_narrow = len(sample.columns) <= 3
    return (words or sample.columns)[-1] if is_narrow else None


def _numbered(width: int) -> list[str]:
    return [f"column{number}" for number in range(1, width + 1)]
