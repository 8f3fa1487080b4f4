"""An entrant in a process of its own, where it can hang, print or die without harm."""

import faulthandler
import os
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from facedown.arena.entrants import Entrant
from facedown.arena.functions import load_function
from facedown.arena.kept import kept_child
from facedown.arena.own import lift_memory_limit, load_game
from facedown.arena.player import (
    CRASH,
    ILLEGAL_MOVE,
    TIMEOUT,
    BuiltinPlayer,
    Choice,
    FaultError,
    Player,
)
from facedown.arena.settings import Settings
from facedown.base.child import Child, ChildDiedError
from facedown.base.text import quote
from facedown.errors import FacedownError, InvalidArgumentError
from facedown.v1.game_pb2 import Observation

LOAD_SECONDS = 60.0
_ORPHAN_GRACE_SECONDS = 5.0
_LONGEST_MOVE = 1000

Chooser = Callable[[Observation, int], object]
_chooser: Chooser


class IsolatedPlayer(Player):
    def __init__(self, entrant: Entrant, settings: Settings, allowance: float) -> None:
        self._loading = (entrant, settings)
        self._allowance = allowance
        self._child: Child | None = None
        self.asked_when_forced = entrant.kind == "function"

    def check(self, observe: Callable[[], Observation]) -> None:
        try:
            self.wake()
        except FaultError as fault:
            raise InvalidArgumentError(f"cannot be loaded: {fault.detail}") from None

    def wake(self) -> None:
        if self._child is None or not self._child.alive:
            self.close()
            self._child = kept_child()
            try:
                self._call(LOAD_SECONDS, _load, *self._loading)
            except FaultError:
                self.close()
                raise

    def choose(self, observation: Observation, seed: int) -> Choice:
        choice: Choice = self._call(self._allowance, _choose, observation.SerializeToString(), seed)
        return choice

    def close(self) -> None:
        if self._child:
            self._child.close()

    def _call(self, seconds: float, function: Callable[..., object], *arguments: object) -> Any:
        assert self._child
        try:
            reply = self._child.call(_guarded, seconds, function, *arguments, timeout=seconds)
        except TimeoutError:
            raise FaultError(TIMEOUT, f"no answer within {1000 * seconds:.0f} ms") from None
        except ChildDiedError as death:
            raise FaultError(CRASH, f"its process ended with {death}") from None
        if isinstance(reply, FaultError):
            raise reply
        return reply


# The rest runs in the entrant's process.


def _guarded(seconds: float, function: Callable[..., object], *arguments: object) -> object:
    # If the parent is killed while the bot holds the GIL, and there is no keeper, this ends it.
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds + _ORPHAN_GRACE_SECONDS, exit=True, file=nowhere)
        try:
            return function(*arguments)
        except FaultError as fault:
            return fault
        except FacedownError as error:
            return FaultError(CRASH, str(error))
        except BaseException as error:
            return FaultError.crash(error)
        finally:
            faulthandler.cancel_dump_traceback_later()


def _load(entrant: Entrant, settings: Settings) -> None:
    global _chooser
    if settings.source:
        lift_memory_limit()
        load_game(settings)
    if entrant.kind == "builtin":
        _chooser = BuiltinPlayer(entrant).choose
    elif entrant.kind == "openspiel":
        from facedown.arena.openspiel import Peer

        _chooser = Peer(settings.game, settings.rules, **entrant.options).choose
    else:
        _chooser = _seeded(load_function(entrant.target, entrant.home, entrant.options))


def _seeded(function: Callable[[Observation], object]) -> Chooser:
    """Seeds the global generators, so that a bot that draws from them repeats its moves."""

    def choose(observation: Observation, seed: int) -> object:
        random.seed(seed)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed % 2**32)
        return function(observation)

    return choose


def _choose(observation: bytes, seed: int) -> Choice:
    answer = _chooser(Observation.FromString(observation), seed)
    move, iterations = getattr(answer, "move", answer), getattr(answer, "iterations", 0)
    if not isinstance(move, str):
        raise FaultError(ILLEGAL_MOVE, f"it returned {quote(move)}, which is not text")
    if type(iterations) is not int or not 0 <= iterations < 2**64:
        iterations = 0
    # Joining gives a plain string, whatever class the bot used: the parent could not load that.
    return Choice("".join(move[:_LONGEST_MOVE]), iterations)
