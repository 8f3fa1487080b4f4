"""A best response finds what a weak policy gives away."""

from statistics import fmean

import numpy as np
import pytest

from facedown.games.basketball.planner import Planner
from facedown.games.basketball.practice import Response
from facedown.games.basketball.rules import Basketball
from facedown.games.hasp.options import Setup
from facedown.games.hasp.policy import HaspPolicy
from facedown.search.network import Network
from facedown.search.weights import SHIPPED
from facedown.training.adam import Adam
from facedown.training.rivals import Rivals
from facedown.training.self_play import SelfPlay
from facedown.v1.hasp_pb2 import HaspRules

GAME = Setup(HaspRules(players=2)).game.at_score([1, 1], 0, 5)[0]


def untrained(rows):
    network = Network(rows)
    np.asarray(network.array())[:] = np.random.default_rng(0).normal(0, 0.1, (rows, 64))
    network.round()
    return network


def rivals(ours, theirs):
    return Rivals(GAME, ours, HaspPolicy(GAME, ours), HaspPolicy(GAME, theirs), 1)


def gain(ours, theirs):
    return fmean(value for value, _ in rivals(ours, theirs).duel(1, 2000))


def test_a_duel_is_level_between_twins_and_fair_to_both_sides():
    good, bad = SHIPPED.load("hasp", "two"), untrained(HaspPolicy.rows())
    assert gain(good, good) == 0
    assert gain(good, bad) == pytest.approx(-gain(bad, good))
    assert gain(good, bad) > 0.1


def test_a_response_learns_to_beat_the_policy_that_it_was_copied_from():
    rows = HaspPolicy.rows()
    ours, frozen, gradient = untrained(rows), untrained(rows), Network(rows)
    weights = np.asarray(ours.array())
    moments = np.zeros_like(weights), np.zeros_like(weights), np.zeros(rows, np.float32)
    adam, practice = Adam(weights, *moments, [gradient]), rivals(ours, frozen)
    for seed in range(20):
        SelfPlay(practice, gradient, learners=1).run(seed, 200, 0.03)
        adam.step(0, rows, 0.01, 0, 0.001)
        ours.round()
    assert gain(ours, frozen) > 0.1


def test_a_response_in_basketball_beats_a_planner_that_sees_only_the_score():
    game, network = Basketball(False, 0.6, 0.6), SHIPPED.load("basketball", "value")
    gradients = [Network(network.rows), Network(network.rows)]
    response = Response(Planner(game, network, 0), [Planner(game, network)] * 2, gradients)
    assert fmean(response.play(seed, seat) for seed in range(100) for seat in (0, 1)) > 0.6
    assert all(np.asarray(gradient.array()).any() for gradient in gradients)
