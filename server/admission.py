"""Who gets a place in the queue, and how much memory.

The heavier a job, the less of either it may fill, on a sliding scale. So whatever is running, there
is room left that only something lighter can take.
"""

import math
from collections import Counter

from facedown.errors import ResourceExhaustedError
from facedown.server.jobs import Job

MEGABYTE = 2**20
TABLE_SEARCHES = 1024
"""The tables' bots have a queue of their own."""
# Generous bounds on how fast a tree grows: the games' trees take 30 to 50 bytes an iteration.
_BYTES_PER_ITERATION = 80
_BYTES_PER_CORE_SECOND = 256 * MEGABYTE
_BYTES_PER_TURN = 2 * MEGABYTE
_BYTES_TO_START = MEGABYTE // 4
# A job waits for memory only behind jobs that are at most so many times as heavy.
_WORTH_WAITING_FOR = 4


class Admission:
    """The scheduler calls it under its lock."""

    def __init__(self, cores: int, max_queue: int, search_bytes: int, total_bytes: int) -> None:
        self._cores = cores
        self._max_queue = max_queue
        self._search_bytes = search_bytes
        self._total_bytes = total_bytes
        self._places: Counter[bool] = Counter()
        self._without_memory: list[Job] = []
        self._usual_seconds = 0.05
        self.jobs: set[Job] = set()
        self.held_bytes = 0

    def enter(self, job: Job) -> None:
        """Gives the job its memory, or leaves it to wait for that, or refuses it."""
        queue = TABLE_SEARCHES if job.for_table else self._max_queue
        kept_for_lighter = round(queue // 4 * max(0, 2 * job.heaviness - 1))
        if self._places[job.for_table] >= self._cores + queue - kept_for_lighter:
            raise self._refusal(f"is busy with {len(self.jobs)} searches")
        job.claim = self._claim(job)
        if not self._grant(job):
            if job.timed or not self._is_worth_waiting(job):
                raise self._refusal("has no memory free for this budget")
            self._without_memory.append(job)
        self._places[job.for_table] += 1
        self.jobs.add(job)

    def measure(self, job: Job) -> None:
        """After a turn: counts what the job really holds, and stops its growth if it must."""
        if job.held is None:
            return
        before, real = job.held, job.work.memory_bytes
        if not real:
            self._hold(job, 0)
        elif job.elastic:
            wanted = real + _BYTES_PER_TURN * self._lanes(job)
            fits = self.held_bytes - before + wanted <= self._ceiling(job)
            job.work.allow_growth(fits)
            self._hold(job, wanted if fits else real)
        else:
            self._hold(job, max(real, job.claim))
        if job.held < before:
            self._hand_on()

    def leave(self, job: Job) -> None:
        self.jobs.remove(job)
        self._places[job.for_table] -= 1
        self._usual_seconds += (job.seconds_run - self._usual_seconds) / 8
        if job.held is None:
            self._without_memory.remove(job)
        self._hold(job, 0)
        self._hand_on()

    def _claim(self, job: Job) -> int:
        if job.elastic:
            return _BYTES_TO_START
        by_time = max(job.seconds, 0) * self._lanes(job) * _BYTES_PER_CORE_SECOND
        by_iterations = job.work.budget.iterations * _BYTES_PER_ITERATION
        return math.ceil(min(by_time, by_iterations, self._search_bytes))

    def _lanes(self, job: Job) -> int:
        return min(job.work.budget.threads, self._cores)

    def _ceiling(self, job: Job) -> float:
        return self._total_bytes * (1 - job.heaviness / 2)

    def _grant(self, job: Job) -> bool:
        ceiling = self._total_bytes if job.elastic else self._ceiling(job)
        if fits := self.held_bytes + job.claim <= ceiling:
            self._hold(job, job.claim)
        return fits

    def _is_worth_waiting(self, job: Job) -> bool:
        heavier = (other for other in self.jobs if other.weight > _WORTH_WAITING_FOR * job.weight)
        return sum(other.held or 0 for other in heavier) + job.claim <= self._ceiling(job)

    def _hand_on(self) -> None:
        self._without_memory = [job for job in self._without_memory if not self._grant(job)]

    def _hold(self, job: Job, size: int) -> None:
        self.held_bytes += size - (job.held or 0)
        job.held = size

    def _refusal(self, state: str) -> ResourceExhaustedError:
        seconds = min(max(self._usual_seconds, 0.02), 1.0)
        return ResourceExhaustedError(f"the server {state}: try again shortly", retry_after=seconds)
