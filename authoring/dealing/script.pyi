from facedown.authoring.rules.events import Event
from facedown.authoring.rules.options import Setup

class Script:
    def __init__(self, setup: Setup, seat: int, events: list[Event]) -> None: ...
