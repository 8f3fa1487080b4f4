"""Luck has the mean 0, and taking it out leaves the same estimate with less variance."""

import csv
import random
import statistics

import pytest

import facedown
from facedown.arena import run_tournament
from facedown.arena.luck import WithoutLuck
from facedown.engine.match import restore
from facedown.engine.registry import GAMES
from tests.arena.helpers import SHORT


@pytest.mark.parametrize(
    ("game", "rules", "cards"),
    [
        *[("hasp", {"players": players}, 7) for players in (2, 3, 4)],
        *[("hearts", {"passing": passing}, 13) for passing in (True, False)],
        ("spades", {}, 13),
        ("oh_hell", {"players": 5, "schedule": [4, 3]}, 4),
    ],
)
def test_a_deal_s_luck_sums_to_nothing_over_deals_that_are_as_likely(game, rules, cards):
    first = facedown.new_match(game, seed=1, rules=rules)
    record, dealt, lucks = first.record(), cards * first.seats, []
    order = record["chance"]["deal/0"]
    for _ in range(first.seats):
        order[:dealt] = order[cards:dealt] + order[:cards]
        match = restore(record)
        match.play(match.legal_moves()[0])
        lucks.append(GAMES[game].luck(match.record()))
    for side in zip(*lucks, strict=True):
        assert max(side) > 0.001
        assert sum(side) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("game", "rules"), [("basketball", {"freeThrow": [0.4, 0.9]}), ("hasp", {"targetScore": 2})]
)
def test_luck_has_the_mean_0_between_any_players_and_goes_with_winning(game, rules):
    lucks, wins, choices = [], [], random.Random(1)
    for seed in range(400):
        match = facedown.new_match(game, seed=seed, rules=rules)
        while not match.over:
            moves = [move for move in match.legal_moves() if not move.endswith((":all", ":none"))]
            moves = moves or match.legal_moves()
            match.play(choices.choice(moves) if match.turn % 2 else moves[0])
        lucks.append(GAMES[game].luck(match.record())[0])
        wins.append(float(0 in match.winners))
    assert abs(statistics.fmean(lucks)) < 3 * statistics.stdev(lucks) / len(lucks) ** 0.5
    assert statistics.correlation(lucks, wins) > 0.3


@pytest.mark.parametrize("foresight", [1, -1, 0])
def test_the_interval_holds_the_truth_however_well_luck_is_judged(foresight):
    draw, held, ratios, runs = random.Random(1), 0, [], 400
    for _ in range(runs):
        estimator = WithoutLuck()
        for _ in range(100):
            luck = draw.uniform(-0.4, 0.4)
            share = statistics.fmean(draw.random() < 0.55 + luck for _ in range(4))
            judged = foresight * luck or draw.uniform(-0.4, 0.4)
            estimator.add({0: [0], 1: [1]}, [judged, -judged])
            estimator.close_deal({("win", 0): share, ("win", 1): 1 - share, ("ahead", 0, 1): share})
        [pair] = estimator.results("AB", [(0, 1)])["pairs"]
        held += pair["ahead"]["low"] <= 0.55 <= pair["ahead"]["high"]
        ratios.append(pair["varianceRatio"])
    assert 0.925 <= held / runs <= 0.98
    assert statistics.fmean(ratios) < (0.65 if foresight else 1.08)


def test_a_tournament_reports_it_and_it_agrees_with_the_plain_result(cli, tmp_path):
    bots = ["strong:iterations=8", "greedy"]
    results = run_tournament("basketball", bots, deals=60, seed=0, jobs=1, out=tmp_path)
    plain, [pair] = results["pairs"][0]["ahead"], results["withoutLuck"]["pairs"]
    assert plain["low"] < pair["ahead"]["value"] < plain["high"]
    assert pair["varianceRatio"] < 0.7
    assert pair["ahead"]["high"] - pair["ahead"]["low"] < plain["high"] - plain["low"]
    shown = f"{pair['ahead']['value']:.1%}"
    assert shown in cli("tournament", "basketball", *bots, "--deals=60", "--seed=0", "--out=.")[1]
    assert shown in (tmp_path / "report.html").read_text()
    with (tmp_path / "standings.csv").open() as file:
        rates = {line["name"]: line["winRateWithoutLuck"] for line in csv.DictReader(file)}
    assert float(rates[bots[0]]) == pair["ahead"]["value"]


def test_a_match_of_one_deal_has_no_luck_left_to_take_out():
    results = run_tournament("oh_hell", ["greedy", "random"], deals=2, seed=0, rules=SHORT, jobs=1)
    assert results["withoutLuck"] is None
