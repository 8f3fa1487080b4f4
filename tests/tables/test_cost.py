"""A move costs no more late in a match. These count work and bytes, and time nothing."""

import asyncio
import copy
import pickle
from collections import Counter
from itertools import cycle

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.engine.loading import load_file
from facedown.server.tables import dealers
from facedown.server.tables.dealer import Dealer
from facedown.server.tables.history import History
from facedown.server.tables.seating import Seating
from facedown.v1.table_service_pb2 import Player
from tests.own.helpers import forget_games  # noqa: F401
from tests.support import REPOSITORY
from tests.tables.seats import GREEDY, PERSON, over_grpc, sit


class Workers:
    """They take calls in turn. Each has its own dealers, and sees only what is pickled."""

    def __init__(self, monkeypatch, count):
        self.sent, self.played = [], Counter()
        self._monkeypatch = monkeypatch
        self.replace(count)
        play = Dealer._play

        def counted(dealer, *move):
            play(dealer, *move)
            self.played["reader" if dealer._setup.watched else "table"] += 1

        monkeypatch.setattr(Dealer, "_play", counted)

    def replace(self, count):
        self._caches = cycle([dealers._new_cache() for _ in range(count)])

    async def in_worker(self, game, function, *arguments, for_table):
        self._monkeypatch.setattr(dealers, "_cache", next(self._caches))
        self.sent.append(len(sent := pickle.dumps(arguments)))
        return pickle.loads(pickle.dumps(function(*pickle.loads(sent))))


def new_history(workers, hands=20):
    load_file(REPOSITORY / "examples" / "games" / "poker.py")
    rules = MessageToDict(facedown.new_match("poker", rules={"hands": hands}).rules.own)
    history = History(workers, Seating([Player()] * 2, 1, ["a", "b"], "c"), "poker", rules)
    asyncio.run(history.deal())
    return history


async def read(history, after=0, last=None):
    return [event async for event in history.events(0, after, last or history.sequence)]


async def play_out(history):
    """Gives what seat 0 was told on the way."""
    told = await read(history)
    while not history.over:
        (seat,) = history.latest.moments[-1].to_move
        move = facedown.legal_moves(await history.observe_turn(seat))[0]
        with pytest.raises(facedown.InvalidArgumentError):
            await history.attempt(seat, "no such move")
        entry, progress = await history.attempt(seat, move)
        history.commit([entry], progress)
        told += await read(history, len(told))
    return told


@pytest.mark.parametrize("count", [1, 3])
def test_a_worker_is_sent_only_the_last_moves_and_plays_each_once(monkeypatch, count):
    workers = Workers(monkeypatch, count)
    history = new_history(workers, hands=30)
    asyncio.run(play_out(history))
    moves = len(history.ledger.moves)
    assert moves > 80
    assert moves <= workers.played["table"] <= count * moves
    assert moves <= workers.played["reader"] <= count * moves
    third = len(workers.sent) // 3
    assert max(workers.sent[-third:]) < 1.3 * max(workers.sent[:third])


def test_reading_from_the_start_beside_the_latest_view_replays_the_match_once(monkeypatch):
    history = new_history(workers := Workers(monkeypatch, 1))
    told, again = asyncio.run(play_out(history)), []
    workers.played.clear()
    while len(again) < len(told):
        again += asyncio.run(read(history, len(again), min(len(again) + 7, len(told))))
        assert asyncio.run(history.event(0, len(told))) == told[-1]
    assert again == told
    assert 0 < workers.played.total() <= len(history.ledger.moves)


@pytest.mark.parametrize("bytes_kept", [1, 1 << 30])
def test_a_new_worker_or_one_with_no_room_gives_the_same_answers(monkeypatch, bytes_kept):
    history = new_history(workers := Workers(monkeypatch, 1), hands=8)
    told = asyncio.run(play_out(history))
    monkeypatch.setattr(dealers, "_BYTES_KEPT", bytes_kept)
    workers.replace(2)
    assert asyncio.run(history.event(0, len(told))) == told[-1]
    assert asyncio.run(play_out(new_history(workers, hands=8))) == told


def test_a_move_that_was_never_stored_is_forgotten(monkeypatch):
    history = new_history(Workers(monkeypatch, 1))
    asyncio.run(history.attempt(0, "bet"))
    entry, progress = asyncio.run(history.attempt(0, "check"))
    assert (entry["moves"], [each.moves for each in progress.moments]) == ([[0, "check"]], [1])
    # Another server stores another move.
    asyncio.run(history.follow([entry | {"moves": [[0, "bet"]]}]))
    assert asyncio.run(history.event(0, 2)).move == "bet"
    assert "fold" in facedown.legal_moves(asyncio.run(history.observe_turn(1)))


def test_each_move_adds_one_small_entry_and_changes_no_other(start_server, storage):
    call = over_grpc(start_server(http_port=None).address)
    me = sit(call, "hearts", [PERSON, *[GREEDY] * 3], rules={"hearts": {"rounds": 2}}, seed=1)[0]
    me.play(me.await_turn())
    early = storage.sql("SELECT entry FROM facedown_entries ORDER BY number")
    me.play_out()
    entries = storage.sql("SELECT entry FROM facedown_entries ORDER BY number")
    assert (entries[: len(early)], len(entries)) == (early, 1 + 2 * 64)
    deals = [entry for (entry,) in entries if len(entry) > 120]
    assert [entry.count('"deal/') for entry in deals] == [1, 1]


def test_a_poll_can_leave_out_every_view_but_the_last(call):
    me = sit(call, "hearts", [GREEDY] * 4, rules={"hearts": {"rounds": 2}}, seed=1)[0]
    whole = [message.event for message in me("WatchEvents")]
    for after, over in ((0, False), (100, True), (len(whole) - 1, True), (len(whole), True)):
        answer = me("PollEvents", after=after, lastViewOnly=True)
        expected = copy.deepcopy(whole[after : after + 100])
        for event in expected[:-1]:
            event.ClearField("view")
        assert (list(answer.events), answer.over) == (expected, over)
