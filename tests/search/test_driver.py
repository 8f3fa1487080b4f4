"""Budgets, seeds, threads, pauses and limits of one search."""

import threading
import time

import pytest

import facedown
from facedown.search.bots import BOTS
from facedown.search.driver import Search
from facedown.search.ismcts import Ismcts
from facedown.v1 import bot_service_pb2 as pb
from tests.engine.playing import VARIANTS, every_game, every_setup, positions, view_of

SEARCHERS = ["ismcts", "expert"]
LEVELS = ["beginner", "casual", "strong"]


def with_choice(game, rules=None, seed=1):
    found = positions(game, rules or VARIANTS[game][0], seed)
    return [position for position in found if len(facedown.legal_moves(position)) > 1]


def untimed(answer):
    answer.ClearField("elapsed_ms")
    return answer


@every_setup
@pytest.mark.parametrize("bot", BOTS)
def test_an_answer_ranks_every_legal_move(game, rules, bot):
    for position in with_choice(game, rules)[::9]:
        answer = facedown.best_move(position, bot, iterations=20, seed=1)
        assert sorted(c.move for c in answer.candidates) == facedown.legal_moves(position)
        assert answer.move == answer.candidates[0].move
        if bot not in ("random", "greedy", "instinct"):
            assert sum(c.visits for c in answer.candidates) == answer.iterations == 20
            least = -1 if rules.get("scoring") == "penalty" else 0
            assert all(c.HasField("value") and least <= c.value <= 1 for c in answer.candidates)
            assert answer.stopped_by == pb.STOPPED_BY_ITERATIONS
        else:
            assert not any(c.HasField("value") for c in answer.candidates)
            assert answer.stopped_by == pb.STOPPED_BY_NO_SEARCH


@every_game
@pytest.mark.parametrize("bot", SEARCHERS)
@pytest.mark.parametrize("threads", [1, 3])
def test_neither_cores_nor_pauses_change_an_answer(game, bot, threads):
    view = view_of(with_choice(game)[3])
    settings = pb.Bot(name=bot, iterations=1000, threads=threads, seed=5)
    whole, sliced = Search(view, settings), Search(view, settings)
    assert whole.run(cores=3)
    slices = 1
    while not sliced.run(cores=1, pause_at=0):
        sliced.answer()
        slices += 1
    assert slices > 3
    assert untimed(sliced.answer()) == untimed(whole.answer())


@pytest.mark.parametrize("bot", SEARCHERS)
def test_the_seed_that_comes_back_repeats_the_answer(bot):
    position = with_choice("hasp")[3]
    first, second = (facedown.best_move(position, bot, iterations=500) for _ in range(2))
    assert first.seed != second.seed
    assert first.seed < 2**53
    assert first.candidates != second.candidates
    again = facedown.best_move(position, bot, iterations=500, seed=first.seed)
    assert untimed(again) == untimed(first)


@pytest.mark.parametrize("bot", SEARCHERS)
def test_a_budget_smaller_than_the_choice_still_lists_every_move(bot):
    position = with_choice("oh_hell")[0]
    answer = facedown.best_move(position, bot, iterations=3, threads=2, seed=1)
    assert len(answer.candidates) == 8
    assert answer.iterations == sum(c.visits for c in answer.candidates) == 3
    assert [c.HasField("value") for c in answer.candidates] == [
        c.visits > 0 for c in answer.candidates
    ]


@pytest.mark.parametrize("bot", SEARCHERS)
def test_workers_that_got_no_turn_have_no_say(bot):
    view = view_of(with_choice("hasp")[3])
    crowded, alone = (Search(view, pb.Bot(name=bot, threads=n, seed=1)) for n in (8, 1))
    for search in (crowded, alone):
        assert search.run(cores=1, deadline=0)
    assert crowded.answer().candidates == alone.answer().candidates


def test_with_no_settings_the_expert_takes_its_default_time():
    position = with_choice("hasp")[3]
    answer = facedown.best_move(position, seed=1)
    assert answer.stopped_by == pb.STOPPED_BY_TIME
    assert answer.elapsed_ms >= 100
    same = facedown.best_move(position, "expert", iterations=answer.iterations, seed=1)
    assert same.candidates == answer.candidates


