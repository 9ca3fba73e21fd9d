"""Options for reading a source."""

from dataclasses import dataclass

from sqlmine.messages import Error, quoted
from sqlmine.options import Options, option


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    where: str | None = option(str, "Keep only the rows that meet this condition.", metavar="SQL")
    delimiter: str | None = option(
        str, "The character between values, or `tab` or `space`.", metavar="CHAR"
    )
    no_header: bool = option(bool, "The first row is data; columns are column1, column2, ...")
    skip: int | None = option(int, "Lines to skip at the top of the file.", least=0)
    skip_footer: int | None = option(
        int, "Rows to skip at the end of the file; 0 keeps one that looks like totals.", least=0
    )
    encoding: str | None = option(str, "The file's encoding, if not UTF-8.", metavar="NAME")
    decimal: str | None = option(
        str, "The decimal mark, where 1,234 could be either.", choices=(".", ",")
    )
    sheet: str | None = option(str, "The sheet of an xlsx workbook.", metavar="NAME")

    @property
    def separator(self) -> str | None:
        return {"tab": "\t", "\\t": "\t", "space": " "}.get(self.delimiter or "", self.delimiter)

    def check(self) -> None:
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise Error(f"--delimiter must be one character, not {quoted(self.delimiter)}.")
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            raise Error(
                f"Unknown --encoding {quoted(self.encoding)}. Try cp1252, latin-1 or utf-16."
            ) from None


@dataclass(frozen=True, kw_only=True)
class FeatureOptions(ReadOptions):
    features: tuple[str, ...] = option(
        str, "Use only this column.", repeats=True, metavar="COL", flag="--feature"
    )
    exclude_columns: tuple[str, ...] = option(
        str, "Leave this column out.", repeats=True, metavar="COL", flag="--exclude-column"
    )
    categories: tuple[str, ...] = option(
        str,
        "Treat this column's values as names, even if they look like numbers.",
        repeats=True,
        metavar="COL",
        flag="--category",
    )
