"""Loads sheets into a table. DuckDB reads a clean file itself; any other is tidied for it first."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from sqlmine.engine import DataError, Engine
from sqlmine.export import unguarded_name
from sqlmine.messages import Error, counted, folded, listed, note, quoted
from sqlmine.sources import conversion, guesses, names
from sqlmine.sources.dataset import Dataset, looks_like_data
from sqlmine.sources.decoding import draft_in
from sqlmine.sources.guesses import Row
from sqlmine.sources.paths import Files, literal_pattern
from sqlmine.sources.request import Request
from sqlmine.sources.sheets import LONGEST_ROW, Sheet, TextSheet
from sqlmine.sources.workbooks import NumberCell, WorkbookSheet

_ITEM_SEPARATOR = "\x1f"
# DuckDB gives each thread 16 of the longest rows, so a generous limit would leave threads idle.
_LONGEST_CLEAN_ROW = 500_000
_SPARE_BYTES = 100
_ROWS_THAT_MAY_BE_THE_HEADER = 20


def read_delimited(engine: Engine, files: Files, request: Request, folder: Path) -> Dataset:
    sheets = [TextSheet(path, request.options, folder) for path in files.paths]
    return _read(engine, sheets, request, folder)


def read_workbooks(engine: Engine, files: Files, request: Request, folder: Path) -> Dataset:
    sheets = [WorkbookSheet(path, request.options) for path in files.paths]
    return _read(engine, sheets, request, folder)


@dataclass(frozen=True)
class _Scan:
    """How DuckDB is to read one file; see sql/sources/text_files.sql."""

    path: Path
    columns: list[str]
    delimiter: str = ","
    header: list[str] | None = None
    row_limit: int = LONGEST_ROW

    @property
    def pattern(self) -> str:
        return literal_pattern(self.path)

    @property
    def longest_row(self) -> int:
        return min(self.row_limit, self.path.stat().st_size + _SPARE_BYTES)


@dataclass(frozen=True)
class _Grid:
    """A sheet that holds a table, and the row of its head where that starts."""

    sheet: Sheet
    start: int
    request: Request

    @property
    def header(self) -> list[str] | None:
        return None if self.sheet.options.no_header else self.sheet.head[self.start].values

    @cached_property
    def columns(self) -> list[str]:
        rows = self.sheet.head[self.start :]
        width = max(len(row.values) for row in rows)
        if self.header:
            width = min(width, rows[0].width)
        given = dict(enumerate(self.header or []))
        written = [normalize("NFC", given.get(i) or f"column{i + 1}") for i in range(width)]
        if isinstance(self.sheet, TextSheet):
            written = [unguarded_name(name) for name in written]
        return names.told_apart(written, self.request)

    def as_it_is(self) -> _Scan | None:
        """The file itself, unless something rules out reading it so."""
        sheet = self.sheet
        is_only_the_table = sheet.head[self.start].line == 1 and not sheet.options.skip_footer
        if is_only_the_table and (path := sheet.plain_file):
            return _Scan(path, self.columns, sheet.delimiter, self.header, _LONGEST_CLEAN_ROW)
        return None

    def tidied(self, folder: Path, number_mark: str | None) -> _Scan:
        """A copy of the table's rows alone, in which `number_mark` ends each number cell."""
        rows = self._body()
        if number_mark:
            rows = ([v + number_mark if isinstance(v, NumberCell) else v for v in r] for r in rows)
        return _Scan(_written(self.sheet, rows, folder), self.columns)

    def _body(self) -> Iterator[list[str]]:
        sheet, width, header = self.sheet, len(self.columns), self.header
        short: list[int] = []
        ends_in_a_lone_value = False
        for line, row, written in islice(_without_footer(sheet), self.start, None):
            if len(row) > width:
                raise Error(
                    f"{sheet}, line {line}: {len(row)} values, but only {width} columns. Quote "
                    f"values that hold {quoted(sheet.delimiter)}, or set --delimiter or --skip. "
                    "For a basket a line, use --layout lines."
                )
            is_data = row != header
            ends_in_a_lone_value = is_data and written == 1 and width > 1
            if is_data and written < width:
                short.append(line)
            if is_data:
                yield row + [""] * (width - len(row))
        if ends_in_a_lone_value and sheet.options.skip_footer is None:
            raise _footer_error(sheet, "a remark")
        if short:
            note(
                f"{sheet} has {counted(len(short), 'row')} of fewer than {width} values, the "
                f"first on line {short[0]}. The last columns were taken to be empty there."
            )


def _read(engine: Engine, sheets: Sequence[Sheet], request: Request, folder: Path) -> Dataset:
    first, *_ = [sheet for sheet in sheets if sheet.head]  # an empty one is refused here
    if request.shape == "lines" or (request.shape == "either" and _holds_baskets(first)):
        return _read_baskets(engine, sheets, request, folder)
    return _read_table(engine, sheets, request, folder)


