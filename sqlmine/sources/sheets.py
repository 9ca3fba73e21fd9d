"""Text files and workbooks as rows of text: where they start, and what separates their values."""

import csv
import gzip
import io
import os
import re
import shutil
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, Any, Self

from sqlmine.messages import Error, folded, listed, quoted
from sqlmine.options.reading import ReadOptions

STANDARD_INPUT = Path("-")
LINE_SUFFIXES = (".dat", ".basket")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
LONGEST_ROW = 16_000_000

_DELIMITERS = "\t;|,"  # on a tie the comma loses: it may be a decimal mark
_HEAD_LINES = 200

Row = tuple[int, list[str]]
"""A line number, and the values there less any empty ones at the end."""


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def require_content(path: Path) -> None:
    if path.is_file() and path.stat().st_size == 0:
        raise Error(f"{quoted(path)} is empty.")


@dataclass(frozen=True)
class Sheet:
    source: Path
    path: Path
    """The content as a plain UTF-8 file: the source itself, if it is one."""
    options: ReadOptions
    folder: Path

    @classmethod
    def open(cls, source: Path, options: ReadOptions, folder: Path) -> Self:
        require_content(source)
        path = source
        is_plain = source.is_file() and source.suffix.lower() not in (".gz", *WORKBOOKS)
        if options.encoding or not is_plain:
            path = _draft(folder)
            with _reading(source, options), path.open("w", encoding="utf-8", newline="") as copy:
                if suffix_of(source) in WORKBOOKS:
                    csv.writer(copy).writerows(_workbook_rows(source, options.sheet))
                else:
                    with io.TextIOWrapper(_bytes(source), options.encoding or "utf-8") as text:
                        shutil.copyfileobj(text, copy)
        sheet = cls(source, path, options, folder)
        if not sheet.head:
            raise Error(f"{sheet} is empty.")
        return sheet

    def __str__(self) -> str:
        return "Standard input" if self.source == STANDARD_INPUT else quoted(self.source)

    def draft(self) -> Path:
        return _draft(self.folder)

    @cached_property
    def head_lines(self) -> list[str]:
        return list(islice(self._lines(), _HEAD_LINES))

    @cached_property
    def head(self) -> list[Row]:
        return list(islice(self.rows(), _HEAD_LINES))

    @cached_property
    def delimiter(self) -> str:
        """The one that splits the most lines: alike for a table, anyhow for baskets."""
        if suffix_of(self.source) in WORKBOOKS:
            return ","
        if self.options.separator:
            return self.options.separator
        holds_lines = suffix_of(self.source) in LINE_SUFFIXES

        def fit(delimiter: str) -> tuple[int, int]:
            rows = csv.reader(self.head_lines, delimiter=delimiter, skipinitialspace=True)
            widths = Counter(len(row) for row in rows if len(row) > 1)
            return widths.total(), max(widths.values(), default=0)

        fits = {delimiter: fit(delimiter) for delimiter in _DELIMITERS}
        best = max(fits, key=lambda delimiter: sum(fits[delimiter]))
        return best if fits[best][0] else " " if holds_lines else ","

    @cached_property
    def width(self) -> int:
        """The usual number of values in a row."""
        widths = Counter(len(values) for _, values in self.head)
        return max(widths, key=lambda width: (width > 1, widths[width], width))

    @cached_property
    def title_rows(self) -> int:
        """How many rows above the header hold too few values to be one."""
        if self.options.skip is not None or self.options.no_header or self.width == 1:
            return 0
        return next(
            index
            for index, (_, values) in enumerate(self.head)
            if len(values) >= self.width or 2 * sum(map(bool, values)) > self.width + 1
        )

    @property
    def holds_lines(self) -> bool:
        """Whether this is a basket a line: by its name, or because its rows are ragged."""
        rows = csv.reader(self.head_lines, delimiter=self.delimiter, skipinitialspace=True)
        widths = [len(row) for row in rows if any(map(str.strip, row))]
        body = widths[self.title_rows :]
        return suffix_of(self.source) in LINE_SUFFIXES or len(set(body if body[2:] else widths)) > 1

    @property
    def last_line(self) -> str:
        """The last line that holds a value."""
        with self.path.open("rb") as file:
            file.seek(max(0, self.path.stat().st_size - 65_536))
            tail = file.read().decode(errors="replace")
        return tail.rstrip(f'{self.delimiter}" \t\r\n').rpartition("\n")[2].rpartition("\r")[2]

    def rows(self) -> Iterator[Row]:
        """Every row that holds a value."""
        lines: Iterable[str] = self._lines()
        if self.delimiter == " ":
            lines = (line.strip() for line in lines)
        padded_quote = re.compile(f'(?<!")" +(?={re.escape(self.delimiter)}|$)')
        lines = (padded_quote.sub('"', line) if '" ' in line else line for line in lines)
        csv.field_size_limit(max(LONGEST_ROW, csv.field_size_limit()))
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = first = 1 + (self.options.skip or 0)
        try:
            for record in reader:
                values = [value.strip() for value in record]
                while values and not values[-1]:
                    values.pop()
                if values:
                    yield line, values
                line = first + reader.line_num
        except csv.Error as error:
            raise Error(
                f"{self}, line {line}: a quoted value is not closed properly ({error}). "
                'Write a quote inside one as "".'
            ) from error

    def _lines(self) -> Iterator[str]:
        with _reading(self.source, self.options), self.path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(islice(file, self.options.skip, None)):
                if "\0" in line:
                    raise Error(f"{self} is not UTF-8 text. If it is text, try --encoding utf-16.")
                # Excel's hint at the delimiter is no row.
                yield "\n" if number == 0 and re.fullmatch(r"sep=.\n", line) else line


def _draft(folder: Path) -> Path:
    return folder / f"{os.urandom(6).hex()}.csv"


def _bytes(source: Path) -> IO[bytes]:
    if source == STANDARD_INPUT:
        return sys.stdin.buffer
    opener: Any = gzip.open if source.suffix.lower() == ".gz" else open
    file: IO[bytes] = opener(source, "rb")
    return file


@contextmanager
def _reading(source: Path, options: ReadOptions) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        place = error.object[max(0, error.start - 20) : error.end + 10].decode("ascii", "replace")
        raise Error(
            f"{quoted(source)} is not {options.encoding or 'UTF-8'} text, near {quoted(place)}. "
            "Name its encoding: --encoding cp1252, or --encoding utf-16, are usual from Excel."
        ) from error
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise Error(f"Cannot read {quoted(source)}: {cause}.") from error


def _workbook_rows(path: Path, wanted: str | None) -> Iterator[list[object]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        names = [name for name in book.sheet_names if folded(name) == folded(wanted or name)]
        sheets = [book.get_sheet_by_name(name) for name in names]
    except CalamineError as error:
        raise Error(f"Cannot read {quoted(path)} as a workbook: {error}.") from error
    filled = [sheet for sheet in sheets if sheet.height]
    if len(filled) > 1 or not sheets:
        raise Error(f"Choose a --sheet of {quoted(path)}: {listed(book.sheet_names)}.")
    for row in filled[0].to_python(skip_empty_area=False) if filled else []:
        # A workbook holds every number as a float, so the code 7 arrives as 7.0.
        yield [int(v) if isinstance(v, float) and v.is_integer() else v for v in row]
