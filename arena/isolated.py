"""An entrant in a process of its own, where it can hang, print or die without harm."""

import math
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from facedown.arena.copies import Copies
from facedown.arena.entrants import Entrant
from facedown.arena.player import (
    CRASH,
    ILLEGAL_MOVE,
    TIMEOUT,
    BuiltinPlayer,
    Choice,
    FaultError,
    Player,
    Sitting,
)
from facedown.arena.settings import Settings
from facedown.base.child import limit_memory
from facedown.base.supervisor import HungError, StoppedError, Supervisor
from facedown.base.text import quote
from facedown.engine.loading import MODULE, load
from facedown.engine.registry import authored_games
from facedown.errors import FacedownError, InvalidArgumentError
from facedown.v1.game_pb2 import Observation

LOAD_SECONDS = 60.0
_LONGEST_MOVE = 1000

Chooser = Callable[[Observation, int], object]
_chooser: Chooser
_copies: Copies


class IsolatedPlayer(Player):
    def __init__(self, entrant: Entrant, settings: Settings, allowance: float) -> None:
        # The seed gives the cards, so it never enters the process.
        self._loading = (entrant, replace(settings, seed=0))
        self._allowance = allowance
        self._supervisor: Supervisor | None = None
        self._sitting: Sitting | None = None
        self.asked_when_forced = self._is_function = entrant.kind == "function"

    def check(self, observe: Callable[[], Observation]) -> None:
        try:
            self._start()
        except FaultError as fault:
            raise InvalidArgumentError(f"cannot be loaded: {fault.detail}") from None

    def wake(self, sitting: Sitting) -> None:
        self._start()
        if self._is_function and sitting != self._sitting:
            self._call(LOAD_SECONDS, _seat, sitting)
            self._sitting = sitting

    def _start(self) -> None:
        if self._supervisor is None or not self._supervisor.alive:
            self.close()
            self._supervisor, self._sitting = Supervisor(), None
            try:
                self._call(LOAD_SECONDS, _load, *self._loading)
            except FaultError:
                self.close()
                raise

    def choose(self, observation: Observation, seed: int) -> Choice:
        choice: Choice = self._call(self._allowance, _choose, observation.SerializeToString(), seed)
        return choice

    def close(self) -> None:
        if self._supervisor:
            self._supervisor.close()

    def _call(self, seconds: float, function: Callable[..., object], *arguments: object) -> Any:
        assert self._supervisor
        try:
            reply = self._supervisor.call(_guarded, function, *arguments, seconds=seconds)
        except HungError:
            raise FaultError(TIMEOUT, f"no answer within {1000 * seconds:.0f} ms") from None
        except StoppedError as death:
            raise FaultError(CRASH, f"its process ended with {death}") from None
        if isinstance(reply, FaultError):
            raise reply
        return reply


def load_game(name: str, path: str, version: str, policy: str) -> str:
    """As it is installed, or else from the path. Gives the file of the rules."""
    if name not in authored_games() or authored_games()[name].version != version:
        load([path])
    game = authored_games().get(name)
    if game is None or game.version != version:
        found = f"version {game.version} of {name}" if game else f"no {name}"
        raise InvalidArgumentError(f"{path} has {found}, not version {version}", "game")
    if game.policy_version != policy:
        raise InvalidArgumentError(f"{path} has another policy for {name}", "game")
    source = game.source or ""
    is_module = source.startswith(MODULE)
    return str(sys.modules[source.removeprefix(MODULE)].__file__) if is_module else source


# The rest runs in the entrant's process.


def _guarded(function: Callable[..., object], *arguments: object) -> object:
    try:
        return function(*arguments)
    except FaultError as fault:
        return fault
    except FacedownError as error:
        return FaultError(CRASH, str(error))
    except BaseException as error:
        return FaultError.crash(error)


def _load(entrant: Entrant, settings: Settings) -> None:
    global _chooser, _copies
    if settings.source:
        # It inherits the limit of the rules' process.
        limit_memory(math.inf)
        load_game(*settings.edition)
    if entrant.kind == "builtin":
        _chooser = BuiltinPlayer(entrant).choose
    elif entrant.kind == "openspiel":
        from facedown.arena.openspiel import Peer

        _chooser = Peer(settings.game, settings.rules, **entrant.options).choose
    else:
        _copies = Copies(entrant)
        _chooser = _copies.choose


def _seat(sitting: Sitting) -> None:
    _copies.seat(sitting)


def _choose(observation: bytes, seed: int) -> Choice:
    answer = _chooser(Observation.FromString(observation), seed)
    move, iterations = getattr(answer, "move", answer), getattr(answer, "iterations", 0)
    if not isinstance(move, str):
        raise FaultError(ILLEGAL_MOVE, f"it returned {quote(move)}, which is not text")
    if type(iterations) is not int or not 0 <= iterations < 2**64:
        iterations = 0
    # Joining gives a plain string, whatever class the bot used: the parent could not load that.
    move = "".join(move[:_LONGEST_MOVE])
    return Choice(move, iterations, bool(getattr(answer, "fallback", False)))
