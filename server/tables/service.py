"""`facedown.v1.TableService`."""

import asyncio
import json
import math
import time
from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import partial
from typing import Protocol

from google.protobuf.json_format import MessageToDict

from facedown.engine.checks import in_range
from facedown.errors import InvalidArgumentError, PermissionDeniedError, UnavailableError
from facedown.search.review import plan_review
from facedown.server.runner import Runner
from facedown.server.service import Call
from facedown.server.settings import Settings
from facedown.server.tables import friends
from facedown.server.tables.room import Room
from facedown.server.tables.seating import (
    Seating,
    checked_bot,
    checked_name,
    is_owner,
    is_seated,
    new_table_id,
    new_token,
    read_rules,
    seat_players,
)
from facedown.server.tables.store import Store
from facedown.server.tables.table import Table, not_found
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.bot_service_pb2 import Bot, GetMoveResponse
from facedown.v1.game_pb2 import Observation

MAX_WAIT_MS = 60_000
EVENTS_PER_POLL = 100
BYTES_PER_POLL = 1 << 20
HEARTBEAT_SECONDS = 15


class _SeatRequest(Protocol):
    table_id: str
    seat_token: str


class _OwnerRequest(Protocol):
    table_id: str
    owner_token: str


class TableService:
    """Await `start` before the first call, and `close` after the last but before the runner's.

    Call `stop_bots` as a shutdown begins, so that no bot is hurried into a poor move.
    """

    def __init__(self, runner: Runner, settings: Settings, store: Store) -> None:
        self._runner = runner
        self._room = Room(runner, store, settings.max_tables, settings.table_idle_seconds)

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
        seating, keys = seat_players(game, request, self._runner.weights)
        await self._room.create(keys.table_id, seating, game.id, MessageToDict(rules))
        return keys

    async def get_view(self, request: pb.GetViewRequest, call: Call) -> pb.GetViewResponse:
        table, seat = await self._seat(request)
        event = await table.history.event(seat, table.history.sequence)
        return pb.GetViewResponse(view=event.view, seating=table.history.seating.public())

    async def play_move(self, request: pb.PlayMoveRequest, call: Call) -> pb.PlayMoveResponse:
        table, seat = await self._seat(request)
        sequence = await self._room.play(table, seat, request.turn, request.move)
        return pb.PlayMoveResponse(event=await table.history.event(seat, sequence))

    async def poll_events(self, request: pb.PollEventsRequest, call: Call) -> pb.PollEventsResponse:
        table, seat = await self._seat(request)
        history = table.history
        after = in_range(request.after, 0, history.sequence, "after")
        seconds = in_range(request.wait_ms, 0, MAX_WAIT_MS, "waitMs") / 1000
        # An empty answer is of more use than a timeout.
        seconds = min(seconds, 0.8 * (call.deadline - time.monotonic()))
        seen = _revision_seen(request)
        if seconds > 0 and not _is_news(history.seating, seen):
            await table.wait_past(after, seconds, call.closing, _watched(table, seen))
        response, size = pb.PollEventsResponse(), 0
        last = min(history.sequence, after + EVENTS_PER_POLL)
        bare = range(after + 1, last) if request.last_view_only else ()
        response.events.extend(history.event_without_view(seat, sequence) for sequence in bare)
        async with aclosing(history.events(seat, after + len(bare), last)) as events:
            async for event in events:
                response.events.append(event)
                if (size := size + event.ByteSize()) > BYTES_PER_POLL:
                    break
        response.over = history.over and after + len(response.events) == history.sequence
        if _is_news(history.seating, seen):
            response.seating.CopyFrom(history.seating.public())
        return response

    async def watch_events(
        self, request: pb.WatchEventsRequest, call: Call
    ) -> AsyncIterator[pb.WatchEventsResponse]:
        table, seat = await self._seat(request)
        history = table.history
        sent = in_range(request.after, 0, history.sequence, "after")
        seen = _revision_seen(request)
        while True:
            while _is_news(history.seating, seen):
                seen = history.seating.revision
                yield pb.WatchEventsResponse(seating=history.seating.public())
            if history.over and sent == history.sequence:
                return
            await table.wait_past(sent, HEARTBEAT_SECONDS, call.closing, _watched(table, seen))
            if sent == history.sequence and not _is_news(history.seating, seen):
                if call.closing.is_set():
                    raise UnavailableError(f"the server is shutting down: watch again after {sent}")
                yield pb.WatchEventsResponse()
            async with aclosing(history.events(seat, sent, history.sequence)) as events:
                async for event in events:
                    sent = event.sequence
                    yield pb.WatchEventsResponse(event=event)

    async def get_hint(self, request: pb.GetHintRequest, call: Call) -> pb.GetHintResponse:
        table, seat = await self._seat(request)
        if table.history.seating.hints_off:
            raise PermissionDeniedError("the host has turned hints off at this table")
        async with table.lock:
            observation = await table.history.observe_turn(seat)
            turn = table.history.next_turn(seat)
        answer = await self._search(observation, request.bot, request.beliefs, call.deadline)
        return pb.GetHintResponse(
            turn=turn,
            move=answer.move,
            candidates=answer.candidates,
            beliefs=answer.beliefs,
            fallback=answer.fallback,
        )

    async def get_record(self, request: pb.GetRecordRequest, call: Call) -> pb.GetRecordResponse:
        table, _ = await self._seat(request)
        table.require_over("record")
        players = [MessageToDict(player) for player in table.history.seating.public_players()]
        record = table.history.ledger.record() | {"table": {"version": 1, "players": players}}
        return pb.GetRecordResponse(record=json.dumps(record, separators=(",", ":")))

    async def get_review(self, request: pb.GetReviewRequest, call: Call) -> pb.GetReviewResponse:
        table, seat = await self._seat(request)
        table.require_over("review")
        game = table.history.game
        plan = partial(plan_review, table.history.ledger.record(), seat, request.bot)
        review, decisions = await (
            self._runner.in_worker(game, plan) if game.supervised else asyncio.to_thread(plan)
        )
        for decision, sequence in zip(decisions, table.history.sequences(seat), strict=True):
            while (bot := decision.next_bot()) is not None:
                decision.add(await self._search(decision.observation, bot))
                if call.closing.is_set():
                    raise UnavailableError("the server is shutting down")
            review.moves.append(decision.verdict())
            review.moves[-1].sequence = sequence
        return pb.GetReviewResponse(review=review)

    async def delete_table(
        self, request: pb.DeleteTableRequest, call: Call
    ) -> pb.DeleteTableResponse:
        _require(tableId=request.table_id, ownerToken=request.owner_token)
        await self._room.delete(request.table_id, request.owner_token)
        return pb.DeleteTableResponse()

    async def get_invitation(
        self, request: pb.GetInvitationRequest, call: Call
    ) -> pb.GetInvitationResponse:
        table, seat = await self._invited(request.table_id, request.invitation)
        game, seating = table.history.game, table.history.seating
        friends.require_open(seating, seat)
        return pb.GetInvitationResponse(game=game.id, seat=seat, seating=seating.public())

    async def join_table(self, request: pb.JoinTableRequest, call: Call) -> pb.JoinTableResponse:
        name = checked_name(request.name)
        token = friends.check_own_token(request.seat_token or new_token())
        table, seat = await self._invited(request.table_id, request.invitation)
        await self._room.reseat(table, partial(friends.join, seat=seat, name=name, token=token))
        return pb.JoinTableResponse(seat=seat, seat_token=token)

    async def hand_over_seat(
        self, request: pb.HandOverSeatRequest, call: Call
    ) -> pb.HandOverSeatResponse:
        if not request.HasField("seat"):
            raise InvalidArgumentError("is required", "seat")
        if request.bot.HasField("seed"):
            reason = "must be left out: with it, the host could work out cards from the bot's moves"
            raise InvalidArgumentError(reason, "bot.seed")
        table = await self._owned(request)
        bot = checked_bot(table.history.game, request.bot, self._runner.weights)
        change = partial(friends.hand_over, seat=request.seat, bot=bot)
        return pb.HandOverSeatResponse(seating=(await self._room.reseat(table, change)).public())

    async def reclaim_seat(
        self, request: pb.ReclaimSeatRequest, call: Call
    ) -> pb.ReclaimSeatResponse:
        table, seat = await self._seat(request)
        seating = await self._room.reseat(table, partial(friends.reclaim, seat=seat))
        return pb.ReclaimSeatResponse(seating=seating.public())

    async def set_hints(self, request: pb.SetHintsRequest, call: Call) -> pb.SetHintsResponse:
        table = await self._owned(request)
        seating = await self._room.reseat(table, partial(friends.set_hints, off=request.off))
        return pb.SetHintsResponse(seating=seating.public())

    async def create_rematch(
        self, request: pb.CreateRematchRequest, call: Call
    ) -> pb.CreateRematchResponse:
        table = await self._owned(request)
        table.require_over("rematch")
        seating, ledger = table.history.seating, table.history.ledger
        if not seating.rematch_id:
            # It is dealt before it is named, so that no seat is sent to a table that is not there.
            dealt = new_table_id()
            await self._room.create(dealt, friends.for_rematch(seating), ledger.game, ledger.rules)
            seating = await self._room.reseat(table, partial(friends.name_rematch, table_id=dealt))
            if seating.rematch_id != dealt:
                await self._room.delete(dealt, request.owner_token)
        return pb.CreateRematchResponse(table_id=seating.rematch_id)

    async def _owned(self, request: _OwnerRequest) -> Table:
        _require(tableId=request.table_id, ownerToken=request.owner_token)
        return await self._room.open(request.table_id, partial(is_owner, token=request.owner_token))

    async def _invited(self, table_id: str, invitation: str) -> tuple[Table, int]:
        _require(tableId=table_id, invitation=invitation)
        table = await self._room.open(table_id, partial(is_seated, token=invitation))
        if (seat := table.history.seating.seat_invited_by(invitation)) is None:
            raise not_found()
        return table, seat

    async def _seat(self, request: _SeatRequest) -> tuple[Table, int]:
        _require(tableId=request.table_id, seatToken=request.seat_token)
        return await self._room.find(request.table_id, request.seat_token)

    async def _search(
        self, observation: Observation, bot: Bot, beliefs: bool = False, deadline: float = math.inf
    ) -> GetMoveResponse:
        search = self._runner.search(observation, bot, beliefs=beliefs, value_forced=True)
        return await self._runner.scheduler.run(search, deadline)


def _revision_seen(request: pb.PollEventsRequest | pb.WatchEventsRequest) -> int | None:
    return request.seating_after if request.HasField("seating_after") else None


def _is_news(seating: Seating, seen: int | None) -> bool:
    return seen not in (None, seating.revision)


def _watched(table: Table, seen: int | None) -> Seating | None:
    return None if seen is None else table.history.seating


def _require(**keys: str) -> None:
    for field, value in keys.items():
        if not value:
            raise InvalidArgumentError("is required: CreateTable gives it", field)
