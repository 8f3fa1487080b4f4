"""Keeps the workers busy with batches of matches, and takes their results in order."""

import math
import time
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from facedown.arena.director import with_luck
from facedown.arena.folder import Record
from facedown.arena.pools import POLL_SECONDS, Pool
from facedown.arena.settings import Settings
from facedown.arena.tasks import play_batch, record_line
from facedown.errors import FailedPreconditionError

_BATCH_SECONDS = 0.25
_LARGEST_BATCH = 200
# Results are taken in order, so the other workers need work to go on with during a slow batch.
_BATCHES_PER_SLOT = 8


class _Batch(NamedTuple):
    kept: dict[int, str]
    """The lines of the matches that were played before the tournament grew, by number."""
    matches: list[int]
    job: Any


def batches(
    pool: Pool, settings: Settings, start: int, earlier: Iterator[tuple[int, Record]]
) -> Iterator[list[str]]:
    """The record lines of the matches from `start` on. Those in `earlier` are not played again."""
    plan = _plan(settings, start, earlier)
    pending: deque[_Batch] = deque()
    left, size, slots, counted = settings.matches - start, 1, 1, -math.inf
    while pending or left:
        if time.monotonic() > counted + POLL_SECONDS:
            slots, counted = max(pool.slots(), 1), time.monotonic()
        while left and len(pending) < _BATCHES_PER_SLOT * slots:
            # Smaller batches towards the end let the workers finish together.
            kept, matches = _take(plan, max(min(size, left // (2 * slots)), 1))
            job = pool.submit(play_batch, settings, matches, False) if matches else None
            pending.append(_Batch(kept, matches, job))
            left -= len(kept) + len(matches)
        kept, matches, job = pending.popleft()
        lines = []
        if matches:
            try:
                lines, seconds = pool.result(job)
                fitting = int(_BATCH_SECONDS * len(matches) / max(seconds, 1e-6))
                size = min(fitting, 4 * len(matches), _LARGEST_BATCH)
            except pool.lost:
                lines = _play_isolated(pool, settings, matches)
        yield [line for _, line in sorted([*kept.items(), *zip(matches, lines, strict=True)])]


def _plan(
    settings: Settings, start: int, earlier: Iterator[tuple[int, Record]]
) -> Iterator[tuple[int, str | None]]:
    """Each match's number, and its line if it has been played."""
    for place, record in earlier:
        if start <= place < settings.matches:
            yield from ((index, None) for index in range(start, place))
            record["tournament"] |= {"id": settings.id, "match": place}
            yield place, record_line(with_luck(record))
            start = place + 1
    yield from ((index, None) for index in range(start, settings.matches))


def _take(plan: Iterator[tuple[int, str | None]], size: int) -> tuple[dict[int, str], list[int]]:
    kept: dict[int, str] = {}
    matches: list[int] = []
    for index, line in plan:
        if line:
            kept[index] = line
        else:
            matches.append(index)
        if len(matches) == size or len(kept) == _LARGEST_BATCH:
            break
    return kept, matches


def _play_isolated(pool: Pool, settings: Settings, matches: list[int]) -> list[str]:
    """With every bot in its own process, one that took the worker down gets a fault instead."""
    for _ in range(3):
        try:
            lines: list[str] = pool.result(pool.submit(play_batch, settings, matches, True))[0]
            return lines
        except pool.lost:
            continue
    raise FailedPreconditionError(
        f"workers keep dying at match {matches[0] + 1}: the same command resumes from there"
    )
