"""`facedown.v1.TableService`."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from typing import Protocol

from google.protobuf.json_format import MessageToDict
from platformdirs import user_data_path

from facedown.base.errors import FailedPreconditionError, InvalidArgumentError, UnavailableError
from facedown.engine.checks import in_range
from facedown.engine.spec import View
from facedown.search.driver import Search
from facedown.search.review import plan_review
from facedown.server.scheduler import Scheduler
from facedown.server.service import Call
from facedown.server.settings import Settings
from facedown.server.tables.history import History
from facedown.server.tables.room import Room
from facedown.server.tables.seating import read_rules, seat_players
from facedown.server.tables.table import Table, not_found
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.bot_service_pb2 import Bot

MAX_WAIT_MS = 60_000
EVENTS_PER_POLL = 100


class _SeatRequest(Protocol):
    table_id: str
    seat_token: str


class TableService:
    """Await `start` before the first call, and `close` after the last but before the scheduler's.

    Call `stop_bots` as a shutdown begins, so that no bot is hurried into a poor move.
    """

    def __init__(self, scheduler: Scheduler, settings: Settings) -> None:
        folder = settings.data_dir or user_data_path("facedown", appauthor=False)
        self._scheduler = scheduler
        self._room = Room(scheduler, folder, settings.max_tables, settings.table_idle_seconds)

    async def start(self) -> None:
        await self._room.start()

    def stop_bots(self) -> None:
        self._room.stop_bots()

    async def close(self) -> None:
        await self._room.close()

    async def create_table(
        self, request: pb.CreateTableRequest, call: Call
    ) -> pb.CreateTableResponse:
        game, rules = read_rules(request)
        seating, keys = seat_players(game, request)
        await self._room.create(keys.table_id, History(seating, game, rules))
        return keys

    async def get_view(self, request: pb.GetViewRequest, call: Call) -> pb.GetViewResponse:
        table, seat = await self._seat(request)
        return pb.GetViewResponse(view=table.history.view(seat, table.history.sequence))

    async def play_move(self, request: pb.PlayMoveRequest, call: Call) -> pb.PlayMoveResponse:
        table, seat = await self._seat(request)
        if table.history.seating.is_bot(seat):
            raise FailedPreconditionError(f"a bot plays seat {seat}, so its token can only watch")
        sequence = await self._room.play(table, seat, request.turn, request.move)
        return pb.PlayMoveResponse(event=table.history.event(seat, sequence))

    async def poll_events(self, request: pb.PollEventsRequest, call: Call) -> pb.PollEventsResponse:
        table, seat = await self._seat(request)
        history = table.history
        after = in_range(request.after, 0, history.sequence, "after")
        seconds = in_range(request.wait_ms, 0, MAX_WAIT_MS, "waitMs") / 1000
        # An empty answer is of more use than a timeout.
        if (seconds := min(seconds, 0.8 * (call.deadline - time.monotonic()))) > 0:
            await table.wait_past(after, seconds, call.closing)
        last = min(history.sequence, after + EVENTS_PER_POLL)
        response = pb.PollEventsResponse(over=history.over and last == history.sequence)
        for sequence in range(after + 1, last + 1):
            response.events.append(history.event(seat, sequence))
            await asyncio.sleep(0)
        return response

    async def watch_events(
        self, request: pb.WatchEventsRequest, call: Call
    ) -> AsyncIterator[pb.WatchEventsResponse]:
        table, seat = await self._seat(request)
        history = table.history
        sent = in_range(request.after, 0, history.sequence, "after")
        while not (history.over and sent == history.sequence):
            await table.wait_past(sent, None, call.closing)
            if sent == history.sequence:
                raise UnavailableError(f"the server is shutting down: watch again after {sent}")
            sent += 1
            yield pb.WatchEventsResponse(event=history.event(seat, sent))
            await asyncio.sleep(0)

    async def get_hint(self, request: pb.GetHintRequest, call: Call) -> pb.GetHintResponse:
        table, seat = await self._seat(request)
        async with table.lock:
            view, turn = table.history.open_turn(seat), table.history.next_turn(seat)
        search = self._search(view, request.bot, request.beliefs)
        answer = await self._scheduler.run(search, call.deadline)
        return pb.GetHintResponse(
            turn=turn, move=answer.move, candidates=answer.candidates, beliefs=answer.beliefs
        )

    async def get_record(self, request: pb.GetRecordRequest, call: Call) -> pb.GetRecordResponse:
        table, _ = await self._seat(request)
        table.require_over("record")
        players = [MessageToDict(player) for player in table.history.seating.public_players()]
        record = table.history.record() | {"table": {"version": 1, "players": players}}
        return pb.GetRecordResponse(record=json.dumps(record, separators=(",", ":")))

    async def get_review(self, request: pb.GetReviewRequest, call: Call) -> pb.GetReviewResponse:
        table, seat = await self._seat(request)
        table.require_over("review")
        record = table.history.record()
        review, decisions = await asyncio.to_thread(plan_review, record, seat, request.bot)
        for decision, sequence in zip(decisions, table.history.sequences(seat), strict=True):
            while (bot := decision.next_bot()) is not None:
                decision.add(await self._scheduler.run(self._search(decision.view, bot)))
                if call.closing.is_set():
                    raise UnavailableError("the server is shutting down")
            review.moves.append(decision.verdict())
            review.moves[-1].sequence = sequence
        return pb.GetReviewResponse(review=review)

    async def delete_table(
        self, request: pb.DeleteTableRequest, call: Call
    ) -> pb.DeleteTableResponse:
        table = await self._table(request.table_id, request.owner_token, "ownerToken")
        if not table.history.seating.is_owner(request.owner_token):
            raise not_found()
        await self._room.delete(table)
        return pb.DeleteTableResponse()

    async def _seat(self, request: _SeatRequest) -> tuple[Table, int]:
        table = await self._table(request.table_id, request.seat_token, "seatToken")
        seat = table.history.seating.seat_of(request.seat_token)
        if seat is None:
            raise not_found()
        return table, seat

    async def _table(self, table_id: str, token: str, token_field: str) -> Table:
        for value, field in ((table_id, "tableId"), (token, token_field)):
            if not value:
                raise InvalidArgumentError("is required: CreateTable gives it", field)
        return await self._room.find(table_id)

    def _search(self, view: View, bot: Bot, beliefs: bool = False) -> Search:
        memory_mb = self._scheduler.search_memory_mb
        return Search(view, bot, beliefs=beliefs, value_forced=True, memory_mb=memory_mb)
