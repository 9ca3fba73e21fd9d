"""Opens the database for a command, and prints its notes, progress and result."""

import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from sqlmine.messages import log, printable_lines
from sqlmine.options.session import OutputOptions, SessionOptions

if TYPE_CHECKING:
    from sqlmine.database import Database
    from sqlmine.result import Result

_display = ExitStack()


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"Note: {record.getMessage()}", file=sys.stderr)


@contextmanager
def opened(
    session: SessionOptions, output: OutputOptions | None = None, *, stores: bool = False
) -> Iterator["Database"]:
    """A command that stores nothing creates no file, and opens an existing one read-only."""
    from sqlmine import export
    from sqlmine.database import connect

    if output is not None and output.output is not None:
        export.check_target(output.output, [Path(session.db)])
    path = Path(session.db).expanduser()
    is_file = "://" not in session.db
    is_new = is_file and not path.exists()
    with ExitStack() as stack:
        log.addHandler(notes := _Notes())
        stack.callback(log.removeHandler, notes)
        if is_new and stores:
            stack.enter_context(_removed_on_failure(path))
        database = connect(
            None if is_new and not stores else session.db,
            read_only=is_file and not is_new and not stores,
            threads=session.threads,
            memory_limit=session.memory_limit,
            show_sql=session.show_sql,
        )
        stack.enter_context(database)
        if sys.stderr.isatty() and not session.show_sql:
            stack.enter_context(_display)
            _show_progress(database)
        yield database


@contextmanager
def _removed_on_failure(path: Path) -> Iterator[None]:
    """A failed command leaves no new database behind, unless it had already stored something."""
    from sqlmine.database import connect

    try:
        yield
    except BaseException:
        with suppress(Exception):
            with connect(path, read_only=True) as database:
                is_empty = not database.store.table_names() and not database.store.entries()
            if is_empty:
                path.unlink()
        raise


def _show_progress(database: "Database") -> None:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("", total=None)

    def update(step: str, done: int = 0, total: int | None = None) -> None:
        if not bar.live.is_started:
            _display.enter_context(bar)
        bar.tasks[0].total = total
        bar.update(task, description=step, completed=done)

    database.store.engine.progress = update


def say(text: str) -> None:
    _display.close()
    print(text)


def emit(result: "Result", output: OutputOptions) -> None:
    if output.output is None and output.format in (None, "table"):
        say(result.preview(output.limit).text())
        return
    result = result if output.limit is None else result.limit(output.limit)
    if output.output is not None:
        result.write(output.output)
        return
    with TemporaryDirectory(prefix="sqlmine-") as folder:
        result.write(path := Path(folder, f"result.{output.format}"))
        _display.close()
        if sys.stdout.isatty():
            print(printable_lines(path.read_text(encoding="utf-8").replace("\n\t", "\n  ")))
            return
        with path.open("rb") as file:
            sys.stdout.flush()
            shutil.copyfileobj(file, sys.stdout.buffer)
