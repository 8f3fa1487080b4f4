"""The processes in which authors' rules run.

One works only while a thread of the scheduler attends it, and is paused if it overstays. So
`--cores` holds, and rules that hang take no more than their turns.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil

from facedown.base.child import Child, ChildDiedError
from facedown.engine.loading import sources
from facedown.engine.registry import own_games
from facedown.errors import FacedownError, RulesError, UnavailableError
from facedown.server import in_worker
from facedown.server.logs import log

_SECONDS_TO_START = 120
_STUCK_SECONDS = 0.05


@dataclass(eq=False)
class Request:
    function: Callable[..., object]
    arguments: tuple[object, ...]
    outcome: tuple[Any] | None = None
    """The result or the error, once there is one."""
    overstayed: bool = False
    seconds_charged: float = 0.0
    """Leaves out the time for which a busy machine kept the worker from running."""
    cpu_seconds: float | None = None


class Worker:
    """It serves one request at a time, but may hold many searches between their turns."""

    def __init__(self, start: Request, longest_request: float) -> None:
        self.users: dict[object, str] = {}
        """Each one's game."""
        self.dropped: list[int] = []
        """Searches that it should forget."""
        self.serving: Request | None = None
        self.alive = True
        self._child = Child()
        self._lock = threading.Lock()
        self._longest_request = longest_request
        self._process = psutil.Process(self._child.pid)
        self._start = start
        self._send(start)

    @property
    def held_up(self) -> bool:
        """It is starting, or a request is taking many turns."""
        return self.serving is self._start or self.seconds_stuck > _STUCK_SECONDS

    @property
    def seconds_stuck(self) -> float:
        request = self.serving
        return request.seconds_charged if request else 0.0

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
                if self.serving in (None, self._start) and not self._child.alive:
                    self.close()
                elif self.serving is self._start:
                    self._receive(0.0)
            finally:
                self._lock.release()

    def close(self) -> None:
        self.alive, self.serving = False, None
        self._child.close()

    def _send(self, request: Request) -> None:
        dropped = [self.dropped.pop() for _ in range(len(self.dropped))]
        self.serving = request
        self._child.send(in_worker.serve, dropped, request.function, request.arguments)

    def _receive(self, until: float) -> None:
        request, began = self.serving, time.monotonic()
        assert request
        starting = request is self._start
        try:
            if request.overstayed:
                self._child.pause(False)
            request.outcome = (self._child.receive(max(until - began, 0)),)
            self.serving = None
        except TimeoutError:
            self._charge(request, time.monotonic() - began)
            limit = _SECONDS_TO_START if starting else self._longest_request
            if request.seconds_charged > limit:
                remedy = "look for a loop with facedown check-game"
                self._fail(request, f"ran for {limit:g} s without an answer: {remedy}")
            elif not starting:
                self._child.pause(True)
        except ChildDiedError as death:
            self._fail(request, f"ended their process, with {death}")
        except in_worker.OutOfMemoryError as error:
            self._fail(request, error.reason)
        except FacedownError as error:
            request.outcome, self.serving = (error,), None
            if starting:
                self.close()

    def _charge(self, request: Request, seconds: float) -> None:
        request.overstayed = True
        with suppress(psutil.Error):
            before, request.cpu_seconds = request.cpu_seconds, sum(self._process.cpu_times()[:2])
            if self._process.status() != psutil.STATUS_RUNNING:
                request.seconds_charged += seconds
            elif before is not None:
                request.seconds_charged += request.cpu_seconds - before

    def _fail(self, request: Request, fault: str) -> None:
        log(logging.WARNING, "a game's rules failed", fault=fault)
        request.outcome = (RulesError(f"the game's rules {fault}"),)
        self.close()


class Workers:
    """There is one to spare, so that a call seldom waits for a process or shares one.

    No game gets them all, so that one whose rules hang leaves a process to the others.
    """

    def __init__(self, most: int, longest_request: float, memory_mb: int) -> None:
        self._most = most
        self._most_for_a_game = most - (len(own_games()) > 1)
        self._longest_request = longest_request
        self._memory_mb = memory_mb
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
            its_own = [worker for worker in self._all if game in list(worker.users.values())]
            allowed = its_own if len(its_own) >= self._most_for_a_game else self._all
            chosen = min(allowed, key=lambda worker: (worker.held_up, len(worker.users)))
            chosen.users[user] = game
            if len(self._all) < self._most and all(worker.users for worker in self._all):
                self._add()
            return chosen

    def close(self) -> None:
        for worker in self._all:
            worker.close()

    def _add(self) -> bool:
        start = Request(in_worker.start, (sources(), self._memory_mb))
        try:
            self._all.append(Worker(start, self._longest_request))
        except OSError as error:
            log(logging.WARNING, "cannot start a worker process", error)
            return False
        return True
