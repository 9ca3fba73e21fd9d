"""Opens the database for a command, and prints its notes, progress and result."""

import logging
import os
import shutil
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from sqlmine.messages import Error, log, printable_lines
from sqlmine.options.session import OutputOptions, SessionOptions

if TYPE_CHECKING:
    from sqlmine.database import Database
    from sqlmine.result import Result

_HEADER_BYTES = 3 * 4096  # a DuckDB file that is shorter was never finished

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
    from sqlmine.engine import DuckEngine

    if output is not None and output.output is not None:
        export.check_target(output.output, [lambda: [Path(session.db)]])
    path = Path(session.db).expanduser()
    is_file = "://" not in session.db
    is_new = is_file and not path.exists()
    with ExitStack() as stack:
        log.addHandler(notes := _Notes())
        stack.callback(log.removeHandler, notes)
        if is_new and stores:
            stack.enter_context(_removed_if_empty(path))
        database = connect(
            None if is_new and not stores else session.db,
            read_only=is_file and not is_new and not stores,
            threads=session.threads,
            memory_limit=session.memory_limit,
            show_sql=session.show_sql,
        )
        stack.enter_context(database)
        if isinstance(engine := database.store.engine, DuckEngine):
            stack.enter_context(_on_ctrl_c(engine.connection.interrupt))
        if sys.stderr.isatty() and not session.show_sql:
            stack.enter_context(_display)
            _show_progress(database)
        yield database


@contextmanager
def _on_ctrl_c(interrupt: Callable[[], None]) -> Iterator[None]:
    """Python handles a signal only when DuckDB returns to it, so another thread must listen."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    receiver, sender = socket.socketpair()

    def listen() -> None:
        with receiver:
            while number := receiver.recv(1):
                if number[0] == signal.SIGINT:
                    interrupt()

    sender.setblocking(False)
    earlier = signal.set_wakeup_fd(sender.fileno())
    (listener := threading.Thread(target=listen, daemon=True)).start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(earlier)
        sender.close()
        listener.join()


@contextmanager
def _removed_if_empty(path: Path) -> Iterator[None]:
    """A command that failed, or stored nothing after all, leaves no new database behind."""
    from sqlmine.engine import DuckEngine
    from sqlmine.store.duck import DuckStore

    try:
        yield
    finally:
        with suppress(Error, OSError):
            is_empty = path.stat().st_size < _HEADER_BYTES
            if not is_empty:
                with closing(DuckStore(DuckEngine.open(path, read_only=True))) as store:
                    is_empty = store.is_empty()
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

    database.store.engine.progress = update


def say(text: str) -> None:
    with _printing():
        print(text)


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
        result.write(path := Path(folder, f"result.{output.format}"))
        if sys.stdout.isatty():
            say(printable_lines(path.read_text(encoding="utf-8").replace("\n\t", "\n  ")))
            return
        with path.open("rb") as file, _printing():
            shutil.copyfileobj(file, sys.stdout.buffer)
