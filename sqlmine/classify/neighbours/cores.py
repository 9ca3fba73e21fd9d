"""Runs NumPy's work on all cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from threading import Event
from typing import Any, Self, TypeVar

from threadpoolctl import ThreadpoolController

from sqlmine.engine import EmbeddedEngine

_T = TypeVar("_T")
_R = TypeVar("_R")


@dataclass(frozen=True)
class Cores:
    count: int
    progress: Callable[..., None]
    _is_abandoned: Event = field(default_factory=Event)

    @classmethod
    def of(cls, engine: EmbeddedEngine) -> Self:
        return cls(engine.threads, engine.progress)

    def map(self, work: Callable[[_T], _R], tasks: Sequence[_T], step: str = "") -> list[_R]:
        """A thread for each core. `step` names the work in the progress display."""
        if len(tasks) == 1:
            return [work(tasks[0])]
        pool = ThreadPoolExecutor(self.count)
        results = []
        try:
            for result in pool.map(work, tasks):
                results.append(result)
                if step:
                    self.progress(step, len(results), len(tasks))
        except BaseException:
            self._is_abandoned.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
        return results

    def stop_if_abandoned(self) -> None:
        """Long work calls this now and then, so that Ctrl-C need not wait for its end."""
        if self._is_abandoned.is_set():
            raise CancelledError


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads would compete with ours, and go on spinning after even a small product."""
    with _blas().limit(limits=1, user_api="blas"):
        yield


@cache
def _blas() -> Any:
    return ThreadpoolController()
