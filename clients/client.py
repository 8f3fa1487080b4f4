"""The calls of `BotService` and `TableService`, over gRPC."""

import time
from collections.abc import Callable, Generator, Sequence
from functools import wraps
from typing import Any, Concatenate, Self

import grpc

from facedown.clients.addresses import DEFAULT_TARGET
from facedown.clients.calls import Arguments, Call, Calls, Result
from facedown.clients.connection import DEFAULT_TIMEOUT, Attempts, Connection
from facedown.clients.table_calls import TableCalls
from facedown.clients.tls import Tls


def _unary(
    plan: Callable[Concatenate[Any, Arguments], Call[Result]],
) -> Callable[Concatenate["Client", Arguments], Result]:
    @wraps(plan)
    def method(self: "Client", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        call = plan(self, *args, **kwargs)
        attempts = Attempts(self._connection, call)
        while True:
            try:
                return call.read(attempts.send(self._stub))
            except grpc.RpcError as failure:
                time.sleep(attempts.pause_after(failure))

    return method


def _streaming(
    plan: Callable[Concatenate[Any, Arguments], Call[Result]],
) -> Callable[Concatenate["Client", Arguments], Generator[Result, None, None]]:
    @wraps(plan)
    def method(self: "Client", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Any:
        return self._stream(plan(self, *args, **kwargs))

    return method


class Client:
    """Asks a server what `facedown.best_move` and its kin work out in-process, and plays at
    its tables.

    `target` is HOST:PORT, or a list of replicas to balance over. `tls` is True for the system's
    roots, or the roots to trust as a PEM file's path or bytes. `timeout` is the seconds that a call
    may take, retries included. Threads may share one client.
    """

    def __init__(
        self,
        target: str | Sequence[str] = DEFAULT_TARGET,
        *,
        token: str | None = None,
        tls: Tls = False,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> None:
        self._connection = Connection(target, token, tls, timeout)
        self._channel, self._stub = self._connection.open(grpc)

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

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stream(self, call: Call[Result]) -> Generator[Result, None, None]:
        attempts = Attempts(self._connection, call)
        while True:
            updates = attempts.send(self._stub)
            try:
                for update in updates:
                    attempts.begun = True
                    yield update
                return
            except grpc.RpcError as failure:
                time.sleep(attempts.pause_after(failure))
            finally:
                updates.cancel()
