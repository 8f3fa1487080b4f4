import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

import facedown
from facedown.engine.match import restore
from facedown.search.review import review
from facedown.server.app import running
from facedown.server.settings import Settings
from facedown.v1 import table_service_pb2 as pb
from tests.tables.seats import FACEDOWN, GREEDY, PERSON, QUICK, SHORT_HASP, Refused, over_grpc, sit


@pytest.mark.parametrize(
    ("game", "seats", "rules"), [("hasp", 4, SHORT_HASP), ("basketball", 2, {}), ("oh_hell", 3, {})]
)
def test_a_whole_match_by_plain_json(json_call, game, seats, rules):
    players = [{"name": "あいこ"}] + [{"bot": QUICK}] * (seats - 1)
    me = sit(json_call, game, players, rules=rules, seed=5)[0]
    end = me.play_out()
    assert (end.players[0].name, end.players[1].bot.name) == ("あいこ", "ismcts")

    events = me.events()
    assert [event.sequence for event in events] == list(range(1, end.sequence + 1))
    assert events[-1].view == end
    assert me("PollEvents", after=end.sequence, waitMs=60_000).over
    record = json.loads(me("GetRecord").record)
    match = restore(record)
    assert (match.scores, match.winners) == (end.description.scores, end.description.winners)
    gained = map(sum, zip(*(event.gains for event in events if event.gains), strict=True))
    first = events[0].view.description.scores
    assert [a + b for a, b in zip(first, gained, strict=True)] == match.scores

    judged = me("GetReview", bot=QUICK).review
    for move in judged.moves:
        assert (events[move.sequence - 1].seat, events[move.sequence - 1].move) == (0, move.move)
        move.ClearField("sequence")
    assert judged == review(record, "ismcts", iterations=100, seat=0)


def test_a_round_is_shown_to_its_end_before_the_next_deal(call):
    me = sit(call, "hasp", [GREEDY] * 4, seed=1)[2]
    events = [update.event for update in me("WatchEvents")]
    deals = [event for event in events if event.kind == pb.EVENT_KIND_DEAL]
    assert [deal.view.round for deal in deals] == list(range(events[-1].view.round + 1))
    assert len(deals) > 1
    for deal in deals[1:]:
        last = events[deal.sequence - 2].view
        assert (last.description.phase, last.round) == ("round_over", deal.view.round - 1)
        assert last.description.hasp.result.reason
        assert last.description.scores == deal.view.description.scores


def test_free_throws_are_reported(call):
    me = sit(call, "basketball", [{"bot": {"name": "random"}}] * 2, seed=2)[0]
    events = [update.event for update in me("WatchEvents")]
    luck = json.loads(me("GetRecord").record)["chance"]
    attempts = [attempt for event in events for attempt in event.attempts]
    assert {a.name: a.made for a in attempts} == {
        name: made for name, made in luck.items() if name.startswith(("throws", "shoot-out"))
    }
    assert {attempt.tried for attempt in attempts} == {1, 2, 3}
    for event in events[:-1]:
        for throws in event.attempts:
            basket = sum(event.gains) - throws.made
            assert basket in ((2, 3) if throws.tried == 1 else (0,))


def test_one_seed_gives_one_match(call):
    def record(seed):
        me = sit(call, "oh_hell", [{"bot": QUICK}] * 3, seed=seed)[0]
        list(me("WatchEvents"))
        return me("GetRecord").record

    assert record(1) == record(1) != record(2)


def test_a_retry_is_applied_once_and_a_stale_move_is_refused(call):
    me = sit(call, "oh_hell", [PERSON, GREEDY, GREEDY], seed=1)[0]
    view = me.await_turn()
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(me.play, [view] * 8))
    later = me.await_turn()
    assert answers == [me.play(view)] * 8
    assert me("PlayMove", turn=1, move=answers[0].move.upper()).event == answers[0]
    for turn, move, refusal in [
        (1, view.description.legal_moves[1], "FAILED_PRECONDITION: turn: 1 is stale"),
        (1, later.description.legal_moves[0], "FAILED_PRECONDITION: turn: 1 is stale"),
        (3, later.description.legal_moves[0], "FAILED_PRECONDITION: turn: 3 has not come"),
        (0, later.description.legal_moves[0], "INVALID_ARGUMENT: turn: is required"),
        (2, "bid:1", "INVALID_ARGUMENT: move: bid:1 is not one of"),
        (2, "nonsense", "INVALID_ARGUMENT: move:"),
    ]:
        with pytest.raises(Refused, match=refusal):
            me("PlayMove", turn=turn, move=move)
    assert me.view() == later


