"""What a job asks of a source: which columns, and how to read them."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from sqlmine.engine import Relation
from sqlmine.messages import Error, folded
from sqlmine.options.baskets import BasketOptions
from sqlmine.options.reading import ReadOptions
from sqlmine.sources.dataset import NO_HABITS, Habits, find_column


class NoLayoutError(Error):
    """A source lacks the columns that were assumed for want of options."""


@dataclass(frozen=True)
class Request:
    options: ReadOptions
    needed: Sequence[str] = ()
    """Columns that must be there."""
    takes_others: bool = True
    """Whether the job also takes the other columns, less those `excluded`."""
    excluded: Sequence[str] = ()
    mentioned: Sequence[str] = ()
    """Columns that an option names, so that they must be there though they may not be taken."""
    verbatim: Collection[str] | Literal["all"] = ()
    """Identifiers, which stay as they were typed: 007 is not 7."""
    shape: Literal["table", "wide", "lines", "either"] = "table"
    """As `lines`, a text file holds a basket a line, and gives the columns basket and item.

    A `wide` table's rows may be longer than its header. `either` is a table or lines.
    """
    assumed: Sequence[str] = ()
    """Needed columns that the user did not name."""
    is_kept: bool = False
    """Whether the rows become a table, for jobs to come: any column may be an identifier then."""
    keep: Callable[[Relation], Relation | None] | None = None
    """Makes that table, so that the rows of a clean text file need no working copy.

    A reader may call it, with rows that fail if a value does not fit its type. It gives the
    table, or None if they failed.
    """
    habits: Habits = NO_HABITS
    """Those of an earlier file. They settle only what this one and the options leave open."""

    @property
    def names(self) -> list[str]:
        """Every column that the job knows by name."""
        return [*self.needed, *self.assumed, *self.excluded, *self.mentioned]

    @property
    def takes_options(self) -> bool:
        """A job's second source, such as a taxonomy, is read with none of the user's options."""
        return type(self.options) is not ReadOptions

    @property
    def takes_layout(self) -> bool:
        """Whether the job has the options of baskets, so that a stop may offer them."""
        return isinstance(self.options, BasketOptions)

    @property
    def item_separator(self) -> str | None:
        return self.options.item_separator if isinstance(self.options, BasketOptions) else None

    def names_it(self, column: str) -> bool:
        return folded(column) in map(folded, self.names) or self.filters_on(column)

    def choose(self, columns: Collection[str]) -> list[str]:
        """Those of a source's columns that the job takes, in the source's order."""
        if not set(self.assumed) <= set(map(folded, columns)):
            raise NoLayoutError("Say how the baskets are laid out.")

        def found(names: Sequence[str]) -> set[str]:
            return {find_column(name, columns) for name in names}

        needed, excluded = found([*self.assumed, *self.needed]), found(self.excluded)
        found(self.mentioned)
        others = set(columns) - excluded if self.takes_others else set()
        return [column for column in columns if column in needed or column in others]

    def uses(self, columns: Collection[str]) -> list[str]:
        """Those that the job takes, and those that --where may need."""
        chosen = set(self.choose(columns))
        return [column for column in columns if column in chosen or self.filters_on(column)]

    def may_use(self, column: str) -> bool:
        """As `uses`, for one column, when the others are not yet known."""
        is_named = folded(column) in map(folded, [*self.needed, *self.assumed])
        is_other = self.takes_others and column not in self.excluded
        return is_named or is_other or self.filters_on(column)

    def is_verbatim(self, column: str) -> bool:
        return self.verbatim == "all" or folded(column) in map(folded, self.verbatim)

    def filters_on(self, column: str, followed_by: str = "") -> bool:
        """Whether --where may use a column."""
        return _mentions(folded(self.options.where or ""), folded(column), followed_by)

    def filters_on_exactly(self, column: str) -> bool:
        """Whether --where has a column's name in just this case."""
        return _mentions(self.options.where or "", column)


def _mentions(sql: str, column: str, followed_by: str = "") -> bool:
    name = re.escape(column.replace('"', '""'))
    return re.search(rf"(?<!\w){name}(?!\w){followed_by}", sql) is not None
