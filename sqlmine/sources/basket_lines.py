"""Loads sheets that hold a basket a line, as the columns basket and item."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from sqlmine.engine import DataError, Engine, Relation
from sqlmine.messages import note, quoted
from sqlmine.sources import cells, conversion, guesses
from sqlmine.sources.dataset import Dataset
from sqlmine.sources.delimited import Scan, copied
from sqlmine.sources.guesses import WHOLE_LINE, Row
from sqlmine.sources.request import Request
from sqlmine.sources.sheets import Sheet, TextSheet
from sqlmine.sources.stops import Choice, UnsettledError
from sqlmine.sources.workbooks import WorkbookSheet

_COLUMNS = ["basket", "item"]
# Within so many baskets, some item of the first one is bought again.
_ROWS_TO_RECUR_IN = 20_000
_ROWS_THAT_SHOW_A_HEADER = 10


def read(engine: Engine, sheets: Sequence[Sheet], request: Request, folder: Path) -> Dataset:
    request.choose(_COLUMNS)
    first = sheets[0]
    are_single_cells = bool(request.item_separator) or cells.look_like_lists(_single_values(first))
    if not are_single_cells:
        _check_for_surprises(first, request)

    def typed(lines: Relation) -> Dataset:
        as_typed = replace(request, verbatim="all")
        has_cells = isinstance(first, WorkbookSheet)
        return conversion.typed(engine, lines, _COLUMNS, as_typed, has_cells=has_cells)

    def rows_of(scan: Scan) -> Relation:
        return engine.query("sources/text_files", scans=[scan], columns=["items"])

    def split_at(separator: str, scan: Scan) -> Relation:
        context = {"separator": separator, "separator_code": ord(separator)}
        return engine.query("sources/split_lines", lines=rows_of(scan), **context)

    # A parse error would abort a caller's transaction, and tidying finds those first.
    is_direct = len(sheets) == 1 and not are_single_cells and not engine.in_callers_transaction
    if is_direct and (path := _unquoted_file(first)):
        with suppress(DataError):
            return typed(split_at(first.delimiter, Scan(path, ["items"], WHOLE_LINE, quote=None)))
    joint = first.delimiter if are_single_cells else WHOLE_LINE
    baskets = ([joint.join(row.values)] for sheet in sheets for row in sheet.body())
    scan = copied(first, baskets, ["items"], folder)
    if are_single_cells:
        return typed(cells.as_lines(engine, rows_of(scan), "items", request))
    return typed(split_at(WHOLE_LINE, scan))


def _single_values(sheet: Sheet) -> list[str]:
    """The first lines, if no delimiter was given or found in them."""
    if sheet.options.delimiter or any(len(row.values) > 1 for row in sheet.head):
        return []
    return [row.values[0] for row in sheet.head]


def starts_with_a_list(sheet: Sheet) -> bool:
    """Whether a lone column lists items, with no header above them."""
    lines = _single_values(sheet)
    if lines and cells.look_like_lists(lines):
        first, *others = (Row.of(0, cells.pieces(line)) for line in lines)
        return sheet.options.no_header or guesses.recurs(first, others)
    words = [Row.of(0, line.split()) for line in lines]
    is_spaced = isinstance(sheet, TextSheet) and guesses.share_items(words)
    return is_spaced and not sheet.options.no_header and guesses.recurs(words[0], words[1:])


def starts_with_a_basket(sheet: Sheet) -> bool:
    """The names in a header or a title, unlike the items in a basket, do not come again."""
    if guesses.heads_figures(sheet.head):
        return False
    return guesses.recurs(sheet.head[0], islice(sheet.rows(), 1, _ROWS_TO_RECUR_IN))


def _check_for_surprises(sheet: Sheet, request: Request) -> None:
    head, options = sheet.head, sheet.options
    spaced = next((line for line in _single_values(sheet) if " " in line), None)
    if spaced and isinstance(sheet, TextSheet):
        choices = [
            Choice("spaces separate the items", {"layout": "lines", "delimiter": "space"}),
            Choice("each line is one item", {"layout": "lines", "delimiter": ","}),
        ]
        if request.is_kept:
            choices.append(Choice("it is a column under a header", {"header_rows": 1}))
        raise UnsettledError(f"{sheet} has lines such as {quoted(spaced[:60])}.", choices)
    last = sheet.last_values
    has_sums = guesses.are_figures([value for value in last[1:] if value]) or ":" in "".join(
        last[:1]
    )
    if options.skip_footer is None and has_sums and guesses.is_totals(last, [], are_all=False):
        raise sheet.footer_stop("totals")
    is_telling = options.skip is None and len(head) >= _ROWS_THAT_SHOW_A_HEADER
    if is_telling and not starts_with_a_basket(sheet):
        first = quoted(sheet.delimiter.join(head[0].values)[:60])
        note(f"Took {first} for a basket. If it is a header, add --skip {head[0].line}.")


def _unquoted_file(sheet: Sheet) -> Path | None:
    """A file whose every delimiter separates two items."""
    if not isinstance(sheet, TextSheet) or sheet.has_quotes:
        return None
    return None if sheet.delimiter == " " and sheet.contains("\t") else sheet.plain_file
