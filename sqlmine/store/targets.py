"""Opens the right store for what `connect` was given."""

import re
from os import PathLike
from os.path import expanduser, isfile
from pathlib import Path
from typing import Any

import duckdb

from sqlmine.engine import DuckEngine
from sqlmine.messages import Error, quoted
from sqlmine.options import Spec, parsed
from sqlmine.store.base import Store
from sqlmine.store.duck import DuckStore

_MOST_THREADS = 1024
# As libpq, ODBC and JDBC write them: "user=ann password=x", "Server=db;Uid=ann", "ann:x@db/shop".
_CONNECTION_STRING = re.compile(
    r"(^|[\s;?&])(host|hostaddr|port|user|user id|uid|username|password|pwd|token|dbname|database"
    r"|server|service|driver|dsn|data source|sslmode)\s*=|^[^/\\]+:[^\\]*@|^(jdbc|postgres(ql)?):",
    re.IGNORECASE,
)


def database_file(target: object) -> Path | None:
    """The DuckDB file that a target names, if it names one."""
    if not isinstance(target, str | PathLike) or target in ("", ":memory:") or "://" in str(target):
        return None
    if _CONNECTION_STRING.search(str(target)) and not isfile(target):  # noqa: PTH113
        raise Error(
            "The database looks like a connection string. Write it as a URL, "
            "such as postgresql://user@host/database, or name a DuckDB file."
        )
    return Path(expanduser(target))  # noqa: PTH111 (pathlib raises for an unknown user)


def open_store(
    target: Any, *, read_only: bool, threads: int | None, memory_limit: str | None, wait: float
) -> Store:
    if threads is not None:
        threads = parsed(threads, Spec(int, "", least=1), "--threads")
        if threads > _MOST_THREADS:
            raise Error(f"--threads must be at most {_MOST_THREADS}, not {threads}.")
    if memory_limit is not None and not re.fullmatch(
        r"\d+(\.\d+)? ?[KMGT]i?B?", str(memory_limit), re.IGNORECASE
    ):
        raise Error(f"--memory-limit is a size such as 2GB, not {quoted(memory_limit)}.")
    if isinstance(target, duckdb.DuckDBPyConnection):
        if threads or memory_limit or read_only:
            raise Error("sqlmine does not reconfigure your connection. Set these on it yourself.")
        return DuckStore(DuckEngine(target))
    scheme = target.partition("://")[0] if isinstance(target, str) and "://" in target else None
    package = type(target).__module__.partition(".")[0]
    if scheme == "sc" or package == "pyspark":
        if threads or memory_limit:
            raise Error("On Spark, the cluster sets --threads and --memory-limit.")
        from sqlmine.store.spark import SparkStore

        return SparkStore.connect(target, read_only=read_only)
    if scheme or package == "sqlalchemy":
        from sqlmine.store.remote import RemoteStore

        engine = DuckEngine.open(threads=threads, memory_limit=memory_limit)
        return RemoteStore.connect(engine, target, read_only=read_only)
    if target is not None and not isinstance(target, str | PathLike):
        raise Error(f"Cannot connect to a {type(target).__name__}.")
    path = database_file(target)
    return DuckStore(
        DuckEngine.open(
            path, read_only=read_only, threads=threads, memory_limit=memory_limit, wait=wait
        )
    )
