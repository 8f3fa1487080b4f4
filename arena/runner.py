"""Runs a tournament: resumes its records, has the rest played, and writes the reports."""

import json
import math
import os
import tempfile
import time
from contextlib import ExitStack, closing
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

from facedown.arena.batches import batches
from facedown.arena.builds import difference
from facedown.arena.cluster import ClusterPool
from facedown.arena.director import with_luck
from facedown.arena.folder import RECORD_FILE, Folder, open_folder
from facedown.arena.guard import GuardedDirector
from facedown.arena.pools import LocalPool, Pool
from facedown.arena.progress import Progress
from facedown.arena.reports import page_template, write_reports
from facedown.arena.settings import Settings
from facedown.arena.tally import Tally
from facedown.arena.tasks import check_entrants
from facedown.arena.transcript import failure_of
from facedown.arena.values import whole
from facedown.base.child import in_child
from facedown.base.cores import usable_cores
from facedown.errors import FailedPreconditionError, InvalidArgumentError, RulesError

# By then the batches have grown, and those in the queue outlast a pause of this process.
_RAMP_SECONDS = 1.0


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
        settings = folder.settings
        tally, recorded = _resume(folder, settings)
        if settings.source:
            _require_same_play(folder, settings)
        with Progress(settings, tally, shown=progress) as display:
            if recorded:
                display.note(f"{recorded:,} matches are already recorded in {folder.path}")
            if not tally.finished:
                pool: Pool
                if scheduler is None:
                    pool = LocalPool(min(lanes, settings.matches - tally.matches))
                else:
                    pool = ClusterPool(str(scheduler), partial(difference, settings), display.warn)
                with closing(pool):
                    _play(pool, settings, folder, tally, display)
            elif folder.held.bots != settings.bots:
                # It had no digest of the imports, and notices their edits from now on.
                folder.begin()
            for file in folder.tidy():
                display.note(f"{file} keeps the matches whose lineups {RECORD_FILE} does not have")
        if not tally.deals:
            raise RulesError(f"no deal was played to the end: {tally.failures[0]['detail']}")
        results = tally.results()
        if out is not None:
            write_reports(folder, results)
        return results


def _resume(folder: Folder, settings: Settings) -> tuple[Tally, int]:
    """Checks every record. With new entrants the count starts again, and meets them in turn."""
    grown = folder.held.schedule != settings.schedule
    tally = Tally(folder.held if grown else settings)
    for index, record in enumerate(folder.recorded()):
        if tally.finished:
            raise folder.damaged(index)
        try:
            tally.add(record if grown else with_luck(record))
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            raise folder.damaged(index) from None
    return Tally(settings) if grown else tally, tally.matches


def _require_same_play(folder: Folder, settings: Settings) -> None:
    """A version that is set by hand can stay through an edit. Two rule sets must not be pooled."""
    with closing(GuardedDirector(settings)) as director:
        for record in chain(folder.recorded(), (record for _, record in folder.set_aside())):
            if not failure_of(record) and (difference := director.difference(record)):
                raise FailedPreconditionError(
                    f"a match in {folder.path} no longer plays as it did ({difference}). Nothing "
                    f"is lost: load the earlier rules of {settings.game}, or use another folder",
                    "out",
                )


def _play(pool: Pool, settings: Settings, folder: Folder, tally: Tally, display: Progress) -> None:
    if not pool.slots():
        display.note("waiting for a worker to join the scheduler")
    unfit: tuple[type[BaseException], ...] = (*pool.lost, ImportError)
    try:
        pool.result(pool.submit(check_entrants, settings))
    except unfit as error:
        raise FailedPreconditionError(f"a worker cannot run Facedown: {error}") from None
    folder.begin()
    prepare_at = time.monotonic() + _RAMP_SECONDS
    for lines in batches(pool, settings, tally.matches, folder.set_aside()):
        for count, line in enumerate(lines, 1):
            tally.add(json.loads(line))
            display.update()
            if tally.finished:
                folder.append(lines[:count])
                return
        folder.append(lines)
        if time.monotonic() > prepare_at:
            prepare_at = math.inf
            _prepare_reports()


def _prepare_reports() -> None:
    """This would be half of the start-up, so it is done while the workers play."""
    import_module("scipy.optimize")
    page_template()
