"""Opens the database for a command, and prints its notes, progress and result."""

import glob
import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import typer

from sqlmine import signals
from sqlmine.cli.stopping import stopping
from sqlmine.messages import Error, log, note, printable_lines, quoted
from sqlmine.options.session import OutputOptions, SessionOptions

if TYPE_CHECKING:
    from sqlmine.database import Database
    from sqlmine.result import Result

_HEADER_BYTES = 3 * 4096  # a DuckDB file that is shorter was never finished
_IN_ASCII = {"─": "-", "◀": "<"} | dict.fromkeys("█▉▊▋▌", "#") | dict.fromkeys("▍▎▏", " ")

_display = ExitStack()


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"Note: {record.getMessage()}", file=sys.stderr)


@contextmanager
def opened(
    session: SessionOptions,
    output: OutputOptions | None = None,
    *,
    stores: bool = False,
    source: str | None = None,
) -> Iterator["Database"]:
    """A command that stores nothing creates no file, and opens an existing one read-only.

    `source` is given by a command that needs nothing else from the database.
    """
    from sqlmine import export
    from sqlmine.engine import DuckEngine
    from sqlmine.sources.stops import MisusedError, UnsettledError
    from sqlmine.store.targets import database_file

    path = database_file(session.db)
    if output is not None and output.output is not None:
        export.check_target(output.output, [lambda: [path] if path else []])
    with ExitStack() as stack:
        log.addHandler(notes := _Notes())
        stack.callback(log.removeHandler, notes)
        if path is None:
            database = _connect(session, session.db)
        elif not stores:
            database = _for_reading(session, path, source)
        else:
            if not path.exists():
                stack.enter_context(_removed_if_empty(path))
            database = _connect(session, path)
        stack.enter_context(database)
        stack.callback(stopping.ignore)
        if isinstance(engine := database.engine, DuckEngine):
            stack.enter_context(stopping.cancelling(engine.connection.interrupt))
        if sys.stderr.isatty() and not session.show_sql:
            stack.enter_context(_display)
            _show_progress(database)
        try:
            yield database
        except UnsettledError as stop:
            message = stop.with_command(["sqlmine", *sys.argv[1:]])
            if isinstance(stop, MisusedError):
                raise typer.BadParameter(printable_lines(message)) from stop
            raise Error(message) from stop


def _connect(session: SessionOptions, target: str | Path | None, **details: Any) -> "Database":
    from sqlmine.database import connect

    return connect(
        target,
        threads=session.threads,
        memory_limit=session.memory_limit,
        show_sql=session.show_sql,
        **details,
    )


def _for_reading(session: SessionOptions, path: Path, source: str | None) -> "Database":
    from sqlmine.engine.duck_errors import LockedError

    if not path.exists():
        return _connect(session, None)
    is_file = source is not None and (source == "-" or _names_files(source))
    if not is_file:
        return _connect(session, path, read_only=True)
    # A file needs the database only if an option uses a table or a macro of it.
    try:
        return _connect(session, path, read_only=True, wait=0)
    except LockedError:
        note(f"Another program has {quoted(path)} open, so this job runs without its tables.")
        return _connect(session, None)


def _names_files(source: str) -> bool:
    """Without a suffix or a folder in its name, a file may have a table's name."""
    pattern = os.path.expanduser(source)  # noqa: PTH111
    is_found = os.path.exists(pattern) or bool(glob.glob(pattern))  # noqa: PTH110, PTH207
    return is_found and ("." in source or os.sep in source)


@contextmanager
def _removed_if_empty(path: Path) -> Iterator[None]:
    """A command that failed, or stored nothing after all, leaves no new database behind."""
    import duckdb

    from sqlmine.engine import DuckEngine, duck_file
    from sqlmine.store.duck import DuckStore

    try:
        yield
    finally:
        with suppress(Error, OSError, duckdb.Error), duck_file.folder_turn(path):
            is_empty = path.stat().st_size < _HEADER_BYTES
            if not is_empty:
                # For writing, so that this fails if another process has begun to use it.
                with duckdb.connect(path.absolute()) as connection:
                    is_empty = DuckStore(DuckEngine(connection)).is_empty()
            if is_empty:
                path.unlink()
                path.with_name(f"{path.name}.wal").unlink(missing_ok=True)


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

    database.engine.progress = update


def say(text: str) -> None:
    if not _can_print("".join(_IN_ASCII)):
        text = text.translate(str.maketrans(_IN_ASCII))
    with _printing():
        print(text)


def _can_print(text: str) -> bool:
    encoding = sys.stdout.encoding or "ascii"
    return text.encode(encoding, "replace").decode(encoding) == text


@contextmanager
def _printing() -> Iterator[None]:
    _display.close()
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        # Python would try again at exit to write what is pending, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader that has gone, such as `head`, has all that it wants.
        if not isinstance(error, BrokenPipeError):
            raise Error(f"Cannot write to standard output: {error.strerror}.") from error


def emit(result: "Result", output: OutputOptions) -> None:
    if output.output is None and output.format in (None, "table"):
        say(result.text(output.limit))
        return
    result = result if output.limit is None else result.limit(output.limit)
    if output.output is not None:
        result.write(output.output)
        return
    with TemporaryDirectory(prefix="sqlmine-") as folder:
        path = Path(folder, f"result.{output.format}")
        with signals.unrecorded():
            result.write(path)
        if sys.stdout.isatty():
            say(printable_lines(path.read_text(encoding="utf-8").replace("\n\t", "\n  ")))
            return
        with path.open("rb") as file, _printing():
            shutil.copyfileobj(file, sys.stdout.buffer)
