"""A worker goes on from where a table stood, so a move costs no more late in a match."""

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.engine.loading import load_file
from facedown.server.tables import dealer
from facedown.server.tables.dealer import Dealer, Setup, describe_events, with_dealer
from tests.support import REPOSITORY

SETUP = Setup(seed=1, people=(0, 1), watched=(), key="table")


@pytest.fixture
def record(monkeypatch):
    monkeypatch.setattr("facedown.engine.registry._registered", {})
    monkeypatch.setattr(dealer, "_dealers", {})
    load_file(REPOSITORY / "examples" / "games" / "poker.py")
    rules = facedown.new_match("poker", rules={"hands": 20}).rules.own
    return {"game": "poker", "rules": MessageToDict(rules), "chance": {}, "moves": []}


def test_each_move_is_played_once_for_the_table_and_once_for_each_reader(record, monkeypatch):
    played, play = [], Dealer._play
    monkeypatch.setattr(Dealer, "_play", lambda *move: (played.append(move), play(*move)))
    progress, told = with_dealer(SETUP, record, Dealer.progress), []
    while True:
        news = range(len(told) + 1, len(told) + len(progress.moments) + 1)
        told += describe_events(SETUP, progress.record, 0, news)
        assert describe_events(SETUP, progress.record, 0, news[:1]) == [told[news[0] - 1]]
        if progress.moments[-1].over:
            break
        (seat,) = progress.moments[-1].to_move
        seen = with_dealer(SETUP, progress.record, Dealer.observe_turn, seat)
        progress = with_dealer(
            SETUP, progress.record, Dealer.play, seat, facedown.legal_moves(seen)[0]
        )
    moves = len(progress.record["moves"])
    assert len(played) == 2 * moves > 100

    # A page that is loaded again reads from the start, a few events at a time.
    batches = [range(n, min(n + 7, len(told) + 1)) for n in range(1, len(told) + 1, 7)]
    again = [each for b in batches for each in describe_events(SETUP, progress.record, 0, b)]
    assert (again, len(played)) == (told, 3 * moves)


def test_a_move_that_was_never_stored_is_forgotten(record):
    start = with_dealer(SETUP, record, Dealer.progress).record
    for move in ("bet", "check"):
        assert with_dealer(SETUP, start, Dealer.play, 0, move).record["moves"] == [[0, move]]
