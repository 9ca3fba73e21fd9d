"""A saved result's private tables, kept as Parquet in pieces.

No other database has all of DuckDB's types, or room for any number of columns.
"""

import json
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmine.engine import DuckEngine, Relation, Table
from sqlmine.engine.duck import translated_errors

PIECE_BYTES = 2**22


def pieces(engine: DuckEngine, rows: Relation) -> Generator[bytes]:
    """First the column names and types, as JSON, and then the file."""
    columns = engine.columns(rows)
    yield json.dumps(columns).encode()
    with TemporaryDirectory(prefix="sqlmine-") as folder:
        path = Path(folder, "part.parquet")
        engine.fetch("remote/pack", rows=rows, columns=columns, path=path)
        with path.open("rb") as file:
            yield from iter(partial(file.read, PIECE_BYTES), b"")


def assembled(engine: DuckEngine, header: bytes, rest: Iterator[bytes]) -> Table:
    with TemporaryDirectory(prefix="sqlmine-") as folder:
        path = Path(folder, "part.parquet")
        with path.open("wb") as file:
            file.writelines(rest)
        # Parsed, so that what another database holds never runs here as SQL.
        with translated_errors():
            columns = {n: str(engine.connection.sqltype(t)) for n, t in json.loads(header).items()}
        return engine.create("remote/unpack", columns=columns, path=path)
