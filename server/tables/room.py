"""All of a server's tables: it loads them, plays their bots' seats and clears out idle ones."""

import asyncio
import json
import logging
import time
from collections import OrderedDict
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from facedown.base.errors import FacedownError, ResourceExhaustedError, UnavailableError
from facedown.engine.registry import open_view
from facedown.search.driver import Search
from facedown.server.logs import log
from facedown.server.scheduler import Scheduler
from facedown.server.tables.history import History
from facedown.server.tables.seating import Seating
from facedown.server.tables.store import Row, Store
from facedown.server.tables.table import Table, not_found

_Result = TypeVar("_Result")

_CACHED_TABLES = 256
# However many tables there are, their bots leave most of the scheduler's queue to callers.
_BOT_SEARCHES = 64
_SWEEP_SECONDS = 3600
_RETRY_SECONDS = 1.0


class Room:
    def __init__(
        self, scheduler: Scheduler, folder: Path, max_tables: int, idle_seconds: float
    ) -> None:
        self._scheduler = scheduler
        self._store = Store(folder)
        self._max_tables = max_tables
        self._idle_seconds = idle_seconds
        # A table that anything still refers to is found again, so it is never in memory twice.
        self._loaded: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._recent: OrderedDict[str, Table] = OrderedDict()
        self._loading = asyncio.Lock()
        self._bot_searches = asyncio.Semaphore(_BOT_SEARCHES)
        self._bots: dict[str, asyncio.Task[None]] = {}
        self._bots_stopped = False
        self._writes: set[asyncio.Task[Any]] = set()
        self._keeper: asyncio.Task[None] | None = None

    async def start(self) -> None:
        try:
            waiting = await self._store.waiting_for_bots()
        except FacedownError as error:
            log(logging.WARNING, "tables are not available", cause=str(error))
            return
        if waiting:
            self._start_keeping()
        else:
            # This server may be only for BotService, and should not shut out one for tables.
            await self._store.release()

    def stop_bots(self) -> None:
        self._bots_stopped = True
        for task in self._bots.values():
            task.cancel()

    async def close(self) -> None:
        self.stop_bots()
        tasks = [*self._bots.values(), *self._writes]
        if self._keeper:
            self._keeper.cancel()
            tasks.append(self._keeper)
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._store.close()

    async def create(self, table_id: str, history: History) -> None:
        await self._to_the_end(self._create(Table(table_id, history, time.time(), self._store)))

    async def find(self, table_id: str) -> Table:
        table = self._loaded.get(table_id) or await self._load(table_id)
        if table.gone or table.moved_at < time.time() - self._idle_seconds:
            raise not_found()
        self._remember(table)
        self._wake_bots(table)
        return table

    async def play(self, table: Table, seat: int, turn: int, move: str) -> int:
        return await self._to_the_end(self._play(table, seat, turn, move))

    async def delete(self, table: Table) -> None:
        await self._to_the_end(self._delete(table))

    async def _to_the_end(self, change: Coroutine[Any, Any, _Result]) -> _Result:
        """A change goes on even if its caller leaves, so that memory and disk always agree."""
        task = asyncio.create_task(change)
        self._writes.add(task)
        task.add_done_callback(self._writes.discard)
        return await asyncio.shield(task)

    async def _create(self, table: Table) -> None:
        await self._sweep()
        if not await self._store.insert(table.row(), self._max_tables):
            raise ResourceExhaustedError(
                f"the server holds its limit of {self._max_tables} tables: "
                "delete one, or wait until one expires"
            )
        self._remember(table)
        self._wake_bots(table)

    async def _play(self, table: Table, seat: int, turn: int, move: str) -> int:
        sequence = await table.play(seat, turn, move)
        self._wake_bots(table)
        return sequence

    async def _delete(self, table: Table) -> None:
        async with table.lock:
            await self._store.delete(table.id)
            self._forget(table.id)

    async def _load(self, table_id: str) -> Table:
        async with self._loading:
            if table := self._loaded.get(table_id):
                return table
            row = await self._store.find(table_id)
            if self._store.is_open:
                self._start_keeping()
            if row is None:
                raise not_found()
            history = await asyncio.to_thread(_restore, row)
            table = self._loaded[table_id] = Table(table_id, history, row.moved_at, self._store)
            return table

    def _remember(self, table: Table) -> None:
        self._loaded[table.id] = self._recent[table.id] = table
        self._recent.move_to_end(table.id)
        if len(self._recent) > _CACHED_TABLES:
            self._recent.popitem(last=False)
        self._start_keeping()

    def _forget(self, table_id: str) -> None:
        if table := self._loaded.get(table_id):
            table.end()
        self._recent.pop(table_id, None)
        if bots := self._bots.pop(table_id, None):
            bots.cancel()

    def _start_keeping(self) -> None:
        if self._keeper is None:
            self._keeper = asyncio.create_task(self._keep())

    async def _keep(self) -> None:
        """Runs from when the folder is ours. It also resumes what an earlier server left."""
        while True:
            try:
                await self._sweep()
                for table_id in await self._store.waiting_for_bots():
                    await self._resume(table_id)
            except FacedownError as error:
                log(logging.WARNING, "tables are not available", cause=str(error))
            await asyncio.sleep(min(_SWEEP_SECONDS, self._idle_seconds))

    async def _resume(self, table_id: str) -> None:
        try:
            self._wake_bots(await self._load(table_id))
        except Exception as error:
            # One damaged table must not hold up the rest.
            log(logging.ERROR, "cannot resume a table", error, table=table_id)

    async def _sweep(self) -> None:
        for table_id in await self._store.delete_older_than(time.time() - self._idle_seconds):
            self._forget(table_id)

    def _wake_bots(self, table: Table) -> None:
        if table.history.bot_turn() and not (self._bots_stopped or table.id in self._bots):
            self._bots[table.id] = asyncio.create_task(self._play_bots(table))

    async def _play_bots(self, table: Table) -> None:
        try:
            while not table.gone and table.history.bot_turn():
                try:
                    await self._play_bot(table)
                except (ResourceExhaustedError, UnavailableError):
                    await asyncio.sleep(_RETRY_SECONDS)
        except Exception as error:
            log(logging.ERROR, "a bot failed", error, table=table.id)
        finally:
            self._bots.pop(table.id, None)

    async def _play_bot(self, table: Table) -> None:
        history = table.history
        async with table.lock:
            if not (due := history.bot_turn()):
                return
            view, turn = open_view(due.observation()), history.next_turn(due.seat)
        # A forced move is searched too: an instant reply would tell the others that it was forced.
        search = Search(
            view,
            history.seating.bot_for(due.seat, turn),
            value_forced=True,
            memory_mb=self._scheduler.search_memory_mb,
        )
        async with self._bot_searches:
            answer = await self._scheduler.run(search)
        await self.play(table, due.seat, turn, answer.move)


def _restore(row: Row) -> History:
    try:
        return History.restore(Seating.from_json(row.seating), json.loads(row.record))
    except FacedownError as error:
        # Its text could name a hidden card, and the fault is not the caller's.
        raise RuntimeError("a stored table does not replay") from error
