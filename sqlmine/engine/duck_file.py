"""Opens and creates DuckDB files, taking turns with other processes."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from sqlmine.engine.duck_errors import LockedError, translated_errors
from sqlmine.messages import Error, note, quoted

# Many SQL clients still embed DuckDB 1.4, which cannot open a newer storage format.
STORAGE_VERSION = "v1.4.0"

_SECONDS_BETWEEN_TRIES = 0.05
_SECONDS_BEFORE_NOTE = 1
_TRIES_AT_FOLDER = 100


def connect(path: Path, *, read_only: bool, wait: float) -> duckdb.DuckDBPyConnection:
    """Wait up to `wait` seconds while another process has the file."""
    start, has_told = time.monotonic(), False
    while True:
        try:
            with folder_turn(path):
                return _connect(path, read_only)
        except LockedError:
            waited = time.monotonic() - start
            if waited >= wait:
                raise
        if waited > _SECONDS_BEFORE_NOTE and not has_told:
            note(f"Another program has {quoted(path)} open. Waiting up to {wait:g} seconds for it.")
            has_told = True
        time.sleep(_SECONDS_BETWEEN_TRIES)


@contextmanager
def folder_turn(path: Path) -> Iterator[None]:
    """Keeps other sqlmine processes from a file that is being made or removed.

    DuckDB's lock is on the file, so it cannot do that. Where folders cannot be locked, go on.
    """
    with ExitStack() as stack:
        with suppress(ImportError, OSError):
            import fcntl

            folder = os.open(path.parent, os.O_RDONLY)
            stack.callback(os.close, folder)
            for _ in range(_TRIES_AT_FOLDER):
                with suppress(BlockingIOError):
                    fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                time.sleep(_SECONDS_BETWEEN_TRIES)
        yield


def _connect(path: Path, read_only: bool) -> duckdb.DuckDBPyConnection:
    name = str(path.absolute())  # or DuckDB would take "md:shop" for an extension's name
    with translated_errors():
        if os.path.isfile(name):  # noqa: PTH113 (pathlib raises on a name that is too long)
            _require_duckdb_file(path)
        elif not read_only:
            config: Any = {"storage_compatibility_version": STORAGE_VERSION}
            # Closed again, since other connections of this process must have the same config.
            duckdb.connect(name, config=config).close()
        return duckdb.connect(name, read_only=read_only)


def _require_duckdb_file(path: Path) -> None:
    """DuckDB would open a CSV or SQLite file too, and then lose or download things."""
    try:
        is_duckdb = _first_bytes(path, 12)[8:] == b"DUCK"
    except OSError as error:
        raise Error(f"Cannot open {quoted(path)}: {error.strerror}.") from error
    if not is_duckdb:
        raise Error(
            f"{quoted(path)} is not a DuckDB database. For a SQLite file, use sqlite:///{path}"
        )


def _first_bytes(path: Path, count: int) -> bytes:
    """Closing a file frees all of this process's locks on it, so one in use is read as it is."""
    wanted, open_files = path.stat(), Path("/dev/fd")
    for each in open_files.iterdir() if open_files.is_dir() else []:
        with suppress(OSError):
            if os.path.samestat(os.fstat(int(each.name)), wanted):
                return os.pread(int(each.name), count, 0)
    with path.open("rb") as file:
        return file.read(count)
