"""`facedown.v1.BotService`."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from facedown.engine.registry import open_view
from facedown.search.calls import as_update, describe, legal_moves, list_games, open_analysis
from facedown.search.driver import Search
from facedown.server.scheduler import Scheduler
from facedown.server.service import Call
from facedown.v1 import bot_service_pb2 as pb


class BotService:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._games = list_games()
        self._games.limits.search_memory_mb = scheduler.search_memory_mb

    async def get_move(self, request: pb.GetMoveRequest, call: Call) -> pb.GetMoveResponse:
        view, memory_mb = open_view(request.observation), self._scheduler.search_memory_mb
        search = Search(view, request.bot, beliefs=request.beliefs, memory_mb=memory_mb)
        return await self._scheduler.run(search, call.deadline)

    async def analyze(
        self, request: pb.AnalyzeRequest, call: Call
    ) -> AsyncIterator[pb.AnalyzeResponse]:
        search, interval = open_analysis(request, self._scheduler.search_memory_mb)
        async with aclosing(self._scheduler.stream(search, interval, call.deadline)) as answers:
            async for answer in answers:
                yield as_update(answer)

    async def get_legal_moves(
        self, request: pb.GetLegalMovesRequest, call: Call
    ) -> pb.GetLegalMovesResponse:
        return pb.GetLegalMovesResponse(moves=legal_moves(request.observation))

    async def describe(self, request: pb.DescribeRequest, call: Call) -> pb.DescribeResponse:
        return describe(request.observation)

    async def list_games(self, request: pb.ListGamesRequest, call: Call) -> pb.ListGamesResponse:
        return self._games
