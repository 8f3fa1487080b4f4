from enum import Enum

from facedown.authoring.rules.events import Event
from facedown.authoring.rules.options import Setup
from facedown.engine.chance import Chance

class Everyone(Enum):
    EVERYONE = "everyone"

EVERYONE: Everyone

class Run:
    @property
    def side_count(self) -> int: ...
    @property
    def generator(self) -> object: ...
    @property
    def log(self) -> list[Event]: ...
    @property
    def scores(self) -> tuple[float, ...] | None: ...
    def close(self) -> None: ...

class Recording(Run):
    def __init__(self, setup: Setup, chance: Chance) -> None: ...
    def play(self, move: str) -> None: ...
