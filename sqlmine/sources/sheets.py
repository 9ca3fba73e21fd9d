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
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any, NamedTuple, Self

from sqlmine.messages import Error, folded, listed, quoted
from sqlmine.options.reading import ReadOptions
from sqlmine.sources.dataset import looks_like_data

STANDARD_INPUT = Path("-")
LINE_SUFFIXES = (".dat", ".basket")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
LONGEST_ROW = 16_000_000

_DELIMITERS = "\t;|,"  # on a tie the comma loses: it may be a decimal mark
_HEAD_LINES = 200
_BYTE_ORDER_MARKS = {b"\xef\xbb": "utf-8-sig", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}


class Row(NamedTuple):
    line: int
    values: list[str]
    """Less any empty ones at the end."""
    width: int
    """How many values were written, empty or not."""


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def require_content(path: Path) -> None:
    if path.is_file() and path.stat().st_size == 0:
        raise Error(f"{quoted(path)} is empty.")


def is_awkward(path: Path) -> bool:
    """Whether DuckDB may fail to find a file by this name."""
    name = str(path.absolute())
    return not name.isprintable() or (os.sep == "/" and "\\" in name)


def as_utf8(source: Path, options: ReadOptions, folder: Path, *, may_have_bom: bool = True) -> Path:
    """The content as a plain UTF-8 file: the source itself, if it is one, or else a copy."""
    require_content(source)
    path = _draft(folder)
    with _reading(source, options), path.open("w", encoding="utf-8", newline="") as copy:
        if suffix_of(source) in WORKBOOKS:
            csv.writer(copy).writerows(_workbook_rows(source, options.sheet))
            return path
        is_file = source != STANDARD_INPUT and source.is_file() and source.suffix.lower() != ".gz"
        with _decoded(source, options.encoding) as text:
            is_utf8 = text.encoding == "utf-8" or (text.encoding == "utf-8-sig" and may_have_bom)
            if is_file and is_utf8 and not is_awkward(source):
                return source
            shutil.copyfileobj(text, copy)
    return path


@dataclass(frozen=True)
class Sheet:
    source: Path
    path: Path
    """The content as a plain UTF-8 file."""
    options: ReadOptions
    folder: Path

    @classmethod
    def open(cls, source: Path, options: ReadOptions, folder: Path) -> Self:
        csv.field_size_limit(max(LONGEST_ROW, csv.field_size_limit()))
        sheet = cls(source, as_utf8(source, options, folder), options, folder)
        if not sheet.head:
            raise Error(f"{sheet} is empty.")
        return sheet

    def __str__(self) -> str:
        return "Standard input" if self.source == STANDARD_INPUT else quoted(self.source)

    def draft(self) -> Path:
        return _draft(self.folder)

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
        lines = list(islice(self._lines(), _HEAD_LINES))

        def fit(delimiter: str) -> tuple[int, int]:
            rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            widths = Counter(len(row) for row in rows if len(row) > 1)
            return widths.total(), max(widths.values(), default=0)

        fits = {delimiter: fit(delimiter) for delimiter in _DELIMITERS}
        best = max(fits, key=lambda delimiter: sum(fits[delimiter]))
        return best if fits[best][0] else " " if holds_lines else ","

    @cached_property
    def width(self) -> int:
        """The usual number of values in a row."""
        widths = Counter(len(row.values) for row in self.head)
        # A lone value may be a line of a title, so it counts for less.
        return max(widths, key=lambda width: (widths[width] * (3 if width > 1 else 1), width))

    @cached_property
    def title_rows(self) -> int:
        """How many rows stand above the header."""
        if self.options.skip is not None or self.options.no_header or self.width == 1:
            return 0
        start = next(
            index
            for index, (_, values, _) in enumerate(self.head)
            if len(values) >= self.width or sum(map(bool, values)) > max(2, self.width / 2)
        )
        return start + _is_title(self.head[start:])

    @property
    def holds_lines(self) -> bool:
        """Whether this is a basket a line: by its name, or because its rows are ragged."""
        if suffix_of(self.source) in LINE_SUFFIXES:
            return True
        if len({row.width for row in self.head}) == 1:
            return False
        # A few stray rows do not unmake a table, whose header, unlike a basket, never recurs.
        header, *body = self.head[self.title_rows :]
        alike = [row for row in body if row.width == body[len(body) // 2].width]
        recurs = any(set(filter(None, header.values)).intersection(row.values) for row in body)
        return recurs or len(alike) < 2 or 3 * len(alike) < 2 * len(body)

    def contains(self, text: bytes) -> bool:
        with self.path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
            # One byte is found twenty times as fast as several.
            return content.find(text[-1:]) >= 0 and content.find(text) >= 0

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
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = first = 1 + (self.options.skip or 0)
        try:
            for record in reader:
                values = [value.strip() for value in record]
                while values and not values[-1]:
                    values.pop()
                if values:
                    yield Row(line, values, len(record))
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
                if len(line) > LONGEST_ROW:
                    raise Error(f"{self} has a line of more than {LONGEST_ROW:,} characters.")
                # Excel's hint at the delimiter is no row.
                yield "\n" if number == 0 and re.fullmatch(r"sep=.\n", line) else line


def _draft(folder: Path) -> Path:
    return folder / f"{os.urandom(6).hex()}.csv"


def _is_title(rows: list[Row]) -> bool:
    """Whether the first row, though as full as a header, is set apart from a better one."""
    if len(rows) < 3:
        return False
    first, header, data = rows[:3]
    is_apart = first.width != header.width or (header.line - first.line > data.line - header.line)
    is_words = len(header.values) == data.width and not looks_like_data(header.values)
    return is_apart and is_words and looks_like_data(data.values)


def _decoded(source: Path, encoding: str | None) -> io.TextIOWrapper:
    opener: Any = gzip.open if source.suffix.lower() == ".gz" else open
    file: Any = sys.stdin.buffer if source == STANDARD_INPUT else opener(source, "rb")
    return io.TextIOWrapper(file, encoding or _BYTE_ORDER_MARKS.get(file.peek(2)[:2], "utf-8"))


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
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except CalamineError as error:
        raise Error(f"Cannot read {quoted(path)} as a workbook: {error}.") from error
    filled = [sheet for sheet in sheets if sheet.height]
    if len(filled) > 1 or not sheets:
        raise Error(f"Choose a --sheet of {quoted(path)}: {listed(book.sheet_names)}.")
    for row in filled[0].to_python(skip_empty_area=False) if filled else []:
        # A workbook holds every number as a float, so the code 7 arrives as 7.0.
        yield [int(v) if isinstance(v, float) and v.is_integer() else v for v in row]
