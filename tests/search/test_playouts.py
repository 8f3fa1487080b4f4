"""Playouts that meet share their end, and equal cards count as one. Neither may bend a value."""

from itertools import islice
from statistics import fmean, stdev

import pytest

import facedown
from facedown.games.hearts.policy import HeartsPolicy
from facedown.games.oh_hell.policy import OhHellPolicy
from facedown.games.spades.policy import SpadesPolicy
from facedown.search.network import Network
from facedown.search.race import Race
from facedown.search.tricks.knowledge import TrickKnowledge
from tests.engine.playing import view_of
from tests.search.solving import after, endings

POLICIES = {"hearts": HeartsPolicy, "oh_hell": OhHellPolicy, "spades": SpadesPolicy}
# Too short for any move to rest.
RACES, DEALS = 150, 7


def different_moves(state, special):
    """Of cards that nothing in play lies between, the lowest."""
    legal = [move[5:] for move in state.legal(state.turn)]
    live = [card for hand in state.hands for card in hand] + [card for _, card in state.trick]
    for card in legal:
        lower = [c for c in live if c[0] == card[0] and state.rank(c) < state.rank(card)]
        neighbour = max(lower, key=state.rank, default=None)
        if neighbour not in legal or special & {card, neighbour}:
            yield f"play:{card}"


def margin(state, seat, special):
    """The mean, when all play at random."""
    if state.movers():
        moves = different_moves(state, special)
        return fmean(margin(after(state, move), seat, special) for move in moves)
    gains = list(state.gains())
    if len(gains) == 3:  # Oh Hell
        return gains[seat]
    if len(gains) == 2:
        return gains[seat % 2] - gains[1 - seat % 2]
    return (sum(gains) - 4 * gains[seat]) / 3


def raced(view, blank, seed):
    policy = POLICIES[view.game](view.info_set.game, blank)
    knowledge = TrickKnowledge(view.info_set, policy, opponent_types=(), solves=False, plans=False)
    race = Race(view.info_set, seed, knowledge)
    race.run(DEALS * len(view.moves), 99, facedown.Cancel())
    return {view.moves[estimate.move]: estimate.margin.value for estimate in race.estimates()}


@pytest.mark.parametrize(
    ("game", "rules", "special"),
    [
        ("spades", {"rounds": 1, "bagLimit": 0}, set()),
        ("hearts", {"rounds": 1, "jackOfDiamonds": True}, {"SQ", "DJ"}),
        # It deals the whole pack, so that few deals fit.
        ("oh_hell", {"players": 3, "tricks": 17}, set()),
    ],
)
def test_a_race_of_random_players_finds_the_exact_margins(game, rules, special):
    blank, apart = Network(POLICIES[game].rows()), 0
    found = endings(game, rules, range(400), cards=3, most_deals=12)
    for position, seat, states in islice(found, 40):
        view = view_of(position)
        first, *others = moves = list(view.moves.values())
        exact = {m: fmean(margin(after(s, m), seat, special) for s in states) for m in moves}
        races = [raced(view, blank, seed) for seed in range(RACES)]
        for move in others:
            gaps = [race[move] - race[first] for race in races]
            error = 4 * stdev(gaps) / RACES**0.5 + 0.01
            assert fmean(gaps) == pytest.approx(exact[move] - exact[first], abs=error)
            apart += abs(fmean(gaps)) > 2 * error
    assert apart >= 8
