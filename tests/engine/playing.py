"""Seeded matches and positions of every registered game."""

import json
import random
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.base.reading import read_message
from facedown.engine.registry import GAMES, open_view
from facedown.v1.game_pb2 import Observation

CASES = Path(__file__).parents[1] / "cases"

# A game that is registered and missing here fails every shared test.
VARIANTS = {
    "hasp": [
        {"targetScore": 3},
        {"players": 3, "targetScore": 3},
        {"players": 2, "targetScore": 3},
        {"targetScore": 2, "tie": "TIE_DEFENDERS", "cardValues": {"V10": 0, "Y1": 20, "P2": 14}},
    ],
    "basketball": [{}, {"layout": "LAYOUT_COLUMNS", "freeThrow": [0.25, 0.9]}],
    "oh_hell": [
        {},
        {"players": 3, "tricks": 17},
        {"players": 5, "tricks": 10},
        {"players": 6, "tricks": 1},
        {"tricks": 13, "hook": False, "scoring": "penalty"},
        {"players": 3, "schedule": [3, 1, 2], "noTrumps": True, "scoring": "exact"},
        {"players": 7, "tricks": 7},
    ],
    "hearts": [
        {"targetScore": 18},
        {"rounds": 1, "passing": False, "jackOfDiamonds": True, "queenBreaksHearts": False},
        {"rounds": 2, "pointsOnFirstTrick": True},
        {"rounds": 2, "players": 3, "moon": "subtract"},
        {"targetScore": 15, "players": 5, "jackOfDiamonds": True},
    ],
    "spades": [
        {"targetScore": 60, "floorScore": -90},
        {"rounds": 2, "nilTricksHelp": False, "spadesMustBreak": False},
        {"rounds": 2, "players": 3, "blindNil": True, "nilValue": 60, "bagLimit": 0},
        {"rounds": 1, "partners": False, "trumps": "jokers", "bagLimit": 3, "bagPenalty": 25},
        {"rounds": 2, "trumps": "jokers_deuce", "blindNil": True, "nilPass": 2},
        {"rounds": 1, "nilPass": 1, "minimumContract": 4, "tenForTwoHundred": True},
    ],
}
SETUPS = [(game, rules) for game in GAMES for rules in VARIANTS.get(game, [{}])]

every_game = pytest.mark.parametrize("game", GAMES)
every_setup = pytest.mark.parametrize(("game", "rules"), SETUPS)


def read_cases(name):
    return [json.loads(line) for line in (CASES / name).read_text("utf-8").splitlines()]


def view_of(observation):
    return open_view(read_message(observation, Observation))


def refusal(observation):
    with pytest.raises(facedown.InvalidArgumentError) as caught:
        facedown.describe(observation)
    return str(caught.value)


def random_move(rng, moves):
    """Uniform, except that calls which end a round early, and very high bids, are rare."""
    moves = sorted(moves)
    weights = [0.1 if move in ("predict:all", "predict:none") else 1 for move in moves]
    if len(moves) > 9 and "bid:0" in moves:
        weights = [1 if int(move[4:]) < 5 else 0.1 for move in moves]
    return rng.choices(moves, weights)[0]


def steps(game, rules, seed):
    """Yields one random match before each move, and once more at its end."""
    rng = random.Random(seed)
    match = facedown.new_match(game, seed=seed, rules=rules)
    while not match.over:
        yield match
        seat = rng.choice(match.to_move)
        match.play(random_move(rng, match.legal_moves(seat)), seat)
    yield match


def finished(game, rules, seed):
    *_, match = steps(game, rules, seed)
    return match


def positions(game, rules, seed):
    """What the seat to move sees at each turn of one match, as JSON data."""
    return [
        MessageToDict(match.observation(match.turn))
        for match in steps(game, rules, seed)
        if not match.over
    ]
