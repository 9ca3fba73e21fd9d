"""A sheet is rows of text, whose layout is not yet known: a delimited file, or a workbook's."""

import csv
import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, islice
from mmap import ACCESS_READ, mmap
from pathlib import Path

from sqlmine.messages import Error, quoted
from sqlmine.options.reading import ReadOptions
from sqlmine.sources import guesses
from sqlmine.sources.decoding import STANDARD_INPUT, as_utf8, draft_in, reading, suffix_of
from sqlmine.sources.guesses import Row
from sqlmine.sources.stops import Choice, UnsettledError

LONGEST_ROW = 16_000_000
HEAD_ROWS = 200

_BASKET_SUFFIXES = (".dat", ".basket")
_TAIL_BYTES = 65_536
_EXCEL_DELIMITER_HINT = re.compile(r"sep=.[\r\n]+")
# Programs that write these seldom quote, so a value may just happen to start with a quote.
_SELDOM_QUOTED = "\t|"
_NO_QUOTES = Choice("quotes are ordinary characters", {"quote": "none"})


class Sheet(ABC):
    delimiter = ","

    def __init__(self, source: Path, options: ReadOptions) -> None:
        self.source = source
        self.options = options

    def __str__(self) -> str:
        return "Standard input" if self.source == STANDARD_INPUT else quoted(self.source)

    @cached_property
    def head(self) -> list[Row]:
        """The first rows, which all guesses are made from."""
        if rows := list(islice(self.body(), HEAD_ROWS)):
            return rows
        raise Error(f"{self} is empty.")

    @property
    def is_named_as_baskets(self) -> bool:
        return suffix_of(self.source) in _BASKET_SUFFIXES

    @property
    def plain_file(self) -> Path | None:
        """A file that DuckDB would split into the same values as `body` does, if there is one."""
        return None

    @property
    def last_values(self) -> list[str]:
        return deque(self.rows(), maxlen=1)[0].values

    @property
    def widest(self) -> int:
        """No row has more values."""
        return max(row.width for row in self.rows())

    def body(self) -> Iterator[Row]:
        """The rows above the footer."""
        waiting: deque[Row] = deque()
        for row in self.rows():
            waiting.append(row)
            if len(waiting) > (self.options.skip_footer or 0):
                yield waiting.popleft()

    def footer_stop(self, kind: str) -> Error:
        last = quoted(self.delimiter.join(self.last_values)[:60])
        return UnsettledError(
            f"The last row of {self} looks like {kind}: {last}.",
            [Choice("it is", {"skip_footer": 1}), Choice("it is data", {"skip_footer": 0})],
        )

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """Every row that holds a value."""


