"""The command line: each command parses its arguments, calls the library and prints."""

import atexit
import gc
import io
import sys

# Importing a module registers its commands.
from sqlmine.cli import classifying, managing, mining, reporting  # noqa: F401
from sqlmine.cli.app import app
from sqlmine.messages import Error, printable_lines, without_passwords

__all__ = ["app", "main"]


def main() -> None:
    # Looking for garbage among freshly imported modules would take an eighth of a small job.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="sqlmine")
    except (Error, OSError) as error:
        print(f"Error: {printable_lines(without_passwords(str(error)))}", file=sys.stderr)
        sys.exit(1)
