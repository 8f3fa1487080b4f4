"""Invitations, stand-ins, hints and rematches. With PostgreSQL, calls alternate replicas."""

import asyncio
import json
import logging
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

import facedown
from facedown.engine.match import restore
from facedown.server.app import running
from facedown.server.settings import Settings
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_service_pb2_grpc import TableServiceStub
from tests.tables.seats import GREEDY, PERSON, QUICK, Refused, over_grpc, sit

FRIEND = {"invited": True}
ONE_TRICK = {"ohHell": {"tricks": 1}}
TOKEN = "5e" * 24


def invite(call, players=({"name": "Ana"}, FRIEND, GREEDY), **fields):
    return sit(call, "oh_hell", list(players), rules=ONE_TRICK, **{"seed": 3} | fields)


def by_invitation(seat, number, method, **fields):
    keys = seat.keys
    return seat.call(method, tableId=keys.table_id, invitation=keys.invitations[number], **fields)


def join(seats, number, **fields):
    joined = by_invitation(seats[number], number, "JoinTable", **fields)
    assert joined.seat == number
    seats[number].token = joined.seat_token
    return seats[number]


def as_owner(seat, method, /, **fields):
    keys = seat.keys
    return seat.call(method, tableId=keys.table_id, ownerToken=keys.owner_token, **fields)


def play_out(*seats):
    with ThreadPoolExecutor(len(seats)) as pool:
        return list(pool.map(lambda seat: seat.play_out(), seats))


def test_an_invitation_gives_its_seat_once_and_is_no_token(json_call):
    seats = host, friend, _ = invite(json_call)
    assert [bool(token) for token in host.keys.seat_tokens] == [True, False, False]
    assert [bool(token) for token in host.keys.invitations] == [False, True, False]
    offer = by_invitation(friend, 1, "GetInvitation")
    assert (offer.game, offer.seat, offer.seating.players[0].name) == ("oh_hell", 1, "Ana")
    assert host.view().players[1].invited

    join(seats, 1, name=" Bo ")
    assert friend.view().seat == 1
    assert host.view().players[1] == pb.Player(name="Bo")
    for method in ("GetInvitation", "JoinTable"):
        with pytest.raises(Refused, match="FAILED_PRECONDITION: invitation: has been used"):
            by_invitation(host, 1, method)
    friend.token = host.keys.invitations[1]
    with pytest.raises(Refused, match="NOT_FOUND"):
        friend.view()


def test_no_key_does_anothers_work(call):
    seats = host, friend, _ = invite(call)
    table, invitation = host.keys.table_id, host.keys.invitations[1]
    for key in (host.token, host.keys.owner_token, TOKEN):
        with pytest.raises(Refused, match="NOT_FOUND"):
            call("JoinTable", tableId=table, invitation=key)
    for key in (host.token, host.keys.owner_token, invitation):
        with pytest.raises(Refused, match="INVALID_ARGUMENT: seatToken: is in use"):
            join(seats, 1, seatToken=key)
    join(seats, 1)
    for method, fields in (("HandOverSeat", {"seat": 0}), ("SetHints", {}), ("CreateRematch", {})):
        for key in (friend.token, invitation):
            with pytest.raises(Refused, match="NOT_FOUND"):
                call(method, tableId=table, ownerToken=key, **fields)


def test_of_many_who_race_for_an_invitation_one_gets_the_seat(call):
    host, friend, _ = invite(call)

    def try_to_join(number):
        try:
            return f"{number}", by_invitation(host, 1, "JoinTable", name=f"{number}").seat_token
        except Refused as refusal:
            return str(refusal).partition(":")[0]

    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(try_to_join, range(8)))
    [(name, friend.token)] = [outcome for outcome in outcomes if outcome != "FAILED_PRECONDITION"]
    assert friend.view().players[1].name == name


def test_friends_who_join_at_once_all_keep_their_seats(call):
    seats = invite(call, [PERSON, *[FRIEND] * 6])
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: join(seats, number, name=f"{number}"), range(1, 7)))
    assert [seat.view().seat for seat in seats] == list(range(7))
    assert [player.name for player in seats[0].view().players] == ["", *"123456"]


