"""What the director asks of any kind of entrant, and the ways in which one can fail."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from facedown.arena.entrants import Entrant
from facedown.arena.values import printable
from facedown.base.child import pulse
from facedown.engine.registry import open_view
from facedown.errors import InvalidArgumentError, RulesError
from facedown.search.driver import Search
from facedown.v1.game_pb2 import Observation

CRASH, TIMEOUT, DISCONNECT, ILLEGAL_MOVE = "crash", "timeout", "disconnect", "illegalMove"
FAULT_KINDS = (CRASH, TIMEOUT, DISCONNECT, ILLEGAL_MOVE)
_SLICE_SECONDS = 0.2


class FaultError(Exception):
    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(kind, detail)
        self.kind = kind
        self.detail = printable(detail)

    @classmethod
    def crash(cls, error: BaseException) -> "FaultError":
        return cls(CRASH, f"{type(error).__name__}: {error}")


class Choice(NamedTuple):
    move: str
    iterations: int = 0
    fallback: bool = False
    """Its search came to nothing, so the move is the policy's or a random one."""


class Sitting(NamedTuple):
    """One seat of one match."""

    deal: int
    match: int
    seat: int


class Player(ABC):
    """It is given observations, and nothing else of a match."""

    asked_when_forced = True

    @abstractmethod
    def choose(self, observation: Observation, seed: int) -> Choice:
        """Answers within the entrant's allowance, or raises `FaultError`."""

    def check(self, observe: Callable[[], Observation]) -> None:  # noqa: B027
        """Before a run: refuses an entrant that is set up wrongly, as opposed to playing badly."""

    def wake(self, sitting: Sitting) -> None:  # noqa: B027
        """Before a move, and off the clock."""

    def redact(self, text: str) -> str:
        """What the bot said, without any secret that it may have echoed."""
        return text

    def close(self) -> None:  # noqa: B027
        """Gives up processes and connections."""


class BuiltinPlayer(Player):
    """It has no timeout, so that a slow machine cannot change an iteration budget's result."""

    asked_when_forced = False

    def __init__(self, entrant: Entrant) -> None:
        self._bot = entrant.request_bot()
        self._weights = entrant.weights()
        # A process may start, or start again, after training has replaced the files.
        if self._weights.digest != entrant.source:
            reason = f"those of {entrant.name} changed during the tournament: play with a copy"
            raise InvalidArgumentError(reason, "weights")

    def choose(self, observation: Observation, seed: int) -> Choice:
        self._bot.seed = seed
        try:
            search = Search(open_view(observation, trusted=True), self._bot, weights=self._weights)
            pulse()
            while not search.run(pause_at=time.monotonic() + _SLICE_SECONDS):
                pulse()
            answer = search.answer()
        except RulesError:
            raise
        except Exception as error:
            raise FaultError.crash(error) from error
        return Choice(answer.move, answer.iterations, bool(answer.fallback))
