"""Runs a game's code where it belongs: a built-in game's here, and an author's in a worker."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from typing import TypeVar

from facedown.engine.registry import authored_games, game_of, open_view
from facedown.engine.spec import GameSpec
from facedown.errors import FacedownError
from facedown.search.bots import find_bot
from facedown.search.budget import read_budget
from facedown.search.driver import Search
from facedown.search.weights import UNTRAINED, read_weights, with_carried
from facedown.search.worker import Cancel
from facedown.server.batch import Lane, as_result
from facedown.server.errands import Errand, RemoteSearch, Workers
from facedown.server.jobs import Work
from facedown.server.scheduler import Scheduler
from facedown.server.settings import Settings
from facedown.v1 import bot_service_pb2 as pb
from facedown.v1.game_pb2 import Observation

_Result = TypeVar("_Result")

_RULES_MEMORY_MB = 256


class Runner:
    """Close it after everything that uses it."""

    def __init__(self, settings: Settings) -> None:
        self.weights, self.weights_folder = read_weights(settings.weights), settings.weights
        # Weights that do not fit their game are refused now, and not at a player's first move.
        for game in authored_games().values():
            find_bot(game, "expert", self.weights)
        self.weights = with_carried(self.weights, authored_games().values())
        self.scheduler, self._workers = self._start(settings)

    @property
    def authored_weights(self) -> Mapping[str, bytes] | None:
        """What a worker is given. With None, games do without even the weights that they carry."""
        return None if self.weights is UNTRAINED else self.weights.files

    def _start(self, settings: Settings) -> tuple[Scheduler, Workers]:
        """Threads and processes. A browser has neither, and cannot even import the latter."""
        from facedown.server import workers

        scheduler = Scheduler(settings)
        return scheduler, workers.Workers(
            most=2 * scheduler.cores + 2,
            longest_request=settings.rules_seconds,
            memory_mb=2 * settings.search_memory_mb + _RULES_MEMORY_MB,
            weights=self.authored_weights,
        )

    def close(self) -> None:
        self.scheduler.close()
        self._workers.close()

    def search(
        self,
        observation: Observation,
        bot: pb.Bot,
        *,
        beliefs: bool = False,
        value_forced: bool = False,
        reports: bool = False,
        trusted: bool = False,
    ) -> Work[pb.GetMoveResponse]:
        """Work for the scheduler. With `reports` it can give its answer so far.

        A `trusted` observation is a table's own, so an author's rules are not replayed to check it.
        """
        if not (game := game_of(observation)).supervised:
            return self._search_here(observation, bot, beliefs, value_forced)
        return RemoteSearch(
            self._workers,
            game,
            pb.GetMoveRequest(observation=observation, bot=bot, beliefs=beliefs),
            self.weights,
            value_forced=value_forced,
            reports=reports,
            trusted=trusted,
            memory_mb=self.scheduler.search_memory_mb,
        )

    async def in_worker(
        self,
        game: GameSpec,
        function: Callable[..., _Result],
        *arguments: object,
        for_table: bool = False,
    ) -> _Result:
        errand = Errand(self._workers, game, function, *arguments)
        result: _Result = await self.scheduler.run(errand, for_table=for_table)
        return result

    async def read(
        self, function: Callable[[Observation], _Result], observation: Observation
    ) -> _Result:
        """For a function that only opens the observation."""
        if (game := game_of(observation)).supervised:
            return await self.in_worker(game, function, observation)
        return function(observation)

    async def search_all(self, request: pb.GetMovesRequest, deadline: float) -> list[pb.MoveResult]:
        observations, bot, beliefs = request.observations, request.bot, request.beliefs
        each, results = read_budget(bot), {}
        here, elsewhere = deque[int](), deque[int]()
        for index, observation in enumerate(observations):
            (elsewhere if _is_supervised(observation) else here).append(index)

        def open_search(index: int, cancel: Cancel) -> Search:
            return self._search_here(observations[index], bot, beliefs, False, cancel)

        async def run_lane(lane: Lane) -> None:
            results.update(await self.scheduler.run(lane, deadline))

        async def run_singly() -> None:
            while elsewhere:
                index = elsewhere.popleft()
                try:
                    search = self.search(observations[index], bot, beliefs=beliefs)
                    results[index] = as_result(await self.scheduler.run(search, deadline))
                except FacedownError as error:
                    results[index] = as_result(error)

        cores = self.scheduler.cores
        lanes = [Lane(here, open_search, each) for _ in range(min(cores, len(here)))]
        refusals = await asyncio.gather(
            *map(run_lane, lanes),
            *(run_singly() for _ in range(min(cores, len(elsewhere)))),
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


def _is_supervised(observation: Observation) -> bool:
    try:
        return game_of(observation).supervised
    except FacedownError:
        # Its search will give the error, in its place among the results.
        return False
