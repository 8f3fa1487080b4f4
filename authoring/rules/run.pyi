from enum import Enum

from facedown.authoring.rules.events import Event

class Everyone(Enum):
    EVERYONE = "everyone"

EVERYONE: Everyone

class Pile:
    @property
    def name(self) -> str: ...

class Run:
    @property
    def side_count(self) -> int: ...
    @property
    def generator(self) -> object: ...
    @property
    def log(self) -> list[Event]: ...
    @property
    def scores(self) -> tuple[float, ...] | None: ...
    @property
    def totals(self) -> list[float]: ...
    @property
    def rounds(self) -> int: ...
    def close(self) -> None: ...
