"""The engine and the plain games agree, move by move."""

import random
from collections import Counter

import pytest

import facedown
from facedown.base.reading import read_message
from facedown.engine.chance import Chance
from facedown.engine.registry import GAMES, complete_rules
from facedown.v1.game_pb2 import Observation
from tests.engine.playing import VARIANTS, every_game, random_move
from tests.reference.matches import PlainMatch

# What the games below must run into, or their agreement would say too little.
RARE_EVENTS = {
    "hasp": {"points", "tie", "call_made", "call_broken", "level at the target"},
    "basketball": {"tip-off", "shoot-out/0/0", "shoot-out/1/0"},
    "oh_hell": {"shared win"},
    "hearts": {"shared win", "moon"},
    "spades": {"nil made", "nil failed", "last bag", "two hundred"}
    | {"blind nil made", "blind nil failed", "passed back", "two exchanges"},
}


def side_by_side(game, rules, seed):
    """Yields both versions of one random match before each move, and at the end."""
    rng = random.Random(seed)
    match = facedown.new_match(game, seed=seed, rules=rules)
    plain = PlainMatch(game, rules, Chance(seed))
    while True:
        assert list(match.to_move) == plain.state.movers(), (seed, match.moves)
        assert match.scores == plain.state.scores, (seed, match.moves)
        yield match, plain
        if match.over:
            break
        seat = rng.choice(match.to_move)
        legal = match.legal_moves(seat)
        assert legal == sorted(plain.state.legal(seat)), (seed, match.moves)
        move = random_move(rng, legal)
        match.play(move, seat)
        plain.play(seat, move)
    assert match.winners == plain.state.winners(), (seed, match.moves)


def rare_events(match, plain):
    if match.game == "hasp":
        level = max(match.scores) >= plain.state.rules["targetScore"] and not match.over
        return [plain.state.ending, "level at the target" * level]
    if match.game == "basketball":
        return list(match.record()["chance"]) if match.over else []
    if match.game == "spades":
        return list(plain.state.events)
    moon = match.game == "hearts" and plain.state.moon is not None
    return ["shared win"] * (len(match.winners) > 1) + ["moon"] * moon


def canonical(game, data):
    message = read_message(data, Observation)
    own = getattr(message, game)
    own.rules.CopyFrom(complete_rules(GAMES[game], own.rules))
    for field in ("hand", "own_known", "opponent_known"):
        if hasattr(own, field):
            getattr(own, field).sort()
    return message


@every_game
def test_turns_moves_and_scores_over_a_thousand_matches(game):
    met = Counter()
    for seed in range(1000):
        for match, plain in side_by_side(game, VARIANTS[game][seed % len(VARIANTS[game])], seed):
            met.update(rare_events(match, plain))
    assert RARE_EVENTS[game] <= set(met)


@every_game
def test_every_seat_sees_what_the_rules_say_and_its_observation_is_accepted(game):
    for seed in range(10 if game in ("hearts", "spades") else 25):
        for match, plain in side_by_side(game, VARIANTS[game][seed % len(VARIANTS[game])], seed):
            for seat in range(match.seats):
                observation = match.observation(seat)
                assert observation == canonical(game, plain.state.observation(seat))
                description = facedown.describe(observation)
                assert description.observation == observation
                assert list(description.scores) == plain.state.scores
                assert list(description.winners) == plain.state.winners()
                assert set(description.to_move) >= set(plain.state.movers())
                if seat in plain.state.movers():
                    assert list(description.legal_moves) == sorted(plain.state.legal(seat))
                elif description.phase not in ("open", "pass"):
                    assert list(description.to_move) == plain.state.movers()
                    assert not description.legal_moves


def test_whole_hasp_matches_under_the_default_rules_and_their_finished_rounds():
    for seed in range(30):
        for match, plain in side_by_side("hasp", {"players": 2 + seed % 3}, seed):
            if plain.previous and not plain.state.moves:
                seen = match.previous_round(seed % 2)
                assert seen == canonical("hasp", plain.previous.observation(seed % 2))
                description = facedown.describe(seen)
                assert description.phase == "round_over"
                assert description.hasp.result.reason == plain.previous.ending
                assert list(description.scores) == plain.previous.scores
        assert max(match.scores) >= 12


@pytest.mark.parametrize(
    ("game", "rules"),
    [("hearts", {}), ("spades", {"floorScore": -999}), ("oh_hell", {"schedule": [2, 13, 1, 2, 3]})],
)
def test_long_matches_and_their_finished_rounds(game, rules):
    for seed in range(3):
        rounds = 0
        for match, plain in side_by_side(game, rules, seed):
            if match.round > rounds:
                rounds, seen = match.round, match.previous_round(seed)
                assert seen == canonical(game, plain.previous.observation(seed))
                assert match.observation(seed) == canonical(game, plain.state.observation(seed))
                description, ended = facedown.describe(seen), plain.previous
                assert (description.phase, description.scores) == ("round_over", ended.scores)
                gains = [new - old for old, new in zip(ended.before, ended.scores, strict=True)]
                assert getattr(description, game).result.gains == gains
        assert rounds >= 4
