"""Loads sheets that hold a table: finds its header, and checks that every row is one of its own."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from sqlmine.engine import DataError, Engine
from sqlmine.export import unguarded_name
from sqlmine.messages import Error, counted, folded, listed, note, quoted
from sqlmine.sources import advice, conversion, guesses, names
from sqlmine.sources.dataset import Dataset, looks_like_data
from sqlmine.sources.delimited import Scan, copied
from sqlmine.sources.guesses import Row
from sqlmine.sources.request import NoLayoutError, Request
from sqlmine.sources.sheets import HEAD_ROWS, Sheet, TextSheet
from sqlmine.sources.stops import Choice, UnsettledError
from sqlmine.sources.workbooks import NumberCell, WorkbookSheet

_ROWS_THAT_MAY_BE_THE_HEADER = 20


@dataclass(frozen=True)
class _Grid:
    """A sheet that holds a table, and the row of its head where that starts."""

    sheet: Sheet
    start: int
    request: Request

    @property
    def rows(self) -> list[Row]:
        """The first ones, from the header on."""
        return self.sheet.head[self.start :]

    @property
    def header(self) -> list[str] | None:
        return None if self.sheet.options.no_header else self.rows[0].values

    @property
    def is_wide(self) -> bool:
        """Whether rows may be of any length."""
        return self.request.shape == "wide"

    @cached_property
    def columns(self) -> list[str]:
        width = self.rows[0].width if self.header else max(row.width for row in self.rows)
        if self.is_wide:
            width = self.sheet.widest
        given = dict(enumerate(self.header or []))
        written = [normalize("NFC", given.get(i) or f"column{i + 1}") for i in range(width)]
        if isinstance(self.sheet, TextSheet):
            written = [unguarded_name(name) for name in written]
        return names.told_apart(written, self.request)

    @property
    def width_in_use(self) -> int:
        """The columns beyond it have no name, and in the first rows no value."""
        return min(len(self.columns), max(len(row.values) for row in self.rows))

    def as_it_is(self) -> Scan | None:
        """The file itself, unless something rules out reading it so."""
        sheet, options = self.sheet, self.sheet.options
        is_only_the_table = self.rows[0].line == 1 and options.header_rows in (None, 1)
        if is_only_the_table and sheet.delimiter != " " and (path := sheet.plain_file):
            header = self.header and self.header + [""] * (len(self.columns) - len(self.header))
            return Scan(path, self.columns, sheet.delimiter, options.quote_mark, header)
        return None

    def tidied(self, folder: Path, number_mark: str | None) -> Scan:
        """A copy of the table's rows alone, in which `number_mark` ends each number cell."""
        rows = self._body()
        if number_mark:
            rows = ([v + number_mark if isinstance(v, NumberCell) else v for v in r] for r in rows)
        return copied(self.sheet, rows, self.columns, folder)

    def _body(self) -> Iterator[list[str]]:
        sheet, width, header = self.sheet, len(self.columns), self.header
        least = 0 if self.is_wide else self.width_in_use
        has_ids = self.is_wide and guesses.are_figures(guesses.column(self.rows[1:-1], 0))
        short: list[int] = []
        ends_in_a_lone_value = False
        first = self.start + (sheet.options.header_rows or 0)
        for line, row, written in islice(sheet.body(), first, None):
            if len(row) > width:
                raise self._too_long(line, row)
            is_data = row != header
            is_lone = is_data and written == 1
            ends_in_a_lone_value = is_lone and (least > 1 or (has_ids and guesses.is_word(row[0])))
            if is_data and written < least:
                short.append(line)
            if is_data:
                yield row + [""] * (width - len(row))
        if ends_in_a_lone_value and sheet.options.skip_footer is None:
            raise sheet.footer_stop("a remark")
        if short:
            note(
                f"{sheet} has {counted(len(short), 'row')} of fewer than {least} values, the "
                f"first on line {short[0]}. The last columns were taken to be empty there."
            )

    def _too_long(self, line: int, row: list[str]) -> Error:
        may_be_baskets = self.request.takes_layout and not guesses.are_regular(self.rows)
        return UnsettledError(
            f"{self.sheet}, line {line}: {len(row)} values, but only {len(self.columns)} columns. "
            f"Quote values that hold {quoted(self.sheet.delimiter)}, or set --delimiter or --skip.",
            advice.for_ragged_rows(self.rows, self.request) if may_be_baskets else [],
        )


def read(engine: Engine, sheets: Sequence[Sheet], request: Request, folder: Path) -> Dataset:
    grids = [_checked(_with_wanted_columns(sheet, request)) for sheet in sheets]
    _require_same_columns(grids)
    first = grids[0]
    wanted, used = request.choose(first.columns), request.uses(first.columns)
    spare = [
        c for c in first.columns[first.width_in_use :] if c in used and not request.names_it(c)
    ]
    has_cells = isinstance(first.sheet, WorkbookSheet)

    def load(scans: Sequence[Scan | None]) -> Dataset:
        raw = engine.query("sources/text_files", scans=scans, columns=used)
        asked = replace(request, keep=None) if spare else request
        typed = conversion.typed(engine, raw, used, asked, has_cells=has_cells)
        typed = replace(typed, columns={name: typed.columns[name] for name in wanted})
        return _without_empty(engine, typed, spare)

    # A parse error would abort a caller's transaction, and tidying finds those first.
    if not engine.in_callers_transaction and all(scans := [grid.as_it_is() for grid in grids]):
        with suppress(DataError):
            return load(scans)
    number_mark = engine.macro("sources/_spelling", "number_mark") if has_cells else None
    return load([grid.tidied(folder, number_mark) for grid in grids])


