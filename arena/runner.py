"""Runs a tournament: resumes its records, keeps the workers busy, and writes the reports."""

import json
import os
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from facedown.arena.director import check_entrants, play_batch
from facedown.arena.folder import Folder, open_folder
from facedown.arena.pools import ClusterPool, LocalPool, Pool
from facedown.arena.progress import Progress
from facedown.arena.reports import write_reports
from facedown.arena.settings import Settings
from facedown.arena.tally import Tally
from facedown.arena.values import whole
from facedown.base.child import in_child
from facedown.base.cores import usable_cores
from facedown.base.errors import FailedPreconditionError, InvalidArgumentError

_BATCH_SECONDS = 0.25
_LARGEST_BATCH = 200
# Results are taken in order, so the other workers need work to go on with during a slow batch.
_BATCHES_PER_SLOT = 8
_POLL_SECONDS = 1.0


def run(
    settings: Settings,
    *,
    out: object = None,
    jobs: object = None,
    scheduler: object = None,
    progress: bool = False,
) -> dict[str, Any]:
    if in_child():
        raise FailedPreconditionError(
            'loading a bot started a tournament: put that call under `if __name__ == "__main__":`'
        )
    if scheduler is not None and jobs is not None:
        raise InvalidArgumentError("has no use with a scheduler, whose workers all play", "jobs")
    if not isinstance(out, str | os.PathLike | None) or "\0" in str(out):
        raise InvalidArgumentError("must be the path of a folder", "out")
    local = [bot for bot in settings.bots if bot.kind == "builtin"]
    threads = max((bot.options.get("threads", 1) for bot in local), default=1)
    lanes = max(usable_cores() // threads, 1) if jobs is None else whole(jobs, 1, 1024, "jobs")
    with ExitStack() as stack:
        path = stack.enter_context(tempfile.TemporaryDirectory()) if out is None else out
        folder = stack.enter_context(open_folder(Path(path), settings))
        tally = _resume(folder, settings)
        with Progress(settings, tally, shown=progress) as display:
            if tally.matches:
                display.note(f"{tally.matches:,} matches are already recorded in {folder.path}")
            if not tally.finished:
                lanes = min(lanes, settings.matches - tally.matches)
                pool = LocalPool(lanes) if scheduler is None else ClusterPool(str(scheduler))
                with closing(pool):
                    _play(pool, settings, folder, tally, display)
        results = tally.results()
        if out is not None:
            write_reports(folder, results)
        return results


def _resume(folder: Folder, settings: Settings) -> Tally:
    tally = Tally(settings)
    for index, record in enumerate(folder.recorded()):
        if tally.finished:
            raise folder.damaged(index)
        try:
            tally.add(record)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            raise folder.damaged(index) from None
    return tally


def _play(pool: Pool, settings: Settings, folder: Folder, tally: Tally, display: Progress) -> None:
    if not pool.slots():
        display.note("waiting for a worker to join the scheduler")
    unfit: tuple[type[BaseException], ...] = (*pool.lost, ImportError)
    try:
        _result(pool, pool.submit(check_entrants, settings))
    except unfit as error:
        raise FailedPreconditionError(f"a worker cannot run Facedown: {error}") from None
    folder.begin()
    for lines in _batches(pool, settings, tally.matches):
        for count, line in enumerate(lines, 1):
            tally.add(json.loads(line))
            display.update()
            if tally.finished:
                folder.append(lines[:count])
                return
        folder.append(lines)


def _batches(pool: Pool, settings: Settings, start: int) -> Iterator[list[str]]:
    """The record lines of the matches from `start` on, in order."""
    pending: deque[tuple[range, Future[Any]]] = deque()
    total, size, slots, counted = settings.matches, 1, 1, -_POLL_SECONDS
    while pending or start < total:
        if time.monotonic() > counted + _POLL_SECONDS:
            slots, counted = max(pool.slots(), 1), time.monotonic()
        while start < total and len(pending) < _BATCHES_PER_SLOT * slots:
            # Smaller batches towards the end let the workers finish together.
            matches = range(start, start + max(min(size, (total - start) // (2 * slots)), 1))
            pending.append((matches, pool.submit(play_batch, settings, matches, False)))
            start = matches.stop
        matches, future = pending.popleft()
        try:
            lines, seconds = _result(pool, future)
            fitting = int(_BATCH_SECONDS * len(matches) / max(seconds, 1e-6))
            size = min(fitting, 4 * len(matches), _LARGEST_BATCH)
        except pool.lost:
            lines = _play_isolated(pool, settings, matches)
        yield lines


def _play_isolated(pool: Pool, settings: Settings, matches: range) -> list[str]:
    """With every bot in its own process, one that took the worker down gets a fault instead."""
    for _ in range(3):
        try:
            lines: list[str] = _result(pool, pool.submit(play_batch, settings, matches, True))[0]
            return lines
        except pool.lost:
            continue
    raise FailedPreconditionError(
        f"workers keep dying at match {matches.start + 1}: the same command resumes from there"
    )


def _result(pool: Pool, future: Future[Any]) -> Any:
    while not future.done():
        if not wait([future], _POLL_SECONDS).done:
            pool.slots()  # It raises if the scheduler has gone.
    try:
        return future.result()
    except CancelledError:
        reason = "it cancelled the matches or was lost: the same command resumes"
        raise FailedPreconditionError(reason, "scheduler") from None
