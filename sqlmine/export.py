"""Writes rows as CSV, JSON or Parquet."""

import glob
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmine.engine import DuckEngine
from sqlmine.messages import Error, quoted

SUFFIXES = (".csv", ".json", ".parquet")


def files_named_in(query: str) -> list[Path]:
    """The files that a query may read, as in FROM 'sales.csv'."""
    names = re.findall(r"""'((?:[^']|'')*)'|"([^"]*)"|([\w./]+)""", query)
    patterns = {"".join(name).replace("''", "'") for name in names}
    return [
        Path(match)
        for pattern in patterns
        if pattern.lower().endswith(SUFFIXES)
        for match in glob.glob(os.path.expanduser(pattern), recursive=True)  # noqa: PTH111, PTH207
    ]


def check_target(path: Path, inputs: Iterable[Path], suffixes: Iterable[str] = SUFFIXES) -> None:
    if path.suffix.lower() not in suffixes:
        raise Error(f"Cannot write {quoted(path)}: its name must end in {', '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise Error(f"Cannot write {quoted(path)}: there is no folder {quoted(path.parent)}.")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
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
            draft.replace(target)
    except OSError as error:
        raise Error(f"Cannot write {quoted(path)}: {error.strerror}.") from error


def write(engine: DuckEngine, query: str, path: Path) -> None:
    check_target(path, files_named_in(query))
    query = f"SELECT * FROM (\n{query}\n)"  # tells columns of one name apart
    columns = engine.columns(query)
    with replacing(path) as draft:
        engine.fetch(
            "export/copy",
            query=query,
            columns=columns,
            nested={name for name, kind in columns.items() if re.search(r"\]$|^STRUCT|^MAP", kind)},
            format=path.suffix.lower()[1:],
            path=draft,
        )
