"""Writes rows as CSV, JSON or Parquet."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmine.engine import EmbeddedEngine, Relation
from sqlmine.engine.base import FileFinder
from sqlmine.messages import Error, quoted
from sqlmine.signals import committing

SUFFIXES = (".csv", ".json", ".parquet")


def check_target(
    path: Path, inputs: Iterable[FileFinder], suffixes: Iterable[str] = SUFFIXES
) -> None:
    if path.suffix.lower() not in suffixes:
        raise Error(f"Cannot write {quoted(path)}: its name must end in {', '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise Error(f"Cannot write {quoted(path)}: there is no folder {quoted(path.parent)}.")
    read = (file for find in inputs for file in find())
    if path.exists() and any(file.exists() and path.samefile(file) for file in read):
        raise Error(f"{quoted(path)} is an input of this job. Write to another file.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the place of `path` only once it is whole."""
    target = path.resolve()
    try:
        with TemporaryDirectory(prefix=".sqlmine-", dir=target.parent) as folder:
            draft = Path(folder, f"draft{path.suffix}")
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            with committing(f"{quoted(path)} was written"):
                draft.replace(target)
    except OSError as error:
        raise Error(f"Cannot write {quoted(path)}: {error.strerror}.") from error


def write(engine: EmbeddedEngine, rows: Relation, path: Path) -> None:
    rows = rows.select()  # tells columns of one name apart
    columns = engine.columns(rows)
    with replacing(path) as draft:
        engine.fetch(
            "export/copy",
            rows=rows,
            columns=columns,
            nested={name for name, kind in columns.items() if re.search(r"\]$|^STRUCT|^MAP", kind)},
            format=path.suffix.lower()[1:],
            path=draft,
        )