class TextSheet(Sheet):
    def __init__(self, source: Path, options: ReadOptions, folder: Path) -> None:
        super().__init__(source, options)
        csv.field_size_limit(max(LONGEST_ROW, csv.field_size_limit()))
        self._utf8 = as_utf8(source, options.encoding, folder)
        self.first_lines = list(islice(self.lines(), HEAD_ROWS))
        found = options.separator or guesses.delimiter(self.first_lines, options.quote_mark)
        self.delimiter = found or (" " if self.is_named_as_baskets else ",")
        if options.no_header or self.is_named_as_baskets:
            return
        if not found and guesses.are_lined_up(self.first_lines):
            tabbed = (guesses.WIDE_GAP.sub("\t", line.strip()) + "\n" for line in self.lines())
            self._rewrite(tabbed, "\t", folder)
        elif (gap := found or " ") in " \t" and guesses.have_row_names(self.first_lines, gap):
            self._rewrite(chain([f"row_names{gap}"], self.lines()), gap, folder)

    def _rewrite(self, lines: Iterable[str], delimiter: str, folder: Path) -> None:
        """Go on with a copy that is an ordinary table, in which each line keeps its number."""
        path = draft_in(folder)
        with reading(self.source), path.open("w", encoding="utf-8", newline="") as copy:
            copy.writelines(chain(["\n" * (self.options.skip or 0)], lines))
        self._utf8, self.delimiter = path, delimiter

    def require_known_quotes(self) -> None:
        if self.options.quote is None and guesses.has_single_quotes(self.head):
            raise UnsettledError(
                f"{self} has values in single quotes.",
                [
                    Choice("the quotes only enclose them", {"quote": "single"}),
                    Choice("the quotes are part of them", {"quote": "double"}),
                ],
            )

    @property
    def last_values(self) -> list[str]:
        with self._content() as content:
            tail = content[-_TAIL_BYTES:].decode(errors="replace")
        lines = re.split(r"[\r\n]", tail)
        last = next((line for line in lines[::-1] if line.strip(f'{self.delimiter}" \t')), "")
        [values] = guesses.split([last], self.delimiter, self.options.quote_mark)
        return Row.of(0, [value.strip() for value in values]).values

    @property
    def widest(self) -> int:
        if self.has_quotes or self.delimiter == " ":
            return super().widest
        return 1 + max(line.count(self.delimiter) for line in self.lines())

    @cached_property
    def has_quotes(self) -> bool:
        quote = self.options.quote_mark
        return quote is not None and self.contains(quote)

    @property
    def plain_file(self) -> Path | None:
        has_hint = self.first_lines[:1] == ["\n"]
        if self.options.skip or self.options.skip_footer or has_hint:
            return None
        # DuckDB would take a quote after two spaces for part of the value.
        if self.has_quotes and (self.contains(f"  {self.options.quote_mark}") or self._may_merge):
            return None
        return self._utf8

    def rows(self) -> Iterator[Row]:
        quote = self.options.quote_mark
        lines: Iterable[str] = self.lines()
        if self.delimiter == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        if quote:
            mark, end = re.escape(quote), re.escape(self.delimiter)
            padded_quote = re.compile(f"(?<!{mark})({mark}) +(?={end}|\r?$)")
            if self.delimiter != " ":
                lines = (padded_quote.sub(r"\1", x) if f"{quote} " in x else x for x in lines)
        reader = guesses.split(lines, self.delimiter, quote, strict=True)
        line = first = 1 + (self.options.skip or 0)
        try:
            for record in reader:
                if first + reader.line_num > line + 1:
                    self._require_one_row(record, line)
                if (row := Row.of(line, [value.strip() for value in record])).values:
                    yield row
                line = first + reader.line_num
        except csv.Error as error:
            raise UnsettledError(
                f"{self}, line {line}: a quoted value is not closed properly ({error}). "
                f"A quote inside one is written twice, as {quote}{quote}.",
                [_NO_QUOTES],
            ) from error

    def lines(self) -> Iterator[str]:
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

    def contains(self, text: str) -> bool:
        with self._content() as content:
            # One byte is found twenty times as fast as several.
            return content.find(text.encode()[-1:]) >= 0 and content.find(text.encode()) >= 0

    @property
    def _doubts_quotes(self) -> bool:
        return self.options.quote is None and self.delimiter in _SELDOM_QUOTED

    @property
    def _may_merge(self) -> bool:
        """Whether a doubtful quote runs past the end of its line."""
        if not self._doubts_quotes:
            return False
        starts = (re.escape(self.delimiter).encode(), b"\n", b"\r")
        with self._content() as content:
            return any(re.search(s + rb'"(?:[^"\r\n]++|"")*+[\r\n]', content) for s in starts)

    def _require_one_row(self, record: list[str], line: int) -> None:
        """A record of several lines is in doubt if each of them would be a whole row."""
        lines = filter(None, re.split(r"[\r\n]", self.delimiter.join(record)))
        widths = {each.count(self.delimiter) + 1 for each in lines}
        if self._doubts_quotes and len(record) > 1 and widths == {len(record)}:
            raise UnsettledError(
                f"{self}, line {line}: a quote joins lines that look like rows of their own.",
                [_NO_QUOTES, Choice("the lines are one value", {"quote": "double"})],
            )

    @contextmanager
    def _content(self) -> Iterator[mmap]:
        with self._utf8.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
            yield content
