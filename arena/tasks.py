"""What a pool runs on its workers. Players last from one task of a run to the next."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from threading import Lock, Timer
from typing import Any, Protocol, TypeVar

from facedown.arena.director import Director
from facedown.arena.guard import GuardedDirector
from facedown.arena.settings import Settings

# A Dask worker is not told when a tournament is killed, and must not keep its entrants for ever.
IDLE_SECONDS = 30.0


class _Closable(Protocol):
    def close(self) -> None: ...


_Lent = TypeVar("_Lent", bound=_Closable)
_idle: dict[str, dict[Any, Timer]] = {}
_idle_lock = Lock()


def check_entrants(run: str, settings: Settings) -> None:
    with borrow(run, partial(_open, settings, False)) as director:
        director.check()


def play_batch(
    run: str, settings: Settings, matches: Sequence[int], isolate: bool
) -> tuple[list[str], float]:
    """The record lines, and the seconds that they took."""
    started = time.perf_counter()
    opener = partial(_open, settings, isolate)
    with closing(opener()) if isolate else borrow(run, opener) as director:
        lines = [record_line(director.play(index)) for index in matches]
    return lines, time.perf_counter() - started


def record_line(record: Mapping[str, Any]) -> str:
    return json.dumps(record, separators=(",", ":"))


def release(run: str) -> None:
    with _idle_lock:
        for director, expiry in _idle.pop(run, {}).items():
            expiry.cancel()
            director.close()


def _open(settings: Settings, isolate: bool) -> Director | GuardedDirector:
    return GuardedDirector(settings) if settings.source else Director(settings, isolate)


@contextmanager
def borrow(run: str, opener: Callable[[], _Lent]) -> Iterator[_Lent]:
    """One that an earlier task of the run has left, or else a new one."""
    with _idle_lock:
        spare = _idle.setdefault(run, {})
        director, expiry = spare.popitem() if spare else (None, None)
    if expiry:
        expiry.cancel()
    director = director or opener()
    try:
        yield director
    finally:
        with _idle_lock:
            if _idle.get(run) is spare:
                spare[director] = expiry = Timer(IDLE_SECONDS, _expire, (spare, director))
                expiry.daemon = True
                expiry.start()
            else:
                director.close()


def _expire(spare: dict[Any, Timer], director: _Closable) -> None:
    with _idle_lock:
        if spare.pop(director, None):
            director.close()
