"""All of a server's tables: it makes, loads and deletes them, and clears out idle ones."""

import asyncio
import json
import logging
import time
from collections import OrderedDict
from collections.abc import Coroutine
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from facedown.base.text import quote
from facedown.engine.registry import GAMES
from facedown.errors import (
    FacedownError,
    InternalError,
    ResourceExhaustedError,
    RulesError,
    UnavailableError,
)
from facedown.server.logs import log
from facedown.server.runner import Runner
from facedown.server.tables.bots import Bots
from facedown.server.tables.history import History
from facedown.server.tables.seating import Seating, is_owner, is_seated
from facedown.server.tables.store import Row, Store
from facedown.server.tables.table import Table, not_found

_Result = TypeVar("_Result")

_CACHED_TABLES = 256
_SWEEP_SECONDS = 3600
_USUAL_IDLE_SECONDS = 30 * 24 * 3600


class Room:
    def __init__(
        self, runner: Runner, folder: Path, max_tables: int, idle_seconds: int | None
    ) -> None:
        self._runner = runner
        self._store = Store(folder, idle_seconds)
        self._max_tables = max_tables
        self._idle_seconds = idle_seconds or _USUAL_IDLE_SECONDS
        # A table that anything still refers to is found again, so it is never in memory twice.
        self._loaded: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._recent: OrderedDict[str, Table] = OrderedDict()
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._bots = Bots(runner, self.play)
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
        self._bots.stop()

    async def close(self) -> None:
        tasks = [*self._bots.stop(), *self._writes]
        if self._keeper:
            self._keeper.cancel()
            tasks.append(self._keeper)
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._store.close()

    async def create(self, table_id: str, history: History) -> None:
        table = Table(table_id, history, time.time(), self._idle_seconds, self._store)
        await self._to_the_end(self._create(table))

    async def find(self, table_id: str, seat_token: str) -> tuple[Table, int]:
        """The table, and the token's seat at it."""
        table = self._loaded.get(table_id) or await self._load(table_id, seat_token)
        seat = table.history.seating.seat_of(seat_token)
        if seat is None or table.gone or _has_expired(table):
            raise not_found()
        self._remember(table)
        self._bots.wake(table)
        return table, seat

    async def play(self, table: Table, seat: int, turn: int, move: str) -> int:
        return await self._to_the_end(self._play(table, seat, turn, move))

    async def delete(self, table_id: str, owner_token: str) -> None:
        """It does not load the table, so a damaged one can go too."""
        row = await self._store.find(table_id)
        if not row or _has_expired(row) or not is_owner(row.seating, owner_token):
            raise not_found()
        await self._to_the_end(self._delete(table_id))

    async def _to_the_end(self, change: Coroutine[Any, Any, _Result]) -> _Result:
        """A change goes on even if its caller leaves, so that memory and disk always agree."""
        task = asyncio.create_task(change)
        self._writes.add(task)
        task.add_done_callback(self._writes.discard)
        return await asyncio.shield(task)

    async def _create(self, table: Table) -> None:
        await self._sweep()
        if not await self._store.insert(table.row(table.history.latest), self._max_tables):
            raise ResourceExhaustedError(
                f"the server holds its limit of {self._max_tables} tables: "
                "delete one, or wait until one expires"
            )
        self._remember(table)
        self._bots.wake(table)

    async def _play(self, table: Table, seat: int, turn: int, move: str) -> int:
        sequence = await table.play(seat, turn, move)
        self._bots.wake(table)
        return sequence

    async def _delete(self, table_id: str) -> None:
        async with self._loading.setdefault(table_id, asyncio.Lock()):
            table = self._loaded.get(table_id)
            async with table.lock if table else nullcontext():
                await self._store.delete(table_id)
                self._forget(table_id)

    async def _load(self, table_id: str, seat_token: str | None = None) -> Table:
        async with self._loading.setdefault(table_id, asyncio.Lock()):
            if table := self._loaded.get(table_id):
                return table
            row = await self._store.find(table_id)
            if self._store.is_open:
                self._start_keeping()
            if row is None:
                raise not_found()
            history = await self._restore(row, seat_token)
            table = Table(table_id, history, row.moved_at, row.idle_seconds, self._store)
            self._loaded[table_id] = table
            return table

    async def _restore(self, row: Row, seat_token: str | None) -> History:
        """Only somebody who sits at a table learns why it cannot be opened."""
        if seat_token is not None and not is_seated(row.seating, seat_token):
            raise not_found()
        try:
            seating, record = Seating.from_json(row.seating), json.loads(row.record)
            if (game := record["game"]) not in GAMES:
                raise RulesError(
                    f"the game {quote(game)} is not loaded. Nothing is lost: start the server with "
                    "--load and its file"
                )
            return await History.open(self._runner, seating, record)
        except (RulesError, ResourceExhaustedError, UnavailableError):
            raise
        except Exception as error:
            # Its text could name a hidden card.
            log(logging.ERROR, "a stored table does not replay", error, table=row.id)
            raise InternalError("the table's stored match is damaged: it can be deleted") from None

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
        self._bots.dismiss(table_id)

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
            self._bots.wake(await self._load(table_id))
        except FacedownError as error:
            # One such table must not hold up the rest.
            log(logging.WARNING, "cannot resume a table", table=table_id, cause=str(error))

    async def _sweep(self) -> None:
        for table_id in await self._store.delete_expired(time.time()):
            self._forget(table_id)


def _has_expired(table: Table | Row) -> bool:
    return table.idle_seconds is not None and table.moved_at + table.idle_seconds < time.time()
