"""Times a job in a process of its own, so that its memory and its time limit are its own too."""

import multiprocessing
import os
import re
import resource
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

PEER_SECONDS = 60
_MOST_BYTES = 9 * 2**30
_RUNS = 3
_WORTH_REPEATING = 10  # seconds


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float = 0
    answer: object = None
    gave_up: bool = False
    cores: float = 0
    """Processor time over wall time."""

    def __str__(self):
        return f"> {self.seconds:.0f} s" if self.gave_up else f"{self.seconds:.3g} s"

    def against(self, ours):
        """How many times longer this took."""
        return f"{'> ' if self.gave_up else ''}{self.seconds / ours.seconds:.1f}x"


def measure(setup, job, digest=lambda result: None, limit=PEER_SECONDS):
    """The best of three runs of `job(setup())`, or of fewer if they are slow."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def work():
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
        before, times, busy = _megabytes("VmRSS"), [], {}
        while len(times) < _RUNS and min(times, default=0) < _WORTH_REPEATING:
            state = setup()
            start, used = time.perf_counter(), time.process_time()
            result = job(state)
            times.append(time.perf_counter() - start)
            busy[times[-1]] = (time.process_time() - used) / times[-1]
            if not times[1:]:
                sender.send("finished")
                peak, answer = _megabytes("VmHWM") - before, digest(result)
            del result
            getattr(state, "close", lambda: None)()
        sender.send(Timing(min(times), peak, answer, cores=busy[min(times)]))

    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    sender.close()
    try:
        if not receiver.poll(limit):
            return Timing(limit, gave_up=True)
        receiver.recv()
        return receiver.recv()
    except EOFError:
        return None  # it crashed, or ran out of memory
    finally:
        process.kill()
        process.join()


def best_of(job, runs=_RUNS):
    """For jobs that cannot be forked, or that start a process themselves."""
    timings = []
    while len(timings) < runs and min((t.seconds for t in timings), default=0) < _WORTH_REPEATING:
        start = time.perf_counter()
        answer = job()
        timings.append(Timing(time.perf_counter() - start, answer=answer))
    return min(timings, key=lambda timing: timing.seconds)


def _megabytes(field):
    status = Path(f"/proc/{os.getpid()}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1024


def table(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("|", " | ".join("–" if cell is None else str(cell) for cell in cells), "|", flush=True)


def versus(peer, ours, agrees=None):
    """A cell for a peer: its time and the ratio, flagged if its answer is not ours."""
    if peer is None:
        return "failed"
    is_equal = peer.gave_up or (agrees or (lambda a, b: a == b))(peer.answer, ours.answer)
    return f"{peer} ({peer.against(ours)}){'' if is_equal else ' ≠'}"


def summary(name, pairs):
    """`pairs` holds (the peer's timing, ours)."""
    ratios = [peer.seconds / ours.seconds for peer, ours in pairs if peer]
    if ratios:
        print(f"\n- {name}: geometric mean {geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x")
