"""Hasp's four-handed policy reads how the others played, and nothing that is hidden."""

import numpy as np
import pytest

from facedown.games.hasp.options import Setup
from facedown.games.hasp.policy import HaspPolicy
from facedown.games.hasp.team import TeamPolicy
from facedown.search.bots import knowledge_of
from facedown.search.network import Network
from facedown.search.tricks.knowledge import TrickKnowledge
from facedown.search.weights import SHIPPED, read_weights
from facedown.training.self_play import SelfPlay
from facedown.v1.hasp_pb2 import HaspRules
from tests.engine.playing import positions, view_of

FOUR = SHIPPED.load("hasp", "four")


def logits(view, kind, network=FOUR, **settings):
    policy = kind(view.info_set.game, network)
    return TrickKnowledge(view.info_set, policy, opponent_types=(), **settings).logits()


def after_first_trick(left, right):
    """Seat 0 has won it, with these cards from the seats on its left and its right."""
    moves = ["trump:Y"]
    for card in ("B6", left, "B3", right):
        moves += ["predict:pass", f"play:{card}"]
    hand = ["B4", "G1", "G6", "P4", "Y3", "Y5"]
    position = {"hasp": {"seat": 0, "dealer": 3, "hand": hand, "moves": moves}}
    return view_of(position)


def test_it_matters_who_played_which_card_unless_that_is_forgotten():
    one, other = after_first_trick("B1", "B5"), after_first_trick("B5", "B1")
    assert logits(one, HaspPolicy) == logits(other, HaspPolicy)
    assert logits(one, TeamPolicy) != logits(other, TeamPolicy)
    assert logits(one, TeamPolicy, memory=0) == logits(other, TeamPolicy, memory=0)


def test_weights_from_before_it_play_as_they_did(tmp_path):
    earlier = Network(HaspPolicy.rows())
    weights = np.asarray(earlier.array())
    weights[:] = np.random.default_rng(1).normal(0, 0.3, weights.shape)
    (tmp_path / "hasp").mkdir()
    (tmp_path / "hasp/four.weights").write_bytes(earlier.to_bytes("hasp/four"))
    for view in map(view_of, positions("hasp", {"targetScore": 1}, 3)):
        read = knowledge_of(view, "expert", read_weights(tmp_path))
        assert read.logits() == logits(view, HaspPolicy, earlier)


@pytest.mark.parametrize(
    "value", [lambda _: 20, lambda card: 20 * (card == "V10"), lambda card: 20 * (card[0] == "Y")]
)
def test_no_card_values_take_a_feature_outside_its_rows(value):
    values = {card: value(card) for card in Setup(HaspRules()).deck}
    rows = TeamPolicy.rows()
    network, gradient = Network(2 * rows), Network(2 * rows)
    np.asarray(network.array())[:rows] = np.random.default_rng(2).normal(0, 0.05, (rows, 64))
    network.round()
    policy = TeamPolicy(Setup(HaspRules(card_values=values)).game, network)
    SelfPlay(policy, gradient, 3).run(1, 2000, 0.05)
    used = np.asarray(gradient.array()).any(axis=1)
    assert used[HaspPolicy.rows() : rows].sum() > 3000
    assert not used[rows:].any()


def test_it_refuses_another_number_of_players_and_too_few_rows():
    for players, network in ((3, FOUR), (4, Network(HaspPolicy.rows()))):
        with pytest.raises(ValueError, match="of another policy"):
            TeamPolicy(Setup(HaspRules(players=players)).game, network)
