"""`facedown.v1.BotService`."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from facedown.base.requests import check_batch
from facedown.search.calls import as_update, describe, legal_moves, list_games, read_interval
from facedown.search.driver import Search
from facedown.server.runner import Runner
from facedown.server.service import Call
from facedown.v1 import bot_service_pb2 as pb

_TINY_ITERATIONS = 2000


class BotService:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._scheduler = runner.scheduler
        self._games = list_games(weights=runner.weights_folder)
        self._games.limits.search_memory_mb = runner.scheduler.search_memory_mb

    async def get_move(self, request: pb.GetMoveRequest, call: Call) -> pb.GetMoveResponse:
        search = self._runner.search(request.observation, request.bot, beliefs=request.beliefs)
        if isinstance(search, Search) and _is_tiny(request) and self._scheduler.try_here(search):
            return search.answer()
        return await self._scheduler.run(search, call.deadline)

    async def get_moves(self, request: pb.GetMovesRequest, call: Call) -> pb.GetMovesResponse:
        check_batch(request.observations)
        return pb.GetMovesResponse(results=await self._runner.search_all(request, call.deadline))

    async def analyze(
        self, request: pb.AnalyzeRequest, call: Call
    ) -> AsyncIterator[pb.AnalyzeResponse]:
        interval = read_interval(request)
        search = self._runner.search(
            request.observation,
            request.bot,
            beliefs=request.beliefs,
            value_forced=True,
            reports=True,
        )
        async with aclosing(self._scheduler.stream(search, interval, call.deadline)) as answers:
            async for answer in answers:
                yield as_update(answer)

    async def get_legal_moves(
        self, request: pb.GetLegalMovesRequest, call: Call
    ) -> pb.GetLegalMovesResponse:
        moves = await self._runner.read(legal_moves, request.observation)
        return pb.GetLegalMovesResponse(moves=moves)

    async def describe(self, request: pb.DescribeRequest, call: Call) -> pb.DescribeResponse:
        return await self._runner.read(describe, request.observation)

    async def list_games(self, request: pb.ListGamesRequest, call: Call) -> pb.ListGamesResponse:
        return self._games


def _is_tiny(request: pb.GetMoveRequest) -> bool:
    """Handing it to another thread would cost more than the search itself.

    Only `ismcts` is sure to start at once, with no weights to load and no moves to read.
    """
    bot = request.bot
    is_plain = not (request.beliefs or bot.HasField("time_ms") or bot.threads > 1)
    return is_plain and bot.name == "ismcts" and 0 < bot.iterations <= _TINY_ITERATIONS
