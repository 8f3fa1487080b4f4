"""Shares the allowed cores among searches, a few milliseconds at a time.

A search's share is in inverse proportion to the weight of its budget. So a light call passes any
number of heavy ones, and equal calls share equally. One turn in eight goes to whoever has waited
longest, so that the heavy ones get on too.
"""

import math
import threading
import time
from collections.abc import AsyncGenerator
from typing import Any

from facedown.base.cores import usable_cores
from facedown.errors import UnavailableError
from facedown.search.driver import Search
from facedown.server.admission import MEGABYTE, Admission
from facedown.server.jobs import Answer, Job, Work, send_last
from facedown.server.settings import Settings

_SLICE = 0.005
# While searches queue, an answer waits for others, by this share of the time that it has taken.
# Waking the event loop and gRPC's threads for one answer costs about as much as for several.
_HOLD_SHARE = 1 / 8
_LONGEST_HOLD = 0.025


class Scheduler:
    """Owns one thread for each core. Call it from an event loop, and `close` it at the end."""

    def __init__(self, settings: Settings) -> None:
        self.cores = settings.cores or usable_cores()
        self.search_memory_mb = one_mb = settings.search_memory_mb
        total_mb = settings.total_memory_mb or one_mb * max(8, 2 * self.cores)
        self._admission = Admission(
            self.cores, settings.max_queue, one_mb * MEGABYTE, total_mb * MEGABYTE
        )
        # The slice on top lets a time budget of just this length end as a time budget.
        self.longest_search = settings.max_search_ms / 1000 + _SLICE
        self._last_deadline = math.inf
        self._lock = threading.Condition()
        self._waiting: list[Job] = []
        self._held: list[tuple[Job, object]] = []
        self._send_by = math.inf
        self._turns = 0
        self._closed = False
        self.busy_cores = 0
        self.iterations = 0
        self.core_seconds = 0.0
        self._threads = self._start_threads()

    @property
    def searches(self) -> int:
        """Those running and those waiting."""
        return len(self._admission.jobs)

    @property
    def reserved_bytes(self) -> int:
        return self._admission.held_bytes

    async def run(
        self, work: Work[Answer], deadline: float = math.inf, *, for_table: bool = False
    ) -> Answer:
        """The work's answer, early enough to reach the caller by the `time.monotonic` deadline.

        Cancelling the task stops the work. Lack of room raises `ResourceExhaustedError`.
        """
        if _finish_at_once(work):
            return work.answer()
        answer: Answer = await self._next(self._submit(work, math.inf, deadline, for_table))
        return answer

    def try_here(self, search: Search) -> bool:
        """Gives it a millisecond of the caller's own thread, if a core is free.

        Says whether that ended it. If not, `run` takes it on from there.
        """
        with self._lock:
            if self._waiting or self.busy_cores >= self.cores:
                return False
            self.busy_cores += 1
        began, ended = time.monotonic(), False
        try:
            ended = search.run(cores=1, pause_at=began + 0.001)
        finally:
            with self._lock:
                self.busy_cores -= 1
                self.core_seconds += time.monotonic() - began
                self.iterations += search.iterations if ended else 0
        return ended

    async def stream(
        self, work: Work[Answer], interval: float, deadline: float = math.inf
    ) -> AsyncGenerator[Answer, None]:
        """The answer so far every `interval` seconds, then the last. A slow reader skips some."""
        if _finish_at_once(work):
            yield work.answer()
            return
        job, ended = self._submit(work, interval, deadline, for_table=False), False
        try:
            while not ended:
                answer, ended = await self._next(job), job.ended
                yield answer
        finally:
            self._abandon(job)

    def finish_by(self, deadline: float) -> None:
        """Gives every search, now and later, this deadline at the latest."""
        with self._lock:
            self._last_deadline = min(self._last_deadline, deadline)
            for job in self._admission.jobs:
                job.deadline, job.due = min(job.deadline, deadline), min(job.due, deadline)
            self._lock.notify_all()

    def close(self) -> None:
        """Ends each search with its best move so far, and then the threads."""
        self._closed = True
        self.finish_by(0.0)
        for thread in self._threads:
            thread.join()

    def _start_threads(self) -> list[threading.Thread]:
        threads = [
            threading.Thread(target=self._serve, name=f"search-{index}", daemon=True)
            for index in range(self.cores)
        ]
        for thread in threads:
            thread.start()
        return threads

    def _submit(self, work: Work[Any], interval: float, deadline: float, for_table: bool) -> Job:
        now = time.monotonic()
        deadline -= self._margin(deadline - now)
        budget = (work.budget.time_ms or math.inf) / 1000
        seconds = min(budget, deadline - now, self.longest_search)
        with self._lock:
            if self._closed:
                raise UnavailableError("the server is shutting down")
            deadline = min(deadline, self._last_deadline)
            job = Job(work, deadline, interval, seconds, for_table, waiting_since=now, due=deadline)
            self._admission.enter(job)
            self._waiting.append(job)
            self._lock.notify()
        return job

    def _margin(self, seconds_left: float) -> float:
        """Time for the answer to travel, and for the others that may fall due with it."""
        if seconds_left == math.inf:
            return 0.0
        # To save header bytes, gRPC may state a timeout that is up to 4% longer than the real one.
        travel = min(0.015 + 0.1 * seconds_left, 0.15 + 0.04 * seconds_left)
        return min(travel + 0.002 * self.searches, seconds_left / 2)

    async def _next(self, job: Job) -> Any:
        try:
            await job.changed.wait()
        except BaseException:
            self._abandon(job)
            raise
        job.changed.clear()
        if isinstance(job.latest, Exception):
            raise job.latest
        return job.latest

    def _abandon(self, job: Job) -> None:
        with self._lock:
            job.work.cancel.set()
            # One that has started gets another turn, to put its things away.
            job.due = 0.0
            if not job.started and job in self._waiting:
                self._waiting.remove(job)
                self._release(job)
                # No turn may follow.
                send_last(self._take_held())

    def _release(self, job: Job) -> None:
        self._admission.leave(job)
        if self._closed or (self._waiting and self.busy_cores < self.cores - 1):
            self._lock.notify_all()

    def _serve(self) -> None:
        while self._take_turn():
            pass

    def _take_turn(self, length: float = _SLICE) -> bool:
        with self._lock:
            while (job := self._choose(began := time.monotonic())) is None:
                send_last(self._take_held())
                if self._closed and not self.searches:
                    return False
                # A search that waits for memory can still fall due.
                self._lock.wait(_SLICE if self._waiting else None)
            self._waiting.remove(job)
            # The first turn of a time budget only starts its clock, so a crowd cannot delay that.
            seconds = 0.0 if job.timed and not job.started else length
            if not job.started:
                job.started, job.report_at = True, began + job.interval
            spare = self.cores - self.busy_cores - sum(other.started for other in self._waiting)
            cores = max(1, min(job.work.budget.threads, spare))
            self.busy_cores += cores
        outcome = self._run_slice(job, cores, began + seconds)
        with self._lock:
            self._settle(job, cores, began, ended=outcome is not None)
            if outcome is not None:
                self._hold(job, *outcome)
            can_wait = self._waiting and time.monotonic() + length < self._send_by
            outcomes = [] if can_wait else self._take_held()
        # Last, so that a caller who has its answer finds its place in the queue free.
        send_last(outcomes)
        return True

    def _hold(self, job: Job, outcome: object) -> None:
        now = time.monotonic()
        patience = 0.0 if job.timed else min(_HOLD_SHARE * (now - job.arrived), _LONGEST_HOLD)
        self._held.append((job, outcome))
        self._send_by = min(self._send_by, now + patience, job.deadline)

    def _take_held(self) -> list[tuple[Job, object]]:
        held, self._held, self._send_by = self._held, [], math.inf
        return held

    def _choose(self, now: float) -> Job | None:
        if not self._waiting or self.busy_cores >= self.cores:
            return None
        urgent = min(self._waiting, key=lambda job: job.due)
        if urgent.due <= now:
            return urgent
        if not (ready := [job for job in self._waiting if job.held is not None]):
            return None
        self._turns += 1
        if self._turns % 8 == 0:
            return min(ready, key=lambda job: job.waiting_since)
        if self._turns % 2 and (unclocked := [j for j in ready if j.timed and not j.started]):
            return min(unclocked, key=lambda job: job.weight)
        return max(ready, key=lambda job: (now + _SLICE - job.waiting_since) / job.weight)

    def _run_slice(self, job: Job, cores: int, pause_at: float) -> tuple[object] | None:
        """Gives the answer or the error, if the work has ended."""
        try:
            pause_at = min(pause_at, job.report_at)
            if job.work.run(cores=cores, pause_at=pause_at, deadline=job.deadline):
                return (job.work.answer(),)
            if time.monotonic() >= job.report_at and job.work.iterations:
                job.report_at = time.monotonic() + job.interval
                job.report(job.work.answer())
        except Exception as error:
            return (error,)
        return None

    def _settle(self, job: Job, cores: int, began: float, ended: bool) -> None:
        now, first = time.monotonic(), not job.seconds_run
        self.busy_cores -= cores
        self.core_seconds += cores * (now - began)
        job.seconds_run += now - began
        if cores > 1:
            self._lock.notify_all()
        if ended:
            self.iterations += job.work.iterations
            self._release(job)
            return
        if first:
            job.deadline = min(job.deadline, now + self.longest_search)
        # Work that did not end when it was due, such as rules that hang, passes nobody again.
        times = (job.deadline, job.work.time_up)
        job.due = min((at for at in times if at > began), default=math.inf)
        job.waiting_since = now
        job.weigh()
        self._admission.measure(job)
        self._waiting.append(job)


def _finish_at_once(work: Work[Any]) -> bool:
    return isinstance(work, Search) and work.instant and work.run()
