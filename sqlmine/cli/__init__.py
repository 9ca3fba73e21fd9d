"""The command line: each command parses its arguments, calls the library and prints."""

import atexit
import gc
import io
import os
import sys
from typing import TYPE_CHECKING

from sqlmine.cli.stopping import stopping
from sqlmine.messages import Error, printable_lines, without_passwords

if TYPE_CHECKING:
    from typer import Typer

__all__ = ["application", "main"]

_FAILED, _PARTLY_STORED = 1, 3
_INTERRUPTED = 130  # how Typer reports a KeyboardInterrupt
_BY_SIGNAL = 128


def application(first_argument: str = "") -> "Typer":
    """Imported only now, so that `main` is already listening for Ctrl-C."""
    # Importing a module declares its commands.
    from sqlmine.cli import app, classifying, managing, mining, reporting  # noqa: F401

    return app.application(first_argument)


def main() -> None:
    # Looking for garbage among freshly imported modules would take an eighth of a small job.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    _stand_in_for_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        stopping.listen()
        status = _run(sys.argv[1:])
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except Exception:
        # A library that is stopped as it is being imported raises an error of its own.
        if not stopping.has_stopped:
            raise
        status = _INTERRUPTED
    stopping.ignore()
    if status and stopping.stored:
        _complain(f"The command did not finish. Before that: {'; '.join(stopping.stored)}.")
        sys.exit(_PARTLY_STORED)
    sys.exit(_BY_SIGNAL + stopping.signal if status == _INTERRUPTED else status)


def _stand_in_for_closed_streams() -> None:
    """Input is then empty, notes go nowhere, and printing a result is an error."""
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_RDONLY))
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


def _run(arguments: list[str]) -> int:
    try:
        # With the arguments given, Typer does not expand `sales/*.csv` or `snacks*` on Windows.
        application(*arguments[:1])(arguments, prog_name="sqlmine")
    except SystemExit as end:
        return int(end.code or 0)
    except (Error, OSError) as error:
        _complain(str(error))
        return _FAILED
    except MemoryError:
        _complain("Out of memory. Ask for fewer rows, or write them with --output.")
        return _FAILED
    return 0


def _complain(message: str) -> None:
    print(f"Error: {printable_lines(without_passwords(message))}", file=sys.stderr)
