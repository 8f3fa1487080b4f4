from collections.abc import Sequence

from facedown.authoring.rules.events import Event
from facedown.v1.own_pb2 import OwnEvent

class LogReader:
    events: list[Event]
    live_places: list[int]
    def __init__(self, seat: int, seats: int, sides: int, log: Sequence[OwnEvent]) -> None: ...
