"""The calls of `BotService`, over gRPC, for asyncio."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from functools import cached_property
from typing import Any, Self

import grpc

from facedown.base.reading import read_message
from facedown.base.requests import analyze_request, move_request
from facedown.clients.connection import DEFAULT_TARGET, DEFAULT_TIMEOUT, Attempts, Connection, Tls
from facedown.v1 import bot_service_pb2 as pb
from facedown.v1.bot_service_pb2_grpc import BotServiceStub
from facedown.v1.game_pb2 import Observation


class AsyncClient:
    """`Client` for asyncio. It serves one event loop. Cancelling a call stops its search."""

    def __init__(
        self,
        target: str | Sequence[str] = DEFAULT_TARGET,
        *,
        token: str | None = None,
        tls: Tls = False,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> None:
        self._connection = Connection(target, token, tls, timeout)

    @cached_property
    def _channel(self) -> grpc.aio.Channel:
        """A channel belongs to the loop that makes it, so it waits for the first call."""
        to = self._connection
        if to.credentials:
            return grpc.aio.secure_channel(to.target, to.credentials, to.options)
        return grpc.aio.insecure_channel(to.target, to.options)

    @cached_property
    def _stub(self) -> Any:
        return BotServiceStub(self._channel)  # type: ignore[no-untyped-call]

    async def best_move(
        self,
        observation: object,
        bot: str | None = None,
        *,
        iterations: int | None = None,
        time_ms: int | None = None,
        threads: int | None = None,
        seed: int | None = None,
        beliefs: bool = False,
        timeout: float | None = None,
    ) -> pb.GetMoveResponse:
        """Chooses a move. If the timeout comes before the budget, it is the best one so far."""
        request = move_request(
            observation,
            beliefs,
            name=bot,
            iterations=iterations,
            time_ms=time_ms,
            threads=threads,
            seed=seed,
        )
        answer: pb.GetMoveResponse = await self._call(self._stub.GetMove, request, timeout)
        return answer

    def analyze(
        self,
        observation: object,
        bot: str | None = None,
        *,
        iterations: int | None = None,
        time_ms: int | None = None,
        threads: int | None = None,
        seed: int | None = None,
        beliefs: bool = False,
        interval_ms: int | None = None,
        timeout: float | None = None,
    ) -> AsyncGenerator[pb.AnalyzeResponse, None]:
        """Yields improving candidates until the budget ends. Closing it stops the search."""
        request = analyze_request(
            observation,
            beliefs,
            interval_ms,
            name=bot,
            iterations=iterations,
            time_ms=time_ms,
            threads=threads,
            seed=seed,
        )
        return self._stream(request, timeout)

    async def legal_moves(self, observation: object, *, timeout: float | None = None) -> list[str]:
        """The seat's moves, sorted."""
        request = pb.GetLegalMovesRequest(observation=read_message(observation, Observation))
        return list((await self._call(self._stub.GetLegalMoves, request, timeout)).moves)

    async def describe(
        self, observation: object, *, timeout: float | None = None
    ) -> pb.DescribeResponse:
        """What a user interface needs, for any seat, on turn or not."""
        request = pb.DescribeRequest(observation=read_message(observation, Observation))
        description: pb.DescribeResponse = await self._call(self._stub.Describe, request, timeout)
        return description

    async def list_games(self, *, timeout: float | None = None) -> pb.ListGamesResponse:
        """The server's games, bots, version and limits."""
        games: pb.ListGamesResponse = await self._call(
            self._stub.ListGames, pb.ListGamesRequest(), timeout
        )
        return games

    async def close(self) -> None:
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _call(self, method: Any, request: object, timeout: float | None) -> Any:
        attempts = Attempts(self._connection, timeout)
        while True:
            try:
                return await method(request, **attempts.arguments())
            except grpc.RpcError as failure:
                await asyncio.sleep(attempts.pause_after(failure))

    async def _stream(
        self, request: pb.AnalyzeRequest, timeout: float | None
    ) -> AsyncGenerator[pb.AnalyzeResponse, None]:
        attempts, begun = Attempts(self._connection, timeout), False
        while True:
            call = self._stub.Analyze(request, **attempts.arguments())
            try:
                async for update in call:
                    begun = True
                    yield update
                return
            except grpc.RpcError as failure:
                if begun:
                    raise attempts.explain(failure) from None
                await asyncio.sleep(attempts.pause_after(failure))
            finally:
                call.cancel()
