"""The policies of Spades and Hearts read the score and the order of play, and nothing hidden."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pytest

import facedown
from facedown.engine.registry import GAMES, complete_rules
from facedown.search.bots import knowledge_of
from facedown.search.network import Network
from facedown.search.tricks.knowledge import TrickKnowledge
from facedown.search.weights import SHIPPED, Weights, read_weights
from facedown.training.learner import Learner, Plan
from facedown.training.self_play import SelfPlay
from tests.engine.playing import positions, view_of

both = pytest.mark.parametrize("game", ["spades", "hearts"])
HAND = ["C5", "C9", "D3", "D8", "DK", "H4", "H9", "HQ", "S2", "S7", "S9", "SJ"]


def logits(position, **settings):
    view = view_of(position)
    policy = knowledge_of(view, "strong").policy
    return TrickKnowledge(view.info_set, policy, opponent_types=(), **settings).logits()


def after_first_trick(game, left, right, **fields):
    """Seat 0 has won it, with these cards from the seats on its left and its right."""
    if game == "spades":
        moves, seen = ["bid:3"] * 4, {"dealer": 3}
        cards = ["CA", left, "C2", right]
    else:
        moves, seen = [], {"round": 3, "leader": 2}
        cards = ["C2", right, "CA", left]
    moves += [f"play:{card}" for card in cards]
    return {game: seen | {"seat": 0, "hand": HAND, "moves": moves} | fields}


@both
def test_it_matters_who_played_which_card_unless_that_is_forgotten(game):
    one, other = after_first_trick(game, "C3", "CK"), after_first_trick(game, "CK", "C3")
    assert logits(one) != logits(other)
    assert logits(one, memory=0) == logits(other, memory=0)


def test_hearts_recalls_what_it_passed():
    def having_passed(*cards):
        return after_first_trick(
            "hearts", "C3", "CK", round=0, passed=list(cards), received=["D3", "D8", "DK"]
        )

    assert logits(having_passed("SQ", "HA", "HK")) != logits(having_passed("DA", "HA", "HK"))


def test_the_last_bidder_of_the_last_round_bids_to_win_the_match():
    def total(ours, theirs):
        bids = 0
        for seed in range(40):
            match = facedown.new_match("spades", seed=seed)
            for _ in range(3):
                match.play(facedown.best_move(match.observation(match.turn), "instinct").move)
            seen = match.observation(match.turn)
            seen.spades.scores[:] = [theirs, ours] if match.turn % 2 else [ours, theirs]
            seen.spades.rules.rounds = 1
            bids += int(facedown.best_move(seen, "instinct").move[4:]) or 10
        return bids

    assert total(ours=100, theirs=130) > total(ours=160, theirs=100) + 40


@both
def test_weights_without_the_context_play_as_they_did(game, tmp_path):
    rows, label = GAMES[game].courses["policy"].earlier_rows, f"{game}/policy"
    earlier = Network(rows)
    np.asarray(earlier.array())[:] = np.random.default_rng(1).normal(0, 0.3, (rows, 64))
    (tmp_path / game).mkdir()
    (tmp_path / f"{label}.weights").write_bytes(earlier.to_bytes(label))
    for view in map(view_of, positions(game, {"rounds": 1}, 1)):
        read, kept = read_weights(tmp_path), Weights({label: earlier})
        assert len({(*knowledge_of(view, "casual", w).logits(),) for w in (read, kept)}) == 1


@both
def test_a_checkpoint_without_the_context_goes_on_to_the_same_weights(game):
    course = GAMES[game].courses["policy"]
    course = replace(course, batches=2, drills=partial(few_rounds, course.drills))
    before = replace(course, rows=course.earlier_rows, grain=1)
    old, new = (Learner(f"{game}/policy", c, Plan(), None) for c in (before, course))
    with ThreadPoolExecutor(1) as pool:
        old.learn_batch(pool, 1)
        new.resume(old.checkpoint())
        for learner in (old, new):
            learner.learn_batch(pool, 1)
    assert new.weights_file() == old.weights_file()


def few_rounds(drills, *given):
    return [drill._replace(rounds=4) for drill in drills(*given)]


@pytest.mark.parametrize(
    ("game", "name", "rules"),
    [
        ("spades", "exchange", {"nilPass": 2, "nilValue": 1000, "blindNil": True, "bagLimit": 1}),
        ("spades", "three", {"players": 3, "targetScore": 5000, "bagLimit": 100}),
        ("hearts", "three", {"players": 3, "targetScore": 1000, "jackOfDiamonds": True}),
        ("hearts", "five", {"players": 5, "targetScore": 1, "moon": "choose"}),
    ],
)
def test_no_rules_or_scores_take_a_feature_outside_the_rows(game, name, rules):
    course, shipped = GAMES[game].courses[name], SHIPPED.load(game, name)
    network, gradient = Network(2 * course.rows), Network(2 * course.rows)
    np.asarray(network.array())[: course.rows] = shipped.array()
    network.round()
    luck, rules = Random(1), complete_rules(GAMES[game], rules)
    for seed in range(20):
        [drill] = course.drills(network, gradient, luck, rules)
        SelfPlay(drill.policy, gradient).run(seed, 4, 0.05)
    used = np.asarray(gradient.array()).any(axis=1)
    assert used[course.earlier_rows : course.rows].sum() > 1000
    assert not used[course.rows :].any()
