from typing import Any, Protocol

from facedown.authoring.rules.events import Event
from facedown.authoring.rules.options import Setup
from facedown.authoring.rules.run import Run
from facedown.engine.chance import Chance

class Observer(Protocol):
    log: list[Event]
    """It is given every event, and keeps those of finished rounds."""
    def before_round(self) -> tuple[Any, Any] | None:
        """A result and the scores, to skip the round as a bot does."""
    def after_round(self) -> None:
        """Of one that was played, before the event that finishes it."""

class Recording(Run):
    last_round: list[Event]
    """The events of the round that the latest move ended, which `log` no longer has."""
    last_round_at: int
    """Where they stood in `log`."""
    def __init__(self, setup: Setup, chance: Chance, observer: Observer | None = None) -> None: ...
    def play(self, move: str) -> None: ...
