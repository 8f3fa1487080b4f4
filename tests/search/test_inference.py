"""The expert's deals follow the others' moves, and stay legal."""

import math
from collections import Counter

import pytest

import facedown
from facedown.engine.registry import GAMES
from facedown.search.knowledge import Knowledge
from facedown.search.tricks.knowledge import TrickKnowledge
from tests.engine.playing import every_setup, positions, view_of
from tests.engine.worlds import fits, worlds_of


def beliefs(position, bot):
    answer = facedown.best_move(position, bot, iterations=1, seed=1, beliefs=True)
    return {b.card: {place.name: place.chance for place in b.places} for b in answer.beliefs}


@every_setup
def test_inference_neither_rules_out_a_legal_place_nor_adds_one(game, rules):
    # These moves are random, so they are as odd as any opponent's.
    for position in positions(game, rules, seed=4)[:60:11]:
        inferred, uniform = beliefs(position, "expert"), beliefs(position, "ismcts")
        assert set(inferred) == {name for _, name in view_of(position).unseen()}
        for card, places in inferred.items():
            assert set(places) == set(uniform[card])
            assert sum(places.values()) == pytest.approx(1)


def chance_of_the_moves(worlds, deal):
    """If the other seats chose uniformly among their legal moves."""
    hands = [[*hand, *played] for hand, played in zip(deal, worlds.played, strict=True)]
    state, chance = worlds.dealt(hands), 1.0
    for move in worlds.seen["moves"]:
        chance /= 1 if state.turn == worlds.seat else len(state.legal(state.turn))
        state.play(state.turn, move)
    return chance


@pytest.mark.parametrize("players", [3, 4])
def test_the_chain_visits_deals_in_proportion_to_their_likelihood(players):
    furthest_from_uniform = 0
    for seed in range(6):
        views = map(view_of, positions("hasp", {"players": players, "targetScore": 1}, seed))
        for view in [view for view in views if len(view.unseen()) <= 7][:1]:
            worlds, exact = worlds_of(view), Counter()
            deals = [deal for deal in worlds.candidates() if fits(worlds, deal)]
            weights = [chance_of_the_moves(worlds, deal) for deal in deals]
            for deal, weight in zip(deals, weights, strict=True):
                for seat, hand in enumerate(deal):
                    exact.update({(card, seat): weight / sum(weights) for card in hand})
            policy = GAMES["hasp"].knowledge(view, "expert").policy
            drawn = TrickKnowledge(view.info_set, policy, oddness=1).sample_places(seed, 30_000)
            uniform = Knowledge(view.info_set).sample_places(seed, 30_000)
            for card, name in view.unseen():
                for seat in range(players):
                    assert drawn[card][seat] / 30_000 == pytest.approx(exact[name, seat], abs=0.025)
                    gap = abs(uniform[card][seat] / 30_000 - exact[name, seat])
                    furthest_from_uniform = max(furthest_from_uniform, gap)
    assert furthest_from_uniform > 0.1


def test_the_seat_that_named_trumps_is_thought_to_hold_them():
    hand = ["B2", "B6", "G1", "P4", "V9", "Y3", "G5"]
    moves = ["trump:Y", "predict:pass", "play:B5"]
    position = {"hasp": {"seat": 1, "dealer": 3, "hand": hand, "moves": moves}}
    inferred, uniform = beliefs(position, "expert"), beliefs(position, "ismcts")
    trumps = ["Y1", "Y2", "Y4", "Y5", "Y6"]
    assert sum(inferred[card]["seat:0"] - uniform[card]["seat:0"] for card in trumps) > 0.3


def test_beliefs_beat_uniform_ones_in_self_play():
    gain = 0.0
    for seed in range(8):
        match = facedown.new_match("hasp", seed=seed, rules={"targetScore": 1})
        while not match.over:
            position = match.observation(match.turn)
            if len(match.moves) % 5 == 4:
                inferred, uniform = beliefs(position, "expert"), beliefs(position, "ismcts")
                for seat in set(range(4)) - {match.turn}:
                    for card in set(match.observation(seat).hasp.hand) & set(inferred):
                        gain += math.log(
                            inferred[card][f"seat:{seat}"] / uniform[card][f"seat:{seat}"]
                        )
            match.play(facedown.best_move(position, "expert", iterations=200, seed=seed).move)
    assert gain > 10
