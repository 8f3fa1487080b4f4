"""What every registered game must do: deal exactly, play out fairly, and let nobody peek."""

import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context

import pytest
from scipy.stats import chi2_contingency, chisquare

import facedown
from facedown.engine.chance import Chance
from facedown.engine.registry import GAMES
from facedown.search.bots import BOTS
from facedown.search.knowledge import Knowledge
from facedown.v1.game_pb2 import Observation
from tests.engine.dealing import basketball_match, rigged
from tests.engine.playing import VARIANTS, every_game, every_setup, positions, steps, view_of
from tests.engine.worlds import fits, worlds_of
from tests.reference.matches import PlainMatch

# The seeds are fixed, but a new generator draws anew. A real bias gives far less than this.
UNLIKELY = 1e-6
PHASES = {
    "hasp": {"trump", "predict", "play"},
    "basketball": {"open", "attack", "block"},
    "oh_hell": {"bid", "play"},
    "hearts": {"pass", "play"},
    "spades": {"blind", "bid", "pass", "play"},
}
SPADES_DECKS = [{}, {"players": 3}, {}, {"trumps": "jokers_deuce", "nilPass": 2}]
# Small endings need few cards out of play. Then: the most unseen cards worth counting through.
ENDINGS = {
    "hasp": ([{"players": n, "targetScore": 1} for n in (4, 4, 3, 2)], 7),
    "basketball": ([{}], 6),
    "oh_hell": ([{"players": 51 // n, "tricks": n} for n in (17, 12, 10)], 6),
    "hearts": ([{"rounds": 1, "players": n} for n in (4, 4, 3, 5)], 5),
    "spades": ([{"rounds": 1} | house for house in SPADES_DECKS], 6),
}


@every_game
def test_the_variants_cover_every_seat_count(game):
    seats = {facedown.new_match(game, rules=rules).seats for rules in VARIANTS[game]}
    assert seats == set(GAMES[game].seat_counts)


@every_setup
def test_sampled_deals_replay_legally(game, rules):
    for seed in range(2):
        for step, match in enumerate(steps(game, rules, seed)):
            view = view_of(match.observation(step % match.seats))
            worlds = worlds_of(view)
            for deal in worlds.sample(step, 4):
                state = worlds.state(deal)
                if view.moves:
                    assert sorted(state.legal(view.seat)) == view.legal_moves()


@every_game
def test_deals_are_uniform_over_all_that_fit_in_small_endings(game):
    variants, most_unseen = ENDINGS[game]
    checked = constrained = 0
    for seed in range(12):
        views = map(view_of, positions(game, variants[seed % len(variants)], seed))
        for view in [view for view in views if len(view.unseen()) <= most_unseen][:6:3]:
            worlds = worlds_of(view)
            ways = Counter(worlds.candidates())
            possible = [deal for deal in ways if fits(worlds, deal)]
            total = sum(ways[deal] for deal in possible)
            drawn = Counter(worlds.sample(seed, 3000 + 20 * len(possible)))
            assert set(drawn) == set(possible)
            if len(possible) > 1:
                expected = [drawn.total() * ways[deal] / total for deal in possible]
                assert chisquare([drawn[deal] for deal in possible], expected).pvalue > UNLIKELY
                checked += 1
                constrained += len(possible) < len(ways) or bool(worlds.seen.get("opponentKnown"))
    assert checked >= 10
    assert constrained >= 4


@every_setup
def test_the_places_of_unseen_cards_add_up(game, rules):
    for position in positions(game, rules, seed=5)[::7]:
        view = view_of(position)
        assert {name for _, name in view.unseen()} <= set(worlds_of(view).hidden)
        tally = Knowledge(view.info_set).sample_places(1, 50)
        copies = Counter(card for card, _ in view.unseen())
        for card, weights in enumerate(tally):
            assert sum(weights[: len(view.places())]) == sum(weights) == 50 * copies[card]


def answers(observation):
    """Everything that each bot says, but for its timing."""
    found = [
        facedown.best_move(observation, bot, iterations=60, seed=9, beliefs=bot == "expert")
        for bot in BOTS
    ]
    for answer in found:
        answer.ClearField("elapsed_ms")
    return found


def look_alike(match, rules, seat, rng):
    """The same moves after another deal, which the plain game says the seat cannot tell apart."""

    def plain_view(chance):
        plain = PlainMatch(match.game, rules, Chance(0, chance))
        for mover, move in match.moves:
            plain.play(mover, move)
        return view_of(plain.state.observation(seat)).describe().observation

    chance = original = match.record()["chance"]
    event = [event for event, outcome in chance.items() if isinstance(outcome, list)][-1]
    unseen = {name for _, name in view_of(match.observation(seat)).unseen()}
    places = [place for place, card in enumerate(chance[event]) if card in unseen]
    wanted = plain_view(chance)
    for _ in range(6 if len(places) > 1 else 0):
        order, (first, second) = list(chance[event]), rng.sample(places, 2)
        order[first], order[second] = order[second], order[first]
        try:
            if plain_view(chance | {event: order}) == wanted:
                chance = chance | {event: order}
        except (AssertionError, facedown.InvalidArgumentError):
            continue
    if chance == original:
        return None
    twin = rigged(match.game, rules, chance)
    for mover, move in match.moves:
        twin.play(move, mover)
    return twin


@every_game
def test_states_that_look_alike_give_the_same_observation(game):
    rng, phases = random.Random(1), Counter()
    for seed, rules in enumerate(VARIANTS[game]):
        for step, match in enumerate(steps(game, rules, seed)):
            if match.over or (step > 2 and step % 5):
                continue
            for seat in {match.turn, rng.randrange(match.seats)}:
                if twin := look_alike(match, rules, seat, rng):
                    assert twin.record()["chance"] != match.record()["chance"]
                    assert twin.observation(seat) == match.observation(seat)
                    if seat in match.to_move:
                        phases[view_of(match.observation(seat)).phase] += 1
    assert set(phases) == PHASES[game]
    assert phases.total() > 15


def answers_to_bytes(encoded):
    return [answer.SerializeToString() for answer in answers(Observation.FromString(encoded))]


def test_a_bot_beside_the_true_state_answers_as_in_a_process_that_never_held_it():
    # A referee and a bot share caches and compiled games, through which a card could leak.
    asked, beside = [], []
    for game in GAMES:
        for match in islice(steps(game, VARIANTS[game][0], seed=6), 0, 24, 4):
            if not match.over:
                asked.append(match.observation(match.turn).SerializeToString())
                beside.append(answers_to_bytes(asked[-1]))
    with ProcessPoolExecutor(1, get_context("spawn")) as stranger:
        assert list(stranger.map(answers_to_bytes, asked)) == beside


@pytest.mark.parametrize("seat", [0, 1])
def test_the_other_tip_off_card_changes_nothing_until_both_are_chosen(seat):
    hands = ["R1 B4 W6", "B1 W3 R6"]
    before = basketball_match(hands).observation(seat)
    for card in hands[1 - seat].split():
        match = basketball_match(hands)
        match.play(f"open:{card}", 1 - seat)
        assert match.observation(seat) == before
        assert match.legal_moves(seat) == facedown.legal_moves(before)
        match.play(match.legal_moves(seat)[0], seat)
        assert match.observation(seat).basketball.attack_cards[1 - seat] == card


@every_game
def test_the_order_of_a_hand_changes_no_answer(game):
    for position in positions(game, VARIANTS[game][0], seed=2)[::12]:
        [(key, seen)] = position.items()
        unordered = {"hand", "opponentKnown", "ownKnown"} & set(seen)
        reordered = {key: seen | {field: seen[field][::-1] for field in unordered}}
        assert answers(reordered) == answers(position)


def values(view, seed, playouts, stepwise, digits=2):
    info_set = view.info_set
    counted = Counter()
    for reward, times in Counter(info_set.sample_rewards(seed, playouts, stepwise)).items():
        assert 0 <= reward <= 1
        counted[round(info_set.value_floor + info_set.value_span * reward, digits)] += times
    return counted


def plain_values(view, seed, playouts):
    """Random games of the plain version. The engine only says what each ending is worth."""
    rng, worlds, worth, counted = random.Random(seed), worlds_of(view), {}, Counter()
    for index, deal in enumerate(worlds.sample(seed, playouts)):
        state = worlds.state(deal, seed=index)
        while movers := state.movers():
            state.play(movers[0], rng.choice(state.legal(movers[0])))
        if (ending := (*state.scores, *getattr(state, "bags", ()))) not in worth:
            [worth[ending]] = values(view_of(state.observation(view.seat)), 0, 1, False)
        counted[worth[ending]] += 1
    return counted


def assert_alike(first, second):
    """A chi-squared test of two samples, with their rare values pooled."""
    least = 10 * (first.total() + second.total()) / min(first.total(), second.total())
    common = [value for value, times in (first + second).items() if times >= least]
    rows = [[sample[value] for value in common] for sample in (first, second)]
    rare = [sample.total() - sum(row) for sample, row in zip((first, second), rows, strict=True)]
    if sum(rare) >= least:
        rows = [[*row, times] for row, times in zip(rows, rare, strict=True)]
    assert chi2_contingency(rows).pvalue > UNLIKELY, (first, second)


@every_setup
def test_the_fast_playout_has_the_odds_of_step_by_step_play(game, rules):
    for step, position in enumerate(positions(game, rules, seed=3)[:70:6]):
        view = view_of(position)
        assert_alike(values(view, step, 20_000, False), values(view, 99 + step, 20_000, True))


@every_setup
def test_the_fast_playout_has_the_odds_of_the_plain_game(game, rules):
    played = positions(game, rules, seed=4)
    for position in (played[0], played[-len(played) // 4]):
        view = view_of(position)
        assert_alike(values(view, 1, 20_000, False), plain_values(view, 2, 500))


@every_setup
def test_a_finished_match_is_worth_its_result(game, rules):
    for seed in range(10):
        *_, match = steps(game, rules, seed)
        for seat in range(match.seats):
            [value] = values(view_of(match.observation(seat)), 0, 5, False, 3)
            spec, winning_sides = GAMES[game], {match.sides[winner] for winner in match.winners}
            if top_score := spec.top_score and spec.top_score(getattr(match.rules, game)):
                assert value == pytest.approx(match.scores[seat] / top_score, abs=1e-3)
            elif len(set(match.scores)) > 1:
                assert value == round((seat in match.winners) / len(winning_sides), 3)
