"""Where matches are played: in local processes, or on the workers of a Dask scheduler."""

import contextlib
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue
from threading import Lock
from typing import Any

from facedown.arena.director import release
from facedown.base.child import Child, ChildDiedError
from facedown.base.errors import FailedPreconditionError, InvalidArgumentError
from facedown.base.text import quote

_CONNECT_SECONDS = 10


class Pool(ABC):
    """A task's first argument is `run`, which tells this run's players from another's."""

    lost: tuple[type[BaseException], ...]
    """What a task raises when it took its worker down."""

    def __init__(self) -> None:
        self.run = secrets.token_hex(8)

    @abstractmethod
    def slots(self) -> int:
        """How many tasks can run at once."""

    @abstractmethod
    def submit(self, task: Callable[..., Any], *arguments: object) -> Future[Any]: ...

    @abstractmethod
    def close(self) -> None:
        """Drops unfinished tasks."""


class LocalPool(Pool):
    lost = (ChildDiedError,)

    def __init__(self, jobs: int) -> None:
        super().__init__()
        self._jobs = jobs
        self._threads = ThreadPoolExecutor(jobs)
        self._children = [Child() for _ in range(jobs)]
        self._free: LifoQueue[int] = LifoQueue()
        for lane in range(jobs):
            self._free.put(lane)
        self._lock = Lock()
        self._closed = False

    def slots(self) -> int:
        return self._jobs

    def submit(self, task: Callable[..., Any], *arguments: object) -> Future[Any]:
        return self._threads.submit(self._call, task, self.run, *arguments)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for child in self._children:
            child.close()
        self._threads.shutdown()

    def _call(self, task: Callable[..., Any], *arguments: object) -> Any:
        lane = self._free.get()
        try:
            with self._lock:
                if not self._closed and not self._children[lane].alive:
                    self._children[lane].close()
                    self._children[lane] = Child()
            return self._children[lane].call(task, *arguments)
        finally:
            self._free.put(lane)


class ClusterPool(Pool):
    """Dask gives a dead worker's tasks to another, and each task has one result."""

    def __init__(self, address: str) -> None:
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
        self._executor = self._client.get_executor(pure=False)

    def slots(self) -> int:
        self._require_scheduler()
        try:
            return int(sum(self._client.nthreads().values()))
        except OSError:
            raise _scheduler_lost() from None

    def submit(self, task: Callable[..., Any], *arguments: object) -> Future[Any]:
        self._require_scheduler()
        future: Future[Any] = self._executor.submit(task, self.run, *arguments)
        return future

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._executor.shutdown(wait=False)
                self._client.run(release, self.run, on_error="ignore", callback_timeout=10)
        self._client.close()

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise _scheduler_lost()


def _scheduler_lost() -> FailedPreconditionError:
    return FailedPreconditionError("the connection is lost: the same command resumes", "scheduler")
