"""One sheet of a workbook, as rows of text in which a number cell is still known for a number."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sqlmine.messages import Error, counted, folded, listed, note, quoted
from sqlmine.options.reading import ReadOptions
from sqlmine.sources.decoding import reading, require_content
from sqlmine.sources.guesses import Row
from sqlmine.sources.sheets import Sheet

# Up to here a whole number has one meaning as text; see `whole` in sql/sources/_spelling.sql.
_LARGEST_WHOLE = 10**18 - 1

_Place = tuple[int, int]


class NumberCell(str):
    """A number that as text, such as 1.234, could be taken for another."""

    __slots__ = ()


class WorkbookSheet(Sheet):
    def __init__(self, source: Path, options: ReadOptions) -> None:
        super().__init__(source, options)
        require_content(source)
        with reading(source):
            cells = _cells(source, options.sheet)
        numbered = list(enumerate(cells, 1))[options.skip :]
        self._blank_errors(numbered)
        rows = (Row.of(line, list(map(_as_text, row))) for line, row in numbered)
        self._rows = [row for row in rows if row.values]

    def rows(self) -> Iterator[Row]:
        return iter(self._rows)

    def _blank_errors(self, rows: list[tuple[int, list[Any]]]) -> None:
        from python_calamine import CellError

        errors = []
        for line, row in rows:
            for place, cell in enumerate(row):
                if isinstance(cell, CellError):
                    errors.append(f"{quoted(cell.value)} in row {line:,}, column {place + 1}")
                    row[place] = ""
        if errors:
            note(f"Took {counted(len(errors), 'error cell')} of {self} for empty, as {errors[0]}.")


def _cells(path: Path, wanted: str | None) -> list[list[Any]]:
    """The cells of the sheet that is wanted, or else of the only visible one that has any."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_path(path)
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        names = [n for n in book.sheet_names if folded(n) == folded(wanted)] if wanted else visible
        shows_merges = path.suffix.lower() != ".ods"
        sheets = [book.get_sheet_by_name(name, load_merged_cells=shows_merges) for name in names]
    except CalamineError as error:
        raise Error(f"Cannot read {quoted(path)} as a workbook: {error}.") from error
    filled = [sheet for sheet in sheets if sheet.height]
    may_be_hidden = not filled and not wanted and visible != book.sheet_names
    if len(filled) > 1 or not sheets or may_be_hidden:
        raise Error(f"Choose a --sheet of {quoted(path)}: {listed(book.sheet_names)}.")
    if not filled:
        return []
    cells = filled[0].to_python(skip_empty_area=False, preserve_errors=True)
    merged = filled[0].merged_cell_ranges if shows_merges else None
    if count := _fill_down(cells, merged or []):
        note(f"Filled {counted(count, 'cell')} of {quoted(path)} from the merged cell above.")
    return cells


def _fill_down(cells: list[list[Any]], merged: Iterable[tuple[_Place, _Place]]) -> int:
    """A merged cell belongs to each row beside it. Filling it sideways would repeat an item."""
    count = 0
    for (top, left), (bottom, _) in merged:
        for row in cells[top + 1 : bottom + 1]:
            if (
                row[left : left + 1] == [""]
                and cells[top][left] != ""
                and any(c != "" for c in row)
            ):
                row[left] = cells[top][left]
                count += 1
    return count


def _as_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell).strip()
    if not cell.is_integer():
        return NumberCell(cell)
    # A workbook holds every number as a float, so the code 7 arrives as 7.0.
    return str(int(cell)) if abs(cell) <= _LARGEST_WHOLE else NumberCell(int(cell))
