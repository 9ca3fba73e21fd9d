"""A basket in one cell: items between commas, semicolons or bars, or a JSON or Python list."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, quoted
from sqlmine.sources.guesses import is_list
from sqlmine.sources.request import Request
from sqlmine.sources.stops import Choice, UnsettledError

SEPARATORS = {",": "commas", ";": "semicolons", "|": "bars", "\n": "line breaks"}
MARKS = SEPARATORS | {"+": "plus signs", " ": "spaces"}
"""Names often hold these last two, so they separate items only if the user says so."""
WHOLE = Choice("each cell is one item", {"split": "none"})

# In fewer cells than this, a separator may be part of a name, as in "nuts, salted".
_TELLING_SHARE = 0.2
_AMOUNT = re.compile(r"[-+]?(\d{1,3}([.,]\d{3})*|\d+)[.,]\d+")


def option_for(mark: str) -> str:
    return {" ": "space", "\n": "newline"}.get(mark, mark)


def split_at(mark: str) -> Choice:
    return Choice(f"{MARKS[mark]} separate the items", {"split": option_for(mark)})


def pieces(cell: str) -> list[str]:
    """Roughly the items in a cell: enough to tell whether they recur."""
    return [piece.strip("[]{}()'\" ") for piece in re.split("[,;|\n]", cell)]


def look_like_lists(cells: Sequence[str]) -> bool:
    lists = [cell for cell in cells if is_list(cell) or len(pieces(cell)) > 1]
    are_amounts = all(map(_AMOUNT.fullmatch, lists))
    return not are_amounts and len(lists) >= _TELLING_SHARE * len(cells)


@dataclass(frozen=True)
class Cells:
    """A column of text, and how many of its cells have each sign of being a list."""

    engine: Engine
    column: str
    filled: int
    bracketed: int
    called: int
    with_quotes: int
    with_escapes: int
    with_keys: int
    with_separator: dict[str, int]

    @classmethod
    def of(cls, engine: Engine, rows: object, column: str) -> "Cells":
        marks = list(MARKS)
        [counts] = engine.fetch("sources/cell_signs", source=rows, column=column, marks=marks)
        filled, bracketed, called, quotes, escapes, keys, *separated = counts
        by_mark = dict(zip(marks, separated, strict=True))
        return cls(engine, column, filled, bracketed, called, quotes, escapes, keys, by_mark)

    @property
    def are_bracketed(self) -> bool:
        return self.called > 0 or 2 * self.bracketed > self.filled

    @property
    def loose_marks(self) -> list[str]:
        """What might separate the items, if no usual separator does."""
        if 2 * self.with_separator["+"] > self.filled:
            return ["+"]
        return [mark for mark in "+ " if self.with_separator[mark]]

    def separator(self, known_items: Collection[str] | None = None) -> str | None:
        """None if the cells show none. Known items settle it: what they hold is no separator."""
        if self.are_bracketed and (self.with_quotes or self.with_separator[","]):
            return ","
        found = [mark for mark in SEPARATORS if self.with_separator[mark]]
        if self.are_bracketed and "\n" in found:  # a long list was wrapped
            found.remove("\n")
        if known_items is not None:
            found = [mark for mark in found if not any(mark in item for item in known_items)]
        if not found:
            return "," if self.are_bracketed and not self.with_separator[" "] else None
        found.sort(key=self.with_separator.__getitem__, reverse=True)
        is_telling = self.with_separator[found[0]] >= _TELLING_SHARE * self.filled
        if len(found) == 1 and (is_telling or known_items is not None):
            return found[0]
        marks = " and ".join(SEPARATORS[mark] for mark in found)
        raise UnsettledError(
            f"Some cells of {quoted(self.column)} hold {marks}.",
            list(map(split_at, found)),
        )

    def items(self, separator: str) -> str:
        """An expression for the list of a cell's items, as they are written."""
        if self.are_bracketed and self.with_keys:
            raise Error(
                f"Column {quoted(self.column)} holds objects with keys, not lists of items. "
                "Pick the items out with a query."
            )
        mark = (
            separator
            if separator.isalnum() or not separator.isascii()
            else f"\\x{ord(separator):02x}"
        )
        context = {"column": self.column, "mark": mark, "are_bracketed": self.are_bracketed}
        return self.engine.render("sources/cell_items", **context)

    def unquoted(self, lines: Relation) -> Relation:
        """The same lines, with each `item` as it is meant."""
        engine, escapes = self.engine, None
        if not self.with_quotes:
            return lines
        if self.are_bracketed and self.with_escapes:
            import numpy as np

            written = [item for (item,) in engine.fetch("sources/escaped_items", lines=lines)]
            meant = np.array(list(map(_unescaped, written)), object)
            if written:
                escapes = engine.register({"written": np.array(written, object), "meant": meant})
        others = [column for column in engine.columns(lines) if column != "item"]
        return engine.query("sources/unquoted_items", lines=lines, others=others, escapes=escapes)


def as_lines(engine: Engine, rows: Relation, column: str, request: Request) -> Relation:
    """The columns basket and item, as text, from rows that are each a basket."""
    cells = Cells.of(engine, rows, column)
    separator = request.item_separator or cells.separator() or " "
    items = f"[{engine.name(column)}]" if separator == "none" else cells.items(separator)
    lines = engine.query("baskets/lines", source=rows, keys=[], items={"items": items}, extras={})
    return cells.unquoted(engine.store(lines, "lines")).select("basket_1::STRING AS basket, item")


def _unescaped(literal: str) -> str:
    """A string as JSON or Python writes it."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of an escape that Python lacks
            is_json = literal.startswith('"') and "\\x" not in literal and "\\U" not in literal
            text = json.loads(literal, strict=False) if is_json else ast.literal_eval(literal)
        return str(text).encode().decode()
    except (ValueError, SyntaxError):
        return literal[1:-1]