def test_a_join_with_a_token_of_ones_own_can_be_retried(call):
    seats = invite(call, [PERSON, FRIEND | {"name": "Bo"}, GREEDY])
    assert [join(seats, 1, seatToken=TOKEN).token for _ in range(2)] == [TOKEN] * 2
    seating = seats[1]("GetView").seating
    assert (seating.revision, seating.players[1].name) == (2, "Bo")
    with pytest.raises(Refused, match="has been used"):
        join(seats, 1, seatToken="6f" * 24)


def test_bad_input_is_named_and_uses_nothing_up(call):
    with pytest.raises(Refused, match=r"INVALID_ARGUMENT: players\[1\].invited"):
        invite(call, [PERSON, FRIEND | GREEDY, GREEDY])
    seats = invite(call)
    for field, value in (("name", "x" * 41), ("name", "a\nb"), ("seatToken", "guessable")):
        with pytest.raises(Refused, match=f"INVALID_ARGUMENT: {field}: "):
            join(seats, 1, **{field: value})
    for fields in ({}, {"seat": 3}, {"seat": -1}):
        with pytest.raises(Refused, match="INVALID_ARGUMENT: seat: "):
            as_owner(seats[0], "HandOverSeat", **fields)
    for field, value in (("name", "god"), ("seed", 7)):
        with pytest.raises(Refused, match=f"INVALID_ARGUMENT: bot.{field}: "):
            as_owner(seats[0], "HandOverSeat", seat=1, bot={field: value})
    assert join(seats, 1).view().seat == 1


def test_a_poll_and_a_stream_hear_of_a_friend_through_another_server(call, servers):
    seats = host, _, _ = invite(call, [PERSON, FRIEND, PERSON])
    assert not host("PollEvents").HasField("seating")
    assert host("PollEvents", after=1, seatingAfter=0, waitMs=30_000).seating.revision == 1
    seat = {"table_id": host.keys.table_id, "seat_token": host.token}
    with grpc.insecure_channel(servers[0].address) as channel, ThreadPoolExecutor() as pool:
        request = pb.WatchEventsRequest(**seat, after=1, seating_after=0)
        stream = TableServiceStub(channel).WatchEvents(request, timeout=30)
        assert next(stream).seating.players[1].invited
        host.call = over_grpc(servers[0].address)
        poll = pool.submit(host, "PollEvents", after=1, seatingAfter=1, waitMs=50_000)
        seats[1].call = over_grpc(servers[-1].address)
        join(seats, 1, name="Bo")
        for answer in (poll.result(10), next(stream)):
            assert (answer.seating.revision, answer.seating.players[1].name) == (2, "Bo")


def test_a_seat_that_nobody_took_goes_to_a_bot_for_good(call):
    seats = host, _, _ = invite(call)
    answers = [as_owner(host, "HandOverSeat", seat=1, bot={"name": "greedy"}) for _ in range(2)]
    assert answers[0] == answers[1]
    assert answers[0].seating.players[1] == pb.Player(**GREEDY)
    with pytest.raises(Refused, match="FAILED_PRECONDITION: invitation: is void"):
        join(seats, 1)
    assert host.play_out().over


def test_a_bot_stands_in_until_the_friend_is_back(call):
    seats = host, friend, _ = sit(call, "oh_hell", [PERSON, FRIEND, GREEDY], seed=3)
    join(seats, 1, name="Bo")
    seating = as_owner(host, "HandOverSeat", seat=1, bot={"name": "greedy"}).seating
    assert seating.players[1] == pb.Player(name="Bo", stand_in=True, **GREEDY)
    host.play(host.await_turn())
    host.await_turn()
    made = [event.move for event in friend.events() if event.seat == 1]
    assert made[0].startswith("bid:")
    with pytest.raises(Refused, match="FAILED_PRECONDITION: a bot plays seat 1"):
        friend("PlayMove", turn=len(made) + 1, move="play:SA")

    assert friend("ReclaimSeat").seating.players[1] == pb.Player(name="Bo")
    play_out(host, friend)
    assert restore(json.loads(friend("GetRecord").record)).over


def test_a_watcher_cannot_take_a_seat_that_was_always_a_bots(call):
    with pytest.raises(Refused, match="FAILED_PRECONDITION: seat 0 was never a person's"):
        invite(call, [GREEDY] * 3)[0]("ReclaimSeat")


