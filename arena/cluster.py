"""Plays on the workers of a Dask scheduler, and only on those that would play as we do."""

import contextlib
import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

from facedown.arena.builds import build
from facedown.arena.pools import POLL_SECONDS, Pool
from facedown.arena.tasks import release
from facedown.arena.values import printable
from facedown.base.text import quote
from facedown.base.version import __version__
from facedown.errors import FailedPreconditionError, InvalidArgumentError

_CONNECT_SECONDS = 10


@dataclass(eq=False)
class _Job:
    call: tuple[Any, ...]
    workers: frozenset[str] = frozenset()
    """Those that Dask may give it to."""
    future: Any = None


class ClusterPool(Pool):
    """Dask gives a dead worker's tasks to another, and each task has one result.

    `check` runs on each worker that has our build, and says what else is wrong, if anything.
    """

    def __init__(self, address: str, check: Callable[[], str], warn: Callable[[str], None]) -> None:
        super().__init__()
        try:
            import distributed
        except ImportError:
            reason = 'needs the extra "cluster": in a checkout, pip install ".[cluster]"'
            raise InvalidArgumentError(reason, "scheduler") from None
        self.lost = (distributed.KilledWorker,)
        dask: Any = distributed
        try:
            self._client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError):
            reason = f"no Dask scheduler answers at {quote(address)}: write tcp://HOST:PORT"
            raise InvalidArgumentError(reason, "scheduler") from None
        self._examine = _examination(check)
        self._warn = warn
        self._flaws: dict[str, str] = {}
        """Of each worker that is there. Empty for one that may play."""
        self._fit: frozenset[str] = frozenset()
        self._jobs: list[_Job] = []
        self._begun = False

    def slots(self) -> int:
        """Also examines the workers that have joined, and gives them the tasks that wait."""
        try:
            self._require_scheduler()
            threads = self._client.nthreads()
            self._admit(list(threads))
        except OSError:
            raise _scheduler_lost() from None
        for job in self._jobs:
            if self._fit and not job.workers & self._fit and not (job.future and job.future.done()):
                self._send(job)
        return sum(threads[worker] for worker in self._fit)

    def submit(self, task: Callable[..., Any], *arguments: object) -> _Job:
        self._require_scheduler()
        job = _Job((build(), task, self.run, *arguments))
        self._jobs.append(job)
        if self._fit:
            self._send(job)
        return job

    def result(self, job: _Job) -> Any:
        while not job.future:
            time.sleep(POLL_SECONDS)
            self.slots()
        try:
            while True:
                try:
                    return job.future.result(POLL_SECONDS)
                except TimeoutError:
                    if job.future.status == "error":
                        raise
                self.slots()
        except CancelledError:
            reason = "it cancelled the matches or was lost: the same command resumes"
            raise FailedPreconditionError(reason, "scheduler") from None
        finally:
            self._jobs.remove(job)

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.cancel([job.future for job in self._jobs if job.future])
                if fit := list(self._fit.intersection(self._client.nthreads())):
                    self._client.run(release, self.run, workers=fit, on_error="ignore")
        self._client.close()

    def _admit(self, workers: list[str]) -> None:
        self._flaws = {worker: self._flaws[worker] for worker in workers if worker in self._flaws}
        found: dict[str, Any] = {}
        if new := [worker for worker in workers if worker not in self._flaws]:
            found = self._client.run(self._examine, workers=new, on_error="return")
        # A worker that could not be asked is leaving, or will be asked again.
        found = {worker: flaw for worker, flaw in found.items() if not isinstance(flaw, OSError)}
        self._flaws |= {worker: printable(str(flaw)) for worker, flaw in found.items()}
        self._fit = frozenset(worker for worker, flaw in self._flaws.items() if not flaw)
        unfit = [f"the worker {name} {self._flaws[name]}" for name in sorted(found) if found[name]]
        self._begun |= bool(self._fit)
        if unfit and not self._begun:
            raise FailedPreconditionError(f"no worker can play: {'; '.join(unfit)}", "scheduler")
        for text in unfit:
            self._warn(f"{text}, so it plays no match")

    def _send(self, job: _Job) -> None:
        job.workers = self._fit
        job.future = self._client.submit(_run, *job.call, workers=sorted(self._fit), pure=False)

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise _scheduler_lost()


def _examination(check: Callable[[], str]) -> Callable[[], Any]:
    """A nested function travels whole, so it runs where there is no Facedown to import it from."""
    version, builds, ours = __version__, build.__module__, build()
    further = pickle.dumps(check)

    def flaw() -> str:
        from importlib import import_module
        from importlib.util import find_spec

        try:
            theirs = import_module("facedown").__version__
        except Exception as error:
            return f"has no Facedown that it can import ({error})"
        if theirs != version:
            return f"has Facedown {theirs}, not {version}"
        if not find_spec(builds) or import_module(builds).build() != ours:
            return f"has another build of Facedown {version}"
        try:
            return str(pickle.loads(further)())
        except Exception as error:
            return f"cannot play ({error})"

    async def examine() -> str:
        import asyncio

        return await asyncio.to_thread(flaw)

    return examine


def _run(expected: str, task: Callable[..., Any], *arguments: object) -> Any:
    # Another worker may have taken over an examined one's address.
    if build() != expected:
        reason = "a worker now has another build of Facedown: the same command resumes"
        raise FailedPreconditionError(reason, "scheduler")
    return task(*arguments)


def _scheduler_lost() -> FailedPreconditionError:
    return FailedPreconditionError("the connection is lost: the same command resumes", "scheduler")
