"""The calls of `BotService`, over gRPC."""

import time
from collections.abc import Generator, Sequence
from typing import Any, Self

import grpc

from facedown.base.reading import read_message
from facedown.base.requests import analyze_request, move_request
from facedown.clients.connection import DEFAULT_TARGET, DEFAULT_TIMEOUT, Attempts, Connection, Tls
from facedown.v1 import bot_service_pb2 as pb
from facedown.v1.bot_service_pb2_grpc import BotServiceStub
from facedown.v1.game_pb2 import Observation


class Client:
    """Asks a server what `facedown.best_move` and its kin work out in-process.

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
        self._connection = to = Connection(target, token, tls, timeout)
        self._channel = (
            grpc.secure_channel(to.target, to.credentials, to.options)
            if to.credentials
            else grpc.insecure_channel(to.target, to.options)
        )
        self._stub = BotServiceStub(self._channel)  # type: ignore[no-untyped-call]

    def best_move(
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
        answer: pb.GetMoveResponse = self._call(self._stub.GetMove, request, timeout)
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
    ) -> Generator[pb.AnalyzeResponse, None, None]:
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

    def legal_moves(self, observation: object, *, timeout: float | None = None) -> list[str]:
        """The seat's moves, sorted."""
        request = pb.GetLegalMovesRequest(observation=read_message(observation, Observation))
        return list(self._call(self._stub.GetLegalMoves, request, timeout).moves)

    def describe(self, observation: object, *, timeout: float | None = None) -> pb.DescribeResponse:
        """What a user interface needs, for any seat, on turn or not."""
        request = pb.DescribeRequest(observation=read_message(observation, Observation))
        description: pb.DescribeResponse = self._call(self._stub.Describe, request, timeout)
        return description

    def list_games(self, *, timeout: float | None = None) -> pb.ListGamesResponse:
        """The server's games, bots, version and limits."""
        games: pb.ListGamesResponse = self._call(
            self._stub.ListGames, pb.ListGamesRequest(), timeout
        )
        return games

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, method: Any, request: object, timeout: float | None) -> Any:
        attempts = Attempts(self._connection, timeout)
        while True:
            try:
                return method(request, **attempts.arguments())
            except grpc.RpcError as failure:
                time.sleep(attempts.pause_after(failure))

    def _stream(
        self, request: pb.AnalyzeRequest, timeout: float | None
    ) -> Generator[pb.AnalyzeResponse, None, None]:
        attempts, begun = Attempts(self._connection, timeout), False
        while True:
            call = self._stub.Analyze(request, **attempts.arguments())
            try:
                for update in call:
                    begun = True
                    yield update
                return
            except grpc.RpcError as failure:
                if begun:
                    raise attempts.explain(failure) from None
                time.sleep(attempts.pause_after(failure))
            finally:
                call.cancel()
