"""The processes in which authors' rules run.

One works only while a thread of the scheduler attends it, and is paused if it overstays. So
`--cores` holds, and rules that hang take no more than their turns.
"""

import logging
import threading
import time
from collections.abc import Mapping

from facedown.base.supervisor import DiedError, HungError, MemoryLimitError, Supervisor
from facedown.engine.loading import sources
from facedown.engine.registry import authored_games
from facedown.errors import FacedownError, RulesError, UnavailableError
from facedown.server import in_worker
from facedown.server.errands import Request
from facedown.server.logs import log

_SECONDS_TO_START = 120
_STUCK_SECONDS = 0.05


class Worker:
    """It serves one request at a time, but may hold many searches between their turns."""

    def __init__(self, start: Request, longest_request: float) -> None:
        self.users: dict[object, str] = {}
        """Each one's game."""
        self.dropped: list[int] = []
        """Searches that it should forget."""
        self.serving: Request | None = None
        self.alive = True
        self._supervisor = Supervisor()
        self._lock = threading.Lock()
        self._longest_request = longest_request
        self._start = start
        self._send(start)

    @property
    def held_up(self) -> bool:
        """It is starting, or a request is taking many turns."""
        return self.serving is self._start or self.seconds_stuck > _STUCK_SECONDS

    @property
    def seconds_stuck(self) -> float:
        return self._supervisor.seconds if self.serving else 0.0

    def attend(self, request: Request, until: float) -> None:
        """Lets it work on the request, and first on whichever is ahead of that."""
        if not self._lock.acquire(timeout=max(until - time.monotonic(), 0)):
            return
        try:
            while self.alive and request.outcome is None and time.monotonic() < until:
                if self.serving is None:
                    self._send(request)
                self._receive(until)
            if request.outcome is None and self._start.outcome and self._start.outcome[0]:
                request.outcome = self._start.outcome
        finally:
            self._lock.release()

    def look(self) -> None:
        """Notices that it has started, or has died while idle."""
        if self._lock.acquire(blocking=False):
            try:
                if self.serving in (None, self._start) and not self._supervisor.alive:
                    self.close()
                elif self.serving is self._start:
                    self._receive(0.0)
            finally:
                self._lock.release()

    def close(self) -> None:
        self.alive, self.serving = False, None
        self._supervisor.close()

    def _send(self, request: Request) -> None:
        dropped = [self.dropped.pop() for _ in range(len(self.dropped))]
        limit = _SECONDS_TO_START if request is self._start else self._longest_request
        call = (dropped, request.function, request.arguments)
        self._supervisor.send(in_worker.serve, *call, seconds=limit)
        self.serving = request

    def _receive(self, until: float) -> None:
        request = self.serving
        assert request
        try:
            request.outcome = (self._supervisor.receive(until - time.monotonic()),)
            self.serving = None
        except TimeoutError:
            self._supervisor.pause(request is not self._start)
        except HungError as limit:
            remedy = "look for a loop with facedown check-game"
            self._fail(request, f"ran for {limit} s without an answer: {remedy}")
        except DiedError as death:
            self._fail(request, f"ended their process, with {death}")
        except (MemoryLimitError, in_worker.OutOfMemoryError):
            self._fail(request, "took more memory than a worker process may have")
        except FacedownError as error:
            request.outcome, self.serving = (error,), None
            if request is self._start:
                self.close()

    def _fail(self, request: Request, fault: str) -> None:
        log(logging.WARNING, "a game's rules failed", fault=fault)
        request.outcome = (RulesError(f"the game's rules {fault}"),)
        self.close()


class Workers:
    """There is one to spare, so that a call seldom waits for a process or shares one.

    No game gets them all, so that one whose rules hang leaves a process to the others.
    """

    def __init__(
        self, most: int, longest_request: float, memory_mb: int, weights: Mapping[str, bytes] | None
    ) -> None:
        self._most = most
        self._most_for_a_game = most - (len(authored_games()) > 1)
        self._longest_request = longest_request
        self._memory_mb, self._weights = memory_mb, weights
        self._lock = threading.Lock()
        self._all: list[Worker] = []
        if sources():
            self._add()

    def join(self, user: object, game: str) -> Worker:
        """The caller takes itself out of `users` when it is done."""
        with self._lock:
            for worker in self._all:
                worker.look()
            self._all = [worker for worker in self._all if worker.alive]
            if not self._all and not self._add():
                raise UnavailableError("the server cannot start a process for the game's rules")
            in_use = [worker for worker in self._all if game in list(worker.users.values())]
            allowed = in_use if len(in_use) >= self._most_for_a_game else self._all
            chosen = min(allowed, key=lambda worker: (worker.held_up, len(worker.users)))
            chosen.users[user] = game
            if len(self._all) < self._most and all(worker.users for worker in self._all):
                self._add()
            return chosen

    def close(self) -> None:
        for worker in self._all:
            worker.close()

    def _add(self) -> bool:
        start = Request(in_worker.start, (sources(), self._memory_mb, self._weights))
        try:
            self._all.append(Worker(start, self._longest_request))
        except OSError as error:
            log(logging.WARNING, "cannot start a worker process", error)
            return False
        return True
