"""A table in memory: it stores each move before anyone sees it, and wakes those who wait."""

import asyncio
import json
import time
from collections import defaultdict, deque

from facedown.errors import (
    FacedownError,
    FailedPreconditionError,
    NotFoundError,
    ResourceExhaustedError,
)
from facedown.server.tables.dealer import Progress
from facedown.server.tables.history import History
from facedown.server.tables.store import Row, Store

MAX_WAITERS = 64
# More than a seat's turns in a round of any trick game, whose first searches are the longest.
_SEARCHES_RECALLED = 20


def not_found() -> NotFoundError:
    """One answer for every cause, so that it says nothing of which tables exist."""
    return NotFoundError("the table does not exist or has expired, or the token is wrong")


class Table:
    def __init__(
        self,
        table_id: str,
        history: History,
        moved_at: float,
        idle_seconds: int | None,
        store: Store,
    ) -> None:
        self.id = table_id
        self.history = history
        self.moved_at = moved_at
        self.idle_seconds = idle_seconds
        self.gone = False
        self.fault: FacedownError | None = None
        """Why its bot cannot move."""
        self.failed_at = 0.0
        self.search_seconds = defaultdict[int, deque[float]](
            lambda: deque(maxlen=_SEARCHES_RECALLED)
        )
        """What each bot's latest searches took, by seat."""
        self.lock = asyncio.Lock()
        """Held while a move is on its way to the disk."""
        self._store = store
        self._changed = asyncio.Event()
        self._waiters = 0

    def row(self, progress: Progress) -> Row:
        record = json.dumps(progress.record, separators=(",", ":"))
        bot_to_move = progress.bot_to_move is not None
        seating = self.history.seating.to_json()
        return Row(self.id, time.time(), bot_to_move, seating, record, self.idle_seconds)

    async def play(self, seat: int, turn: int, move: str) -> int:
        """Makes the move unless it is already made, and gives its event. Never cancel this."""
        async with self.lock:
            if self.gone:
                raise not_found()
            if sequence := self.history.find_retry(seat, turn, move):
                return sequence
            self.history.require_room()
            sequence = self.history.sequence + 1
            progress = await self.history.attempt(seat, move)
            row = self.row(progress)
            await self._store.update(row)
            self.history.commit(progress)
            self.moved_at = row.moved_at
            self._wake()
            return sequence

    def require_over(self, what: str) -> None:
        """A match that was stopped for its length has no secret left to keep either."""
        if not (self.history.over or self.history.latest.too_long):
            raise FailedPreconditionError(f"the {what} is not given until the match is over")

    async def wait_past(self, sequence: int, seconds: float, closing: asyncio.Event) -> None:
        """Waits, for so long at most, if an event after `sequence` may yet come."""
        if sequence == self.history.sequence and not (self.history.over or self.gone or self.fault):
            self.history.require_room()
            if self._waiters >= MAX_WAITERS:
                raise ResourceExhaustedError(f"{MAX_WAITERS} calls already wait at this table")
            self._waiters += 1
            waits = [asyncio.create_task(event.wait()) for event in (self._changed, closing)]
            try:
                await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            finally:
                self._waiters -= 1
                for wait in waits:
                    wait.cancel()
        if self.gone:
            raise not_found()
        if self.fault and sequence == self.history.sequence:
            raise type(self.fault)(self.fault.reason)

    def fail(self, fault: FacedownError) -> None:
        """Tells those who wait for a bot that its move will not come."""
        self.fault, self.failed_at = fault, time.monotonic()
        self._wake()

    def end(self) -> None:
        """For a table that is no longer on disk."""
        self.gone = True
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
