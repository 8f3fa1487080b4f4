"""Plays the bots' seats at every table."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from facedown.errors import (
    InternalError,
    NotFoundError,
    ResourceExhaustedError,
    RulesError,
    UnavailableError,
)
from facedown.search.budget import MAX_ITERATIONS, Budget
from facedown.server.logs import log
from facedown.server.service import working_for
from facedown.server.tables.store import Store
from facedown.server.tables.table import Table
from facedown.v1.bot_service_pb2 import STOPPED_BY_NO_SEARCH

if TYPE_CHECKING:
    from facedown.server.runner import Runner

_RETRY_SECONDS = 1.0
_REST_AFTER_FAULT = 10.0


class Bots:
    def __init__(
        self,
        runner: "Runner",
        store: Store,
        play: Callable[[Table, int, int, str, float], Awaitable[None]],
    ) -> None:
        self._runner = runner
        self._store = store
        self._play = play
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._given_up: dict[str, str] = {}
        """The stamps of tables that this server failed at. Only a call or a change revives one."""
        self.stopped = False

    def wake(self, table: Table) -> None:
        if self.stopped or table.id in self._tasks or table.history.bot_to_move is None:
            return
        if table.fault is None or time.monotonic() > table.failed_at + _REST_AFTER_FAULT:
            table.fault = None
            self._given_up.pop(table.id, None)
            self._tasks[table.id] = asyncio.create_task(self._play_all(table))

    def unattended(self, stamps: Mapping[str, str]) -> dict[str, str]:
        """Those of these tables that it is not playing at, and has not given up."""
        return {
            table_id: stamp
            for table_id, stamp in stamps.items()
            if table_id not in self._tasks and self._given_up.get(table_id) != stamp
        }

    async def give_up(self, table_id: str, stamp: str) -> None:
        """Another server may have the right rules. If not, it can tell its own callers why."""
        with suppress(UnavailableError):
            await self._store.release_bots(table_id)
            self._given_up[table_id] = stamp

    def dismiss(self, table_id: str) -> None:
        self._given_up.pop(table_id, None)
        if task := self._tasks.pop(table_id, None):
            task.cancel()

    def stop(self) -> list[asyncio.Task[None]]:
        """For good. Gives the tasks that are ending."""
        self.stopped = True
        self._store.resign()
        for task in self._tasks.values():
            task.cancel()
        return list(self._tasks.values())

    async def _play_all(self, table: Table) -> None:
        working_for.set(f"the bots of {table.id}")
        try:
            while not table.gone and table.history.bot_to_move is not None:
                try:
                    row = table.row
                    if await self._store.claim_bots(table.id):
                        await self._play_one(table)
                    elif table.row is row:
                        return
                except (ResourceExhaustedError, UnavailableError):
                    await asyncio.sleep(_RETRY_SECONDS)
        except NotFoundError:
            pass  # Another server has deleted it.
        except Exception as error:
            log(logging.ERROR, "a bot failed", error, table=table.id)
            # Any other refusal could name a card of the bot's.
            vague = InternalError("a bot failed: the server's log says where")
            table.fail(error if isinstance(error, RulesError) else vague)
            await self.give_up(table.id, table.row.stamp)
        finally:
            self._tasks.pop(table.id, None)

    async def _play_one(self, table: Table) -> None:
        history = table.history
        async with table.lock:
            if (seat := history.bot_to_move) is None:
                return
            observation, turn = await history.observe_turn(seat), history.next_turn(seat)
        bot = history.seating.bot_for(seat, turn)
        search = self._runner.search(observation, bot, value_forced=True, trusted=True)
        answer = await self._runner.scheduler.run(search, for_table=True)
        # A quick reply would tell people that the move was forced, or that the hand has a proof.
        search_ms = 0 if answer.stopped_by == STOPPED_BY_NO_SEARCH else answer.elapsed_ms
        if history.seating.has_people and answer.stopped_by != STOPPED_BY_NO_SEARCH:
            recent = [ms / 1000 for ms in (*history.search_ms[seat], search_ms)]
            pace = min(_pace(search.budget, recent), self._runner.scheduler.longest_search)
            await asyncio.sleep(pace - recent[-1])
        await self._play(table, seat, turn, answer.move, search_ms)


def _pace(budget: Budget, recent: Iterable[float]) -> float:
    """The seconds that a reply takes at least. Iterations have no set time, so past ones say."""
    allowed = (budget.time_ms or math.inf) / 1000
    if budget.time_ms and budget.iterations == MAX_ITERATIONS:
        return allowed
    return min(max(recent), allowed)
