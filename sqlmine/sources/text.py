"""Text files and workbooks: whether they hold a table, or a basket a line."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlmine.engine import Engine
from sqlmine.messages import folded, note, quoted
from sqlmine.sources import advice, arff, basket_lines, grids, guesses
from sqlmine.sources.dataset import Dataset
from sqlmine.sources.paths import Files
from sqlmine.sources.request import Request
from sqlmine.sources.sheets import Sheet, TextSheet
from sqlmine.sources.stops import Choice, UnsettledError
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
    if request.shape in ("lines", "either") and isinstance(first, TextSheet):
        _require_no_ids(first)
    if request.shape == "lines" or (request.shape == "either" and not _holds_a_table(first)):
        _require_no_comments(first)
        if request.shape == "lines" or _holds_baskets(first, request):
            return replace(basket_lines.read(engine, sheets, request, folder), is_lines=True)
    return grids.read(engine, sheets, request, folder)


def _holds_a_table(sheet: Sheet) -> bool:
    """Whether it plainly does: it has the usual columns, or several under a header."""
    head, options = sheet.head, sheet.options
    if options.header_rows or sheet.is_named_as_baskets:
        return bool(options.header_rows)
    if any({"basket", "item"} <= set(map(folded, row.values)) for row in head):
        return True
    rows = head[grids.title_rows(sheet) :]
    if rows[0].width == 1 or options.no_header or not guesses.is_table(rows):
        return False
    is_ragged = len({row.width for row in rows}) > 1
    return not (is_ragged and guesses.share_items(rows) and not guesses.heads_figures(rows))


def _require_no_ids(sheet: Sheet) -> None:
    if not sheet.options.delimiter and (mark := guesses.mark_after_ids(sheet.head)):
        apart = {"layout": None, "no_header": True, "delimiter": mark, "item": "column2"}
        raise UnsettledError(
            f"Each line of {sheet} starts like {quoted(sheet.head[0].values[0][:60])}.",
            [
                Choice(f"an id stands before the {quoted(mark)}", apart),
                Choice("all of that is an item", {"layout": "lines", "delimiter": sheet.delimiter}),
            ],
        )


def _require_no_comments(sheet: Sheet) -> None:
    comments, head = guesses.comment_rows(sheet.head), sheet.head
    if comments and sheet.options.skip is None and not guesses.recurs(head[0], head[comments:]):
        raise UnsettledError(
            f"{sheet} starts with {quoted(head[0].values[0][:60])}.",
            [
                Choice("that is a comment", {"skip": head[comments].line - 1}),
                Choice("it is not", {"skip": 0}),
            ],
        )


def _holds_baskets(sheet: Sheet, request: Request) -> bool:
    """Rows of different lengths are baskets, unless something in them may be no item."""
    head, options = sheet.head, sheet.options
    if sheet.is_named_as_baskets or basket_lines.starts_with_a_list(sheet):
        return True
    if len({row.width for row in head}) == 1:
        return False
    if options.no_header and guesses.are_regular(head) and not guesses.share_items(head):
        return False
    starts_with_items = options.no_header or basket_lines.starts_with_a_basket(sheet)
    if not starts_with_items or guesses.are_keyed(head):
        problem = f"{sheet} has rows of different lengths, and not all its values look like items."
        raise UnsettledError(problem, advice.for_ragged_rows(head, request))
    note(f"{sheet} has rows of different lengths, so each is read as a basket.")
    return True
