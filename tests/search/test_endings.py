"""No bot that thinks makes a mistake that a player could prove."""

from collections import Counter
from functools import partial

import pytest

import facedown
from facedown.engine.tricks.view import TrickView
from facedown.search.driver import think
from facedown.search.tricks.deals import Deals
from facedown.v1 import bot_service_pb2 as pb
from tests.engine.playing import every_setup, positions, read_cases, view_of
from tests.search.solving import endings, is_open, late_choices, outclassed

SOLVERS = ["strong", "expert"]
LAST_ROUND = {"targetScore": 1}


def share_of_the_win(state, seat):
    """Of the seat's side. A match that goes on is even."""
    winners = state.winners() or range(state.players)
    return (seat in winners) * (state.players // len(state.scores)) / len(winners)


def answer(position, bot, seed=1, iterations=2000):
    settings = pb.Bot(name=bot, iterations=iterations, seed=seed)
    return think(view_of(position), settings, value_forced=True)


@pytest.mark.parametrize("case", read_cases("sense.jsonl"), ids=lambda case: case["fault"])
def test_known_blunders_are_gone(case):
    for seed in (case["seed"], *range(30)):
        assert answer(case["observation"], case["bot"], seed).move in case["right"]


@every_setup
def test_the_solver_visits_each_deal_that_fits_once(game, rules):
    for view in map(view_of, positions(game, rules, seed=2)[-14:]):
        if isinstance(view, TrickView) and view.info_set.sampler.deals < 3000:
            deals = list(Deals(view.info_set))
            assert len(deals) == len(set(deals)) == view.info_set.sampler.deals
            assert set(view.info_set.sample_hands(1, 500)) <= set(deals)


FOUR = LAST_ROUND | {"tie": "TIE_DEFENDERS"}


@pytest.mark.parametrize(
    ("game", "rules", "cards", "seeds", "most_deals"),
    [
        ("hasp", FOUR, 2, 200, 90),
        ("hasp", FOUR, 3, 200, 12),
        ("hasp", LAST_ROUND | {"players": 2}, 3, 150, 12),
        ("spades", {"rounds": 1}, 2, 150, 12),
    ],
)
def test_no_outclassed_move_is_played_and_a_certain_win_is_worth_1(
    game, rules, cards, seeds, most_deals
):
    seen, few = Counter(), 1 if cards == 2 else 20
    for ending in endings(game, rules, range(seeds), cards, most_deals):
        seat = ending.seat
        worths = ending.worths(partial(share_of_the_win, seat=seat), {seat, seat ^ 2})
        wins = {move for move, values in worths.items() if min(values) == 1}
        seen.update(outclassed=bool(outclassed(worths)), wins=bool(wins))
        for bot in SOLVERS:
            found = answer(ending.position, bot)
            assert found.move not in outclassed(worths), ending.position
            if wins:
                assert found.candidates[0].value == 1
                assert all(c.value < 1 for c in found.candidates if c.move not in wins)
        for tiny in (pb.Bot(iterations=few, seed=1), pb.Bot(iterations=999, threads=64, seed=1)):
            assert think(view_of(ending.position), tiny).move not in outclassed(worths)
        if wins:
            assert answer(ending.position, "expert").stopped_by == pb.STOPPED_BY_PROOF
    assert seen["outclassed"] >= 3
    assert seen["wins"]


@pytest.mark.parametrize(
    ("game", "rules", "result"),
    [
        ("hasp", LAST_ROUND | {"players": 3}, share_of_the_win),
        ("oh_hell", {"players": 3, "tricks": 17}, lambda state, seat: state.scores[seat]),
        ("hearts", {"rounds": 1, "passing": False}, share_of_the_win),
    ],
)
def test_a_seat_alone_takes_what_no_other_play_could_better(game, rules, result):
    checked = 0
    for ending in endings(game, rules, range(80), cards=2, most_deals=30):
        if checked == 5:
            break
        ours = partial(result, seat=ending.seat)
        worst, best = ending.worths(ours, {ending.seat}), ending.worths(ours, range(4))
        bad = outclassed({move: worst[move] + best[move] for move in worst})
        checked += bool(bad)
        for bot in SOLVERS:
            assert answer(ending.position, bot).move not in bad, ending.position
    assert checked >= 3


CERTAIN_WINS = [case for case in read_cases("sense.jsonl") if "certain" in case["fault"]]


@pytest.mark.parametrize("threads", [1, 4])
def test_a_proof_ends_the_search_with_the_same_answer_whatever_the_budget(threads):
    position = CERTAIN_WINS[0]["observation"]
    timed = facedown.best_move(position, time_ms=60_000, threads=threads, seed=1)
    counted = facedown.best_move(position, iterations=10**8, threads=threads, seed=1)
    assert timed.stopped_by == counted.stopped_by == pb.STOPPED_BY_PROOF
    assert timed.candidates == counted.candidates
    assert timed.iterations < 400 * threads
    assert timed.candidates[0].standard_error == 0


@pytest.mark.parametrize("case", read_cases("sense.jsonl")[:5], ids=lambda case: case["fault"])
def test_ismcts_does_not_take_nearly_certain_for_certain(case):
    assert answer(case["observation"], "ismcts", iterations=300_000).move in case["right"]


def test_a_round_that_is_already_won_is_worth_1_at_once():
    decided = [v for v in late_choices("hasp", LAST_ROUND, range(60), 3) if not is_open(v)]
    decided = [view for view in decided if max(view.position.calls) < 3]
    for view in decided:
        found = answer(view.describe().observation, "expert")
        won = view.position.points[view.seat % 2] > view.position.points[1 - view.seat % 2]
        assert {candidate.value for candidate in found.candidates} == {won}
        assert found.stopped_by == pb.STOPPED_BY_PROOF
    assert len(decided) >= 4


def basketball_at(attacks_done, phase, lead):
    for position in positions("basketball", {}, seed=3):
        seen = position["basketball"]
        if len(seen.get("discards", [])) == attacks_done and view_of(position).phase == phase:
            scores = [90, 90]
            scores[seen["seat"]] += lead
            tokens = {"blockTokens": [2, 2], "substituted": False}
            return {"basketball": seen | {"scores": scores} | tokens}
    raise AssertionError("the game has no such turn")


@pytest.mark.parametrize("bot", SOLVERS)
@pytest.mark.parametrize(("attacks_done", "lead"), [(26, 10), (28, 7), (29, 4), (31, 1), (33, 1)])
def test_basketball_knows_a_lead_that_cannot_be_closed(bot, attacks_done, lead):
    position = basketball_at(attacks_done, "attack", lead)
    assert answer(position, bot).candidates[0].value == 1
    assert answer(position, "expert", iterations=10**6).stopped_by == pb.STOPPED_BY_PROOF


def test_basketball_does_not_call_a_lead_certain_too_early():
    assert answer(basketball_at(26, "attack", 0), "expert").stopped_by == pb.STOPPED_BY_ITERATIONS