def test_of_two_rival_moves_one_wins(call):
    me = sit(call, "basketball", [PERSON, PERSON], seed=1)[0]
    view = me.view()
    with ThreadPoolExecutor(2) as pool:
        rivals = [pool.submit(me.play, view, choice) for choice in (0, 1)]
    (winner,) = (rival.result() for rival in rivals if not rival.exception())
    assert me.events(1) == [winner]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_tip_off_comes_in_either_order(call, order):
    seats = sit(call, "basketball", [PERSON, PERSON], seed=1)
    views = [seat.view() for seat in seats]
    first = seats[order[0]].play(views[order[0]]).view
    assert (first.turn, first.description.legal_moves) == (0, [])
    assert first.description.to_move == [order[1]]
    second = seats[order[1]].play(views[order[1]]).view
    chosen = [view.description.legal_moves[0].removeprefix("open:") for view in views]
    assert second.description.observation.basketball.attack_cards == chosen


def test_a_watcher_reconnects_without_missing_events(call):
    me = sit(call, "basketball", [PERSON, GREEDY], seed=3)[0]
    seen = []
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(me.play_out)
        while not (seen and seen[-1].view.over):
            stream = me("WatchEvents", after=len(seen))
            seen += [update.event for _, update in zip(range(7), stream, strict=False)]
            stream.cancel()
    assert seen == me.events()
    assert seen[-1].view == playing.result()


def test_a_poll_waits_and_then_gives_up(call):
    me, other = sit(call, "basketball", [PERSON, PERSON])
    assert me("PollEvents", after=1, waitMs=20) == pb.PollEventsResponse()
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(me, "PollEvents", after=1, waitMs=60_000)
        other.play(other.view())
    assert [event.seat for event in waiting.result().events] == [1]


def test_a_shutdown_ends_a_stream(tmp_path):
    with running(Settings(port=0, data_dir=tmp_path)) as server:
        stream = sit(over_grpc(server.address), "basketball", [PERSON, PERSON])[0]("WatchEvents")
        next(stream)
    with pytest.raises(grpc.RpcError, match="watch again after 1"):
        next(stream)


def test_an_endless_match_is_stopped(call, monkeypatch):
    for module in ("engine.turns", "server.tables.history"):
        monkeypatch.setattr(f"facedown.{module}.MAX_MOVES", 5)
    me = sit(call, "basketball", [GREEDY] * 2)[0]
    with pytest.raises(grpc.RpcError, match="limit of 5 moves"):
        list(me("WatchEvents"))
    assert me.view().sequence == 6
    assert len(json.loads(me("GetRecord").record)["moves"]) == 5
    assert me("GetReview", bot=QUICK).review.moves


def test_the_record_is_read_by_the_commands(call):
    me = sit(call, "oh_hell", [PERSON, GREEDY, GREEDY], seed=1)[0]
    me.play_out()
    record = me("GetRecord").record
    subprocess.run([*FACEDOWN, "replay", "-"], input=record, text=True, check=True)


def test_deleting_takes_the_owners_token(call):
    me = sit(call, "basketball", [PERSON, PERSON])[0]
    stream = me("WatchEvents")
    next(stream)
    with pytest.raises(Refused, match="NOT_FOUND"):
        call("DeleteTable", tableId=me.keys.table_id, ownerToken=me.token)
    call("DeleteTable", tableId=me.keys.table_id, ownerToken=me.keys.owner_token)
    with pytest.raises(Refused, match="NOT_FOUND"):
        me.view()
    with pytest.raises(grpc.RpcError, match="NOT_FOUND"):
        next(stream)


def test_the_number_of_players_follows_the_seats(call):
    view = sit(call, "Oh Hell", [PERSON] * 3, rules={"ohHell": {"tricks": 17}})[2].view()
    assert view.description.observation.oh_hell.rules.players == 3
    assert facedown.describe(view.description.observation) == view.description


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"game": ""}, "game: is required"),
        ({"game": "poker"}, "game: 'poker' is not a game"),
        ({"players": []}, "players: must list 2 or 3 or 4 players, not 0"),
        ({"rules": {"hasp": {"players": 4}}}, "players: must list 4 players"),
        ({"rules": {"hasp": {"targetScore": 0}}}, "rules.targetScore"),
        ({"rules": {"basketball": {}}}, "rules: are those of another game"),
        ({"players": [{}, {"bot": {"name": "x"}}]}, "players[1].bot.name"),
        ({"players": [{}, {"bot": {"timeMs": 10**6}}]}, "players[1].bot.timeMs"),
        ({"players": [{"name": "x" * 41}, {}]}, "players[0].name"),
        ({"players": [{"name": "\x1b[2J"}, {}]}, "players[0].name"),
    ],
)
def test_a_bad_table_is_refused_alike_on_both_ports(call, json_call, fields, message):
    for port in (call, json_call):
        with pytest.raises(Refused) as refusal:
            port("CreateTable", **{"game": "hasp", "players": [PERSON] * 2} | fields)
        assert str(refusal.value).startswith(f"INVALID_ARGUMENT: {message}")


@pytest.mark.parametrize("fields", [{"after": -1}, {"after": 2}, {"waitMs": 60_001}])
def test_a_bad_poll_is_refused(call, fields):
    with pytest.raises(Refused, match=f"INVALID_ARGUMENT: {next(iter(fields))}"):
        sit(call, "hasp", [PERSON] * 2)[0]("PollEvents", **fields)
