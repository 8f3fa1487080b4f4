"""Where matches are played, and the usual place: local processes."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from queue import LifoQueue
from threading import Lock
from typing import Any

from facedown.base.supervisor import DiedError, Supervisor

POLL_SECONDS = 1.0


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
    def submit(self, task: Callable[..., Any], *arguments: object) -> Any:
        """Starts a task, and gives the job to ask `result` for."""

    @abstractmethod
    def result(self, job: Any) -> Any:
        """Waits for it."""

    @abstractmethod
    def close(self) -> None:
        """Drops unfinished tasks."""


class LocalPool(Pool):
    lost = (DiedError,)

    def __init__(self, jobs: int) -> None:
        super().__init__()
        self._jobs = jobs
        self._threads = ThreadPoolExecutor(jobs)
        self._children = [Supervisor() for _ in range(jobs)]
        self._free: LifoQueue[int] = LifoQueue()
        for lane in range(jobs):
            self._free.put(lane)
        self._lock = Lock()
        self._closed = False

    def slots(self) -> int:
        return self._jobs

    def submit(self, task: Callable[..., Any], *arguments: object) -> Future[Any]:
        return self._threads.submit(self._call, task, self.run, *arguments)

    def result(self, job: Future[Any]) -> Any:
        # On Windows, a wait without a timeout does not notice Ctrl-C.
        while not wait([job], POLL_SECONDS).done:
            pass
        return job.result()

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
                    self._children[lane] = Supervisor()
            return self._children[lane].call(task, *arguments)
        finally:
            self._free.put(lane)
