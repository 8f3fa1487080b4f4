"""The expert's deals follow the others' moves, and stay legal."""

import math
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from scipy.special import softmax

import facedown
from facedown.engine.game import members
from facedown.engine.tricks.position import TrickInfoSet, TrickPosition
from facedown.search.bots import knowledge_of
from facedown.search.knowledge import Knowledge
from facedown.search.tricks.knowledge import TrickKnowledge
from facedown.search.tricks.tuning import OPPONENT_TYPES
from tests.engine.playing import VARIANTS, every_game, positions, steps, view_of
from tests.engine.worlds import fits, worlds_of


def beliefs(position, bot):
    answer = facedown.best_move(position, bot, iterations=1, seed=1, beliefs=True)
    return {b.card: {place.name: place.chance for place in b.places} for b in answer.beliefs}


@every_game
def test_inference_shifts_the_chances_but_neither_rules_out_a_place_nor_adds_one(game):
    shift, infers = 0, False
    # These moves are random, so they are as odd as any opponent's.
    for position in (p for rules in VARIANTS[game] for p in positions(game, rules, 4)[:60:11]):
        view = view_of(position)
        infers |= isinstance(knowledge_of(view, "expert"), TrickKnowledge)
        inferred, uniform = beliefs(position, "expert"), beliefs(position, "ismcts")
        assert set(inferred) == {name for _, name in view.unseen()}
        for card, places in inferred.items():
            assert set(places) == set(uniform[card])
            assert sum(places.values()) == pytest.approx(1)
            shift = max(shift, *(abs(places[place] - uniform[card][place]) for place in places))
    # Sampling alone moves a chance by up to 0.06. Basketball only counts its cards.
    assert (shift > 0.15) == infers


def chance_of_the_moves(worlds, deal, policy, types, partner):
    """If each other seat has one of the types, and keeps it for the round."""
    view = worlds.view
    shares, sharpness, epsilon = np.array(types, float).T
    by_type = np.tile(shares, (worlds.players, 1))
    game, cards = view.info_set.game, view.notation.cards.meanings
    onlooker = TrickPosition(game, view.position.dealer, cards.get(view.turned_up, -1))
    hands = [[*hand, *played] for hand, played in zip(deal, worlds.played, strict=True)]
    state = worlds.dealt(hands)
    for move in worlds.seen["moves"]:
        number, seat = view.notation.moves.meanings[move][1], state.turn
        if seat != worlds.seat:
            hand = sum(1 << cards[card] for card in state.hands[seat])
            mover = TrickKnowledge(
                TrickInfoSet(game, onlooker, seat, hand), policy, opponent_types=()
            )
            sharpening = np.ones(len(shares))
            if worlds.players == 4 and seat == worlds.seat ^ 2 and move.startswith("play"):
                sharpening[0] = partner if len(state.hands[seat]) >= 6 else 1
            chances = softmax(np.outer(mover.logits(), sharpness * sharpening), axis=0)
            place = members(onlooker.legal_with(hand)).index(number)
            by_type[seat] *= (1 - epsilon) * chances[place] + epsilon / len(state.legal(seat))
        state.play(seat, move)
        onlooker.witness(number)
    return by_type.sum(axis=1).prod()


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize(
    ("types", "partner"),
    [([(1, 0, 1)], 1), (OPPONENT_TYPES, 1), (OPPONENT_TYPES, 4)],
)
def test_the_chain_visits_deals_in_proportion_to_their_likelihood(players, types, partner):
    furthest_from_uniform = 0
    for seed in range(6):
        views = map(view_of, positions("hasp", {"players": players, "targetScore": 1}, seed))
        for view in [view for view in views if len(view.unseen()) <= 7][:1]:
            worlds, exact = worlds_of(view), Counter()
            policy = knowledge_of(view, "expert").policy
            deals = [deal for deal in worlds.candidates() if fits(worlds, deal)]
            weights = [chance_of_the_moves(worlds, d, policy, types, partner) for d in deals]
            for deal, weight in zip(deals, weights, strict=True):
                for seat, hand in enumerate(deal):
                    exact.update({(card, seat): weight / sum(weights) for card in hand})
            chain = TrickKnowledge(
                view.info_set,
                policy,
                opponent_types=types,
                partner_sharpening=partner,
            )
            drawn = chain.sample_places(seed, 30_000)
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
    saved = []
    for seed in range(24):
        match = facedown.new_match("hasp", seed=seed, rules={"targetScore": 1})
        while not match.over:
            position = match.observation(match.turn)
            if len(match.moves) % 5 == 4:
                inferred, uniform = beliefs(position, "expert"), beliefs(position, "ismcts")
                for seat in set(range(4)) - {match.turn}:
                    for card in set(match.observation(seat).hasp.hand) & set(inferred):
                        place = f"seat:{seat}"
                        saved.append(math.log2(inferred[card][place] / uniform[card][place]))
            match.play(facedown.best_move(position, "expert", iterations=200, seed=seed).move)
    assert np.mean(saved) > 0.1


def bits_saved_against_random_players(types):
    saved = []
    for seed in range(25):
        for match in islice(steps("hasp", {"targetScore": 1}, seed), 17, 22, 4):
            view = view_of(match.observation(0))
            policy = knowledge_of(view, "expert").policy
            drawn = TrickKnowledge(view.info_set, policy, opponent_types=types).sample_places(
                seed, 600
            )
            uniform = Knowledge(view.info_set).sample_places(seed, 600)
            for card, name in view.unseen():
                [seat] = [s for s in (1, 2, 3) if name in match.observation(s).hasp.hand]
                saved.append(math.log2((drawn[card][seat] + 6) / (uniform[card][seat] + 6)))
    return np.mean(saved)


def test_trust_falls_for_seats_that_the_policy_does_not_explain():
    trusting = bits_saved_against_random_players(OPPONENT_TYPES[:1])
    assert trusting < -0.05
    assert bits_saved_against_random_players(OPPONENT_TYPES) > 0.75 * trusting
