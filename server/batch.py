"""Many searches as one piece of work, so that they share the cost of a call."""

import math
import time
from collections import deque
from collections.abc import Callable

from facedown.base.status import to_failure
from facedown.errors import FacedownError
from facedown.search.budget import Budget
from facedown.search.driver import Search
from facedown.search.worker import Cancel
from facedown.v1.bot_service_pb2 import GetMoveResponse, MoveResult

# What a search needs for an answer of any kind, once the deadline is near.
_LEAST_SECONDS = 0.001


class Lane:
    """Works through a queue of indexes, one search at a time. Lanes on other cores may share it."""

    def __init__(
        self, queue: deque[int], open_search: Callable[[int, Cancel], Search], each: Budget
    ) -> None:
        # It weighs as the whole batch, or a batch would pass for a light call.
        self.budget = each._replace(
            iterations=each.iterations * len(queue),
            time_ms=each.time_ms and each.time_ms * len(queue),
        )
        self.cancel = Cancel()
        self.time_up = math.inf
        self.memory_bytes = 0
        """The most that any of its searches has held."""
        self._queue = queue
        self._open_search = open_search
        self._index = 0
        self._search: Search | None = None
        self._finished_iterations = 0
        self._results: dict[int, MoveResult] = {}

    @property
    def iterations(self) -> int:
        return self._finished_iterations + (self._search.iterations if self._search else 0)

    def allow_growth(self, allowed: bool) -> None:
        if self._search:
            self._search.allow_growth(allowed)

    def run(self, *, cores: int, pause_at: float, deadline: float) -> bool:
        while not self.cancel.is_set():
            try:
                if self._search is None:
                    try:
                        self._index = self._queue.popleft()
                    except IndexError:
                        break
                    self._search = self._open_search(self._index, self.cancel)
                search, until = self._search, deadline - _LEAST_SECONDS * len(self._queue)
                ended = search.run(cores=cores, pause_at=pause_at, deadline=until)
                self.memory_bytes = max(self.memory_bytes, search.memory_bytes)
                self.time_up = min(search.time_up, until)
                if ended:
                    self._finish(search.answer())
            except FacedownError as error:
                self._finish(error)
            if pause_at <= time.monotonic() < deadline - _LEAST_SECONDS * len(self._queue):
                return False
        return True

    def answer(self) -> dict[int, MoveResult]:
        return self._results

    def _finish(self, outcome: GetMoveResponse | FacedownError) -> None:
        self._finished_iterations = self.iterations
        self._search = None
        self._results[self._index] = as_result(outcome)


def as_result(outcome: GetMoveResponse | FacedownError) -> MoveResult:
    if isinstance(outcome, FacedownError):
        return MoveResult(error=to_failure(outcome))
    return MoveResult(answer=outcome)
