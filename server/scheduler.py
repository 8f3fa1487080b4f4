"""Shares the allowed cores among searches, a few milliseconds at a time.

After each slice a search waits about as long as it has run so far, if others want the core. So a
new call goes ahead of a long analysis, which still gets its turn several times a second.

A paused search keeps its tree. Each therefore reserves what its budget could grow to before it
starts. Long searches may take neither the last quarter of the memory nor that of the queue.
"""

import asyncio
import math
import threading
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass, field

from facedown.base.cores import usable_cores
from facedown.base.errors import ResourceExhaustedError, UnavailableError
from facedown.search.driver import Search
from facedown.server.settings import Settings
from facedown.v1.bot_service_pb2 import GetMoveResponse

_SLICE = 0.005
_LONGEST_WAIT = 0.25
# Generous bounds on how fast a tree grows.
_MB_PER_ITERATION = 128 / 2**20
_MB_PER_CORE_SECOND = 256
# A search is long if it may go past both.
_SHORT_SECONDS = 1
_SHORT_ITERATIONS = 500_000


@dataclass(eq=False)
class _Job:
    search: Search
    deadline: float
    interval: float
    memory_mb: int
    long: bool
    turn_at: float
    due: float
    """When it must run to answer in time, whatever else is waiting."""
    loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    latest: GetMoveResponse | Exception = field(default_factory=GetMoveResponse)
    started: bool = False
    seconds_run: float = 0.0
    report_at: float = math.inf

    def send(self, outcome: GetMoveResponse | Exception) -> None:
        # The loop may have closed since it abandoned the search.
        with suppress(RuntimeError):
            self.loop.call_soon_threadsafe(self._receive, outcome)

    def _receive(self, outcome: GetMoveResponse | Exception) -> None:
        self.latest = outcome
        self.changed.set()


