"""A saved result's private tables, kept as Parquet in pieces.

No other database has all of DuckDB's types, or room for any number of columns.
"""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from sqlmine.engine import DuckEngine, Relation, Table
from sqlmine.engine.duck import translated_errors
from sqlmine.messages import Error, quoted

_PIECE_BYTES = 2**22

# Piece 0 holds the column names and types, as JSON.
PIECES = sa.Table(
    "_sqlmine_parts",
    sa.MetaData(),
    sa.Column("name", sa.String(255), primary_key=True),
    sa.Column("part", sa.String(255), primary_key=True),
    sa.Column("piece", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column(
        "data", sa.LargeBinary().with_variant(sa.LargeBinary(_PIECE_BYTES), "mysql", "mariadb")
    ),
)


def write(
    engine: DuckEngine, connection: sa.Connection, name: str, part: str, rows: Relation
) -> None:
    columns = engine.columns(rows)
    insert = PIECES.insert().values(name=name, part=part)
    connection.execute(insert, {"piece": 0, "data": json.dumps(columns).encode()})
    with TemporaryDirectory(prefix="sqlmine-") as folder:
        path = Path(folder, "part.parquet")
        engine.fetch("remote/pack", rows=rows, columns=columns, path=path)
        with path.open("rb") as file:
            for piece, data in enumerate(iter(partial(file.read, _PIECE_BYTES), b""), 1):
                connection.execute(insert, {"piece": piece, "data": data})


def read(engine: DuckEngine, connection: sa.Connection, name: str, part: str) -> Table:
    query = sa.select(PIECES.c.data).filter_by(name=name, part=part).order_by(PIECES.c.piece)
    with (
        connection.execute(query.execution_options(yield_per=1)) as result,
        TemporaryDirectory(prefix="sqlmine-") as folder,
    ):
        pieces = result.scalars()
        if (header := next(pieces, None)) is None:
            raise Error(f"The saved result {quoted(name)} is incomplete. Save it again.")
        with (path := Path(folder, "part.parquet")).open("wb") as file:
            file.writelines(pieces)
        # Parsed, so that what another database holds never runs here as SQL.
        with translated_errors():
            columns = {n: str(engine.connection.sqltype(t)) for n, t in json.loads(header).items()}
        return engine.create("remote/unpack", columns=columns, path=path)
