"""Rules that are accepted can be played to their end, and their records can be read."""

import json

import pytest

import facedown
from facedown._cli.records import read_records
from facedown.authoring.rules import limits
from facedown.engine.match import MAX_RECORD_BYTES, restore
from facedown.engine.registry import GAMES
from facedown.engine.turns import MAX_MOVES, turns

LONGEST = {
    "hearts": {"targetScore": 1000, "jackOfDiamonds": True},
    "spades": {"targetScore": 5000, "floorScore": -5000},
    "hasp": {"players": 3, "targetScore": 100},
    "oh_hell": {"players": 7, "schedule": [7] * 100},
    "basketball": {},
}


@pytest.mark.parametrize("game", [game.id for game in GAMES.values() if not game.version])
def test_the_longest_rules_end(game):
    match = facedown.new_match(game, seed=1, rules=LONGEST[game])
    for turn in turns(match):
        turn.play(facedown.best_move(turn.observation(), "greedy", seed=1).move)
    assert match.over
    assert restore(match.record()).winners == match.winners


def test_the_slowest_possible_hearts_fits():
    """The scores rise by 16 a round at the least, and all four may stay below the target."""
    rounds, moves_in_a_round = 4 * 999 // 16 + 1, 12 + 52
    assert rounds * moves_in_a_round <= MAX_MOVES


def test_the_longest_game_that_a_user_may_write_fits():
    assert limits.MAX_EVENTS <= MAX_MOVES
    name = json.dumps([limits.MAX_SEATS, "\N{PLAYING CARD BACK}" * limits.MAX_NAME])
    assert (limits.MAX_EVENTS + limits.MAX_CARD_STEPS) * (len(name) + 50) <= MAX_RECORD_BYTES


def test_a_record_of_many_megabytes_is_read(tmp_path):
    text = json.dumps(facedown.new_match("hasp", seed=1).record() | {"note": "x" * (5 << 20)})
    (tmp_path / "long.json").write_text(text)
    assert list(read_records(str(tmp_path / "long.json"))) == [(1, text)]
    assert not facedown.review(text, "ismcts").moves
