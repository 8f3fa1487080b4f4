"""Runs a game's code where it belongs: a built-in game's here, and an author's in a worker."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from facedown.engine.registry import open_view
from facedown.search.budget import read_budget
from facedown.search.driver import Search
from facedown.search.weights import read_weights
from facedown.search.worker import Cancel
from facedown.server.batch import Lane
from facedown.server.jobs import Work
from facedown.server.scheduler import Scheduler
from facedown.server.settings import Settings
from facedown.v1 import bot_service_pb2 as pb
from facedown.v1.game_pb2 import Observation

_Result = TypeVar("_Result")


class Runner:
    """Close it after everything that uses it."""

    def __init__(self, settings: Settings) -> None:
        self.weights = read_weights(settings.weights)
        self.scheduler = Scheduler(settings)

    def close(self) -> None:
        self.scheduler.close()

    def search(
        self,
        observation: Observation,
        bot: pb.Bot,
        *,
        beliefs: bool = False,
        value_forced: bool = False,
        reports: bool = False,
    ) -> Work[pb.GetMoveResponse]:
        """Work for the scheduler. With `reports` it can give its answer so far."""
        return self._search_here(observation, bot, beliefs, value_forced)

    async def read(
        self, function: Callable[[Observation], _Result], observation: Observation
    ) -> _Result:
        """For a function that only opens the observation."""
        return function(observation)

    async def search_all(self, request: pb.GetMovesRequest, deadline: float) -> list[pb.MoveResult]:
        observations, bot, beliefs = request.observations, request.bot, request.beliefs
        each, results = read_budget(bot), {}
        here = deque(range(len(observations)))

        def open_search(index: int, cancel: Cancel) -> Search:
            return self._search_here(observations[index], bot, beliefs, False, cancel)

        async def run_lane(lane: Lane) -> None:
            results.update(await self.scheduler.run(lane, deadline))

        cores = self.scheduler.cores
        lanes = [Lane(here, open_search, each) for _ in range(min(cores, len(here)))]
        refusals = await asyncio.gather(
            *map(run_lane, lanes),
            return_exceptions=True,
        )
        # If one lane got a place in the queue, it has done the others' part too.
        if len(results) < len(observations):
            raise next(filter(None, refusals))
        return [results[index] for index in range(len(observations))]

    def _search_here(
        self,
        observation: Observation,
        bot: pb.Bot,
        beliefs: bool,
        value_forced: bool,
        cancel: Cancel | None = None,
    ) -> Search:
        return Search(
            open_view(observation),
            bot,
            beliefs=beliefs,
            value_forced=value_forced,
            memory_mb=self.scheduler.search_memory_mb,
            cancel=cancel,
            weights=self.weights,
        )
