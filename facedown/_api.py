"""The calls of `BotService`, in-process."""

from facedown._reading import read_message
from facedown.engine.registry import open_view
from facedown.search.budget import DEFAULT_MEMORY_MB
from facedown.search.driver import think
from facedown.search.worker import Cancel
from facedown.v1.bot_service_pb2 import DescribeResponse, GetMoveRequest, GetMoveResponse
from facedown.v1.game_pb2 import Observation


def legal_moves(observation: object) -> list[str]:
    """The seat's moves, sorted. An observation is the message, or its JSON form."""
    return open_view(read_message(observation, Observation)).legal_moves()


def describe(observation: object) -> DescribeResponse:
    """What a user interface needs, for any seat, on turn or not."""
    return open_view(read_message(observation, Observation)).describe()


def best_move(
    observation: object,
    bot: str | None = None,
    *,
    iterations: int | None = None,
    time_ms: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    beliefs: bool = False,
    memory_mb: int = DEFAULT_MEMORY_MB,
    cancel: Cancel | None = None,
) -> GetMoveResponse:
    """Chooses a move. With no bot the strongest plays, and with no budget it takes 100 ms."""
    view = open_view(read_message(observation, Observation))
    settings = {
        "name": bot,
        "iterations": iterations,
        "time_ms": time_ms,
        "threads": threads,
        "seed": seed,
    }
    request = read_message({"bot": settings}, GetMoveRequest)
    return think(view, request.bot, beliefs=beliefs, memory_mb=memory_mb, cancel=cancel)
