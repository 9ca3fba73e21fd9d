"""Loads sheets into a table. DuckDB reads a clean file itself; any other is tidied for it first."""

import csv
import glob
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

from sqlmine.engine import DataError, Engine
from sqlmine.messages import Error, counted, folded, listed, note, quoted
from sqlmine.sources import values
from sqlmine.sources.dataset import Dataset, looks_like_data, unused_name
from sqlmine.sources.request import Request
from sqlmine.sources.sheets import LONGEST_ROW, Row, Sheet
from sqlmine.store.base import ColumnChoice

_TOTALS = re.compile(
    r'[\s",;|]*((grand|sub)[ -]?)?(totals?|sum|summe|gesamt):?\s*("|[,;|\t]|$)', re.I
)
_ITEM_SEPARATOR = "\x1f"
# DuckDB gives each thread 16 of the longest rows, so a generous limit would leave threads idle.
_LONGEST_CLEAN_ROW = 500_000


def pattern(path: Path) -> str:
    """DuckDB takes every path for a glob, and would read a1.csv for a[1].csv."""
    return glob.escape(str(path.absolute()))


@dataclass(frozen=True)
class _Grid:
    """A sheet that holds a table, and the row of its head where that starts."""

    sheet: Sheet
    start: int

    @property
    def header(self) -> list[str] | None:
        return None if self.sheet.options.no_header else self.sheet.head[self.start].values

    @cached_property
    def columns(self) -> list[str]:
        rows, header = self.sheet.head[self.start :], self.header or []
        width = max(len(row.values) for row in rows)
        names: list[str] = []
        for index in range(min(width, rows[0].width) if header else width):
            given = normalize("NFC", "".join(header[index : index + 1]))
            names.append(unused_name(given or f"column{index + 1}", names))
        return names

    @property
    def is_clean(self) -> bool:
        """Whether nothing rules out reading it as it is."""
        sheet = self.sheet
        return (
            sheet.head[self.start].line == 1
            and not sheet.options.skip_footer
            and sheet.delimiter != " "
            and not sheet.contains(b'  "')  # DuckDB would take that quote for part of the value
        )

    def as_it_is(self) -> dict[str, Any]:
        sheet = self.sheet
        return _scan(sheet.path, sheet.delimiter, self.columns, self.header, _LONGEST_CLEAN_ROW)

    def tidied(self) -> dict[str, Any]:
        return _scan(_written(self.sheet, self._body()), ",", self.columns, None)

    def _body(self) -> Iterator[list[str]]:
        sheet, width, header = self.sheet, len(self.columns), self.header
        short: list[int] = []
        for line, row, written in islice(_without_footer(sheet), self.start, None):
            if len(row) > width:
                raise Error(
                    f"{sheet}, line {line}: {len(row)} values, but only {width} columns. Quote "
                    f"values that hold {quoted(sheet.delimiter)}, or set --delimiter or --skip. "
                    "For a basket a line, use --layout lines."
                )
            if row != header:
                short += [line] * (written < width)
                yield row + [""] * (width - len(row))
        if short and short[-1] == line and written == 1 and sheet.options.skip_footer is None:
            raise _footer_error(sheet, "a remark")
        if short:
            note(
                f"{sheet} has {counted(len(short), 'row')} of fewer than {width} values, the "
                f"first on line {short[0]}. The last columns were taken to be empty there."
            )


def read_table(engine: Engine, sheets: Sequence[Sheet], request: Request) -> Dataset:
    grids = [_grid(sheet, request.choose) for sheet in sheets]
    for grid in grids:
        if set(map(folded, grid.columns)) != set(map(folded, grids[0].columns)):
            raise Error(
                f"{grid.sheet} has the columns {listed(grid.columns)}, "
                f"but {grids[0].sheet} has {listed(grids[0].columns)}."
            )
    wanted = request.choose(grids[0].columns)
    columns = [name for name in grids[0].columns if name in wanted or request.filters_on(name)]

    def load(scans: list[dict[str, Any]]) -> Dataset:
        raw = engine.query("sources/text_files", scans=scans, columns=columns)
        typed = values.typed(engine, raw, columns, request)
        return replace(typed, columns={name: typed.columns[name] for name in wanted})

    # A parse error would abort a caller's transaction, and tidying finds those first.
    if all(grid.is_clean for grid in grids) and not engine.in_callers_transaction:
        with suppress(DataError):
            return load([grid.as_it_is() for grid in grids])
    return load([grid.tidied() for grid in grids])


def read_lines(engine: Engine, sheets: Sequence[Sheet], request: Request) -> Dataset:
    baskets = ([_ITEM_SEPARATOR.join(row.values)] for s in sheets for row in _without_footer(s))
    scan = _scan(_written(sheets[0], baskets), ",", ["items"], None)
    lines = engine.query("sources/text_files", scans=[scan], columns=["items"])
    raw = engine.query("sources/split_lines", lines=lines, separator=_ITEM_SEPARATOR)
    columns = ["basket", "item"]
    request.choose(columns)
    return values.typed(engine, raw, columns, replace(request, verbatim="all"))


def _grid(sheet: Sheet, choose: ColumnChoice) -> _Grid:
    grid = _with_wanted_columns(sheet, choose)
    if grid.start:
        title = next(filter(None, sheet.head[0].values))
        note(f"Skipped {counted(grid.start, 'row')} above the header of {sheet}: {quoted(title)}.")
    if not sheet.options.no_header and looks_like_data(grid.columns):
        note(f"Took {listed(grid.columns, 4)} for column names. If that is data, add --no-header.")
    if sheet.options.skip_footer is None and sheet.head[1:] and _TOTALS.match(sheet.last_line):
        raise _footer_error(sheet, "totals")
    return grid


def _footer_error(sheet: Sheet, kind: str) -> Error:
    return Error(
        f"The last row of {sheet} looks like {kind}: {quoted(sheet.last_line[:60])}. "
        "Add --skip-footer 1 to leave it out, or --skip-footer 0 to keep it."
    )


def _with_wanted_columns(sheet: Sheet, choose: ColumnChoice) -> _Grid:
    """The header is the first row below any title, or else the one that has the job's columns."""
    likely = _Grid(sheet, sheet.title_rows)
    try:
        choose(likely.columns)
    except Error:
        if sheet.options.skip is None and not sheet.options.no_header:
            for start in range(min(len(sheet.head), 20)):
                with suppress(Error):
                    choose((grid := _Grid(sheet, start)).columns)
                    return grid
        raise
    return likely


def _without_footer(sheet: Sheet) -> Iterator[Row]:
    waiting: deque[Row] = deque()
    for row in sheet.rows():
        waiting.append(row)
        if len(waiting) > (sheet.options.skip_footer or 0):
            yield waiting.popleft()


def _written(sheet: Sheet, rows: Iterable[list[str]]) -> Path:
    path = sheet.draft()
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)
    except OSError as error:
        raise Error(f"Cannot write a working copy of {sheet}: {error.strerror}.") from error
    return path


def _scan(
    path: Path,
    delimiter: str,
    columns: list[str],
    header: list[str] | None,
    longest_row: int = LONGEST_ROW,
) -> dict[str, Any]:
    return {
        "path": pattern(path),
        "delimiter": delimiter,
        "columns": columns,
        "header": header,
        "longest_row": min(longest_row, path.stat().st_size + 100),
    }