def test_the_host_turns_hints_off_for_everybody(call):
    seats = invite(call, [PERSON] * 3, hintsOff=True)
    [mover] = [seat for seat in seats if seat.view().turn]
    for off in (True, False, True):
        assert as_owner(seats[0], "SetHints", off=off).seating.hints_off == off
        if off:
            with pytest.raises(Refused, match="PERMISSION_DENIED: the host has turned hints off"):
                mover("GetHint", bot=QUICK)
        else:
            assert mover("GetHint", bot=QUICK).move
    assert mover("GetView").seating.revision == 3


@pytest.mark.parametrize("seed", [3, None])
def test_a_rematch_keeps_the_seats_and_deals_anew(start_server, storage, seed):
    call = over_grpc(start_server().address)
    seats = host, friend, _ = sit(
        call, "oh_hell", [PERSON, FRIEND, GREEDY], hintsOff=True, seed=seed
    )
    join(seats, 1, name="Bo")
    before = friend("GetView")
    assert before.seating.seeded == (seed is not None)
    with pytest.raises(Refused, match="FAILED_PRECONDITION: the rematch"):
        as_owner(host, "CreateRematch")
    last = play_out(host, friend)[1].sequence

    with ThreadPoolExecutor(5) as pool:
        poll = pool.submit(friend, "PollEvents", after=last, seatingAfter=2, waitMs=50_000)
        [table] = set(pool.map(lambda _: as_owner(host, "CreateRematch").table_id, range(4)))
        assert poll.result(10).seating.rematch_id == table
    assert storage.sql("SELECT count(*) FROM facedown_tables") == [(2,)]

    host.keys.table_id = table
    after = friend("GetView")
    before.seating.revision = 1
    assert (after.seating, after.view.seat, host.view().seat) == (before.seating, 1, 0)
    old, new = (answer.view.description.observation.oh_hell for answer in (before, after))
    assert (old.rules == new.rules, old.hand == new.hand) == (True, False)
    with pytest.raises(Refused, match="has been used"):
        join(seats, 1)


def test_seats_outlast_the_server_and_no_key_is_stored_or_logged(start_server, storage, caplog):
    caplog.set_level(logging.DEBUG, "facedown")
    with running(Settings(port=0, grace_seconds=0, **storage.settings)) as server:
        seats = host, friend, _ = invite(over_grpc(server.address))
        join(seats, 1, name="Bo")
    host.call = friend.call = over_grpc(start_server().address)
    assert friend.view().players[1].name == "Bo"
    with pytest.raises(Refused, match="has been used"):
        by_invitation(host, 1, "JoinTable")
    logged = repr([vars(record) for record in caplog.records])
    assert "JoinTable" in logged
    for key in (friend.token, host.keys.invitations[1]):
        assert key.encode() not in storage.dump()
        assert key not in logged


def test_the_python_clients_play_a_table_with_a_friend(servers):
    async def join_from_afar(table, invitation):
        async with facedown.AsyncClient(servers[-1].address) as client:
            assert (await client.get_invitation(table, invitation)).seat == 1
            return (await client.join_table(table, invitation, "Bo")).seat_token

    with facedown.Client([server.address for server in servers]) as client:
        keys = client.create_table("oh_hell", [PERSON, FRIEND, PERSON], rules=ONE_TRICK, seed=3)
        table, owner = keys.table_id, keys.owner_token
        tokens = list(keys.seat_tokens)
        tokens[1] = asyncio.run(join_from_afar(table, keys.invitations[1]))
        with pytest.raises(facedown.FailedPreconditionError, match="has been used"):
            client.join_table(table, keys.invitations[1])
        assert client.poll_events(table, tokens[0], seating_after=0).seating.players[1].name == "Bo"
        assert client.set_hints(table, owner, off=True).hints_off
        assert not client.set_hints(table, owner, off=False).hints_off
        while to_move := client.get_view(table, tokens[0]).view.description.to_move:
            hint = client.get_hint(table, tokens[to_move[0]], QUICK)
            assert client.play_move(table, tokens[to_move[0]], hint.move, hint.turn).move
        assert restore(json.loads(client.get_record(table, tokens[1]))).over
        assert len(client.get_review(table, tokens[1], QUICK).moves) == 2

        assert client.hand_over_seat(table, owner, 1, {"name": "greedy"}).players[1].stand_in
        rematch = client.create_rematch(table, owner)
        assert client.reclaim_seat(rematch, tokens[1]).players[1] == pb.Player(name="Bo")
        client.delete_table(table, owner)
        with pytest.raises(facedown.NotFoundError):
            client.get_view(table, tokens[1])
