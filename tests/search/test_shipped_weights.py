"""Each shipped network, with next to no search to cover for it, beats the rule player."""

from statistics import fmean
from typing import NamedTuple

import numpy as np
import pytest

import facedown
from facedown.engine.registry import GAMES, open_view
from facedown.search.bots import knowledge_of
from facedown.search.driver import think
from facedown.search.network import Network
from facedown.search.weights import SHIPPED, Weights
from facedown.v1.bot_service_pb2 import Bot
from tests.support import REPOSITORY


class Gate(NamedTuple):
    rules: dict
    deals: int
    least_lead: float
    """In points a match: about three standard errors under what the shipped file gets."""


GATES = {
    "basketball/value": Gate({}, 160, 1.3),
    "hasp/two": Gate({"players": 2, "targetScore": 4}, 200, 1.2),
    "hasp/three": Gate({"players": 3, "targetScore": 4}, 200, 1.2),
    "hasp/four": Gate({"targetScore": 4}, 200, 1.0),
    "hearts/policy": Gate({"rounds": 1}, 200, 5.3),
    "hearts/three": Gate({"rounds": 1, "players": 3}, 50, 8.4),
    "hearts/five": Gate({"rounds": 1, "players": 5}, 50, 3.3),
    "oh_hell/policy": Gate({}, 200, 1.35),
    "oh_hell/variants": Gate({"scoring": "penalty"}, 200, 1.4),
    "spades/policy": Gate({"rounds": 1}, 300, 37),
    "spades/solo": Gate({"rounds": 1, "partners": False}, 50, 0),
    "spades/three": Gate({"rounds": 1, "players": 3}, 50, 0),
    "spades/exchange": Gate({"rounds": 1, "nilPass": 2}, 50, 54),
    "spades/jokers": Gate({"rounds": 1, "trumps": "jokers"}, 50, 41),
}


def networks_move(view, weights):
    if view.game == "basketball":
        # One look at each move, by the planner.
        return think(view, Bot(iterations=len(view.moves), seed=1), weights=weights).move
    logits = knowledge_of(view, "expert", weights).logits()
    return view.moves[sorted(view.moves)[np.argmax(logits)]]


def lead(game, rules, seed, side, weights):
    """Of one side that the network plays, over the mean of the others, which `greedy` plays."""
    match = facedown.new_match(game, seed=seed, rules=rules)
    while not match.over:
        view = open_view(match.observation(match.turn), trusted=True)
        ours = match.sides[match.turn] == side and len(view.moves) > 1
        match.play(networks_move(view, weights) if ours else view.moves[GAMES[game].greedy(view)])
    others = list(match.scores)
    points = others.pop(side) - fmean(others)
    return -points if game == "hearts" else points


def leads(label, weights, deals):
    game, rules = label.partition("/")[0], GATES[label].rules
    sides = set(facedown.new_match(game, rules=rules).sides)
    return [
        fmean(lead(game, rules, seed, side, weights) for side in sides) for seed in range(deals)
    ]


def scrambled(label):
    """The same numbers, in other rows."""
    shipped = SHIPPED.load(*label.split("/"))
    network = Network(shipped.rows, shipped.width)
    rows = np.asarray(shipped.array())
    used = rows.any(axis=1)
    np.asarray(network.array())[used] = np.random.default_rng(0).permutation(rows[used])
    network.round()
    return Weights({label: network})


def test_every_shipped_file_has_a_gate():
    files = REPOSITORY.glob("games/*/*.weights")
    assert {f"{file.parent.name}/{file.stem}" for file in files} == set(GATES)


@pytest.mark.parametrize("label", GATES)
def test_the_shipped_network_passes_its_gate(label):
    assert fmean(leads(label, SHIPPED, GATES[label].deals)) > GATES[label].least_lead


@pytest.mark.parametrize("label", GATES)
def test_a_scrambled_one_does_not(label):
    assert fmean(leads(label, scrambled(label), 20)) < GATES[label].least_lead
