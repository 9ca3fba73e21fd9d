"""Opens the right store for what `connect` was given."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import duckdb

from sqlmine.engine import DuckEngine
from sqlmine.messages import Error, quoted
from sqlmine.options import Spec, parsed
from sqlmine.store.base import Store
from sqlmine.store.duck import DuckStore


def open_store(
    target: Any, *, read_only: bool, threads: int | None, memory_limit: str | None
) -> Store:
    if threads is not None:
        threads = parsed(threads, Spec(int, "", least=1), "--threads")
    if memory_limit is not None and not re.fullmatch(
        r"\d+(\.\d+)? ?[KMGT]i?B?", str(memory_limit), re.IGNORECASE
    ):
        raise Error(f"--memory-limit is a size such as 2GB, not {quoted(memory_limit)}.")
    if isinstance(target, duckdb.DuckDBPyConnection):
        if threads or memory_limit or read_only:
            raise Error("sqlmine does not reconfigure your connection. Set these on it yourself.")
        return DuckStore(DuckEngine(target))
    if target is not None and not isinstance(target, str | PathLike):
        raise Error(f"Cannot connect to a {type(target).__name__}.")
    path = None if target in (None, "", ":memory:") else Path(target).expanduser()
    return DuckStore(
        DuckEngine.open(path, read_only=read_only, threads=threads, memory_limit=memory_limit)
    )
