"""Gives lessons to workers, here or on a cluster. Each runs the rules in a guarded process."""

import io
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple, TypeVar

from facedown.arena.cluster import ClusterPool
from facedown.arena.guard import MEMORY_BYTES, Guard
from facedown.arena.isolated import load_game
from facedown.arena.pools import POLL_SECONDS, Pool
from facedown.arena.tasks import borrow, release
from facedown.arena.values import printable
from facedown.authoring.declaring import AuthoredGame
from facedown.base.child import limit_memory
from facedown.base.supervisor import DiedError, StoppedError
from facedown.engine.registry import GAMES
from facedown.errors import FailedPreconditionError, InvalidArgumentError, RulesError
from facedown.v1.own_pb2 import OwnRules

_Result = TypeVar("_Result")
_HANG_SECONDS = 10.0
_PRINTED_LINES = 10


class _Edition(NamedTuple):
    """What `load_game` takes."""

    game: str
    source: str
    version: str
    policy: str


class Workers:
    def __init__(
        self,
        game: AuthoredGame,
        rules: Sequence[OwnRules],
        jobs: int,
        scheduler: str | None,
        warn: Callable[[str], None],
    ) -> None:
        if game.source is None:
            reason = f"training runs {game.id} in other processes, so put it in a file"
            raise InvalidArgumentError(reason, "game")
        edition = _Edition(game.id, game.source, game.version, game.policy_version)
        self.rules, self._game, self._warn = rules, (edition, game.edition.features), warn
        check = partial(_check, edition, game.edition.features)
        self._pool: Pool = (
            _Threads(jobs) if scheduler is None else ClusterPool(scheduler, check, warn)
        )
        self._is_waiting = False

    def count(self) -> int:
        """Those that are there now, or 1 while there is none."""
        slots = self._pool.slots()
        if not (slots or self._is_waiting):
            self._warn("waiting for a worker to join the scheduler")
        self._is_waiting = not slots
        return slots or 1

    def give(
        self, lesson: Callable[..., _Result], calls: Iterable[Sequence[object]]
    ) -> list[_Result]:
        """Each call has the lesson's arguments after the game and its rules."""
        jobs = [self._pool.submit(_give, *self._game, self.rules, lesson, *call) for call in calls]
        try:
            return [self._pool.result(job) for job in jobs]
        except self._pool.lost as error:
            reason = f"a lesson took its workers down ({error}): the same command resumes"
            raise FailedPreconditionError(reason, "scheduler") from None

    def close(self) -> None:
        self._pool.close()


class _Threads(Pool):
    """Threads are enough, as each task only waits for its guarded process."""

    lost = ()

    def __init__(self, jobs: int) -> None:
        super().__init__()
        self._jobs, self._threads = jobs, ThreadPoolExecutor(jobs)

    def slots(self) -> int:
        return self._jobs

    def submit(self, task: Callable[..., Any], *arguments: object) -> Future[Any]:
        return self._threads.submit(task, self.run, *arguments)

    def result(self, job: Future[Any]) -> Any:
        while not wait([job], POLL_SECONDS).done:
            pass
        return job.result()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        release(self.run)


def _guard(edition: _Edition, features: str) -> Guard:
    return Guard(edition.game, edition.source, _open, edition, features)


def _check(edition: _Edition, features: str) -> str:
    with closing(_guard(edition, features)) as guard:
        guard.wake()
    return ""


def _give(run: str, edition: _Edition, features: str, *call: Any) -> Any:
    with borrow(run, partial(_guard, edition, features)) as guard:
        try:
            try:
                return guard.wake().call(_take, edition.game, *call, seconds=_HANG_SECONDS)
            except DiedError:
                # It may have been killed from outside, which says nothing of the rules.
                return guard.wake().call(_take, edition.game, *call, seconds=_HANG_SECONDS)
        except StoppedError as error:
            raise RulesError(guard.why(error)) from None


# The rest runs in the game's process.


class _FirstLines(io.TextIOBase):
    """A `print` that is left in the rules would run millions of times."""

    def __init__(self) -> None:
        self._left = _PRINTED_LINES

    def write(self, text: str) -> int:
        if self._left > 0:
            self._left -= text.count("\n")
            sys.stderr.write(text + "The game's further output is left out\n" * (self._left <= 0))
        return len(text)


def _open(edition: _Edition, features: str) -> str:
    file, game = load_game(*edition), GAMES[edition.game]
    if not isinstance(game, AuthoredGame) or game.edition.features != features:
        raise InvalidArgumentError(f"{edition.source} has other features for {game.id}", "game")
    import facedown.training.authored.lessons  # noqa: F401

    sys.stdout = _FirstLines()
    limit_memory(MEMORY_BYTES)
    return file


def _take(
    game: str, rules: Sequence[OwnRules], lesson: Callable[..., object], *arguments: object
) -> object:
    try:
        return lesson(GAMES[game], rules, *arguments)
    except RulesError as error:
        # No real player's cards are at stake here, so the author gets the whole message.
        detail = getattr(error.__cause__, "detail", error.__cause__) or ""
        raise RulesError(f"{error.reason}: {printable(str(detail))}".rstrip(": ")) from None
