"""Which bots play a game."""

from dataclasses import fields

import pytest

import facedown
from facedown.engine import registry
from facedown.engine.spec import GameSpec
from facedown.search.bots import BOTS
from tests.engine.playing import positions


@pytest.fixture
def position(monkeypatch):
    """Of Oh Hell, stripped of all but its rules."""
    whole, built_in = registry.GAMES["oh_hell"], registry._built_in
    bare = GameSpec(**{field.name: getattr(whole, field.name) for field in fields(GameSpec)})
    monkeypatch.setattr(registry, "_built_in", lambda n: bare if n == bare.id else built_in(n))
    return positions("oh_hell", {}, seed=1)[0]


def test_a_game_with_only_its_rules_gets_every_bot_that_needs_no_knowledge(position):
    [listed] = [game for game in facedown.list_games().games if game.id == "oh_hell"]
    budgets = {"random": 0, "ismcts": 500, "beginner": 24, "casual": 100, "strong": 300}
    assert [bot.name for bot in listed.bots] == list(budgets)
    for bot, iterations in budgets.items():
        answer = facedown.best_move(position, bot, iterations=500, seed=1, beliefs=True)
        assert answer.move in facedown.legal_moves(position)
        assert answer.iterations == iterations
        assert answer.beliefs
    assert listed.default_bot == "ismcts"
    default, named = (
        facedown.best_move(position, b, iterations=99, seed=1) for b in (None, "ismcts")
    )
    assert default.candidates == named.candidates


@pytest.mark.parametrize("bot", ["expert", "greedy", " Expert"])
def test_it_refuses_the_others_and_says_which_play(position, bot):
    wanted = "does not play oh_hell: choose random, ismcts, beginner, casual, strong"
    with pytest.raises(facedown.InvalidArgumentError, match=wanted) as refusal:
        facedown.best_move(position, bot)
    assert refusal.value.field == "bot.name"


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("substituted", [False, True])
def test_every_bot_plays_basketball_when_no_card_is_unseen(bot, substituted):
    discards = (
        "R6 W6 B5 R5 B6 R4 R2 W3 W2 R6 R1 B4 R1 W4 B6 W3 W5 B4 R3 R5 R2 B2 R4 B1 B2 B5 W2 W4 W6"
    )
    seen = {
        "seat": 1,
        "hand": ["B3", "W5"],
        "pile": ["-", "W1", *"-" * 28],
        "attackCards": ["B1", "W1"],
        "attacker": 1,
        "substituted": substituted,
        "opponentKnown": ["B3", "R3"],
        "ownKnown": ["B3", "W5"],
        "discards": discards.split(),
        "scores": [80, 74],
        "blockTokens": [0, 0],
    }
    answer = facedown.best_move({"basketball": seen}, bot, iterations=50, seed=1, beliefs=True)
    assert answer.move in facedown.legal_moves({"basketball": seen})
    assert not answer.beliefs
