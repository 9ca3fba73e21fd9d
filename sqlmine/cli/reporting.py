"""The command that draws."""

from pathlib import Path
from typing import Annotated

import typer

from sqlmine.cli.app import Name, command
from sqlmine.cli.terminal import opened
from sqlmine.messages import note, quoted
from sqlmine.options.report import ReportOptions
from sqlmine.options.session import SessionOptions


@command()
def report(
    name: Name,
    output: Annotated[str, typer.Option(metavar="FILE.html", help="The page to write.")],
    options: ReportOptions,
    session: SessionOptions,
) -> None:
    """Write a page of pictures for a saved result. It opens offline.

    \b
    Example:
      sqlmine report shop --output shop.html
    """
    from sqlmine import export
    from sqlmine.report import SUFFIXES

    export.check_target(Path(output), [lambda: [Path(session.db)]], SUFFIXES)
    with opened(session) as db:
        db.report(name, output, **options.given())
        note(f"Wrote {quoted(output)}.")
