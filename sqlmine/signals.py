"""The moment at which a change becomes permanent, which no signal may split."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]

committed: ContextVar[list[str] | None] = ContextVar("committed", default=None)
"""A program that must know what was stored before a failure sets this to a list."""

is_committing = threading.Event()
"""While this is set, the main thread's statement must not be cancelled."""


@contextmanager
def committing(what: str) -> Iterator[None]:
    """Surrounds the last step of a change. A request to stop waits until the outcome is known.

    `what` says what will then have happened, as in 'The table "sales" was written'.
    """
    with _signals_held():
        yield
        record(what)


def record(what: str) -> None:
    """Tell of a change that has become permanent."""
    if (changes := committed.get()) is not None:
        changes.append(what)


@contextmanager
def unrecorded() -> Iterator[None]:
    """For writing a working file, which is no change of the user's."""
    outer = committed.set(None)
    try:
        yield
    finally:
        committed.reset(outer)


@contextmanager
def _signals_held() -> Iterator[None]:
    # Only the main thread is ever stopped by a signal.
    if threading.current_thread() is not threading.main_thread() or is_committing.is_set():
        yield
        return
    held: list[int] = []
    # A handler that was not set from Python could not be put back.
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    handlers = {number: handler for number, handler in handlers.items() if handler is not None}
    try:
        is_committing.set()
        for number in handlers:
            signal.signal(number, lambda number, frame: held.append(number))
        yield
    finally:
        is_committing.clear()
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])
