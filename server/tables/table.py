"""A table in memory: it stores each change before anyone sees it, and wakes those who wait.

Other servers may hold the same table. The store takes one change at a time, and a server whose
change came second catches up and tries again.
"""

import asyncio
import json
import logging
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from facedown.base.text import quote
from facedown.engine.registry import GAMES
from facedown.errors import (
    FacedownError,
    FailedPreconditionError,
    InternalError,
    NotFoundError,
    ResourceExhaustedError,
    RulesError,
    UnavailableError,
)
from facedown.server.logs import log
from facedown.server.tables.history import History, bot_to_move
from facedown.server.tables.ledger import Entry
from facedown.server.tables.seating import Seating
from facedown.server.tables.store import Row, Store

if TYPE_CHECKING:
    from facedown.server.runner import Runner

MAX_WAITERS = 64


def not_found() -> NotFoundError:
    """One answer for every cause, so that it says nothing of which tables exist."""
    return NotFoundError("the table does not exist or has expired, or the token is wrong")


class Table:
    def __init__(self, store: Store, row: Row, history: History, last_entry: str) -> None:
        self.id = row.id
        self.row = row
        self.history = history
        self.last_entry = last_entry
        self.gone: FacedownError | None = None
        """Why this copy of the table is of no more use."""
        self.fault: FacedownError | None = None
        """Why its bot cannot move."""
        self.failed_at = 0.0
        self.lock = asyncio.Lock()
        """Held while a change is on its way to or from the store."""
        self.waiters = 0
        self._store = store
        self._changed = asyncio.Event()
        self._stale = False

    @classmethod
    async def deal(cls, store: Store, table_id: str, history: History, idle_seconds: int) -> Self:
        """A new table, which is not stored yet."""
        entry, now = await history.deal(), time.time()
        seating, bot = history.seating.to_json(), history.bot_to_move is not None
        row = Row(table_id, _new_stamp(), seating, now, idle_seconds, bot)
        return cls(store, row, history, _written(entry, now))

    @classmethod
    async def restore(cls, store: Store, runner: "Runner", row: Row, texts: list[str]) -> Self:
        with _replaying(row):
            seating, entries = Seating.from_json(row.seating), list(map(json.loads, texts))
            if (game := entries[0]["game"]) not in GAMES:
                raise RulesError(
                    f"the game {quote(game)} is not loaded. Nothing is lost: start the server with "
                    "--load and its file"
                )
            history = History(runner, seating, game, entries[0]["rules"])
            await history.follow(entries)
        return cls(store, row, history, texts[-1])

    async def play(self, seat: int, turn: int, move: str, search_ms: float | None) -> int | None:
        """Makes the move unless it is already made, and gives its event. Never cancel this.

        Only a bot's move has `search_ms`. It is dropped if the turn is no longer that bot's.
        """
        history, by_bot = self.history, search_ms is not None
        async with self.lock:
            while True:
                await self._require_current()
                if by_bot and not (
                    history.seating.is_bot(seat) and turn == history.next_turn(seat)
                ):
                    return None
                if history.seating.is_bot(seat) and not by_bot:
                    reason = f"a bot plays seat {seat}, so its token can only watch"
                    raise FailedPreconditionError(reason)
                if sequence := history.find_retry(seat, turn, move):
                    return sequence
                history.require_room()
                sequence = history.sequence + 1
                entry, progress = await history.attempt(seat, move)
                entry = {**entry, "search_ms": round(search_ms, 1)} if search_ms else entry
                row = self._next_row(bot_to_move(history.seating, progress), self.row.seating)
                text = _written(entry, row.moved_at)
                if await self._store.append(row, self.row.stamp, history.ledger.entries, text):
                    history.commit([entry], progress)
                    self._move_on(row, text)
                    return sequence
                self._stale = True

    async def reseat(self, change: Callable[[Seating], Seating]) -> Seating:
        """Stores what `change` makes of the latest seating. Never cancel this."""
        history = self.history
        async with self.lock:
            while True:
                await self._require_current()
                seating = change(history.seating)
                if (text := seating.to_json()) == history.seating.to_json():
                    return seating
                row = self._next_row(bot_to_move(seating, history.latest), text)
                if await self._store.reseat(row, self.row.stamp):
                    history.reseat(seating)
                    self._move_on(row, self.last_entry)
                    return seating
                self._stale = True

    async def refresh(self) -> None:
        """Takes in every change that any server has made so far."""
        if self._store.shared:
            # Asking for the stamp needs no lock, so reads do not wait for a move to be stored.
            if not self._stale and await self._store.stamps([self.id]) == {self.id: self.row.stamp}:
                return
            self._stale = True
            async with self.lock:
                if self._stale:
                    await self._catch_up()

    def mark_stale(self) -> None:
        """Another server may have changed it. Whoever waits or moves next finds out."""
        self._stale = True
        self._wake()

    def require_over(self, what: str) -> None:
        """A match that was stopped for its length has no secret left to keep either."""
        if not (self.history.over or self.history.latest.too_long):
            raise FailedPreconditionError(f"the {what} is not given until the match is over")

    async def wait_past(
        self, sequence: int, seconds: float, closing: asyncio.Event, seating: Seating | None = None
    ) -> None:
        """Waits, for so long at most, if an event after `sequence` may yet come.

        Given a `seating`, it also returns once the table has another, and waits on past the end.
        """
        history, deadline = self.history, time.monotonic() + seconds

        def is_quiet() -> bool:
            waits = not history.over if seating is None else seating == history.seating
            return waits and sequence == history.sequence and not (self.gone or self.fault)

        if is_quiet():
            history.require_room()
            if self.waiters >= MAX_WAITERS:
                raise ResourceExhaustedError(f"{MAX_WAITERS} calls already wait at this table")
        self.waiters += 1
        try:
            while is_quiet() and not closing.is_set() and (left := deadline - time.monotonic()) > 0:
                if self._stale:
                    async with self.lock:
                        await self._require_current()
                else:
                    await _any_of((self._changed, closing), left)
        finally:
            self.waiters -= 1
        self.require_present()
        if self.fault and sequence == history.sequence:
            raise type(self.fault)(self.fault.reason)

    def require_present(self) -> None:
        if self.gone:
            raise type(self.gone)(self.gone.reason)

    def fail(self, fault: FacedownError) -> None:
        """Tells those who wait for a bot that its move will not come."""
        self.fault, self.failed_at = fault, time.monotonic()
        self._wake()

    def end(self, why: FacedownError) -> None:
        self.gone = why
        self._wake()

    async def _require_current(self) -> None:
        if self._stale and not self.gone:
            await self._catch_up()
        self.require_present()

    async def _catch_up(self) -> None:
        """Hold the lock. It may be cancelled."""
        history, self._stale = self.history, False
        try:
            if not (stored := await self._store.read(self.id, history.ledger.entries - 1)):
                return self.end(not_found())
            row, texts = stored
            if texts[:1] != [self.last_entry]:
                # Such as after a failover to a standby that was behind.
                return self.end(UnavailableError("the stored table has gone back: get its view"))
            if row.stamp == self.row.stamp:
                return None
            with _replaying(row):
                reseated = row.seating != self.row.seating
                seating = Seating.from_json(row.seating) if reseated else None
                if texts[1:]:
                    await history.follow(list(map(json.loads, texts[1:])))
            if seating:
                history.reseat(seating)
            return self._move_on(row, texts[-1])
        except BaseException:
            self.mark_stale()
            raise

    def _next_row(self, bot: int | None, seating: str) -> Row:
        row = replace(self.row, stamp=_new_stamp(), seating=seating)
        return replace(row, moved_at=time.time(), bot_to_move=bot is not None)

    def _move_on(self, row: Row, last_entry: str) -> None:
        self.row, self.last_entry, self.fault = row, last_entry, None
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()


def _new_stamp() -> str:
    return secrets.token_hex(8)


def _written(entry: Entry, now: float) -> str:
    """With its time, so that an entry which is the same has the same ones before it."""
    return json.dumps({**entry, "at": round(now, 3)}, separators=(",", ":"))


@contextmanager
def _replaying(row: Row) -> Iterator[None]:
    try:
        yield
    except (RulesError, ResourceExhaustedError, UnavailableError):
        raise
    except Exception as error:
        # Its text could name a hidden card.
        log(logging.ERROR, "a stored table does not replay", error, table=row.id)
        raise InternalError("the table's stored match is damaged: it can be deleted") from None


async def _any_of(events: tuple[asyncio.Event, ...], seconds: float) -> None:
    waits = [asyncio.create_task(event.wait()) for event in events]
    try:
        await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for wait in waits:
            wait.cancel()
