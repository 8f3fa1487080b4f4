"""Work for the scheduler that is done in a worker process."""

import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from facedown.engine.spec import GameSpec
from facedown.errors import RulesError
from facedown.search.bots import find_bot
from facedown.search.budget import Budget, read_budget
from facedown.search.weights import Weights
from facedown.search.worker import Cancel
from facedown.server import in_worker
from facedown.v1.bot_service_pb2 import GetMoveRequest

# How long a worker may overstay a turn before it is paused.
_LEEWAY = 0.01
_LEAST_PATIENCE = 0.2
_keys = itertools.count()


@dataclass(eq=False)
class Request:
    function: Callable[..., object]
    arguments: tuple[object, ...]
    outcome: tuple[Any] | None = None
    """The result or the error, once there is one."""


class Worker(Protocol):
    """Where an author's rules run. `workers.Worker` explains each member."""

    users: dict[object, str]
    dropped: list[int]
    serving: Request | None
    alive: bool

    @property
    def held_up(self) -> bool: ...
    @property
    def seconds_stuck(self) -> float: ...
    def attend(self, request: Request, until: float) -> None: ...


class Workers(Protocol):
    def join(self, user: object, game: str) -> Worker: ...
    def close(self) -> None: ...


class Errand:
    """One call of a function. It moves to another worker if its own is held up or dies."""

    budget = Budget(iterations=1, time_ms=None, threads=1, seed=0)
    time_up = math.inf
    iterations = 0
    memory_bytes = 0
    """Each worker has a limit of its own instead."""

    def __init__(
        self, workers: Workers, game: GameSpec, function: Callable[..., object], *arguments: object
    ) -> None:
        self.cancel = Cancel()
        self._workers = workers
        self._game = game.id
        self._worker: Worker | None = None
        if game.source is None:
            raise RulesError(f"a server runs {game.id} in other processes, so put it in a file")
        edition = in_worker.Edition(game.id, game.source, game.version)
        self._first = in_worker.with_game, (edition, function, *arguments)
        self._request = Request(*self._first)
        self._settled = False
        """It has left something in its worker, so it would have to start again elsewhere."""
        self._seconds_done = 0.0
        self._answer: Any = None

    def allow_growth(self, allowed: bool) -> None:
        """The scheduler counts none of its memory, so it never asks."""

    def answer(self) -> Any:
        return self._answer

    def run(self, *, cores: int, pause_at: float, deadline: float) -> bool:
        ended = True
        try:
            ended = self._run(pause_at, deadline)
        finally:
            if ended:
                self._leave()
        return ended

    def _run(self, pause_at: float, deadline: float) -> bool:
        worker, request = self._worker, self._request
        # A request that has been sent is seen through, or its worker would stay paused.
        if not ((worker and worker.serving is request) or request.outcome):
            if self.cancel.is_set():
                return True
            if not (worker and worker.alive) or self._should_move(worker):
                self._leave()
                self._worker = worker = self._workers.join(self, self._game)
            self._request = request = self._next_request(pause_at, deadline)
        assert worker
        began = time.monotonic()
        worker.attend(request, max(pause_at, began) + _LEEWAY)
        if request.outcome is None:
            return False
        self._seconds_done += time.monotonic() - began
        self._request = Request(*self._first)
        if isinstance(result := request.outcome[0], Exception):
            raise result
        return self._take(result)

    def _should_move(self, worker: Worker) -> bool:
        """It waits behind another's request for as long as starting again would take."""
        if not self._settled:
            return worker.held_up
        return worker.seconds_stuck > max(self._seconds_done, _LEAST_PATIENCE)

    def _next_request(self, pause_at: float, deadline: float) -> Request:
        return Request(*self._first)

    def _take(self, result: Any) -> bool:
        """Says whether that was the last result."""
        self._answer = result
        return True

    def _leave(self) -> None:
        if self._worker:
            self._worker.users.pop(self, None)
        self._settled, self._seconds_done = False, 0.0


class RemoteSearch(Errand):
    """If another call hangs or kills its worker, it starts again elsewhere, with the same seed."""

    def __init__(
        self,
        workers: Workers,
        game: GameSpec,
        request: GetMoveRequest,
        weights: Weights,
        *,
        value_forced: bool,
        reports: bool,
        trusted: bool,
        memory_mb: int,
    ) -> None:
        self._key = next(_keys)
        bot = find_bot(game, request.bot.name, weights)
        budget = read_budget(request.bot, bot.fixed_iterations)
        request.bot.seed = budget.seed
        arguments = self._key, request, value_forced, trusted, memory_mb
        super().__init__(workers, game, in_worker.open_search, *arguments)
        # Python runs one thread at a time.
        self.budget = budget._replace(threads=1)
        self._reports = reports

    def _next_request(self, pause_at: float, deadline: float) -> Request:
        if not self._settled:
            return super()._next_request(pause_at, deadline)
        return Request(in_worker.run_search, (self._key, pause_at, deadline, self._reports))

    def _take(self, result: in_worker.Step | None) -> bool:
        if result is None:
            self._settled = True
            return False
        ended, self.iterations, self.time_up, self._answer = result
        return ended

    def _leave(self) -> None:
        if self._worker and self._settled:
            self._worker.dropped.append(self._key)
        super()._leave()
