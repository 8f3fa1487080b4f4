from facedown.authoring.rules.events import Event
from facedown.authoring.rules.options import Setup

def refute(setup: Setup, seat: int, events: list[Event]) -> tuple[int, Event | None] | None: ...
