"""Games of each shape in which training could learn the wrong thing without a word."""

import math
from statistics import fmean

import pytest

import facedown
from facedown.engine.registry import GAMES, complete_rules
from facedown.training.authored.gauge import gauge
from tests.own.helpers import forget_games  # noqa: F401
from tests.own.training import practised

CARDS = [suit + rank for suit in "SHDC" for rank in "23456789"]


def learned(rules, decisions=20_000, **declared):
    """The model, and its mean score or how often it is ahead of chance."""
    facedown.game(**{"seats": 1} | declared)(rules)
    model, game = practised(rules.__name__, decisions), GAMES[rules.__name__]
    setup = game.definition.setup(complete_rules(game, {}))
    results = gauge(model, setup, None, 1, math.inf, 200)
    return model, fmean(result[0] if setup.plays_for_score else result for result in results)


def guess(table, answer, points=1):
    table.score(0, points * ((yield table.ask(0, ["left", "right"])) == answer))


@pytest.mark.parametrize("when", ["before the match", "before each round", "in the last round"])
def test_a_solution_heeds_what_was_settled_outside_its_round(when):
    def toss(table):
        return ["left", "right"][table.roll(2) - 1]

    def guess_and_toss(table, answer):
        yield from guess(table, answer)
        return toss(table) if when == "in the last round" else answer

    def signposts(table):
        answer = toss(table) if when == "before the match" else "left"
        for _ in range(4):
            answer = toss(table) if when == "before each round" else answer
            answer = yield from table.round(guess_and_toss, answer)
        return table.scores

    model, score = learned(signposts, version=when)
    assert model.solution is not None
    assert score > 3.9


def test_a_solution_heeds_the_order_of_the_cards():
    def higher(table):
        deck, row = table.pile("deck", "2345"), table.pile("row", seen_by=facedown.EVERYONE)
        deck.shuffle()
        deck.deal(row, 2)
        place = int((yield table.ask(0, ["0", "1"])))
        return [int(row[place] > row[1 - place])]

    assert learned(higher)[1] > 0.97


def test_a_choice_between_rounds_is_judged_by_what_it_buys():
    def shop(table):
        for _ in range(3):
            buys = (yield table.ask(0, ["buy", "pass"])) == "buy"
            table.score(0, -buys)
            yield from table.round(guess, "left", 1 + 4 * buys)
        return table.scores

    assert learned(shop)[1] > 11


def test_a_round_that_only_gives_a_result_is_judged_with_the_next():
    def auction(table):
        return int((yield table.ask(0, ["1", "2", "3"])))

    def contracts(table):
        for _ in range(3):
            stake = yield from table.round(auction)
            yield from table.round(guess, "left", stake)
        return table.scores

    assert learned(contracts)[1] > 8.5


def test_a_round_that_only_good_play_makes_long_is_not_taken_for_small():
    def maze(table):
        for turn in range(40):
            if (yield table.ask(0, list("abcd"))) in "cd":
                return [turn]
        return [40]

    model, score = learned(maze)
    assert model.solution is None
    assert score > 35


@pytest.mark.parametrize("returned", ["negated", "one for the winner"])
def test_points_that_the_final_scores_count_against_are_avoided(returned):
    def forfeit(table):
        for seat in (0, 1):
            table.score(seat, int((yield table.ask(seat, ["0", "1", "5"]))))

    def forfeits(table):
        for _ in range(4):
            yield from table.round(forfeit)
        scores = table.scores
        return [-score if returned == "negated" else int(score == min(scores)) for score in scores]

    assert learned(forfeits, seats=2, version=returned)[1] > 0.9


def test_rounds_count_even_if_the_first_look_never_saw_them_score():
    def tightrope(table):
        for _ in range(25):
            if (yield table.ask(0, ["step", "jump", "dance"])) != "step":
                return
        table.score(0, 1)

    def circus(table):
        for _ in range(5):
            yield from table.round(tightrope)
        return table.scores

    model, score = learned(circus, 60_000)
    assert not practised("circus", 1).header.habits.by_rounds
    assert model.header.habits.by_rounds
    assert score > 4.5


def test_without_rounds_the_piles_of_earlier_hands_are_not_taken_for_the_new_ones():
    def longest_suit(table):
        for _ in range(8):
            deck, hand = table.pile("deck", CARDS), table.pile("hand", seen_by=0)
            deck.shuffle()
            deck.deal(hand, 4)
            suit = yield table.ask(0, list("SHDC"))
            held = [card[0] for card in hand]
            table.score(0, int(held.count(suit) == max(map(held.count, held))))
        return table.scores

    assert learned(longest_suit, 40_000)[1] > 7.7


def test_without_rounds_each_deal_teaches_by_the_list_that_the_rules_will_return():
    def marathon(table):
        deck, hand = table.pile("deck", CARDS), table.pile("hand", seen_by=0)
        scores = [0]
        # Aimless play never gets to the end.
        while scores[0] < 50:
            hand.move_all(deck)
            deck.shuffle()
            deck.deal(hand, 4)
            card = yield table.ask(0, hand)
            scores[0] += 1 if card[1] == max(held[1] for held in hand) else -2
        return scores

    assert learned(marathon)[1] == 50
