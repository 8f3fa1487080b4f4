"""The calls of `BotService`: what each sends and gives. The clients add the waiting."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, ParamSpec, TypeVar

from facedown.base.reading import read_message
from facedown.base.requests import (
    MAX_BATCH,
    analyze_request,
    as_observation,
    check_batch,
    move_request,
)
from facedown.base.status import from_failure
from facedown.errors import FacedownError, InvalidArgumentError
from facedown.v1 import bot_service_pb2 as pb

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Call(Generic[Result]):
    method: str
    request: object
    timeout: float | None
    read: Callable[[Any], Result] = lambda response: response


class Calls:
    """A client's method has the arguments and the docstring of the one here."""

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
    ) -> Call[pb.GetMoveResponse]:
        """Chooses a move. If the timeout comes before the budget, it is the best one so far."""
        budget = {"iterations": iterations, "time_ms": time_ms, "threads": threads, "seed": seed}
        return Call("GetMove", move_request(observation, beliefs, name=bot, **budget), timeout)

    def best_moves(
        self,
        observations: Iterable[object],
        bot: str | None = None,
        *,
        iterations: int | None = None,
        time_ms: int | None = None,
        threads: int | None = None,
        seed: int | None = None,
        beliefs: bool = False,
        timeout: float | None = None,
    ) -> Call[list[pb.GetMoveResponse | FacedownError]]:
        """`best_move` for up to 256 observations in one call. The budget is for each.

        An observation that is refused has its error in its place in the list.
        """
        if isinstance(observations, str | bytes | Mapping) or not isinstance(
            observations, Iterable
        ):
            raise InvalidArgumentError("must be a list of observations", "observations")
        budget = {"iterations": iterations, "time_ms": time_ms, "threads": threads, "seed": seed}
        fields = {"bot": {"name": bot} | budget, "beliefs": beliefs}
        request, unread = read_message(fields, pb.GetMovesRequest), {}
        for index, observation in enumerate(check_batch(list(islice(observations, MAX_BATCH + 1)))):
            try:
                request.observations.append(as_observation(observation))
            except InvalidArgumentError as error:
                unread[index] = error

        def read(response: pb.GetMovesResponse) -> list[pb.GetMoveResponse | FacedownError]:
            outcomes: list[pb.GetMoveResponse | FacedownError] = [
                from_failure(result.error) if result.HasField("error") else result.answer
                for result in response.results
            ]
            for index, error in unread.items():
                outcomes.insert(index, error)
            return outcomes

        return Call("GetMoves", request, timeout, read)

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
    ) -> Call[pb.AnalyzeResponse]:
        """Yields improving candidates until the budget ends. Closing it stops the search."""
        budget = {"iterations": iterations, "time_ms": time_ms, "threads": threads, "seed": seed}
        request = analyze_request(observation, beliefs, interval_ms, name=bot, **budget)
        return Call("Analyze", request, timeout)

    def legal_moves(self, observation: object, *, timeout: float | None = None) -> Call[list[str]]:
        """The seat's moves, sorted."""
        request = pb.GetLegalMovesRequest(observation=as_observation(observation))
        return Call("GetLegalMoves", request, timeout, lambda response: list(response.moves))

    def describe(
        self, observation: object, *, timeout: float | None = None
    ) -> Call[pb.DescribeResponse]:
        """What a user interface needs, for any seat, on turn or not."""
        request = pb.DescribeRequest(observation=as_observation(observation))
        return Call("Describe", request, timeout)

    def list_games(self, *, timeout: float | None = None) -> Call[pb.ListGamesResponse]:
        """The server's games, bots, version and limits."""
        return Call("ListGames", pb.ListGamesRequest(), timeout)
