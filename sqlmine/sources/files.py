"""Finds the files that a source names, and hands each format to its reader."""

import glob
import shutil
from collections.abc import Sequence
from itertools import starmap
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmine.engine import DataError, Engine, Relation
from sqlmine.messages import Error, listed, note, quoted
from sqlmine.options.reading import ReadOptions
from sqlmine.sources import sheets, text
from sqlmine.sources.dataset import Dataset
from sqlmine.sources.request import Request
from sqlmine.store import Store
from sqlmine.store.base import is_query

TEXT_OPTIONS = ("delimiter", "no_header", "skip", "skip_footer", "encoding")

# Formats that carry their own types: suffix, and the dialect macro that reads it.
_TYPED_FORMATS = {".parquet": "parquet", ".json": "json", ".jsonl": "json", ".ndjson": "json"}
_SUFFIXES = {".csv", ".tsv", ".txt", *sheets.LINE_SUFFIXES, *sheets.WORKBOOKS, *_TYPED_FORMATS}


def find(source: str | PathLike[str], store: Store) -> list[Path]:
    """The files that a source names; none if it is a table or a query."""
    path = Path(source).expanduser()
    if path == sheets.STANDARD_INPUT:
        return [path]
    is_text = isinstance(source, str)
    try:
        exists = path.exists() and not path.is_dir()
    except OSError:  # too long for a path, as a query may be
        return []
    if is_text and sheets.suffix_of(path) not in _SUFFIXES:
        # A table wins over a file of the same name, unless the name looks like a file's.
        return [path] if exists and source not in store.table_names() else []
    if exists:
        return [path]
    if is_text and (is_query(str(source)) or source in store.table_names()):
        return []
    pattern = str(path / "**" / "*.parquet" if path.is_dir() else path)
    if matches := sorted(glob.glob(pattern, recursive=True)):  # noqa: PTH207 (may be absolute)
        return [Path(match) for match in matches]
    raise Error(f"There is no file {quoted(source)}. Check the path.")


def read(engine: Engine, paths: Sequence[Path], request: Request) -> Dataset:
    """The relation may have more columns than were asked for, for --where to use."""
    options, lines = request.options, request.shape == "lines"
    formats = {_TYPED_FORMATS.get(sheets.suffix_of(path), "text") for path in paths}
    if len(formats) > 1:
        raise Error(f"These files are of different formats: {listed(paths)}.")
    if sheets.suffix_of(paths[0]) not in sheets.WORKBOOKS:
        options.refuse(["sheet"], "applies only to xlsx files")
    if formats != {"text"}:
        options.refuse(TEXT_OPTIONS, "applies only to text files")
        if lines:
            raise Error("--layout lines applies only to text files.")
    with TemporaryDirectory(prefix="sqlmine-") as folder:
        if formats != {"text"}:
            return _read_typed(engine, paths, formats.pop(), Path(folder), request)
        opened = [sheets.Sheet.open(path, options, Path(folder)) for path in paths]
        if request.shape == "either" and opened[0].holds_lines:
            lines = True
            if sheets.suffix_of(paths[0]) not in sheets.LINE_SUFFIXES:
                note(f"{opened[0]} has rows of different lengths, so each is read as a basket.")
        if lines:
            return text.read_lines(engine, opened, request)
        return text.read_table(engine, opened, request)


def _read_typed(
    engine: Engine, paths: Sequence[Path], format: str, folder: Path, request: Request
) -> Dataset:
    def readable(index: int, path: Path) -> Path:
        if format == "json":
            return sheets.as_utf8(path, ReadOptions(), folder, may_have_bom=False)
        sheets.require_content(path)
        return Path(shutil.copy(path, folder / str(index))) if sheets.is_awkward(path) else path

    files = list(starmap(readable, enumerate(paths)))
    scan = engine.render("sources/typed_files", format=format, paths=map(text.pattern, files))
    relation = Relation.named(scan)
    try:
        columns = engine.columns(relation)
        # JSON is slow to parse, so it is parsed once; and a copy does not outlive this call.
        if format == "json" or files != list(paths):
            relation = engine.create("sources/unmixed", source=relation, columns=columns)
            columns = engine.columns(relation)
        return Dataset(relation, {name: columns[name] for name in request.choose(columns)})
    except DataError as error:
        raise Error(f"Cannot read {listed(paths)} as {format}: {error}") from error
