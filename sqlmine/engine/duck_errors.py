"""DuckDB's errors, as plain messages of ours."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from sqlmine.engine.base import DataError
from sqlmine.messages import Error

_LOCKED = "Could not set lock"
_ROW_TOO_LONG = "Parallel CSV Reader"
# The call was given nothing but text, so no argument was of a wrong type.
_REFUSED_TEXT = re.compile(r"Invoked with types: (_duckdb\.\w+, )?str(, str)*$")
_ADVICE = {
    _LOCKED: "The database is in use by another program. Close it there first.",
    "different configuration": "This program has the file open already. Pass that connection.",
    "read-only mode": "The database is open read-only, so nothing can be stored in it.",
    "No space left": "The disk is full. Free some space and try again.",
    "Out of Memory": "Out of memory. Raise --memory-limit, lower --threads, or ask for less.",
    "Internal Arrow Type": "A column has a type that DuckDB lacks, such as Float16. Cast it first.",
    "newer version of DuckDB": "The database is from a newer DuckDB. Upgrade the duckdb package.",
}


class LockedError(Error):
    """Another process has the database open."""


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        raise _translated(error) from error
    except TypeError as error:
        # DuckDB's bindings take no text that lacks a UTF-8 form, as bytes in another encoding give.
        if _REFUSED_TEXT.search(str(error)):
            raise Error("A name or a query holds bytes that are not UTF-8 text.") from error
        raise
    except RuntimeError as error:
        if "Query interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise


def _translated(error: duckdb.Error) -> Error:
    first_paragraph = re.split(r"\n\s*\n|\nLINE \d", str(error))[0]
    cause = re.sub(r"^[\w ]+ Error: ", "", " ".join(first_paragraph.split("\n")[:2]))
    advice = next((text for sign, text in _ADVICE.items() if sign in str(error)), None)
    message = f"{advice} ({cause})" if advice else cause
    if _LOCKED in cause:
        return LockedError(message)
    is_bad_value = isinstance(error, duckdb.InvalidInputException | duckdb.ConversionException)
    return DataError(message) if is_bad_value or _ROW_TOO_LONG in cause else Error(message)
