"""A value at the end of a round is near the share of such matches that the seat goes on to win."""

import random
from functools import cache

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.engine.registry import GAMES
from tests.engine.playing import view_of

SCHEDULE = {"schedule": [7] * 6}


def move_of(player, observation):
    if player == "policy":
        return facedown.best_move(observation, iterations=1, seed=0).move
    view = view_of(observation)
    return view.moves[GAMES[view.game].greedy(view)]


@cache
def rounds_of(game, player):
    """The ends of some first rounds between such players, as seat 0 sees them."""
    ends = []
    for seed in range(250):
        match = facedown.new_match(game, seed=seed, rules=SCHEDULE if game == "oh_hell" else {})
        while not (match.round or match.over):
            match.play(move_of(player, match.observation(match.turn)))
        if not match.over:
            ends.append(view_of(match.previous_round(0)))
    return ends


def turned(standing, sides):
    scores, carried = (part[sides:] + part[:sides] for part in standing[1:])
    return standing._replace(scores=scores, carried=carried)


def share_won(ends, standing, luck, matches=4000):
    series, won = ends[0].series, 0
    for _ in range(matches):
        now = standing
        while not (winners := series.winners(now)):
            # The sample of rounds favours some seats, so the table is turned at random.
            sides = luck.randrange(series.side_count)
            now = turned(series.after(turned(now, sides), luck.choice(ends).position), -sides)
        won += (0 in winners) / len({series.sides[seat] for seat in winners})
    return won / matches


def worst_error(game, changes, player):
    ends, luck, errors = rounds_of(game, player), random.Random(1), []
    for end in ends[:4]:
        [(key, seen)] = MessageToDict(end.describe().observation).items()
        view = view_of({key: seen | changes})
        [reward] = view.info_set.sample_rewards(0, 1, False)
        value = view.info_set.value_floor + view.info_set.value_span * reward
        errors.append(abs(value - share_won(ends, view.after, luck)))
    return max(errors)


@pytest.mark.parametrize(("player", "tolerance"), [("greedy", 0.08), ("policy", 0.1)])
@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("hearts", {"scores": [0, 13, 20, 19]}),
        ("hearts", {"scores": [50, 30, 45, 60]}),
        ("hearts", {"scores": [40, 70, 55, 60]}),
        ("hearts", {"scores": [60, 50, 70, 70]}),
        ("spades", {"scores": [150, 50]}),
        ("spades", {"scores": [250, 320], "bags": [2, 6]}),
        ("spades", {"scores": [400, 330], "bags": [5, 1]}),
        ("oh_hell", {"scores": [20, 10, 12, 3]}),
        ("oh_hell", {"scores": [30, 38, 25, 28], "round": 3}),
    ],
)
def test_values_follow_matches_that_are_played_on(game, changes, player, tolerance):
    assert worst_error(game, changes, player) < tolerance
