"""Hands rows of text to DuckDB: a clean file as it is, and any other as a tidy working copy."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sqlmine.messages import Error
from sqlmine.sources.decoding import draft_in
from sqlmine.sources.paths import literal_pattern
from sqlmine.sources.sheets import LONGEST_ROW, Sheet

# DuckDB gives each thread 16 of the longest rows, so a generous limit would leave threads idle.
_LONGEST_CLEAN_ROW = 500_000
_SPARE_BYTES = 100


@dataclass(frozen=True)
class Scan:
    """How DuckDB is to read one file; see sql/sources/text_files.sql."""

    path: Path
    columns: list[str]
    delimiter: str = ","
    quote: str | None = '"'
    header: list[str] | None = None
    row_limit: int = _LONGEST_CLEAN_ROW

    @property
    def pattern(self) -> str:
        return literal_pattern(self.path)

    @property
    def longest_row(self) -> int:
        return min(self.row_limit, self.path.stat().st_size + _SPARE_BYTES)


def copied(sheet: Sheet, rows: Iterable[list[str]], columns: list[str], folder: Path) -> Scan:
    path = draft_in(folder)
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            # DuckDB takes the first line end for the file's own, even one inside quotes.
            file.write("\r\n")
            csv.writer(file, lineterminator="\r\n").writerows(rows)
    except OSError as error:
        raise Error(f"Cannot write a working copy of {sheet}: {error.strerror}.") from error
    return Scan(path, columns, row_limit=LONGEST_ROW)
