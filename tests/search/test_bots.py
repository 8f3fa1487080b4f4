"""Which bots play a game."""

from dataclasses import fields

import pytest

import facedown
from facedown.engine import registry
from facedown.engine.spec import GameSpec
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
