"""The deals that the bots of an own game use: that they fit the log, with their true chances."""

from collections import Counter
from itertools import islice

import pytest

import facedown
from facedown.engine.registry import open_view
from tests.own.positions import (
    EXAMPLES,
    LARGE,
    SMALL,
    STYLES,
    as_logged,
    every_game,
    position,
    positions,
    sample_games,  # noqa: F401
    seen,
    view_of,
    whole,
)


def sample(view, deals, stride=1):
    while view.look_for_deal():
        pass
    sampler = view.sampler(1)
    for _ in range(deals):
        for _ in range(stride):
            sampler.skip()
        run = sampler.reveal()
        yield run.log
        run.close()


def marginals(games):
    """The chance of each answer, and of each card at each place of each event."""
    found = Counter()
    for game, chance in games.items():
        for line, (cards, text) in enumerate(game):
            for fact in (text, *enumerate(cards)):
                found[line, fact] += chance
    return found


def worst_error(truth, drawn):
    true = marginals(truth)
    got = marginals({game: count / drawn.total() for game, count in drawn.items()})
    return max(abs(true[fact] - got[fact]) for fact in true)


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize(("seed", "share"), [(1, 0.4), (2, 0.7), (3, 1)])
def test_deals_come_with_the_chances_that_full_enumeration_gives(name, seed, share):
    view = view_of(position(name, seed, share))
    truth = every_game(view)
    drawn = Counter(map(whole, sample(view, 2500, 4)))
    assert set(drawn) <= set(truth)
    assert worst_error(truth, drawn) < 0.05


@pytest.mark.parametrize("name", EXAMPLES + LARGE + STYLES)
def test_every_deal_of_a_full_game_gives_the_whole_log(name):
    varied = False
    for seed, share in enumerate([0.1, 0.5, 0.8, 1]):
        match = position(name, seed, share)
        for seat in {match.turn, seed % match.seats}:
            view = view_of(match, seat)
            games = list(sample(view, 12, 3))
            assert all(seen(game, seat) == as_logged(view) for game in games)
            varied |= len(set(map(whole, games))) > 3
    assert varied


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_deal_is_found_at_every_move_of_a_match(name):
    for match in positions(name, 5):
        view = view_of(match)
        assert seen(next(sample(view, 1, 0)), view.seat) == as_logged(view)


@pytest.mark.parametrize("name", ["long_fish", "old_maid", "scrying"])
def test_a_deal_is_found_at_the_end_of_games_that_pick_cards_by_their_place(name):
    for seed in range(15):
        view = view_of(position(name, seed, 1))
        assert seen(next(sample(view, 1, 0)), view.seat) == as_logged(view)


def test_a_deal_is_found_after_reshuffles():
    def shuffles(match):
        return sum(event.HasField("shuffled") for event in match.observation(0).own.log)

    matches = (position("crazy_eights", seed, 1, {"players": 5, "cards": 9}) for seed in range(400))
    late = list(islice((match for match in matches if shuffles(match) > 2), 5))
    assert len(late) > 3
    for view in map(view_of, late):
        assert all(seen(game, view.seat) == as_logged(view) for game in sample(view, 5))


def as_built_in(match):
    """The same position of `plain_oh_hell`, for the compiled game."""
    observation = match.observation(match.turn)
    piles = {pile.name: list(pile.cards) for pile in facedown.describe(observation).own.piles}
    answers = [event.answered for event in observation.own.log if event.answered]
    view = {"seat": match.turn, "dealer": 3, "hand": piles[f"hand {match.turn}"]}
    moves = [f"bid:{answer}" if answer.isdigit() else answer for answer in answers]
    return {"ohHell": view | {"turnedUp": piles["turned up"][0], "moves": moves}}


def beliefs(observation):
    answer = facedown.best_move(observation, "ismcts", iterations=1, seed=1, beliefs=True)
    return Counter({
        (belief.card, place.name.replace("hand ", "seat:")): place.chance
        for belief in answer.beliefs
        for place in belief.places
    })  # fmt: skip


@pytest.mark.parametrize("share", [0.45, 0.65, 0.85])
def test_oh_hell_in_plain_python_has_the_beliefs_of_the_exact_dealer(share):
    match = position("plain_oh_hell", 4, share)
    ours, exact = beliefs(match.observation(match.turn)), beliefs(as_built_in(match))
    assert len(exact) < 4 * len({card for card, _ in exact}), "somebody must lack a suit"
    assert set(ours) == set(exact)
    assert max(abs(ours[place] - exact[place]) for place in exact) < 0.05


def revoking_whist():
    """Seat 1 fails to follow suit, and later plays that suit all the same."""
    observation = position("whist", 2, 1).observation(0)
    log = observation.own.log
    played = [line for line, event in enumerate(log) if event.moved.to == "trick"]
    leads = {line: log[played[n - n % 4]].moved.cards[0][0] for n, line in enumerate(played)}
    theirs = [line for line in played if log[line].moved.pile == "hand 1"]
    first, second = next(
        (a, b)
        for a in theirs
        for b in theirs
        if a < b and log[a].moved.cards[0][0] == leads[a] != log[b].moved.cards[0][0]
        if a != played[played.index(a) // 4 * 4]
    )
    cards = log[first].moved.cards[0], log[second].moved.cards[0]
    for line, card in zip((second, first), cards, strict=True):
        log[line].moved.cards[0] = log[line - 1].answered = card
        taken = next(event.moved.cards for event in log[line:] if event.moved.to == "taken")
        taken[played.index(line) % 4] = card
    return observation, (first - 1, second - 1)


def test_of_a_log_that_no_deal_gives_the_event_is_named():
    observation, lines = revoking_whist()
    view = open_view(observation)
    while view.look_for_deal():
        pass
    # The two answers contradict each other, so either may be named.
    assert (view.finder.found, view.finder.line in lines) == (False, True)


def test_a_log_that_goes_wrong_before_anything_is_hidden_is_refused_at_once():
    observation = position("whist", 1, 0.1).observation(0)
    observation.own.log[2].pile.seen_by.append(1)
    with pytest.raises(facedown.InvalidArgumentError, match=r"log\[2\]"):
        open_view(observation)
