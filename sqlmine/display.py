"""The first rows of a result, laid out for a terminal or a notebook."""

import html
import math
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from io import StringIO
from typing import Any

from sqlmine.messages import counted, printable

_NARROWEST_COLUMN = 9
_UNWRAPPED = 100_000


@dataclass(frozen=True)
class Preview:
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    total: int | None = None
    remark: str = ""

    @property
    def caption(self) -> str:
        if self.total is None:
            return ""
        shown = f"First {len(self.rows):,} of " if len(self.rows) < self.total else ""
        return shown + counted(self.total, "row") + self.remark

    def text(self) -> str:
        from rich import box
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        cells = self._cells()
        for index, name in enumerate(self.columns):
            numeric = all(_is_number(row[index]) for row in self.rows if row[index] is not None)
            table.add_column(
                Text(printable(name)),
                justify="right" if numeric else "left",
                no_wrap=numeric,
                overflow="fold",
            )
        for row in cells:
            table.add_row(*map(Text, row))
        # Wrap to fit a terminal, but never so tightly that a column is squeezed out.
        tightest = sum(max(len(name), _NARROWEST_COLUMN) + 1 for name in self.columns)
        fit = max(shutil.get_terminal_size().columns, tightest)
        output = StringIO()
        Console(file=output, width=fit if sys.stdout.isatty() else _UNWRAPPED).print(table)
        lines = [line.rstrip() for line in output.getvalue().splitlines()]
        return "\n".join([*lines, self.caption]).rstrip()

    def html(self) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

        body = "".join(row("td", cells) for cells in self._cells())
        return f"<table>{row('th', self.columns)}{body}</table><p>{self.caption}</p>"

    def _cells(self) -> list[list[str]]:
        columns = [_formatted(column) for column in zip(*self.rows, strict=True)]
        return [list(row) for row in zip(*columns, strict=True)]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _formatted(column: Sequence[Any]) -> list[str]:
    """One column's cells. Floats share their decimals, so that they line up."""
    style = _float_style([abs(x) for x in column if isinstance(x, float) and math.isfinite(x)])
    return [format(value, style) if isinstance(value, float) else _cell(value) for value in column]


def _float_style(sizes: Sequence[float]) -> str:
    """Three digits of the largest and at least two decimals, unless fewer show all exactly."""
    largest = max(sizes, default=0) or 1
    if not 1e-5 <= largest < 1e15:
        return ".2e"
    most_decimals = max(2, 2 - math.floor(math.log10(largest)))
    for decimals in range(most_decimals):
        if all(round(size, decimals) == size for size in sizes):
            return f".{decimals}f"
    return f".{most_decimals}f"


def _cell(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(f'"{item}"' if "," in item else item for item in map(_cell, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "NULL" if value is None else printable(str(value))