def _holds_baskets(sheet: Sheet) -> bool:
    if sheet.is_named_as_baskets:
        return True
    if is_ragged := guesses.are_baskets(sheet.head, _title_rows(sheet)):
        note(f"{sheet} has rows of different lengths, so each is read as a basket.")
    return is_ragged


def _read_baskets(
    engine: Engine, sheets: Sequence[Sheet], request: Request, folder: Path
) -> Dataset:
    baskets = ([_ITEM_SEPARATOR.join(row.values)] for s in sheets for row in _without_footer(s))
    scan = _Scan(_written(sheets[0], baskets, folder), ["items"])
    lines = engine.query("sources/text_files", scans=[scan], columns=["items"])
    raw = engine.query("sources/split_lines", lines=lines, separator=_ITEM_SEPARATOR)
    columns = ["basket", "item"]
    request.choose(columns)
    as_typed = replace(request, verbatim="all")
    has_cells = isinstance(sheets[0], WorkbookSheet)
    return conversion.typed(engine, raw, columns, as_typed, has_cells=has_cells)


def _read_table(engine: Engine, sheets: Sequence[Sheet], request: Request, folder: Path) -> Dataset:
    grids = [_grid(sheet, request) for sheet in sheets]
    _require_same_columns(grids)
    wanted, used = request.choose(grids[0].columns), request.uses(grids[0].columns)
    has_cells = isinstance(sheets[0], WorkbookSheet)

    def load(scans: Sequence[_Scan | None]) -> Dataset:
        raw = engine.query("sources/text_files", scans=scans, columns=used)
        typed = conversion.typed(engine, raw, used, request, has_cells=has_cells)
        return replace(typed, columns={name: typed.columns[name] for name in wanted})

    # A parse error would abort a caller's transaction, and tidying finds those first.
    if not engine.in_callers_transaction and all(scans := [grid.as_it_is() for grid in grids]):
        with suppress(DataError):
            return load(scans)
    number_mark = engine.macro("sources/_spelling", "number_mark") if has_cells else None
    return load([grid.tidied(folder, number_mark) for grid in grids])


def _require_same_columns(grids: Sequence[_Grid]) -> None:
    first, *others = grids
    for grid in others:
        if set(map(folded, grid.columns)) != set(map(folded, first.columns)):
            raise Error(
                f"{grid.sheet} has the columns {listed(grid.columns)}, "
                f"but {first.sheet} has {listed(first.columns)}."
            )


def _grid(sheet: Sheet, request: Request) -> _Grid:
    grid = _with_wanted_columns(sheet, request)
    if grid.start:
        title = next(filter(None, sheet.head[0].values))
        note(f"Skipped {counted(grid.start, 'row')} above the header of {sheet}: {quoted(title)}.")
    if not sheet.options.no_header and looks_like_data(grid.columns):
        note(f"Took {listed(grid.columns, 4)} for column names. If that is data, add --no-header.")
    may_have_footer = sheet.options.skip_footer is None and len(sheet.head) > 1
    if may_have_footer and guesses.is_totals(sheet.last_line):
        raise _footer_error(sheet, "totals")
    return grid


def _with_wanted_columns(sheet: Sheet, request: Request) -> _Grid:
    """The header is the first row below any title, or else the one that has the job's columns."""
    likely = _Grid(sheet, _title_rows(sheet), request)
    try:
        request.choose(likely.columns)
    except Error:
        if not _is_start_given(sheet):
            for start in range(min(len(sheet.head), _ROWS_THAT_MAY_BE_THE_HEADER)):
                with suppress(Error):
                    request.choose((grid := _Grid(sheet, start, request)).columns)
                    return grid
        raise
    return likely


def _is_start_given(sheet: Sheet) -> bool:
    return sheet.options.skip is not None or sheet.options.no_header


def _title_rows(sheet: Sheet) -> int:
    return 0 if _is_start_given(sheet) else guesses.title_rows(sheet.head)


def _footer_error(sheet: Sheet, kind: str) -> Error:
    return Error(
        f"The last row of {sheet} looks like {kind}: {quoted(sheet.last_line[:60])}. "
        "Add --skip-footer 1 to leave it out, or --skip-footer 0 to keep it."
    )


def _without_footer(sheet: Sheet) -> Iterator[Row]:
    waiting: deque[Row] = deque()
    for row in sheet.rows():
        waiting.append(row)
        if len(waiting) > (sheet.options.skip_footer or 0):
            yield waiting.popleft()


def _written(sheet: Sheet, rows: Iterable[list[str]], folder: Path) -> Path:
    path = draft_in(folder)
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            # DuckDB takes the first line end for the file's own, even one inside quotes.
            file.write("\r\n")
            csv.writer(file, lineterminator="\r\n").writerows(rows)
    except OSError as error:
        raise Error(f"Cannot write a working copy of {sheet}: {error.strerror}.") from error
    return path
