"""Finds the files that a source names: one file, those that match a pattern, or a folder's."""

import glob
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile
from os import PathLike
from pathlib import Path

from sqlmine.messages import Error, folded, listed, quoted
from sqlmine.sources.decoding import STANDARD_INPUT, suffix_of
from sqlmine.store import Store
from sqlmine.store.origin import is_query

_WILDCARD = re.compile(r"[*?[]")


@dataclass(frozen=True)
class Files:
    paths: list[Path]
    root: Path
    """The folder that the user named. Only the folders below it say anything about the data."""

    def folders_of(self, path: Path) -> tuple[str, ...]:
        """The folders between the root and one of the files."""
        return path.relative_to(self.root).parts[:-1]

    def __call__(self) -> list[Path]:
        """As one of `Engine.inputs`: the files that the job must not write over."""
        return [Path("/dev/stdin") if path == STANDARD_INPUT else path for path in self.paths]

    def __str__(self) -> str:
        return listed(self.paths)


def find(source: str | PathLike[str], store: Store, suffixes: Collection[str]) -> Files | None:
    """The files that a source names; None if it is a table or a query."""
    path = Path(source).expanduser()
    if path == STANDARD_INPUT:
        return Files([path], path.parent)
    try:
        exists = path.exists()
    except OSError:  # too long for a path, as a query may be
        return None
    is_file = exists and not path.is_dir()
    looks_like_a_file = suffix_of(path) in suffixes
    if isinstance(source, str) and not (is_file and looks_like_a_file):
        may_be_a_path = bool(source) and (exists or (looks_like_a_file and not is_query(source)))
        # A table wins over a file of the same name, unless the name looks like a file's.
        if not may_be_a_path or folded(source) in map(folded, store.table_names()):
            return None
    if is_file:
        return Files([path], path.parent)
    found = _in_folder(path) if exists else _matching(path)
    if found.paths:
        return found
    if isinstance(source, str) and not looks_like_a_file and len(path.parts) == 1:
        return None  # it may yet be schema.table, or a misspelt table
    if exists:
        raise Error(f"The folder {quoted(source)} has no Parquet files. Name a file or a pattern.")
    raise Error(f"There is no file {quoted(source)}. Check the path.")


def literal_pattern(path: Path) -> str:
    """DuckDB takes every path for a glob, and would read a1.csv for a[1].csv."""
    return glob.escape(str(path.absolute()))


def _in_folder(folder: Path) -> Files:
    matches = _glob(Path(glob.escape(str(folder)), "**", "*.parquet"))
    return Files([path for path in matches if _is_data(path.relative_to(folder).parts)], folder)


def _matching(pattern: Path) -> Files:
    root = Path(*takewhile(lambda part: not _WILDCARD.search(part), pattern.parent.parts))

    def is_wanted(path: Path) -> bool:
        folders = path.relative_to(root).parts[:-1]
        return _is_data([name for name in folders if name not in pattern.parts])

    return Files(list(filter(is_wanted, _glob(pattern))), root)


def _glob(pattern: Path) -> list[Path]:
    matches = glob.glob(str(pattern), recursive=True)  # noqa: PTH207 (may be absolute)
    return [path for path in map(Path, sorted(matches)) if not path.is_dir()]


def _is_data(names: Collection[str]) -> bool:
    """Spark and its like keep drafts and logs under names such as _temporary and .staging."""
    return not any(name.startswith(("_", ".")) and "=" not in name for name in names)
