"""Match records. The files in records/ must open for ever: never write them again."""

import json
from pathlib import Path

import pytest

import facedown
from facedown.engine.match import RECORD_VERSION, replay, restore
from tests.engine.playing import every_game, every_setup, finished, steps

RECORDS = Path(__file__).with_name("records")


def stored(game, version=1):
    return json.loads((RECORDS / f"{game}.v{version}.json").read_text("utf-8"))


@every_game
def test_every_version_of_a_record_still_opens(game):
    for version in range(1, RECORD_VERSION + 1):
        record = stored(game, version)
        match = restore(record)
        assert (match.over, match.scores) == (True, record["scores"])
        assert [list(move) for move in match.moves] == record["moves"]
    assert match.record() == record


@every_setup
def test_a_record_replays_from_json_without_its_seed(game, rules):
    seen = [match.observation(0) for match in steps(game, rules, seed=6)]
    record = json.loads(json.dumps(finished(game, rules, seed=6).record()))
    assert [match.observation(0) for match, _, _ in replay(record)] == seen[:-1]
    assert restore(record).observation(0) == seen[-1]
    assert restore(record, seed=99).record() == record


@every_game
def test_an_unfinished_match_goes_on_with_its_seed(game):
    whole = finished(game, {}, seed=6)
    for step, match in enumerate(steps(game, {}, seed=6)):
        if step in (0, 1, 20):
            resumed = restore(match.record(), seed=6)
            for seat, move in whole.moves[step:]:
                resumed.play(move, seat)
            assert resumed.record() == whole.record()


@pytest.mark.parametrize("game", ["hasp", "basketball"])
def test_a_move_whose_luck_is_unknown_is_refused_and_changes_nothing(game):
    match = restore(facedown.new_match(game, seed=6).record())
    refusal = None
    while not refusal:
        before = match.record(), match.observation(0)
        try:
            match.play(match.legal_moves()[0])
        except facedown.InvalidArgumentError as error:
            refusal = error
    assert refusal.reason == "is missing from the record"
    assert (match.record(), match.observation(0)) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version: is 2, and this release reads version 1"),
        ({"version": True}, "version: is True"),
        ({"game": "bridge"}, "game: 'bridge' is not a game"),
        ({"rules": None}, "rules: must be an object"),
        ({"rules": {"players": 9}}, "rules.players: must be from 3 to 7"),
        ({"chance": []}, "chance: must be an object"),
        ({"chance": {"dealer": 0}}, "chance.deal: is missing"),
        ({"chance": {"dealer": 4}}, "chance.dealer: must be a whole number from 0 to 3"),
        ({"chance": {"dealer": 0, "deal": ["SA"] * 52}}, "chance.deal: must be an order of the 52"),
        ({"moves": "bid:0"}, "moves: must be a list"),
        ({"moves": [["bid:0"]]}, r"moves\[0\]: must be a seat and a move"),
        ({"moves": [[9, "bid:0"]]}, r"moves\[0\]: must be from 0 to 3"),
        ({"moves": [[0, "fold"]]}, r"moves\[0\]: 'fold' is not a move"),
        ({"moves": stored("oh_hell")["moves"][1:]}, r"moves\[0\]: seat \d is to move"),
        ({"moves": stored("oh_hell")["moves"] * 2}, r"moves\[32\]: the match is over"),
        ({"moves": stored("oh_hell")["moves"][:-1]}, "over: is True in the record"),
        ({"scores": [17, 0, 0, 0]}, r"scores: is \[17, 0, 0, 0\] in the record, but the moves"),
        ({"winners": []}, r"winners: is \[\] in the record"),
        ({"chance": stored("oh_hell")["chance"] | {"toss": 1}}, "chance: holds .toss., which the"),
    ],
)
def test_a_damaged_record_is_refused_with_the_place(change, message):
    with pytest.raises(facedown.InvalidArgumentError, match=message):
        restore(stored("oh_hell") | change)


def test_a_record_is_an_object():
    with pytest.raises(facedown.InvalidArgumentError, match="record: must be a JSON object"):
        restore([])
