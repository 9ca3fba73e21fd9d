"""A source that the engine can select from, and how its columns are found by name."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from sqlmine.engine import Relation
from sqlmine.messages import Error, folded, listed, quoted, suggestion

_KEY_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid|key)|index|row_?(names?|num|number)|unnamed: 0)|.*[a-z]I[dD]"
)
_LAST_WORD = re.compile(r"([A-Z]?[a-z]+|[A-Z]+)[\W\d_]*$")
_WORDS_FOR_AMOUNTS = re.compile(r"price|cost|amount|total|value|weight|avg|mean|\bper\b|_per_")
_WORDS_FOR_IDENTIFIERS = re.compile(
    r"(basket|order|invoice|transaction|receipt|customer|item|product|article|part|sku|ean|upc|isbn"
    r"|.*code|no|nr|number|ref|reference|version|label|class|category|section)s?"
)


@dataclass(frozen=True)
class Habits:
    """How a file writes its numbers and dates. None stands for what it does not show."""

    decimal: str | None = None
    """A point or a comma."""
    date_order: str | None = None
    """Either day_first or month_first."""


NO_HABITS = Habits()


@dataclass(frozen=True)
class Dataset:
    relation: Relation
    columns: dict[str, str]
    """The names and types of those that were asked for."""
    is_computed: bool = False
    """Whether reading it runs the user's SQL, which may be slow or give other rows each time."""
    doubts: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Columns of a text file that stayed text though they look like numbers or dates, and why."""
    is_from_file: bool = False
    habits: Habits = NO_HABITS
    is_lines: bool = False
    """Whether it was baskets, and is now the columns basket and item."""
    categories: frozenset[str] = frozenset()
    """Columns that their file declares to hold names, however much they look like numbers."""

    def column(self, name: str) -> str:
        return find_column(name, self.columns)

    def __str__(self) -> str:
        return str(self.relation)


class NoColumnError(Error):
    """A source lacks a column that was named."""


def find_column(name: str, columns: Collection[str]) -> str:
    if name in columns:
        return name
    for column in columns:
        if folded(column) == folded(name):
            return column
    hint = " If the first row is data, add --no-header." if looks_like_data(columns) else ""
    raise NoColumnError(
        f"There is no column {quoted(name)}.{suggestion(name, columns)} "
        f"Columns: {listed(columns)}.{hint}"
    )


def is_key_name(name: str) -> bool:
    """Whether a column's name, such as id or customer_key, says that it may tell rows apart."""
    return _KEY_NAME.fullmatch(name) is not None


def is_identifier_name(name: str) -> bool:
    """Whether a column's name, such as item or StockCode, says that its values name things."""
    if _WORDS_FOR_AMOUNTS.search(name.lower()):  # as in price_per_item
        return False
    last_word = _LAST_WORD.search(name)
    names_things = last_word and _WORDS_FOR_IDENTIFIERS.fullmatch(last_word[1].lower())
    return is_key_name(name) or bool(names_things)


def looks_like_data(header: Collection[str]) -> bool:
    return any(re.fullmatch(r"-?[\d.,]+", name) for name in header)


def unused_names(names: Iterable[str], taken: Collection[str]) -> Iterator[str]:
    """Each name, with a numeric suffix if it is taken, or was given to an earlier one."""
    used = set(map(folded, taken))
    for name in names:
        candidates = (f"{name}_{number}" if number else name for number in count())
        free = next(each for each in candidates if folded(each) not in used)
        used.add(folded(free))
        yield free


def unused_name(name: str, taken: Collection[str]) -> str:
    return next(unused_names([name], taken))


def is_whole(kind: str) -> bool:
    return re.fullmatch(r"U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)", kind) is not None


def is_number(kind: str) -> bool:
    return is_whole(kind) or re.fullmatch(r"FLOAT|DOUBLE|DECIMAL\(.*\)", kind) is not None


def is_text(kind: str) -> bool:
    return re.fullmatch(r"VARCHAR|ENUM\(.*\)", kind, re.DOTALL) is not None


def element_type(kind: str) -> str | None:
    """The type of a list's elements; None for what is not a list."""
    match = re.fullmatch(r"(.*)\[\d*\]", kind, re.DOTALL)
    return match[1] if match else None
