"""Options for reading a source."""

from collections.abc import Sequence

from sqlmine.messages import Error, quoted
from sqlmine.options import Options, Topic, option, options


def _all_of(conditions: Sequence[str]) -> str | None:
    if len(conditions) < 2:
        return next(iter(conditions), None)
    # A condition may end in a comment, so its bracket closes on the next line.
    return " AND ".join(f"({each}\n)" if "--" in each else f"({each})" for each in conditions)


def character(name: str | None) -> str | None:
    """One that may have been given by its name, as a shell makes it hard to type."""
    return {"tab": "\t", "\\t": "\t", "space": " ", "newline": "\n"}.get(name or "", name)


@options
class ReadOptions(Options):
    where: str | None = option(
        str,
        "Keep only the rows that meet this condition.",
        metavar="SQL",
        repeats=True,
        joined_by=_all_of,
    )
    delimiter: str | None = option(
        str, "The character between values, or `tab` or `space`.", metavar="CHAR", topic=Topic.FILES
    )
    quote: str | None = option(
        str,
        "The quotes around values; with `none` they are ordinary characters.",
        choices=("double", "single", "none"),
        topic=Topic.FILES,
    )
    no_header: bool = option(
        bool, "The first row is data; columns are column1, column2, ...", topic=Topic.FILES
    )
    header_rows: int | None = option(
        int, "Rows that the header takes up; 2 skips a row of units.", least=1, topic=Topic.FILES
    )
    skip: int | None = option(
        int, "Lines to skip at the top of the file.", least=0, topic=Topic.FILES
    )
    skip_footer: int | None = option(
        int,
        "Rows to skip at the end of the file; 0 keeps one that looks like totals.",
        least=0,
        topic=Topic.FILES,
    )
    encoding: str | None = option(
        str, "The file's encoding, if not UTF-8.", metavar="NAME", topic=Topic.FILES
    )
    decimal: str | None = option(
        str, "The decimal mark, where 1,234 could be either.", choices=(".", ","), topic=Topic.FILES
    )
    sheet: str | None = option(
        str, "The sheet of an xlsx workbook.", metavar="NAME", topic=Topic.FILES
    )

    @property
    def separator(self) -> str | None:
        return character(self.delimiter)

    @property
    def quote_mark(self) -> str | None:
        return {"single": "'", "none": None}.get(self.quote or "", '"')

    def check(self) -> None:
        if self.no_header:
            self.refuse(["header_rows"], "and --no-header cannot both be given")
        is_taken = self.separator in ('"', "\r", "\n", self.quote_mark)
        if self.separator is not None and (len(self.separator) != 1 or is_taken):
            raise Error(f"--delimiter must be one character, not {quoted(self.delimiter)}.")
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            raise Error(
                f"Unknown --encoding {quoted(self.encoding)}. Try cp1252, latin-1 or utf-16."
            ) from None


@options
class FeatureOptions(ReadOptions):
    features: tuple[str, ...] = option(
        str,
        "Use only this column.",
        repeats=True,
        metavar="COL",
        flag="--feature",
        topic=Topic.COLUMNS,
    )
    exclude_columns: tuple[str, ...] = option(
        str,
        "Leave this column out.",
        repeats=True,
        metavar="COL",
        flag="--exclude-column",
        topic=Topic.COLUMNS,
    )
    categories: tuple[str, ...] = option(
        str,
        "Treat this column's values as names, even if they look like numbers.",
        repeats=True,
        metavar="COL",
        flag="--category",
        topic=Topic.COLUMNS,
    )