class Scheduler:
    """Owns one thread for each core. Call it from an event loop, and `close` it at the end."""

    def __init__(self, settings: Settings) -> None:
        self.cores = settings.cores or usable_cores()
        self.search_memory_mb = settings.search_memory_mb
        self._total_mb = settings.total_memory_mb or self.search_memory_mb * max(8, 2 * self.cores)
        self._long_mb_left = self._total_mb - max(self._total_mb // 4, self.search_memory_mb)
        self._capacity = self.cores + settings.max_queue
        self._long_capacity = self._capacity - settings.max_queue // 4
        # The slice on top lets a time budget of just this length end as a time budget.
        self._longest_search = settings.max_search_ms / 1000 + _SLICE
        self._last_deadline = math.inf
        self._lock = threading.Condition()
        self._jobs: set[_Job] = set()
        self._waiting: list[_Job] = []
        self._closed = False
        self._usual_seconds = 0.05
        self.busy_cores = 0
        self.reserved_mb = 0
        self.iterations = 0
        self.core_seconds = 0.0
        self._threads = [
            threading.Thread(target=self._serve, name=f"search-{index}", daemon=True)
            for index in range(self.cores)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def searches(self) -> int:
        """Those running and those waiting."""
        return len(self._jobs)

    async def run(self, search: Search, deadline: float = math.inf) -> GetMoveResponse:
        """The search's answer, early enough to reach the caller by the `time.monotonic` deadline.

        Cancelling the task stops the search. A full queue raises `ResourceExhaustedError`.
        """
        async with aclosing(self.stream(search, math.inf, deadline)) as answers:
            return await anext(answers)

    async def stream(
        self, search: Search, interval: float, deadline: float = math.inf
    ) -> AsyncGenerator[GetMoveResponse, None]:
        """The answer so far every `interval` seconds, then the last. A slow reader skips some."""
        if search.instant:
            search.run()
            yield search.answer()
            return
        job = self._submit(search, interval, deadline)
        ended = False
        try:
            while not ended:
                await job.changed.wait()
                job.changed.clear()
                if isinstance(answer := job.latest, Exception):
                    raise answer
                ended = bool(answer.stopped_by)
                yield answer
        finally:
            if not ended:
                self._abandon(job)

    def finish_by(self, deadline: float) -> None:
        """Gives every search, now and later, this deadline at the latest."""
        with self._lock:
            self._last_deadline = min(self._last_deadline, deadline)
            for job in self._jobs:
                job.deadline, job.due = min(job.deadline, deadline), min(job.due, deadline)
            self._lock.notify_all()

    def close(self) -> None:
        """Ends each search with its best move so far, and then the threads."""
        self._closed = True
        self.finish_by(0.0)
        for thread in self._threads:
            thread.join()

    def _submit(self, search: Search, interval: float, deadline: float) -> _Job:
        now, budget = time.monotonic(), search.budget
        deadline -= self._margin(deadline - now)
        seconds = min((budget.time_ms or math.inf) / 1000, deadline - now)
        growth = min(
            budget.iterations * _MB_PER_ITERATION,
            max(seconds, 0) * min(budget.threads, self.cores) * _MB_PER_CORE_SECOND,
        )
        memory_mb = math.ceil(min(growth, self.search_memory_mb))
        long = seconds > _SHORT_SECONDS and budget.iterations > _SHORT_ITERATIONS
        with self._lock:
            if self._closed:
                raise UnavailableError("the server is shutting down")
            if len(self._jobs) >= (self._long_capacity if long else self._capacity):
                raise ResourceExhaustedError(
                    f"the server is busy with {len(self._jobs)} searches: try again shortly",
                    retry_after=min(max(self._usual_seconds, 0.02), 1.0),
                )
            deadline = min(deadline, self._last_deadline)
            job = _Job(search, deadline, interval, memory_mb, long, turn_at=now, due=deadline)
            self._jobs.add(job)
            self._waiting.append(job)
            self._lock.notify()
        return job

    def _margin(self, seconds_left: float) -> float:
        """Time for the answer to travel, and for the others that may fall due with it."""
        if seconds_left == math.inf:
            return 0.0
        # To save header bytes, gRPC may state a timeout that is up to 4% longer than the real one.
        travel = min(0.015 + 0.1 * seconds_left, 0.15 + 0.04 * seconds_left)
        return min(travel + 0.002 * len(self._jobs), seconds_left / 2)

    def _abandon(self, job: _Job) -> None:
        with self._lock:
            job.search.cancel.set()
            if job in self._waiting:
                self._waiting.remove(job)
                self._release(job)

    def _release(self, job: _Job) -> None:
        self._jobs.remove(job)
        if job.started:
            self._reserve(job, -job.memory_mb)
        if self._waiting or self._closed:
            self._lock.notify_all()

    def _serve(self) -> None:
        while self._take_turn():
            pass

    def _take_turn(self) -> bool:
        with self._lock:
            while (job := self._choose()) is None:
                if self._closed and not self._jobs:
                    return False
                # A search that waits for memory can still fall due.
                self._lock.wait(_SLICE if self._waiting else None)
            self._waiting.remove(job)
            began = time.monotonic()
            if not job.started:
                self._start(job, began)
            spare = self.cores - self.busy_cores - sum(other.started for other in self._waiting)
            cores = max(1, min(job.search.budget.threads, spare))
            self.busy_cores += cores
        outcome = self._run_slice(job, cores, began)
        now = time.monotonic()
        with self._lock:
            self.busy_cores -= cores
            self.core_seconds += cores * (now - began)
            job.seconds_run += now - began
            self._settle(job, outcome, now)
            if cores > 1:
                self._lock.notify_all()
        # Last, so that a caller who has its answer finds its place in the queue free.
        if outcome is not None:
            job.send(outcome)
        return True

    def _choose(self) -> _Job | None:
        if not self._waiting or self.busy_cores >= self.cores:
            return None
        urgent = min(self._waiting, key=lambda job: job.due)
        if urgent.due <= time.monotonic():
            return urgent
        return min(filter(self._has_room, self._waiting), key=lambda job: job.turn_at, default=None)

    def _has_room(self, job: _Job) -> bool:
        if job.started:
            return True
        left = self._total_mb - self.reserved_mb
        return job.memory_mb <= (min(left, self._long_mb_left) if job.long else left)

    def _reserve(self, job: _Job, memory_mb: int) -> None:
        self.reserved_mb += memory_mb
        if job.long:
            self._long_mb_left -= memory_mb

    def _start(self, job: _Job, now: float) -> None:
        job.started = True
        self._reserve(job, job.memory_mb)
        job.deadline = min(job.deadline, now + self._longest_search)
        job.due = min(job.deadline, now + (job.search.budget.time_ms or math.inf) / 1000)
        job.report_at = now + job.interval

    def _run_slice(self, job: _Job, cores: int, now: float) -> GetMoveResponse | Exception | None:
        """Gives the outcome, if the search has ended."""
        try:
            pause_at = min(now + _SLICE, job.report_at)
            if job.search.run(cores=cores, pause_at=pause_at, deadline=job.deadline):
                return job.search.answer()
            if time.monotonic() >= job.report_at:
                job.report_at = time.monotonic() + job.interval
                job.send(job.search.answer())
        except Exception as error:
            return error
        return None

    def _settle(self, job: _Job, outcome: GetMoveResponse | Exception | None, now: float) -> None:
        if outcome is None:
            # A search that was abandoned just now needs one more turn to notice.
            wait = 0 if job.search.cancel.is_set() else min(job.seconds_run, _LONGEST_WAIT)
            job.turn_at = now + wait
            self._waiting.append(job)
            return
        self._release(job)
        if isinstance(outcome, GetMoveResponse):
            self.iterations += outcome.iterations
            self._usual_seconds += (job.seconds_run - self._usual_seconds) / 8
