"""What a job asks of a source: which columns, and how to read them."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from sqlmine.messages import Error, folded
from sqlmine.options.reading import ReadOptions
from sqlmine.sources.dataset import find_column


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
    shape: Literal["table", "lines", "either"] = "table"
    """As `lines`, a text file holds a basket a line, and gives the columns basket and item."""
    assumed: Sequence[str] = ()
    """Needed columns that the user did not name. If one is missing, `ask` explains."""
    ask: Callable[[Collection[str]], Error] | None = None

    def choose(self, columns: Collection[str]) -> list[str]:
        """Those of a source's columns that the job takes, in the source's order."""
        if self.ask and not set(self.assumed) <= set(map(folded, columns)):
            raise self.ask(columns)

        def found(names: Sequence[str]) -> set[str]:
            return {find_column(name, columns) for name in names}

        needed, excluded = found([*self.assumed, *self.needed]), found(self.excluded)
        found(self.mentioned)
        others = set(columns) - excluded if self.takes_others else set()
        return [column for column in columns if column in needed or column in others]

    def is_verbatim(self, column: str) -> bool:
        return self.verbatim == "all" or folded(column) in map(folded, self.verbatim)

    def filters_on(self, column: str, followed_by: str = "") -> bool:
        """Whether --where may use a column."""
        name = re.escape(folded(column).replace('"', '""'))
        where = folded(self.options.where or "")
        return re.search(rf"(?<!\w){name}(?!\w){followed_by}", where) is not None
