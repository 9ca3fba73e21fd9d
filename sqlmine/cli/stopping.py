"""Ctrl-C and SIGTERM: stop soon, clean up, and never hide what was already stored."""

import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlmine import signals

# A command that has stored something is usually all but done, so it gets this long to finish.
_SECONDS_TO_FINISH = 2
# Further signals wait this long, so that they do not cut the cleaning up short.
_SECONDS_TO_CLEAN_UP = 5


class Stopping:
    """Handles the signals of one run of the program."""

    def __init__(self) -> None:
        self.stored: list[str] = []
        """What has been made permanent."""
        self.signal: int = signal.SIGINT
        self._raised_at: float | None = None
        self._is_out_of_time = False

    @property
    def has_stopped(self) -> bool:
        return self._raised_at is not None

    def listen(self) -> None:
        signals.committed.set(self.stored)
        for number in signals.STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as in a background job
                signal.signal(number, self._handle)

    def ignore(self) -> None:
        """The outcome is settled, and only closing is left."""
        for number in signals.STOP_SIGNALS:
            if signal.getsignal(number) == self._handle:
                signal.signal(number, signal.SIG_IGN)

    @contextmanager
    def cancelling(self, cancel: Callable[[], None]) -> Iterator[None]:
        """Python handles a signal only when DuckDB returns to it, so another thread must listen."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        receiver, sender = socket.socketpair()

        def relay() -> None:
            with receiver:
                while received := receiver.recv(1):
                    if received[0] in signals.STOP_SIGNALS:
                        self._cancel(received[0], cancel)

        sender.setblocking(False)
        earlier = signal.set_wakeup_fd(sender.fileno())
        (listener := threading.Thread(target=relay, daemon=True)).start()
        try:
            yield
        finally:
            signal.set_wakeup_fd(earlier)
            sender.close()
            listener.join()

    def _cancel(self, number: int, cancel: Callable[[], None]) -> None:
        if not signals.is_committing.is_set() and self._is_due(number):
            cancel()

    def _handle(self, number: int, frame: object) -> None:
        now = time.monotonic()
        is_cleaning_up = self._raised_at and now < self._raised_at + _SECONDS_TO_CLEAN_UP
        if self._is_due(number) and not is_cleaning_up:
            self._raised_at = now
            raise KeyboardInterrupt

    def _is_due(self, number: int) -> bool:
        """Whether to stop now. If not, the signal comes again once the time to finish is up."""
        self.signal = number
        if not self.stored or self._is_out_of_time:
            return True
        timer = threading.Timer(_SECONDS_TO_FINISH, self._run_out_of_time)
        timer.daemon = True
        timer.start()
        return False

    def _run_out_of_time(self) -> None:
        self._is_out_of_time = True
        os.kill(os.getpid(), self.signal)


stopping = Stopping()
