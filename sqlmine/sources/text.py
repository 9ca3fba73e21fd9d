"""Text files and workbooks: whether they hold a table, or a basket a line."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlmine.engine import Engine
from sqlmine.messages import folded, note
from sqlmine.sources import advice, arff, basket_lines, grids, guesses
from sqlmine.sources.dataset import Dataset
from sqlmine.sources.paths import Files
from sqlmine.sources.request import Request
from sqlmine.sources.sheets import Sheet, TextSheet
from sqlmine.sources.stops import UnsettledError
from sqlmine.sources.workbooks import WorkbookSheet


def read_delimited(engine: Engine, files: Files, request: Request, folder: Path) -> Dataset:
    sheets = [TextSheet(path, request.options, folder) for path in files.paths]
    if arff.is_arff(sheets[0]):
        return arff.read(engine, sheets, request, folder)
    sheets[0].require_known_quotes()
    return _read(engine, sheets, request, folder)


def read_workbooks(engine: Engine, files: Files, request: Request, folder: Path) -> Dataset:
    sheets = [WorkbookSheet(path, request.options) for path in files.paths]
    return _read(engine, sheets, request, folder)


def _read(engine: Engine, sheets: Sequence[Sheet], request: Request, folder: Path) -> Dataset:
    first, *_ = [sheet for sheet in sheets if sheet.head]  # an empty one is refused here
    if request.shape == "lines" or (request.shape == "either" and _holds_baskets(first, request)):
        return replace(basket_lines.read(engine, sheets, request, folder), is_lines=True)
    return grids.read(engine, sheets, request, folder)


def _holds_baskets(sheet: Sheet, request: Request) -> bool:
    """Rows of different lengths are baskets, unless something in them may be no item."""
    head, options = sheet.head, sheet.options
    if options.header_rows:
        return False
    if sheet.is_named_as_baskets or basket_lines.are_cells(sheet, may_have_header=True):
        return True
    has_columns = any({"basket", "item"} <= set(map(folded, row.values)) for row in head)
    if has_columns or len({row.width for row in head}) == 1:
        return False
    if guesses.is_table(head[grids.title_rows(sheet) :]) and not options.no_header:
        return False
    if options.no_header and guesses.are_regular(head) and not advice.share_items(head):
        return False
    starts_with_items = options.no_header or basket_lines.starts_with_a_basket(sheet)
    if not starts_with_items or guesses.are_keyed(head):
        problem = f"{sheet} has rows of different lengths, and not all its values look like items."
        raise UnsettledError(problem, advice.for_ragged_rows(head, request))
    note(f"{sheet} has rows of different lengths, so each is read as a basket.")
    return True
