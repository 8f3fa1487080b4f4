"""The server's runner on one thread: searches take turns with the calls on the event loop.

An author's rules run here too, where nothing can interrupt them. So the page is told of each run.
If one does not return, the page starts another worker, and names whose work it was. That work
alone fails, as it would on a server.
"""

import asyncio
import math
import threading
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from facedown.errors import FacedownError, RulesError
from facedown.server import in_worker
from facedown.server.errands import Errand, Request
from facedown.server.jobs import Answer, Job, Work
from facedown.server.runner import Runner
from facedown.server.scheduler import Scheduler
from facedown.server.service import working_for
from facedown.server.settings import Settings
from facedown.v1.bot_service_pb2 import GetMoveResponse, GetMovesRequest, MoveResult
from facedown.wasm.inside.networks import fetch_missed
from facedown.wasm.inside.page import Page

# Longer than a server's, as a trip through the browser's event loop costs more than a lock.
_TURN_SECONDS = 0.02


class LocalRunner(Runner):
    """A search that misses its network begins again once that has come, with its whole budget."""

    scheduler: "_LoopScheduler"

    def __init__(self, settings: Settings, page: Page, faults: Mapping[str, str]) -> None:
        """`faults` has what the rules did to the last worker, by whose work it was."""
        self._page, self._faults = page, faults
        super().__init__(settings)

    def search(self, *arguments: Any, **options: Any) -> Work[GetMoveResponse]:
        make = partial(super().search, *arguments, **options)
        self.scheduler.makers[search := make()] = make
        return search

    async def search_all(self, request: GetMovesRequest, deadline: float) -> list[MoveResult]:
        while True:
            try:
                return await super().search_all(request, deadline)
            except FileNotFoundError as miss:
                await fetch_missed(self._page, miss)

    def _start(self, settings: Settings) -> tuple[Scheduler, "_Here"]:
        in_worker.use_weights(self.authored_weights)
        return _LoopScheduler(settings, self._page, self._faults), _Here()


class _LoopScheduler(Scheduler):
    def __init__(self, settings: Settings, page: Page, faults: Mapping[str, str]) -> None:
        super().__init__(settings)
        self._page, self._faults = page, dict(faults)
        self._owners: WeakKeyDictionary[Job, str] = WeakKeyDictionary()
        self._turn_is_due = False
        self.makers: WeakKeyDictionary[Work[Any], Callable[[], Work[Any]]] = WeakKeyDictionary()

    async def run(
        self, work: Work[Answer], deadline: float = math.inf, *, for_table: bool = False
    ) -> Answer:
        make = self.makers.get(work)
        while True:
            try:
                return await super().run(work, deadline, for_table=for_table)
            except FileNotFoundError as miss:
                work = await self._make_again(make, miss)

    async def stream(
        self, work: Work[Answer], interval: float, deadline: float = math.inf
    ) -> AsyncGenerator[Answer, None]:
        make = self.makers.get(work)
        while True:
            try:
                async with aclosing(super().stream(work, interval, deadline)) as answers:
                    async for answer in answers:
                        yield answer
                return
            except FileNotFoundError as miss:
                work = await self._make_again(make, miss)

    async def _make_again(
        self, make: Callable[[], Work[Any]] | None, miss: FileNotFoundError
    ) -> Work[Any]:
        if make is None:
            raise miss
        await fetch_missed(self._page, miss)
        return make()

    def _start_threads(self) -> list[threading.Thread]:
        return []

    def _submit(self, work: Work[Any], interval: float, deadline: float, for_table: bool) -> Job:
        if isinstance(work, Errand) and (fault := self._faults.get(owner := working_for.get())):
            # A table's bots may try again later. A batch must not reach the same rules again.
            if not owner.startswith("call "):
                del self._faults[owner]
            raise RulesError(f"the game's rules {fault}")
        job = super()._submit(work, interval, deadline, for_table)
        self._owners[job] = working_for.get()
        self._plan_turn()
        return job

    def _plan_turn(self) -> None:
        if self._waiting and not self._turn_is_due:
            self._turn_is_due = True
            asyncio.get_running_loop().call_soon(self._turn)

    def _turn(self) -> None:
        self._turn_is_due = False
        # It would block if all had to wait for memory, but whoever holds that is among them.
        if self._waiting:
            self._take_turn(_TURN_SECONDS)
        self._plan_turn()

    def _run_slice(self, job: Job, cores: int, pause_at: float) -> tuple[object] | None:
        if not isinstance(job.work, Errand):
            return super()._run_slice(job, cores, pause_at)
        self._page.running_rules(self._owners[job])
        outcome = super()._run_slice(job, cores, pause_at)
        self._page.running_rules(None)
        return outcome


class _Here:
    """In place of both a worker process and the pool of them."""

    serving: Request | None = None
    alive = True
    held_up = False
    seconds_stuck = 0.0

    def __init__(self) -> None:
        self.users: dict[object, str] = {}
        self.dropped: list[int] = []

    def join(self, user: object, game: str) -> "_Here":
        return self

    def attend(self, request: Request, until: float) -> None:
        dropped, self.dropped = self.dropped, []
        try:
            request.outcome = (in_worker.serve(dropped, request.function, request.arguments),)
        except in_worker.OutOfMemoryError:
            request.outcome = (RulesError("the game's rules took more memory than there is"),)
        except FacedownError as error:
            request.outcome = (error,)

    def close(self) -> None:
        pass
