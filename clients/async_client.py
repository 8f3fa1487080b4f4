"""The calls of `BotService` and `TableService`, over gRPC, for asyncio."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine, Sequence
from functools import cached_property, wraps
from typing import Any, Concatenate, Self

import grpc

from facedown.clients.addresses import DEFAULT_TARGET
from facedown.clients.calls import Arguments, Call, Calls, Result
from facedown.clients.connection import DEFAULT_TIMEOUT, Attempts, Connection, Opened
from facedown.clients.table_calls import TableCalls
from facedown.clients.tls import Tls


def _unary(
    plan: Callable[Concatenate[Any, Arguments], Call[Result]],
) -> Callable[Concatenate["AsyncClient", Arguments], Coroutine[Any, Any, Result]]:
    @wraps(plan)
    async def method(
        self: "AsyncClient", /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        call = plan(self, *args, **kwargs)
        attempts = Attempts(self._connection, call)
        while True:
            try:
                return call.read(await attempts.send(self._opened.stub))
            except grpc.RpcError as failure:
                await asyncio.sleep(attempts.pause_after(failure))

    return method


def _streaming(
    plan: Callable[Concatenate[Any, Arguments], Call[Result]],
) -> Callable[Concatenate["AsyncClient", Arguments], AsyncGenerator[Result, None]]:
    @wraps(plan)
    def method(self: "AsyncClient", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Any:
        return self._stream(plan(self, *args, **kwargs))

    return method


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
    def _opened(self) -> Opened:
        """A channel belongs to the loop that makes it, so it waits for the first call."""
        return self._connection.open(grpc.aio)

    best_move = _unary(Calls.best_move)
    best_moves = _unary(Calls.best_moves)
    analyze = _streaming(Calls.analyze)
    legal_moves = _unary(Calls.legal_moves)
    describe = _unary(Calls.describe)
    list_games = _unary(Calls.list_games)

    create_table = _unary(TableCalls.create_table)
    get_invitation = _unary(TableCalls.get_invitation)
    join_table = _unary(TableCalls.join_table)
    get_view = _unary(TableCalls.get_view)
    play_move = _unary(TableCalls.play_move)
    poll_events = _unary(TableCalls.poll_events)
    get_hint = _unary(TableCalls.get_hint)
    get_record = _unary(TableCalls.get_record)
    get_review = _unary(TableCalls.get_review)
    hand_over_seat = _unary(TableCalls.hand_over_seat)
    reclaim_seat = _unary(TableCalls.reclaim_seat)
    set_hints = _unary(TableCalls.set_hints)
    create_rematch = _unary(TableCalls.create_rematch)
    delete_table = _unary(TableCalls.delete_table)

    async def close(self) -> None:
        await self._opened.channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _stream(self, call: Call[Result]) -> AsyncGenerator[Result, None]:
        attempts = Attempts(self._connection, call)
        while True:
            updates = attempts.send(self._opened.stub)
            try:
                async for update in updates:
                    attempts.begun = True
                    yield update
                return
            except grpc.RpcError as failure:
                await asyncio.sleep(attempts.pause_after(failure))
            finally:
                updates.cancel()
