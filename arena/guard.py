"""Plays an authored game in a supervised process, so that faulty rules fail one match."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from facedown.arena.director import Director, failed_record
from facedown.arena.isolated import LOAD_SECONDS, load_game
from facedown.arena.settings import Settings
from facedown.base.child import limit_memory, pulse
from facedown.base.supervisor import DiedError, HungError, StoppedError, Supervisor
from facedown.engine.match import replay
from facedown.errors import FacedownError, InvalidArgumentError

_LEAST_SECONDS = 2.0
MEMORY_BYTES = 1 << 30


class Guard:
    """A process for one game, which it starts again when that has gone.

    `opener` runs there first, with the arguments. It loads the game, and gives its file.
    """

    def __init__(
        self, game: str, source: str, opener: Callable[..., str], *arguments: object
    ) -> None:
        self._game, self._source, self._opener, self._arguments = game, source, opener, arguments
        self._supervisor: Supervisor | None = None
        self._rules_file = ""

    def wake(self) -> Supervisor:
        """Refuses rules that are missing here, or are not those wanted."""
        if self._supervisor and self._supervisor.alive:
            return self._supervisor
        self.close()
        self._supervisor = Supervisor(stacks=1)
        try:
            self._rules_file = self._supervisor.call(
                self._opener, *self._arguments, seconds=LOAD_SECONDS
            )
        except StoppedError:
            reason = f"{self._source} hangs or ends the process as it is loaded"
            raise InvalidArgumentError(reason, "game") from None
        except FacedownError:
            self.close()
            raise
        return self._supervisor

    def close(self) -> None:
        if self._supervisor:
            self._supervisor.close()

    def why(self, error: StoppedError) -> str:
        if isinstance(error, DiedError):
            return f"{self._game} ended its process with {error}"
        lines = [line for stack in error.stacks for file, line in stack if file == self._rules_file]
        place = f" at {Path(self._rules_file).name}:{lines[-1]}" if lines else ""
        if isinstance(error, HungError):
            return f"{self._game} failed{place}: it ran for {error} s without a move"
        return f"{self._game} failed{place}: it took more than {MEMORY_BYTES >> 20:,} MB of memory"


class GuardedDirector(Guard):
    """Stands for a `Director` in that process."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.game, settings.source, _open, settings)
        self._settings = settings
        self._seconds = max(settings.move_timeout_ms / 1000, _LEAST_SECONDS)

    def check(self) -> None:
        # If the rules are at fault, each match will say so.
        with suppress(StoppedError):
            self.wake().call(_check, seconds=self._seconds)

    def play(self, index: int, *, again: bool = True) -> dict[str, Any]:
        try:
            record = self.wake().call(_play, index, seconds=self._seconds)
        except StoppedError as error:
            # It may have been killed from outside, which says nothing of the rules.
            if again and isinstance(error, DiedError):
                return self.play(index, again=False)
            return failed_record(self._settings, index, self.why(error))
        if MemoryError.__name__ in record["tournament"].get("failure", ""):
            self.close()
        return record

    def difference(self, record: dict[str, Any]) -> str:
        """How a match now plays otherwise than it was recorded, if it does."""
        supervisor = self.wake()
        try:
            supervisor.call(_replay, record, seconds=self._seconds)
        except StoppedError as error:
            return self.why(error)
        except FacedownError as error:
            return str(error)
        return ""


# The rest runs in the game's process.

_director: Director


def _open(settings: Settings) -> str:
    global _director
    file = load_game(*settings.edition)
    _director = Director(settings)
    limit_memory(MEMORY_BYTES)
    return file


def _check() -> None:
    _director.check()


def _play(index: int) -> dict[str, Any]:
    return _director.play(index)


def _replay(record: dict[str, Any]) -> None:
    for _ in replay(record):
        pulse()
