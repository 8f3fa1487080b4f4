"""A piece of work in the scheduler's hands, and how heavy its budget is."""

import asyncio
import math
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from facedown.search.budget import MAX_ITERATIONS, Budget
from facedown.search.worker import Cancel

Answer = TypeVar("Answer", covariant=True)

_LIGHTEST = 0.001
_HEAVIEST = 60
_SECONDS_PER_ITERATION = 1e-6


class Work(Protocol[Answer]):
    """What the scheduler runs: a `Search`, which explains each member, or something like one."""

    budget: Budget
    cancel: Cancel
    time_up: float

    @property
    def iterations(self) -> int: ...
    @property
    def memory_bytes(self) -> int: ...
    def allow_growth(self, allowed: bool) -> None: ...
    def run(self, *, cores: int, pause_at: float, deadline: float) -> bool: ...
    def answer(self) -> Answer: ...


@dataclass(eq=False)
class Job:
    work: Work[Any]
    deadline: float
    interval: float
    seconds: float
    """The longest that it may take."""
    for_table: bool
    waiting_since: float
    due: float
    """When it must run to answer in time, whatever else is waiting."""
    weight: float = 0.0
    """The seconds of a core that its whole budget is expected to take."""
    claim: int = 0
    """The bytes that it must be sure of."""
    held: int | None = None
    """The bytes that count against the limit. None while it waits for its claim."""
    started: bool = False
    seconds_run: float = 0.0
    report_at: float = math.inf
    loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    latest: Any = None
    ended: bool = False

    def __post_init__(self) -> None:
        self.arrived = self.waiting_since
        self.timed = self.work.budget.time_ms is not None
        self.elastic = self.timed and self.work.budget.iterations >= MAX_ITERATIONS
        """Only the clock ends it, so it promises no exact answer, and can do with less memory."""
        self.weigh()

    @property
    def heaviness(self) -> float:
        """From 0 for a millisecond to 1 for a minute, by equal steps for each doubling."""
        return min(math.log(self.weight / _LIGHTEST, _HEAVIEST / _LIGHTEST), 1.0)

    def weigh(self) -> None:
        done = self.work.iterations
        pace = self.seconds_run / done if done else _SECONDS_PER_ITERATION
        expected = min(self.seconds, self.work.budget.iterations * pace)
        self.weight = max(expected, self.seconds_run, _LIGHTEST)

    def report(self, answer: object) -> None:
        _send(self.loop, [(self, answer)], ended=False)


def send_last(outcomes: list[tuple[Job, object]]) -> None:
    """Gives jobs their final answers or errors, and wakes each event loop only once."""
    for loop in {job.loop for job, _ in outcomes}:
        _send(loop, [pair for pair in outcomes if pair[0].loop is loop], ended=True)


def _send(loop: asyncio.AbstractEventLoop, outcomes: list[tuple[Job, object]], ended: bool) -> None:
    def receive() -> None:
        for job, outcome in outcomes:
            job.latest, job.ended = outcome, ended
            job.changed.set()

    # The loop may have closed since it abandoned the work.
    with suppress(RuntimeError):
        loop.call_soon_threadsafe(receive)
