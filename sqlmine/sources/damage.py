"""Names a damaged file, and finds the damage before it can abort a transaction that is not ours."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlmine.engine import DuckEngine, Relation
from sqlmine.messages import Error, printable

# DuckDB suggests options of its own readers, which a user of ours cannot set.
_DUCKDB_ADVICE = re.compile(r",? (try ignore_errors|Try setting).*", re.DOTALL)


def rehearse(rows: Relation) -> None:
    """Read every value on a connection of our own, where a failure costs the caller nothing."""
    with closing(DuckEngine.open()) as apart:
        apart.rows(rows.select("bit_xor(hash(COLUMNS(*)))").query)


@contextmanager
def named(files: object, format: str) -> Iterator[None]:
    """Say which files an error in reading is about."""
    try:
        yield
    except Error as error:
        cause = printable(_DUCKDB_ADVICE.sub("", str(error)).strip())
        raise Error(
            f"Cannot read {files} as {format} ({cause}). Check that it is whole and undamaged."
        ) from error
