"""The bots of an own game: their seeds, budgets and beliefs, and that they never peek."""

from collections import Counter

import pytest

import facedown
from facedown.engine.registry import find_game
from facedown.search.bots import bots_of
from facedown.v1.bot_service_pb2 import STOPPED_BY_TIME
from tests.own.helpers import forget_games, start  # noqa: F401
from tests.own.positions import EXAMPLES, position, positions, sample_games, view_of  # noqa: F401


def choice(name, seed, share=0.3):
    """An observation with several moves."""
    skipped = len(position(name, seed, share).record()["moves"])
    for number, match in enumerate(positions(name, seed)):
        if number >= skipped and len(match.legal_moves()) > 1:
            return match.observation(match.turn)
    raise AssertionError("no choice is left")


def answer(observation, bot=None, **budget):
    found = facedown.best_move(observation, bot, **{"iterations": 60, "seed": 3} | budget)
    found.ClearField("elapsed_ms")
    return found


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_bot_gives_a_legal_move(name):
    observation = choice(name, 1)
    moves = facedown.describe(observation).legal_moves
    bots = bots_of(find_game(name))
    assert {"random", "ismcts", "beginner", "casual", "strong", "expert"} <= set(bots)
    assert all(answer(observation, bot, iterations=30).move in moves for bot in bots)


@pytest.mark.parametrize("bot", ["ismcts", "expert"])
@pytest.mark.parametrize("name", EXAMPLES)
def test_an_answer_depends_on_the_seed_and_not_on_earlier_calls(name, bot):
    observation = choice(name, 2)
    first = answer(observation, bot)
    answer(choice(name, 2, 0.2), bot)
    other = answer(observation, bot, seed=4)
    assert first == answer(observation, bot)
    assert first.iterations == 60
    assert first.candidates != other.candidates


@pytest.mark.parametrize("bot", ["ismcts", "expert"])
def test_a_bot_finds_a_hidden_card_only_by_chance_and_a_shown_one_always(bot):
    def guess(table, shown):
        deck, hand = table.pile("deck", "ABCD"), table.pile("hand", seen_by=0)
        deck.shuffle()
        deck.deal(hand)
        if shown:
            hand.show()
        return [0.5, (yield table.ask(1, "ABCD")) == hand[0]]

    def hits(shown):
        for seed in range(200):
            match = facedown.new_match("guess", seed=seed, rules={"shown": shown})
            match.play(answer(match.observation(1), bot, iterations=24, seed=seed).move)
            yield match.scores[1]

    facedown.game(2, options={"shown": False})(guess)
    assert sum(hits(True)) == 200
    assert 30 < sum(hits(False)) < 70


@pytest.mark.parametrize("bot", ["ismcts", "expert", "strong"])
def test_a_bot_cannot_guess_a_secret_that_it_has_not_seen(bot):
    def pennies(table):
        hidden = yield table.ask(0, ["heads", "tails"], secret=True)
        guess = yield table.ask(1, ["heads", "tails"])
        return [guess != hidden, guess == hidden]

    answers = []
    for secret in ("heads", "tails"):
        match = start(pennies, 2)
        match.play(secret)
        answers.append(answer(match.observation(1), bot, iterations=600))
    assert answers[0] == answers[1]
    assert all(0.35 < candidate.value < 0.65 for candidate in answers[0].candidates)


@pytest.mark.parametrize("bot", ["ismcts", "expert", "strong"])
def test_a_bot_draws_conclusions_from_a_turn_that_was_skipped(bot):
    def tell(table):
        deck, hand = table.pile("deck", "ABCD"), table.pile("hand", seen_by=0)
        deck.shuffle()
        [card] = deck.deal(hand)
        if card != "C":
            yield table.ask(0, ["wait"])
        guess = yield table.ask(1, "ABCD")
        return [guess != card, guess == card]

    match = next(match for seed in range(50) if (match := start(tell, 2, seed)).turn == 1)
    found = answer(match.observation(1), bot, beliefs=True)
    assert (found.move, found.candidates[0].value) == ("C", 1)
    places = {belief.card: [place.name for place in belief.places] for belief in found.beliefs}
    assert places == {"A": ["deck"], "B": ["deck"], "C": ["hand"], "D": ["deck"]}


@pytest.mark.parametrize("name", ["go_fish", "shedding", "fireworks"])
def test_beliefs_fill_each_pile(name):
    match = position(name, 1, 0.1)
    found = answer(match.observation(match.turn), "random", beliefs=True)
    expected = Counter()
    for belief in found.beliefs:
        expected.update({place.name: place.chance for place in belief.places})
    view = view_of(match)
    unknown = {heap.name: heap.size - len(heap.known) for heap in view.layout.heaps}
    assert expected == pytest.approx(+Counter(unknown), abs=1e-6)


def test_a_search_stops_when_its_time_is_up():
    found = facedown.best_move(choice("whist", 1), time_ms=30, iterations=10**8)
    assert found.stopped_by == STOPPED_BY_TIME
    assert found.iterations < 10**5