def title_rows(sheet: Sheet) -> int:
    return 0 if _is_start_given(sheet) else guesses.title_rows(sheet.head)


def _is_start_given(sheet: Sheet) -> bool:
    return sheet.options.skip is not None or sheet.options.no_header


def _without_empty(engine: Engine, data: Dataset, spare: Sequence[str]) -> Dataset:
    """Delimiters at the ends of the lines make no columns."""
    if not spare:
        return data
    [counts] = engine.rows(
        f"SELECT {', '.join(f'count({engine.name(c)})' for c in spare)} FROM {data}"
    )
    empty = [column for column, count in zip(spare, counts, strict=True) if not count]
    if not empty:
        return data
    rows = data.relation.select(f"* EXCLUDE ({', '.join(map(engine.name, empty))})")
    columns = {name: kind for name, kind in data.columns.items() if name not in empty}
    return replace(data, relation=rows, columns=columns)


def _require_same_columns(grids: Sequence[_Grid]) -> None:
    first, *others = grids
    for grid in others:
        if set(map(folded, grid.columns)) != set(map(folded, first.columns)):
            raise Error(
                f"{grid.sheet} has the columns {listed(grid.columns)}, "
                f"but {first.sheet} has {listed(first.columns)}."
            )


def _with_wanted_columns(sheet: Sheet, request: Request) -> _Grid:
    """The header is the first row below any title, or else the one that has the job's columns."""
    likely = _Grid(sheet, title_rows(sheet), request)
    try:
        request.choose(likely.columns)
    except Error as error:
        starts = 0 if _is_start_given(sheet) else min(len(sheet.head), _ROWS_THAT_MAY_BE_THE_HEADER)
        for start in range(starts):
            with suppress(Error):
                request.choose((grid := _Grid(sheet, start, request)).columns)
                return grid
        if len(likely.columns) == 1 and advice.may_be_spaced(likely.rows, request):
            choices = [Choice("spaces separate the columns", {"delimiter": "space"})]
            raise UnsettledError(f"{sheet} has only one column.", choices) from error
        if isinstance(error, NoLayoutError):
            raise advice.for_sheet(likely.rows, likely.columns, request) from None
        raise
    return likely


def _checked(grid: _Grid) -> _Grid:
    """Stop at a row that may be other than it is taken for."""
    sheet, options, rows = grid.sheet, grid.sheet.options, grid.rows
    if grid.header and options.header_rows is None:
        _require_plain_header(grid)
    body = rows[(options.header_rows or 1) if grid.header else 0 :]
    if options.skip_footer is None and len(rows) > 1:
        are_all = len(sheet.head) < HEAD_ROWS
        if guesses.is_totals(sheet.last_values, body[:-1], are_all=are_all):
            raise sheet.footer_stop("totals")
    _note_subtotals(grid, body[:-1] if options.skip_footer == 0 else body)
    if grid.start:
        title = next(filter(None, sheet.head[0].values))
        note(f"Skipped {counted(grid.start, 'row')} above the header of {sheet}: {quoted(title)}.")
    return grid


def _note_subtotals(grid: _Grid, rows: Sequence[Row]) -> None:
    for row in rows:
        column, label = next(
            (pair for pair in zip(grid.columns, row.values, strict=False) if pair[1]), ("", "")
        )
        if guesses.names_totals(label) and not grid.request.filters_on(column):
            note(
                f"{grid.sheet}, line {row.line}: the row with {quoted(label)} in {quoted(column)} "
                "counts like any other. If it is a subtotal, leave such rows out with --where."
            )
            return


def _require_plain_header(grid: _Grid) -> None:
    request, rows = grid.request, grid.rows
    if not request.names and guesses.starts_with_data(rows):
        choices = [
            Choice("there is no header", {"no_header": True}),
            Choice("these are the names of the columns", {"header_rows": 1}),
        ]
        if request.shape == "either" and guesses.share_items(rows):
            choices.insert(0, advice.LINES)
        problem = f"The first row of {grid.sheet} looks like data: {listed(rows[0].values, 4)}."
        raise UnsettledError(problem, choices)
    if guesses.has_units(rows):
        units = listed(filter(None, rows[1].values), 4)
        raise UnsettledError(
            f"{grid.sheet}, line {rows[1].line}: {units} looks like a row of units.",
            [
                Choice("it belongs to the header", {"header_rows": 2}),
                Choice("it is data", {"header_rows": 1}),
            ],
        )
    if looks_like_data(grid.columns) and not grid.is_wide:
        note(f"Took {listed(grid.columns, 4)} for column names. If that is data, add --no-header.")
