"""The file formats. To add one, write its reader and give its suffix a line in `FORMATS`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmine.engine import Engine
from sqlmine.messages import Error
from sqlmine.sources import parquet, records, text
from sqlmine.sources.dataset import Dataset
from sqlmine.sources.decoding import suffix_of
from sqlmine.sources.paths import Files
from sqlmine.sources.request import Request

_TEXT_OPTIONS = (
    "delimiter",
    "quote",
    "no_header",
    "header_rows",
    "skip",
    "skip_footer",
    "encoding",
)


@dataclass(frozen=True)
class Format:
    read: Callable[[Engine, Files, Request, Path], Dataset]
    """Its last argument is a folder for working copies, which is removed when it returns.

    The dataset's relation may have more columns than were asked for, for --where to use.
    """
    has_lines: bool = False
    """Whether it is rows of text, to which --skip, --no-header and the like apply."""
    has_sheets: bool = False


_TEXT = Format(text.read_delimited, has_lines=True)
_WORKBOOK = Format(text.read_workbooks, has_lines=True, has_sheets=True)
_JSON = Format(records.read)

FORMATS = {
    ".csv": _TEXT,
    ".tsv": _TEXT,
    ".txt": _TEXT,
    ".dat": _TEXT,
    ".basket": _TEXT,
    ".arff": _TEXT,
    ".xlsx": _WORKBOOK,
    ".xlsm": _WORKBOOK,
    ".xls": _WORKBOOK,
    ".ods": _WORKBOOK,
    ".json": _JSON,
    ".jsonl": _JSON,
    ".ndjson": _JSON,
    ".parquet": Format(parquet.read),
}


def read(engine: Engine, files: Files, request: Request) -> Dataset:
    """A file with any other suffix, or none, is read as text."""
    format, *others = {FORMATS.get(suffix_of(path), _TEXT) for path in files.paths}
    if others:
        raise Error(f"These files are of different formats: {files}.")
    refuse_other_options(request, has_lines=format.has_lines, has_sheets=format.has_sheets)
    with TemporaryDirectory(prefix="sqlmine-") as folder:
        return format.read(engine, files, request, Path(folder))


def refuse_other_options(
    request: Request, *, has_lines: bool = False, has_sheets: bool = False
) -> None:
    """Refuse the options that are meant for another kind of source."""
    if not has_sheets:
        request.options.refuse(["sheet"], "applies only to xlsx files")
    if not has_lines:
        request.options.refuse(_TEXT_OPTIONS, "applies only to text files")
        if request.shape == "lines":
            raise Error("--layout lines applies only to text files.")