def test_a_policy_sees_its_own_hand_alone_and_plays_as_greedy():
    seen = []

    def highest(table):
        deck = table.pile("deck", "123456")
        hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in (0, 1)]
        deck.shuffle()
        for hand in hands:
            deck.deal(hand, 2)
        return [int((yield table.ask(0, hands[0]))), int((yield table.ask(1, hands[1])))]

    @facedown.game(2)(highest).policy
    def top(observation):
        piles = [observation.pile(name) for name in ("deck", "hand 0", "hand 1")]
        seen.append((observation.seat, [None in pile for pile in piles]))
        return max(observation.moves)

    match = facedown.new_match("highest", seed=1)
    assert answer(match.observation(0), "greedy").move == max(match.legal_moves())
    answer(match.observation(0))
    assert {seat for seat, _ in seen} == {0, 1}
    assert all(hidden == [True, seat != 0, seat != 1] for seat, hidden in seen)


def test_a_policy_reads_the_same_log_in_a_playout_as_its_seat_would_be_given():
    logs = {}

    def told(table):
        hands = [table.pile(f"hand {seat}", "ab", seen_by=seat) for seat in (0, 1)]
        yield table.ask(0, ["go"])
        for seat, hand in enumerate(hands):
            table.announce(f"Seat {seat} is next")
            hand.move((yield table.ask(seat, hand, secret=True)), table.pile("down"))
        return [0, 0]

    @facedown.game(2)(told).policy
    def first(observation):
        logs[observation.seat] = list(observation.log), observation.announcements
        assert observation.history == ((0, "go"),)
        return "a"

    match = facedown.new_match("told")
    match.play("go")
    answer(match.observation(0))
    match.play("b")
    assert logs[1] == (list(match.observation(1).own.log), ("Seat 0 is next", "Seat 1 is next"))


def test_where_the_search_finds_nothing_better_it_follows_the_policy():
    def toss(table):
        yield table.ask(0, "abcd")
        return [table.roll(2), 1.5]

    facedown.game(2)(toss).policy(lambda _observation: "c")
    assert answer(facedown.new_match("toss").observation(0), "expert").move == "c"


def test_without_a_policy_a_bot_still_goes_out_where_chance_does_not():
    def sets(table):
        deck = table.pile("deck", [suit + rank for suit in "CDHS" for rank in "A23456789TJQK"])
        hand, gone = table.pile("hand", seen_by=0), table.pile("gone", seen_by=0)
        deck.shuffle()
        deck.deal(hand, 7)
        while deck and len({card[1] for card in hand}) > 2:
            deck.deal(hand)
            hand.move((yield table.ask(0, hand)), gone)
        return [int(bool(deck))]

    def outs(bot):
        for seed in range(12):
            match = start(sets, 1, seed)
            while not match.over:
                match.play(answer(match.observation(0), bot, iterations=80).move)
            yield match.scores[0]

    assert sum(outs("random")) == 0
    assert sum(outs("expert")) >= 4


def test_a_bot_reads_a_partner_s_move_through_the_policy():
    def signal(table):
        deck, hand = table.pile("deck", "ABCD"), table.pile("hand", seen_by=0)
        deck.shuffle()
        [card] = deck.deal(hand)
        yield table.ask(0, "abcd")
        return [int((yield table.ask(1, "ABCD")) == card)]

    @facedown.game(2, sides=[0, 0])(signal).policy
    def tell(observation):
        return observation.pile("hand")[0].lower() if observation.seat == 0 else "A"

    match = facedown.new_match("signal")
    match.play("c")
    best = answer(match.observation(1), iterations=4000).candidates[0]
    # One move in seven is taken to be random.
    assert (best.move, best.value) == ("C", pytest.approx(0.85 + 0.15 / 4, abs=0.05))


def test_paired_draws_keep_their_true_chances():
    def draws(table):
        deck = table.pile("deck", "12345")
        ours, theirs = table.pile("ours"), table.pile("theirs")
        deck.shuffle()
        deck.deal(theirs, int((yield table.ask(0, "03"))))
        [first] = deck.deal(ours)
        ours.move_all(deck)
        deck.shuffle()
        return [int(deck.deal(ours) == [first])]

    found = answer(start(draws, 1).observation(0), iterations=6000).candidates
    assert [(c.move, c.value) for c in found] == [
        ("3", pytest.approx(1 / 2, abs=0.03)),
        ("0", pytest.approx(1 / 5, abs=0.03)),
    ]


@pytest.mark.parametrize("iterations", [2, 10, 40, 160])
def test_noise_seldom_overrules_a_sound_policy_and_the_values_agree_with_the_order(iterations):
    def odds(table):
        best = (yield table.ask(0, "abcdef")) == "c"
        # Rolls that only the other moves make keep the luck from cancelling.
        return [int([table.roll(10) for _ in range(2 - best)][-1] <= 4 + 2 * best), 0.5]

    facedown.game(2)(odds).policy(lambda _observation: "c")
    seen = facedown.new_match("odds").observation(0)
    answers = [answer(seen, iterations=iterations, seed=seed) for seed in range(100)]
    assert sum(found.move == "c" for found in answers) >= 95
    for found in answers:
        values = [c.value for c in found.candidates if c.HasField("value")]
        assert values == sorted(values, reverse=True)
