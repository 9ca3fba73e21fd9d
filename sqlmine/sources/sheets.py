"""A sheet is rows of text, whose layout is not yet known: a delimited file, or a workbook's."""

import csv
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from mmap import ACCESS_READ, mmap
from pathlib import Path

from sqlmine.messages import Error, quoted
from sqlmine.options.reading import ReadOptions
from sqlmine.sources import guesses
from sqlmine.sources.decoding import STANDARD_INPUT, as_utf8, reading, suffix_of
from sqlmine.sources.guesses import Row

LONGEST_ROW = 16_000_000

_BASKET_SUFFIXES = (".dat", ".basket")
_HEAD_LINES = 200
_TAIL_BYTES = 65_536
_EXCEL_DELIMITER_HINT = re.compile(r"sep=.[\r\n]+")


class Sheet(ABC):
    def __init__(self, source: Path, options: ReadOptions) -> None:
        self.source = source
        self.options = options

    def __str__(self) -> str:
        return "Standard input" if self.source == STANDARD_INPUT else quoted(self.source)

    @cached_property
    def head(self) -> list[Row]:
        """The first rows, which all guesses are made from."""
        if rows := list(islice(self.rows(), _HEAD_LINES)):
            return rows
        raise Error(f"{self} is empty.")

    @property
    def is_named_as_baskets(self) -> bool:
        return suffix_of(self.source) in _BASKET_SUFFIXES

    @property
    @abstractmethod
    def delimiter(self) -> str: ...

    @property
    @abstractmethod
    def last_line(self) -> str:
        """The last line that holds a value."""

    @property
    def plain_file(self) -> Path | None:
        """A file that DuckDB would split into the same values as `rows` does, if there is one."""
        return None

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """Every row that holds a value."""


class TextSheet(Sheet):
    def __init__(self, source: Path, options: ReadOptions, folder: Path) -> None:
        super().__init__(source, options)
        csv.field_size_limit(max(LONGEST_ROW, csv.field_size_limit()))
        self._utf8 = as_utf8(source, options.encoding, folder)

    @cached_property
    def delimiter(self) -> str:
        if self.options.separator:
            return self.options.separator
        lines = list(islice(self._lines(), _HEAD_LINES))
        return guesses.delimiter(lines) or (" " if self.is_named_as_baskets else ",")

    @property
    def last_line(self) -> str:
        with self._utf8.open("rb") as file:
            file.seek(max(0, self._utf8.stat().st_size - _TAIL_BYTES))
            tail = file.read().decode(errors="replace")
        return tail.rstrip(f'{self.delimiter}" \t\r\n').rpartition("\n")[2].rpartition("\r")[2]

    @property
    def plain_file(self) -> Path | None:
        # DuckDB would take a quote after two spaces for part of the value.
        return None if self.delimiter == " " or self._contains(b'  "') else self._utf8

    def rows(self) -> Iterator[Row]:
        lines: Iterable[str] = self._lines()
        if self.delimiter == " ":
            lines = (line.strip() for line in lines)
        padded_quote = re.compile(f'(?<!")" +(?={re.escape(self.delimiter)}|\r?$)')
        lines = (padded_quote.sub('"', line) if '" ' in line else line for line in lines)
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = first = 1 + (self.options.skip or 0)
        try:
            for record in reader:
                if (row := Row.of(line, [value.strip() for value in record])).values:
                    yield row
                line = first + reader.line_num
        except csv.Error as error:
            raise Error(
                f"{self}, line {line}: a quoted value is not closed properly ({error}). "
                'Write a quote inside one as "".'
            ) from error

    def _lines(self) -> Iterator[str]:
        encoding = self.options.encoding
        with (
            reading(self.source, encoding),
            self._utf8.open(encoding="utf-8-sig", newline="") as file,
        ):
            for number, line in enumerate(islice(file, self.options.skip, None)):
                if "\0" in line:
                    raise Error(f"{self} is not UTF-8 text. If it is text, try --encoding utf-16.")
                if len(line) > LONGEST_ROW:
                    raise Error(f"{self} has a line of more than {LONGEST_ROW:,} characters.")
                yield "\n" if number == 0 and _EXCEL_DELIMITER_HINT.fullmatch(line) else line

    def _contains(self, text: bytes) -> bool:
        with self._utf8.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
            # One byte is found twenty times as fast as several.
            return content.find(text[-1:]) >= 0 and content.find(text) >= 0
