"""Servers that share a PostgreSQL database. The other tests here call two of them in turn."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest

from facedown.search.driver import Search
from facedown.server.app import running
from facedown.server.settings import Settings
from facedown.server.tables import room
from facedown.server.tables.table import Table
from facedown.v1 import table_service_pb2 as pb
from tests.server.helpers import wait_until
from tests.tables.seats import GREEDY, PERSON, Refused, Seat, in_turn, over_grpc, sit
from tests.tables.storage import postgres_only
from tests.tables.test_storage import create, service_in

pytestmark = postgres_only
THINKER = {"bot": {"name": "ismcts", "timeMs": 5}}


@pytest.fixture
def replicas(start_server):
    def start(count=2, **settings):
        return [over_grpc(start_server(http_port=None, **settings).address) for _ in range(count)]

    return start


def through(call, seat):
    return Seat(call, seat.keys, list(seat.keys.seat_tokens).index(seat.token))


def outcomes(attempts):
    """Of functions that are all called at once."""

    def outcome(attempt):
        try:
            return attempt()
        except Refused as refusal:
            return str(refusal)

    with ThreadPoolExecutor(len(attempts)) as pool:
        return list(pool.map(outcome, attempts))


@pytest.mark.parametrize("way", ["notice", "look"])
def test_a_watcher_learns_of_a_move_and_a_deletion_elsewhere(replicas, storage, monkeypatch, way):
    if way == "notice":
        monkeypatch.setattr(room, "_LOOK_SECONDS", 3600)
    else:
        monkeypatch.setattr(room, "_LOOK_SECONDS", 0.05)
        monkeypatch.setattr(
            "facedown.server.databases.postgres.PostgresStore._announce", lambda *_: None
        )
    here, there = replicas()
    listeners = "SELECT pid FROM pg_stat_activity WHERE datname = ? AND query = ?"
    wait_until(lambda: len(storage.sql(listeners, storage.name, "LISTEN facedown_tables")) == 2)
    me, you = sit(here, "basketball", [PERSON, PERSON])
    watching = through(there, you)("WatchEvents")
    next(watching)
    me.play(me.view())
    assert next(watching).event.sequence == 2
    here("DeleteTable", tableId=me.keys.table_id, ownerToken=me.keys.owner_token)
    with pytest.raises(Exception, match="NOT_FOUND"):
        next(watching)


def test_of_moves_for_one_turn_on_every_replica_one_is_made(replicas):
    calls = replicas(3)
    seats, made = sit(calls[0], "basketball", [PERSON, PERSON], seed=1), 0
    while made < 20:
        me = next(seat for seat in seats if seat.view().turn)
        view = me.view()
        tries = [(through(call, me), choice) for call in calls for choice in (0, -1)]
        answers = outcomes([partial(seat.play, view, choice) for seat, choice in tries])
        (event,) = me.events(after=view.sequence)
        for (_, choice), answer in zip(tries, answers, strict=True):
            won = view.description.legal_moves[choice] == event.move
            assert answer == event if won else "stale" in answer
        made += 1


def test_simultaneous_moves_on_different_replicas_are_all_made(replicas):
    calls = replicas(4)
    seats = sit(calls[0], "hearts", [PERSON] * 4, seed=1)
    seats = [through(call, seat) for call, seat in zip(calls, seats, strict=True)]
    passed = outcomes([lambda s=seat: [s.play(s.view()) for _ in range(3)] for seat in seats])
    assert sorted(event.sequence for events in passed for event in events) == [*range(2, 14)]
    for seat, events in zip(seats, passed, strict=True):
        told = through(calls[0], seat).events()
        assert [told[event.sequence - 1] for event in events] == events


def test_each_turn_of_a_bot_is_searched_once(replicas, monkeypatch):
    searched, answer = [], Search.answer

    def counted(search):
        searched.extend([search] * (search.budget.time_ms == 5))
        return answer(search)

    monkeypatch.setattr(Search, "answer", counted)
    monkeypatch.setattr(room, "_LOOK_SECONDS", 0.01)
    rules = {"hearts": {"rounds": 1}}
    me = sit(in_turn(replicas(3)), "hearts", [PERSON, *[THINKER] * 3], rules=rules, seed=1)[0]
    me.play_out()
    assert len(searched) == 3 * 16


def test_a_replica_that_stops_hands_over_its_bots_at_once(replicas, storage, monkeypatch):
    monkeypatch.setattr("facedown.server.databases.postgres._LEASE_SECONDS", 3600)
    with running(Settings(port=0, grace_seconds=0, **storage.settings)) as first:
        me = sit(over_grpc(first.address), "hearts", [THINKER] * 4, seed=1)[0]
    (me.call,) = replicas(1)
    assert me("PollEvents", after=me.view().sequence, waitMs=30_000).events


def test_a_watcher_elsewhere_is_told_that_a_bot_fails_and_the_replicas_rest(replicas, monkeypatch):
    tried = []

    async def fail(table, seat, turn, move, search_ms):
        tried.append(table)
        raise KeyError

    monkeypatch.setattr(room, "_LOOK_SECONDS", 0.01)
    monkeypatch.setattr(Table, "play", fail)
    here, there = replicas()
    me = sit(here, "basketball", [PERSON, GREEDY])[0]
    for call in (here, there):
        with pytest.raises(Refused, match="INTERNAL: a bot failed"):
            through(call, me)("PollEvents", after=1, waitMs=30_000)
    time.sleep(0.2)
    assert len(tried) == len(set(tried)) == 2


def test_the_limit_on_tables_holds_over_all_replicas(replicas):
    calls = replicas(3, max_tables=5)
    answers = outcomes([partial(sit, call, "hasp", [PERSON] * 2) for call in calls * 4])
    made = [answer[0].keys for answer in answers if "RESOURCE_EXHAUSTED" not in answer]
    assert len(made) == 5
    calls[0]("DeleteTable", tableId=made[0].table_id, ownerToken=made[0].owner_token)
    sit(calls[1], "hasp", [PERSON] * 2)


def test_a_replica_follows_a_database_that_has_gone_back(replicas, storage):
    """As after a failover to a standby that lacked the last moves."""
    here, there = replicas()
    me, you = sit(here, "basketball", [PERSON, PERSON], seed=1)
    view, [(stamp,)] = me.view(), storage.sql("SELECT stamp FROM facedown_tables")
    me.play(view, 0)
    storage.sql("DELETE FROM facedown_entries WHERE number > 0")
    storage.sql("UPDATE facedown_tables SET stamp = ?", stamp)
    made = through(there, me).play(view, -1)
    assert me.events(after=1) == [made]
    assert you.play(you.view()).sequence == 3


def test_changes_of_seating_are_atomic_and_reach_other_replicas(storage):
    def add_letter(seating):
        players = [pb.Player(name=seating.players[0].name + "x"), seating.players[1]]
        return replace(seating, players=players)

    def seat_a_bot(seating):
        return replace(seating, players=[seating.players[0], pb.Player(**GREEDY)])

    async def scenario():
        async with service_in(storage) as one, service_in(storage) as other:
            seat, rooms = await create(one), (one._room, other._room)
            tables = [(await each.find(seat["table_id"], seat["seat_token"]))[0] for each in rooms]
            changes = [
                r.reseat(t, add_letter)
                for r, t in zip(rooms, tables, strict=True)
                for _ in range(5)
            ]
            await asyncio.gather(*changes)
            await tables[1].refresh()
            known = tables[1].history.seating
            assert known.players[0].name == "x" * 10
            waiting = asyncio.create_task(tables[1].wait_past(1, 60, asyncio.Event(), known))
            await rooms[0].reseat(tables[0], seat_a_bot)
            await waiting
            assert tables[1].history.seating.is_bot(1)
            await tables[1].wait_past(1, 60, asyncio.Event())
            assert tables[1].history.next_turn(1) == 2

    asyncio.run(scenario())


def test_an_id_that_the_database_cannot_hold_is_not_found(replicas):
    (call,) = replicas(1)
    for table_id in ("a\0b", "a" * 10_000):
        with pytest.raises(Refused, match="NOT_FOUND"):
            call("GetView", tableId=table_id, seatToken="token")


def test_a_newer_schema_is_refused_and_left_alone(replicas, storage):
    with running(Settings(port=0, **storage.settings)):
        storage.sql("UPDATE facedown_summary SET version = 3")
    with pytest.raises(Refused, match=r"FAILED_PRECONDITION: .*schema version 3"):
        sit(*replicas(1), "hasp", [PERSON] * 2)
    assert storage.sql("SELECT * FROM facedown_summary") == [(3, 0)]
