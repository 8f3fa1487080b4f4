"""Builds requests from the arguments that the in-process calls and the clients share."""

from collections.abc import Sequence

from facedown.base.reading import read_message
from facedown.errors import InvalidArgumentError
from facedown.v1.bot_service_pb2 import AnalyzeRequest, GetMoveRequest
from facedown.v1.game_pb2 import Observation

MAX_BATCH = 256
MAX_LOG_BYTES = 4 << 20


def as_observation(source: object) -> Observation:
    """A client cannot know whether its server takes the long logs of authored games."""
    return read_message(source, Observation, MAX_LOG_BYTES)


def move_request(observation: object, beliefs: bool, **bot: object) -> GetMoveRequest:
    request = read_message({"bot": bot, "beliefs": beliefs}, GetMoveRequest)
    request.observation.CopyFrom(as_observation(observation))
    return request


def check_batch(observations: Sequence[object]) -> Sequence[object]:
    if len(observations) > MAX_BATCH:
        reason = f"has more than {MAX_BATCH} entries: send them in several calls"
        raise InvalidArgumentError(reason, "observations")
    return observations


def analyze_request(
    observation: object, beliefs: bool, interval_ms: int | None, **bot: object
) -> AnalyzeRequest:
    fields = {"bot": bot, "beliefs": beliefs, "interval_ms": interval_ms}
    request = read_message(fields, AnalyzeRequest)
    request.observation.CopyFrom(as_observation(observation))
    return request
