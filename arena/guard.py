"""Plays a user's own game in a process apart, so that rules which hang or die fail one match."""

import contextlib
import faulthandler
import math
import os
import re
import tempfile
import time
from pathlib import Path
from typing import IO, Any

from facedown.arena.director import Director, failed_record
from facedown.arena.isolated import LOAD_SECONDS
from facedown.arena.kept import kept_child
from facedown.arena.own import limit_memory, load_game
from facedown.arena.settings import Settings
from facedown.base.child import Child, ChildDiedError
from facedown.errors import FacedownError, InvalidArgumentError

_LEAST_SECONDS = 2.0
# Setting the timer starts a thread, which would cost more than many a move.
_REWIND_SECONDS = 0.1


class GuardedDirector:
    """Stands for a `Director` in that process, and starts it again when it has gone."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._seconds = max(settings.move_timeout_ms / 1000, _LEAST_SECONDS)
        self._child: Child | None = None
        self._stack: IO[bytes] | None = None
        """Takes the process's traceback if it hangs."""
        self._rules_file = ""

    def wake(self) -> Child:
        """Refuses rules that are missing here, or are not the tournament's."""
        if self._child and self._child.alive:
            return self._child
        self.close()
        descriptor, name = tempfile.mkstemp(prefix="facedown-")
        self._stack, self._child = os.fdopen(descriptor, "rb"), kept_child()
        try:
            opening = (self._settings, self._seconds, name)
            self._rules_file = self._child.call(_open, *opening, timeout=LOAD_SECONDS)
        except (TimeoutError, ChildDiedError):
            reason = f"{self._settings.source} hangs or ends the process as it is loaded"
            raise InvalidArgumentError(reason, "game") from None
        except FacedownError:
            self.close()
            raise
        finally:
            with contextlib.suppress(OSError):
                Path(name).unlink()
        return self._child

    def check(self) -> None:
        # If the rules are at fault, each match will say so.
        with contextlib.suppress(ChildDiedError):
            self.wake().call(_check)

    def play(self, index: int, *, again: bool = True) -> dict[str, Any]:
        try:
            record = self.wake().call(_play, index)
        except ChildDiedError as death:
            hang = self._hang()
            # It may have been killed from outside, which says nothing of the rules.
            if again and not hang:
                return self.play(index, again=False)
            cause = hang or f"{self._settings.game} ended its process with {death}"
            return failed_record(self._settings, index, cause)
        if MemoryError.__name__ in record["tournament"].get("failure", ""):
            self.close()
        return record

    def close(self) -> None:
        if self._child:
            self._child.close()
        if self._stack:
            self._stack.close()

    def _hang(self) -> str:
        assert self._stack
        if not (stack := self._stack.read().decode(errors="replace")):
            return ""
        # The traceback escapes what is not ASCII.
        file = self._rules_file.encode("ascii", "backslashreplace").decode()
        line = re.search(rf'File "{re.escape(file)}", line (\d+)', stack)
        place = f" at {Path(self._rules_file).name}:{line[1]}" if line else ""
        return f"{self._settings.game} failed{place}: it ran for {self._seconds:g} s without a move"


# The rest runs in the game's process.


class _Watchdog:
    """Ends the process, whatever holds the GIL or catches exceptions."""

    def __init__(self, seconds: float, file: str) -> None:
        self._seconds = seconds + _REWIND_SECONDS
        self._file = os.open(file, os.O_WRONLY)
        self._wound = -math.inf

    def watch(self, running: bool) -> None:
        if not running:
            faulthandler.cancel_dump_traceback_later()
            self._wound = -math.inf
        elif (now := time.monotonic()) > self._wound + _REWIND_SECONDS:
            faulthandler.dump_traceback_later(self._seconds, exit=True, file=self._file)
            self._wound = now


_director: Director
_watchdog: _Watchdog


def _open(settings: Settings, seconds: float, stack: str) -> str:
    global _director, _watchdog
    file = load_game(settings)
    _watchdog = _Watchdog(seconds, stack)
    _director = Director(settings, watch=_watchdog.watch)
    limit_memory()
    return file


def _check() -> None:
    try:
        _director.check()
    finally:
        _watchdog.watch(False)


def _play(index: int) -> dict[str, Any]:
    try:
        return _director.play(index)
    finally:
        _watchdog.watch(False)
