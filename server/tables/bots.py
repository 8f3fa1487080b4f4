"""Plays the bots' seats at every table."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Iterable

from facedown.errors import (
    InternalError,
    ResourceExhaustedError,
    RulesError,
    UnavailableError,
)
from facedown.search.budget import MAX_ITERATIONS, Budget
from facedown.server.logs import log
from facedown.server.runner import Runner
from facedown.server.tables.table import Table
from facedown.v1.bot_service_pb2 import STOPPED_BY_NO_SEARCH

_RETRY_SECONDS = 1.0
_REST_AFTER_FAULT = 10.0


class Bots:
    def __init__(
        self, runner: Runner, play: Callable[[Table, int, int, str], Awaitable[object]]
    ) -> None:
        self._runner = runner
        self._play = play
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._stopped = False

    def wake(self, table: Table) -> None:
        if self._stopped or table.id in self._tasks or table.history.latest.bot_to_move is None:
            return
        if table.fault is None or time.monotonic() > table.failed_at + _REST_AFTER_FAULT:
            table.fault = None
            self._tasks[table.id] = asyncio.create_task(self._play_all(table))

    def dismiss(self, table_id: str) -> None:
        if task := self._tasks.pop(table_id, None):
            task.cancel()

    def stop(self) -> list[asyncio.Task[None]]:
        """For good. Gives the tasks that are ending."""
        self._stopped = True
        for task in self._tasks.values():
            task.cancel()
        return list(self._tasks.values())

    async def _play_all(self, table: Table) -> None:
        try:
            while not table.gone and table.history.latest.bot_to_move is not None:
                try:
                    await self._play_one(table)
                except (ResourceExhaustedError, UnavailableError):
                    await asyncio.sleep(_RETRY_SECONDS)
        except Exception as error:
            log(logging.ERROR, "a bot failed", error, table=table.id)
            # Any other refusal could name a card of the bot's.
            vague = InternalError("a bot failed: the server's log says where")
            table.fail(error if isinstance(error, RulesError) else vague)
        finally:
            self._tasks.pop(table.id, None)

    async def _play_one(self, table: Table) -> None:
        history = table.history
        async with table.lock:
            if (seat := history.latest.bot_to_move) is None:
                return
            observation, turn = await history.observe_turn(seat), history.next_turn(seat)
        bot = history.seating.bot_for(seat, turn)
        search = self._runner.search(observation, bot, value_forced=True)
        answer = await self._runner.scheduler.run(search, for_table=True)
        # A quick reply would tell people that the move was forced, or that the hand has a proof.
        has_people = not all(map(history.seating.is_bot, range(len(history.seating.players))))
        if has_people and answer.stopped_by != STOPPED_BY_NO_SEARCH:
            recent = table.search_seconds[seat]
            recent.append(answer.elapsed_ms / 1000)
            pace = min(_pace(search.budget, recent), self._runner.scheduler.longest_search)
            await asyncio.sleep(pace - recent[-1])
        await self._play(table, seat, turn, answer.move)


def _pace(budget: Budget, recent: Iterable[float]) -> float:
    """The seconds that a reply takes at least. Iterations have no set time, so past ones say."""
    allowed = (budget.time_ms or math.inf) / 1000
    if budget.time_ms and budget.iterations == MAX_ITERATIONS:
        return allowed
    return min(max(recent), allowed)
