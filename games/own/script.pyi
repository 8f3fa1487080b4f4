from facedown.games.own.events import Event
from facedown.games.own.options import Setup

class Script:
    def __init__(self, setup: Setup, seat: int, events: list[Event]) -> None: ...
