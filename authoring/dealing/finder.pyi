from collections.abc import Container, Iterable

from facedown.authoring.dealing.sampler import Sampler
from facedown.authoring.rules.events import Event
from facedown.authoring.rules.options import Setup
from facedown.authoring.rules.policy import Guesser
from facedown.errors import RulesError

class Finder:
    found: bool
    finished: bool
    refuted: bool
    effort: int
    line: int
    error: RulesError | None
    def __init__(
        self, setup: Setup, seat: int, events: list[Event], without: Iterable[str] = ()
    ) -> None: ...
    def step(self) -> None: ...
    def instead(self) -> Event | None: ...
    def sampler(
        self, unplaced: Container[str], seed: int, guesser: Guesser | None = None
    ) -> Sampler: ...
