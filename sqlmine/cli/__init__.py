"""The command line: each command parses its arguments, calls the library and prints."""

import os
import sys

from sqlmine.cli import managing, mining  # noqa: F401 (importing registers the commands)
from sqlmine.cli.app import app
from sqlmine.messages import Error, printable_lines, without_passwords

__all__ = ["app", "main"]


def main() -> None:
    try:
        app(prog_name="sqlmine")
    except Error as error:
        print(f"Error: {printable_lines(without_passwords(str(error)))}", file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
