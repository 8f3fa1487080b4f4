"""What a game is played for, and what a bot takes the scores between rounds to be worth."""

import pytest

import facedown
from tests.own.helpers import forget_games, start  # noqa: F401


def test_rules_that_keep_their_own_count_are_played_to_the_end():
    def pick(table):
        return int((yield table.ask(0, "01")))

    def private(table):
        first = yield from table.round(pick)
        yield from table.round(pick)
        return [first, 0.5]

    best = facedown.best_move(start(private, 2).observation(0), iterations=40).candidates[0]
    assert (best.move, best.value) == ("1", 1)


def test_a_lead_is_worth_less_when_many_rounds_are_left():
    def toss(table):
        yield table.ask(0, "ab")
        table.score(table.roll(2) - 1, 1)

    def race(table, rounds):
        table.score(0, 2)
        for _ in range(rounds):
            yield from table.round(toss)
        return table.scores

    def value(rounds):
        seen = facedown.new_match("race", rules={"rounds": rounds}).observation(0)
        return facedown.best_move(seen, iterations=600, seed=1).candidates[0].value

    facedown.game(2, options={"rounds": 1})(race)
    # The true chances are 1, 0.81 and 0.65.
    assert [value(1), value(5), value(25)] == pytest.approx([1, 0.81, 0.65], abs=0.06)


def gamble(table):
    """A sure point, or one chance in four of nine."""
    safe = (yield table.ask(0, ["safe", "risk"])) == "safe"
    table.score(0, 1 if safe else 9 * (table.roll(4) == 1))
    return [table.scores[0], 0.5][: len(table.scores)]


@pytest.mark.parametrize("bot", ["ismcts", "expert"])
@pytest.mark.parametrize(
    ("declared", "move", "value"),
    [
        ({}, "safe", 1),
        ({"goal": "score"}, "risk", 2.25),
        ({"sides": [0, 0]}, "risk", 2.25),
        ({"lowest_wins": True}, "risk", 0.75),
        ({"lowest_wins": True, "goal": "score"}, "safe", -1),
    ],
)
def test_a_bot_plays_for_the_goal_and_values_its_moves_by_it(bot, declared, move, value):
    seen = start(gamble, 2, **declared).observation(0)
    best = facedown.best_move(seen, bot, iterations=12_000, seed=1).candidates[0]
    assert (best.move, best.value) == (move, pytest.approx(value, rel=0.1))


def test_a_match_that_ends_is_valued_on_the_scale_of_one_that_goes_on():
    def hand(table):
        table.score(0, int((yield table.ask(0, ["5", "-20"]))))

    def stacks(table):
        while abs(table.scores[0]) < 20:
            yield from table.round(hand)
        return [100 + table.scores[0]]

    found = facedown.best_move(start(stacks, 1).observation(0), iterations=40).candidates
    assert [(c.move, c.value) for c in found] == [("5", 105), ("-20", 80)]


@pytest.mark.parametrize("bot", ["ismcts", "expert"])
@pytest.mark.parametrize("seats", [1, 2, 3])
def test_points_are_avoided_if_the_rules_return_them_as_penalties(bot, seats):
    def hand(table):
        for seat in range(seats):
            table.score(seat, int((yield table.ask(seat, ["1", "6"]))) + table.roll(3))

    def forfeits(table):
        while max(table.scores) < 30:
            yield from table.round(hand)
        return [100 - points for points in table.scores]

    seen = start(forfeits, seats).observation(0)
    for seed in range(3):
        best, other = facedown.best_move(seen, bot, iterations=300, seed=seed).candidates
        assert best.move == "1"
        assert best.value > other.value


def test_points_are_not_taken_for_penalties_where_the_results_of_rounds_decide():
    def hand(table):
        got = []
        for seat in range(2):
            got.append(int((yield table.ask(seat, ["1", "6"]))) + table.roll(8))
            table.score(seat, got[seat])
        return int(got[1] > got[0])

    def first_to_five(table):
        wins = [0, 0]
        while max(wins) < 5:
            wins[(yield from table.round(hand))] += 1
        return wins

    seen = start(first_to_five, 2).observation(0)
    moves = {facedown.best_move(seen, iterations=100, seed=seed).move for seed in range(200)}
    assert moves == {"6"}


def test_the_lowest_score_may_win():
    match = start(gamble, 2, lowest_wins=True)
    match.play("safe")
    assert match.winners == list(facedown.describe(match.observation(0)).winners) == [1]
