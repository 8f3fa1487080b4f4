"""Small games made on the spot, and what their seats see."""

import random

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.engine import registry


@pytest.fixture(autouse=True)
def forget_games(monkeypatch):
    """Import this, and a test's games are gone after it."""
    monkeypatch.setattr(registry, "_registered", dict(registry.authored_games()))


def start(rules, seats=3, seed=0, **declared):
    facedown.game(seats, **declared)(rules)
    return facedown.new_match(rules.__name__, seed=seed)


def after(script, seats=3, seed=0):
    """A match in which `script(table)` has run, and which waits for seat 0."""

    def scripted(table):
        script(table)
        yield table.ask(0, ["go"])
        return [0] * table.seats

    return start(scripted, seats, seed)


def log(match, seat):
    return MessageToDict(match.observation(seat))["own"]["log"]


def play_out(match, seed=0):
    dice = random.Random(seed)
    while not match.over:
        match.play(dice.choice(match.legal_moves()))
    return match


def some_way_in(game):
    """A match that is halfway to its end, or eight moves in."""
    moves = play_out(facedown.new_match(game, seed=1)).moves
    match = facedown.new_match(game, seed=1)
    for _, move in moves[: min(len(moves) // 2, 8)]:
        match.play(move)
    return match
