"""All of a server's tables: it makes, loads and deletes them, and clears out idle ones."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import TTLCache

from facedown.errors import (
    FacedownError,
    InternalError,
    ResourceExhaustedError,
    RulesError,
    UnavailableError,
)
from facedown.server.logs import log
from facedown.server.tables.bots import Bots
from facedown.server.tables.history import History
from facedown.server.tables.seating import Seating, is_owner, is_seated
from facedown.server.tables.store import NO_ENTRIES, Row, Store
from facedown.server.tables.table import Table, not_found

if TYPE_CHECKING:
    from facedown.server.runner import Runner

_Result = TypeVar("_Result")

# An event takes about a kilobyte. A table that is not in memory has to be replayed.
_CACHED_EVENTS = 250_000
_EVENTS_FOR_A_TABLE = 50
_CACHED_SECONDS = 600
_SWEEP_SECONDS = 3600
# How often a shared store is asked for bots that nobody plays, and for changes that went unheard.
_LOOK_SECONDS = 1.0
_USUAL_IDLE_SECONDS = 30 * 24 * 3600


class Room:
    def __init__(
        self, runner: "Runner", store: Store, max_tables: int, idle_seconds: int | None
    ) -> None:
        self._runner = runner
        self._store = store
        self._max_tables = max_tables
        self._idle_seconds = idle_seconds or _USUAL_IDLE_SECONDS
        # A table that anything still refers to is found again, so it is never in memory twice.
        self._loaded: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._recent = TTLCache[str, Table](_CACHED_EVENTS, _CACHED_SECONDS, getsizeof=_size)
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._bots = Bots(runner, store, self._play_for_bot)
        self._writes: set[asyncio.Task[Any]] = set()
        self._chores: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        await _try(self._store.start(self._hear_of_change))
        self._start_chores()

    def stop_bots(self) -> None:
        self._bots.stop()

    async def close(self) -> None:
        for chore in self._chores:
            chore.cancel()
        tasks = [*self._bots.stop(), *self._writes, *self._chores]
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._store.close()

    async def create(
        self, table_id: str, seating: Seating, game: str, rules: Mapping[str, Any]
    ) -> Table:
        history = History(self._runner, seating, game, rules)
        table = await Table.deal(self._store, table_id, history, self._idle_seconds)
        await self._to_the_end(self._create(table))
        return table

    async def open(self, table_id: str, admits: Callable[[str], bool]) -> Table:
        """The table as it is now, for a caller whom its seating's stored text `admits`.

        Nobody else learns that it exists, or why it cannot be opened.
        """
        if table := self._loaded.get(table_id):
            try:
                await table.refresh()
            except (RulesError, InternalError):
                if admits(table.row.seating):
                    raise
        if table is None or table.gone:
            table = await self._load(table_id, admits)
        if _has_expired(table.row) or not admits(table.row.seating):
            raise not_found()
        table.require_present()
        self._remember(table)
        self._bots.wake(table)
        return table

    async def find(self, table_id: str, seat_token: str) -> tuple[Table, int]:
        """The table, and the token's seat at it."""
        table = await self.open(table_id, lambda seating: is_seated(seating, seat_token))
        if (seat := table.history.seating.seat_of(seat_token)) is None:
            raise not_found()
        return table, seat

    async def play(self, table: Table, seat: int, turn: int, move: str) -> int:
        """A person's move. It gives the move's event."""
        sequence = await self._change(table, table.play(seat, turn, move, None))
        assert sequence
        return sequence

    async def reseat(self, table: Table, change: Callable[[Seating], Seating]) -> Seating:
        """Replaces the seating atomically with what `change` makes of it, and gives that.

        `change` may raise to refuse. It is called again if another server changed the table first.
        """
        return await self._change(table, table.reseat(change))

    async def delete(self, table_id: str, owner_token: str) -> None:
        """It does not load the table, so a damaged one can go too."""
        row, _ = await self._read(table_id, NO_ENTRIES)
        if not is_owner(row.seating, owner_token):
            raise not_found()
        await self._to_the_end(self._delete(table_id))

    async def _play_for_bot(self, table: Table, seat: int, turn: int, move: str, ms: float) -> None:
        await self._change(table, table.play(seat, turn, move, ms))

    async def _change(self, table: Table, change: Awaitable[_Result]) -> _Result:
        async def change_and_wake() -> _Result:
            result = await change
            self._bots.wake(table)
            return result

        return await self._to_the_end(change_and_wake())

    async def _to_the_end(self, change: Coroutine[Any, Any, _Result]) -> _Result:
        """A change goes on even if its caller leaves, so that memory and the store agree."""
        task = asyncio.create_task(change)
        self._writes.add(task)
        task.add_done_callback(self._writes.discard)
        return await asyncio.shield(task)

    async def _create(self, table: Table) -> None:
        insert = partial(self._store.insert, table.row, table.last_entry, self._max_tables)
        if not await insert():
            await self._sweep()
            if not await insert():
                raise ResourceExhaustedError(
                    f"the server holds its limit of {self._max_tables} tables: "
                    "delete one, or wait until one expires"
                )
        self._remember(table)
        self._bots.wake(table)

    async def _delete(self, table_id: str) -> None:
        async with self._loading.setdefault(table_id, asyncio.Lock()):
            table = self._loaded.get(table_id)
            async with table.lock if table else nullcontext():
                await self._store.delete(table_id)
                self._forget(table_id)

    async def _load(self, table_id: str, admits: Callable[[str], bool]) -> Table:
        async with self._loading.setdefault(table_id, asyncio.Lock()):
            if (table := self._loaded.get(table_id)) and not table.gone:
                await table.refresh()
                return table
            if not admits((await self._read(table_id, NO_ENTRIES))[0].seating):
                raise not_found()
            table = await Table.restore(self._store, self._runner, *await self._read(table_id, 0))
            self._loaded[table_id] = table
            # A change that was made during the replay was heard by nobody.
            await table.refresh()
            return table

    async def _read(self, table_id: str, since: int) -> tuple[Row, list[str]]:
        # Not every store can look up any text.
        is_id = table_id.isascii() and table_id.isalnum()
        stored = await self._store.read(table_id, since) if is_id else None
        self._start_chores()
        if not stored or _has_expired(stored[0]):
            raise not_found()
        return stored

    def _remember(self, table: Table) -> None:
        self._loaded[table.id] = self._recent[table.id] = table
        self._start_chores()

    def _forget(self, table_id: str) -> None:
        if table := self._loaded.get(table_id):
            table.end(not_found())
        self._recent.pop(table_id, None)
        self._bots.dismiss(table_id)

    def _hear_of_change(self, table_id: str) -> None:
        if table := self._loaded.get(table_id):
            table.mark_stale()

    def _start_chores(self) -> None:
        if self._chores or not self._store.is_open:
            return
        seldom = min(_SWEEP_SECONDS, self._idle_seconds)
        chores = [_repeat(self._sweep, seldom)]
        if self._store.shared:
            chores += [_repeat(self._check_watched, _LOOK_SECONDS)]
        chores += [_repeat(self._resume_bots, _LOOK_SECONDS if self._store.shared else seldom)]
        self._chores = list(map(asyncio.create_task, chores))

    async def _sweep(self) -> None:
        for table_id in await self._store.delete_expired(time.time()):
            self._forget(table_id)

    async def _check_watched(self) -> None:
        """A server may die between storing a change and telling of it."""
        watched = {table: table.row.stamp for table in self._loaded.values() if table.waiters}
        stamps = await self._store.stamps([table.id for table in watched])
        for table, stamp in watched.items():
            if stamps.get(table.id) != stamp:
                table.mark_stale()

    async def _resume_bots(self) -> None:
        """Takes up what an earlier server left, or one that has died or frozen."""
        waiting = self._bots.unattended(await self._store.waiting_for_bots())
        # Servers that do this at once should not try the same tables.
        for table_id in random.sample(list(waiting), len(waiting)):
            if self._bots.stopped or not await self._store.claim_bots(table_id):
                continue
            try:
                await self.open(table_id, lambda _: True)
            except FacedownError as error:
                # One such table must not hold up the rest.
                log(logging.WARNING, "cannot resume a table", table=table_id, cause=str(error))
                if not isinstance(error, ResourceExhaustedError | UnavailableError):
                    await self._bots.give_up(table_id, waiting[table_id])


async def _try(work: Awaitable[object]) -> None:
    try:
        await work
    except FacedownError as error:
        log(logging.WARNING, "tables are not available", cause=str(error))
    except Exception as error:
        log(logging.ERROR, "the upkeep of tables failed", error)


async def _repeat(chore: Callable[[], Awaitable[object]], seconds: float) -> None:
    while True:
        await _try(chore())
        await asyncio.sleep(seconds)


def _size(table: Table) -> int:
    return min(_EVENTS_FOR_A_TABLE + table.history.sequence, _CACHED_EVENTS)


def _has_expired(row: Row) -> bool:
    return row.idle_seconds is not None and row.moved_at + row.idle_seconds < time.time()
