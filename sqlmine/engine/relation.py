"""The one type for a piece of SQL that gives rows."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass

_mentioned: ContextVar[set[str] | None] = ContextVar("mentioned", default=None)


@dataclass(frozen=True)
class Relation:
    """A table or a query. As text it is what follows FROM, so a query brings its own brackets.

    >>> orders = Relation.named("orders")
    >>> orders.select("item", "WHERE price > 1").query
    'SELECT item FROM orders WHERE price > 1'
    """

    sql: str
    is_query: bool
    needs: frozenset[str]
    """The scratch tables that must exist for this to be read."""

    @staticmethod
    def named(name: str) -> "Relation":
        """A lasting table or view, or a call of a table function. The name is already quoted."""
        return Relation(name, False, frozenset())

    @staticmethod
    def of(query: str, *uses: "Relation") -> "Relation":
        """A query, and the relations that its text mentions."""
        return Relation(query, True, frozenset().union(*(each.needs for each in uses)))

    @staticmethod
    def written_by(write: Callable[[], str]) -> "Relation":
        """The query that a template writes. It needs just the relations that it turns into text."""
        needs: set[str] = set()
        outer = _mentioned.set(needs)
        try:
            return Relation(write(), True, frozenset(needs))
        finally:
            _mentioned.reset(outer)

    @staticmethod
    def union(parts: Iterable["Relation"]) -> "Relation":
        """All the rows of several relations with the same columns."""
        parts = list(parts)
        return Relation.of(" UNION ALL ".join(f"SELECT * FROM {part}" for part in parts), *parts)

    def select(self, columns: str = "*", clauses: str = "") -> "Relation":
        """A query of this relation alone. `clauses` follows the FROM."""
        return Relation.of(f"SELECT {columns} FROM {self} {clauses}".rstrip(), self)

    @property
    def query(self) -> str:
        """A whole statement that gives the rows."""
        self._mention()
        return self.sql if self.is_query else f"SELECT * FROM {self.sql}"

    def __str__(self) -> str:
        self._mention()
        # On lines of its own, since a user's query may end in a comment.
        return f"(\n{self.sql}\n)" if self.is_query else self.sql

    def _mention(self) -> None:
        if (needs := _mentioned.get()) is not None:
            needs.update(self.needs)


@dataclass(frozen=True)
class Table(Relation):
    """A scratch table, whose size is known."""

    rows: int
