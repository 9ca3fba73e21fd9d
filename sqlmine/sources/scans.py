"""The files behind a frame that has not read them yet: a Polars LazyFrame, an Arrow dataset."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlmine.messages import Error
from sqlmine.store.inputs import matching_files

_SCAN = re.compile(r"SCAN \[(.*)\]")
_UNLISTED = re.compile(r", \.\.\. \d+ other (source|file)s?$")
# A path in Polars' serialised plan: a MessagePack string, whose length is in its first bytes.
_PACKED_PATH = re.compile(rb"\xa5inner(?:([\xa0-\xbf])|\xd9(.)|\xda(..))", re.DOTALL)
_SHORT_STRING = 0xA0


def is_scan(frame: object) -> bool:
    package, name = type(frame).__module__.partition(".")[0], type(frame).__name__
    return package in ("polars", "pyarrow") and name.endswith(("LazyFrame", "Dataset", "Scanner"))


@dataclass(frozen=True, eq=False)
class ScannedFiles:
    """One of `Engine.inputs`."""

    frame: Any
    folder: Path = field(default_factory=Path.cwd)

    def __call__(self) -> Iterator[Path]:
        is_polars = hasattr(self.frame, "explain")
        for pattern in _of_polars(self.frame) if is_polars else _of_arrow(self.frame):
            for folder in {self.folder, Path.cwd()}:
                yield from matching_files(pattern, folder)


def _of_arrow(dataset: Any) -> Iterator[str]:
    if hasattr(dataset, "projected_schema"):  # a Scanner, which does not give its dataset away
        raise _unknown(dataset)
    root = getattr(getattr(dataset, "filesystem", None), "base_path", "")
    yield from (root + file for file in getattr(dataset, "files", []))
    for child in getattr(dataset, "children", []):
        yield from _of_arrow(child)


def _of_polars(frame: Any) -> Iterator[str]:
    for files in _SCAN.findall(frame.explain(optimized=False)):
        yield from (files, *files.split(", "))
        if _UNLISTED.search(files):
            for path in _packed_paths(frame):
                yield from (path, f"{path}/**/*")


def _packed_paths(frame: Any) -> list[str]:
    """The paths, globs and folders as they were given. `explain` shortens a long list."""
    try:
        plan = frame.serialize()
    except Exception as error:  # as for a Python function that cannot be pickled
        raise _unknown(frame) from error
    paths = []
    for match in _PACKED_PATH.finditer(plan):
        length = match[1][0] - _SHORT_STRING if match[1] else int.from_bytes(match[2] or match[3])
        paths.append(plan[match.end() : match.end() + length].decode(errors="replace"))
    if not paths:
        raise _unknown(frame)
    return paths


def _unknown(frame: object) -> Error:
    return Error(
        f"Cannot tell what the {type(frame).__name__} reads, so this file may be an input of the "
        "job. Write to a new file."
    )