def test_with_both_budgets_the_first_one_ends_the_search():
    position = with_choice("hasp")[3]
    answer = facedown.best_move(position, iterations=10, time_ms=60_000)
    assert answer.stopped_by == pb.STOPPED_BY_ITERATIONS
    answer = facedown.best_move(position, iterations=10**8, time_ms=1)
    assert answer.stopped_by == pb.STOPPED_BY_TIME


@pytest.mark.parametrize("bot", SEARCHERS)
def test_another_thread_can_cancel_a_search(bot):
    cancel = facedown.Cancel()
    threading.Timer(0.02, cancel.set).start()
    position = with_choice("hasp")[3]
    answer = facedown.best_move(position, bot, iterations=10**8, threads=2, cancel=cancel)
    assert answer.stopped_by == pb.STOPPED_BY_CANCELLED
    assert 0 < answer.iterations < 10**8


def test_a_deadline_that_has_passed_still_gives_a_searched_move():
    search = Search(view_of(with_choice("basketball")[3]), pb.Bot(time_ms=60_000))
    assert search.run(deadline=time.monotonic() - 1)
    assert search.answer().stopped_by == pb.STOPPED_BY_DEADLINE
    assert search.answer().candidates[0].visits > 0


@pytest.mark.parametrize("bot", SEARCHERS)
def test_a_forced_move_is_searched_only_for_analysis(bot):
    position = positions("oh_hell", {}, 1)[-4]
    answer = facedown.best_move(position, bot, time_ms=60_000)
    assert (answer.stopped_by, answer.iterations) == (pb.STOPPED_BY_FORCED, 0)
    search = Search(view_of(position), pb.Bot(name=bot, iterations=50), value_forced=True)
    search.run()
    assert search.answer().candidates[0].visits == 50


@every_game
@pytest.mark.parametrize("level", LEVELS)
def test_a_level_plays_the_same_however_much_it_is_given(game, level):
    position = with_choice(game)[3]
    plain = facedown.best_move(position, level, seed=2)
    rich = facedown.best_move(position, level, seed=2, time_ms=60_000, iterations=10**7, threads=4)
    assert plain.stopped_by == pb.STOPPED_BY_ITERATIONS
    assert untimed(rich) == untimed(plain)


@every_game
def test_a_tree_at_its_cap_goes_on_without_growing(game):
    info_set = view_of(with_choice(game)[1]).info_set
    capped, free = Ismcts(info_set, 1, 50_000), Ismcts(info_set, 1, 1 << 28)
    for worker in (capped, free):
        worker.run(40_000, 1e9, facedown.Cancel())
        assert sum(estimate.visits for estimate in worker.estimates()) == 40_000
    assert 45_000 < capped.tree.bytes_used <= 50_000
    assert free.tree.bytes_used > 500_000


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"bot": "grandmaster"}, "bot.name"),
        ({"iterations": 0}, "bot.iterations"),
        ({"iterations": 10**8 + 1}, "bot.iterations"),
        ({"time_ms": -1}, "bot.timeMs"),
        ({"time_ms": 60_001}, "bot.timeMs"),
        ({"threads": 65}, "bot.threads"),
        ({"seed": -1}, "bot.seed"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, field):
    with pytest.raises(facedown.InvalidArgumentError) as refusal:
        facedown.best_move(with_choice("hasp")[0], **settings)
    assert refusal.value.field == field


def test_one_seed_does_not_make_random_repeat_one_choice():
    bids = {
        facedown.best_move(positions("oh_hell", {}, n)[0], "random", seed=1).move
        for n in range(120)
    }
    assert len(bids) == 8


@every_game
@pytest.mark.parametrize("bot", SEARCHERS)
def test_many_threads_do_not_split_a_small_budget_too_thin(game, bot):
    position = max(with_choice(game), key=lambda position: len(facedown.legal_moves(position)))
    answer = facedown.best_move(position, bot, iterations=128, threads=64, seed=1)
    assert all(c.visits and c.HasField("value") for c in answer.candidates)
