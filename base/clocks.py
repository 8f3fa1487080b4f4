"""Time without stalls, in which the machine slept, or froze a process, or gave it no processor."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from threading import Lock, Thread

import psutil

TICK_SECONDS = 0.025
_SHORTEST_STALL = 0.1
LONGEST_RECOVERY = 15.0
# Windows and macOS call a blocked process "running" too. There it counts as blocked if it used
# less than this share of a processor for this long, while its supervisor had no trouble to run.
_SHOWS_RUNNABLE = psutil.LINUX
_BLOCKED_SHARE, _BLOCKED_SECONDS = 0.02, 1.0
# Finding descendants reads the whole table of processes.
_SAMPLES_PER_CENSUS = 10


class ProcessClock:
    """Counts the time in which another process computes or blocks, from samples of it.

    Its threads and descendants count as part of it: waiting for them is not blocking.
    """

    def __init__(self) -> None:
        self.seconds = 0.0
        self._cpu = math.inf
        self._unclear_seconds = self._unclear_cpu = 0.0
        self._samples = 0
        self._descendants: list[psutil.Process] = []

    def sample(self, process: psutil.Process, waited: float) -> None:
        """`waited` is the time since the last sample, less the caller's stalls."""
        self._samples += 1
        if not self._samples % _SAMPLES_PER_CENSUS:
            self._descendants = process.children(recursive=True)
        cpu, statuses = 0.0, set[str]()
        for member in (process, *self._descendants):
            with suppress(psutil.Error):
                cpu += sum(member.cpu_times()[:4])
                statuses.add(member.status())
                if _SHOWS_RUNNABLE and psutil.STATUS_RUNNING not in statuses:
                    statuses.update(psutil.Process(task.id).status() for task in member.threads())
        used, self._cpu = max(cpu - self._cpu, 0.0), cpu
        if process.status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP):
            return
        if statuses <= {psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE}:
            self.seconds += waited
            return
        self.seconds += min(used, waited)
        if not (_SHOWS_RUNNABLE and psutil.STATUS_RUNNING in statuses):
            self._unclear_seconds += waited
            self._unclear_cpu += used
        if self._unclear_seconds >= _BLOCKED_SECONDS:
            if self._unclear_cpu < _BLOCKED_SHARE * self._unclear_seconds:
                self.seconds += self._unclear_seconds - self._unclear_cpu
            self._unclear_seconds = self._unclear_cpu = 0.0


class AwakeClock:
    """This process's time. A thread reads it at every tick, so a long gap is a stall."""

    def __init__(self, read: Callable[[], tuple[float, float]]) -> None:
        """`read` gives a steady clock's time, and the time of day."""
        self.recovered_at = -math.inf
        """When the last stall's effects should be over: a network is slow to wake."""
        self._seconds, self._lock = 0.0, Lock()
        self._read, self._last = read, read()

    def now(self) -> float:
        with self._lock:
            before, self._last = self._last, self._read()
            step = self._last[0] - before[0]
            # On most systems only the time of day goes on during sleep.
            if (gap := max(step, self._last[1] - before[1])) < _SHORTEST_STALL:
                self._seconds += step
            else:
                recovery = min(gap, LONGEST_RECOVERY)
                self.recovered_at = max(self.recovered_at, self._seconds + recovery)
                self._seconds += TICK_SECONDS
            return self._seconds

    def tick(self) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            self.now()


@cache
def awake_clock() -> AwakeClock:
    clock = AwakeClock(lambda: (time.perf_counter(), time.time()))
    Thread(target=clock.tick, daemon=True).start()
    return clock
