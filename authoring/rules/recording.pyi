from facedown.authoring.rules.events import Event
from facedown.authoring.rules.options import Setup
from facedown.authoring.rules.run import Run
from facedown.engine.chance import Chance

class Recording(Run):
    last_round: list[Event]
    """The events of the round that the latest move ended, which `log` no longer has."""
    last_round_at: int
    """Where they stood in `log`."""
    def __init__(self, setup: Setup, chance: Chance) -> None: ...
    def play(self, move: str) -> None: ...
