"""Simulated matches between bots of known strength go through the real tally."""

import json
import math
import random
from collections import Counter

import numpy as np
import pytest
from scipy.special import expit

from facedown.arena.ratings import ELO_PER_LOGIT
from facedown.arena.settings import SprtBounds, read_settings
from facedown.arena.sprt import Sprt
from facedown.arena.tally import Tally


def settings_for(bots, deals, **more):
    return read_settings(
        game="basketball", bots=dict.fromkeys(bots, "random"), deals=deals, **{"seed": 0} | more
    )


def tally_up(settings, scores_for, forfeits=()):
    tally = Tally(settings)
    for deal in range(settings.deals):
        for seating in settings.schedule.lineups(0, deal):
            scores = scores_for(deal, *seating.entrants)
            names = [settings.entrants[entrant].name for entrant in seating.entrants]
            entry = {"match": tally.matches, "entrants": names, "sides": [0, 1], "timings": {}}
            entry["faults"] = [{"bot": name, "kind": "crash", "detail": ""} for name in forfeits]
            winners = [seat for seat in (0, 1) if scores[seat] == max(scores)]
            tally.add({"tournament": entry, "scores": scores, "winners": winners, "over": True})
    return tally.results()


def logistic(luck):
    chance = luck.random()
    return math.log(chance / (1 - chance))


@pytest.mark.parametrize(
    ("elos", "gauntlet", "shared_luck"),
    [
        ((40, -40), False, 0.0),
        ((40, -40), False, 0.7),
        ((90, 0, -30, -60), False, 0.7),
        ((60, 0, -60), True, 0.3),
    ],
)
def test_intervals_cover_the_truth_about_95_times_in_100(elos, gauntlet, shared_luck):
    """A margin is the gap in strength plus logistic luck, which is often the deal's own."""
    runs, deals, luck = 300 // (len(elos) - 1), 50, random.Random(1)
    strengths = np.array(elos) / ELO_PER_LOGIT
    settings = settings_for("ABCD"[: len(elos)], deals, gauntlet=gauntlet)
    covered, asked = Counter(), Counter()

    def check(measure, interval, truth):
        asked[measure] += 1
        covered[measure] += interval["low"] <= truth <= interval["high"]

    for _ in range(runs):
        cards = [logistic(luck) if luck.random() < shared_luck else None for _ in range(deals)]

        def scores_for(deal, first, second, cards=cards):
            margin = strengths[first] - strengths[second] + (cards[deal] or logistic(luck))
            return [10 * margin, -10 * margin]

        results = tally_up(settings, scores_for)
        for row in results["standings"]:
            own = "ABCD".index(row["name"])
            met = [sum(group) - own for group in settings.schedule.groups() if own in group]
            gaps = strengths[own] - strengths[met]
            check("elo", row["elo"], elos[own])
            check("win rate", row["winRate"], expit(gaps).mean())
            check("score", row["score"], 10 * gaps.mean())
        for pair in results["pairs"]:
            gap = strengths["ABCD".index(pair["first"])] - strengths["ABCD".index(pair["second"])]
            check("ahead", pair["ahead"], expit(gap))
            check("lead", pair["scoreDifference"], 20 * gap)
            check("elo gap", pair["eloDifference"], gap * ELO_PER_LOGIT)
    coverage = {measure: covered[measure] / asked[measure] for measure in asked}
    assert all(0.92 <= share <= 0.985 for share in coverage.values()), coverage


@pytest.mark.parametrize("deals", [1, 2, 10, 300])
@pytest.mark.parametrize("bots", ["AB", "ABCDEF"])
@pytest.mark.parametrize("sweep", [True, False])
def test_a_sweep_or_a_dead_heat_has_a_finite_interval_with_width(deals, bots, sweep):
    results = tally_up(
        settings_for(bots, deals), lambda _, a, b: [int(a < b), int(b < a)] if sweep else [1, 0]
    )
    json.dumps(results, allow_nan=False)
    for entry in results["standings"] + results["pairs"]:
        for key in entry.keys() - {"faults"}:
            if isinstance(interval := entry[key], dict):
                assert interval["low"] <= interval["value"] <= interval["high"]
                assert interval["high"] - interval["low"] > 0.5 / deals
    if sweep:
        assert "".join(row["name"] for row in results["standings"]) == bots


def test_the_path_of_a_long_sprt_is_thinned_evenly_and_ends_at_its_ratio():
    test, ratios = Sprt(SprtBounds(0, 1, 1e-6, 1e-6)), [0.0]
    for deal in range(1201):
        test.add(deal % 3 / 2)
        ratios.append(test.llr)
    assert test.path() == [{"deals": n, "llr": ratios[n]} for n in [*range(0, 1201, 4), 1201]]


def test_a_sweep_is_as_sure_as_one_toss_a_deal_and_no_surer():
    results = tally_up(settings_for("AB", 100), lambda _, a, b: [b, a])
    assert results["standings"][0]["winRate"] == pytest.approx(
        {"value": 1, "low": 0.963, "high": 1}, abs=0.002
    )


def test_a_forfeit_loses_whatever_the_score_and_is_not_counted_as_a_loss():
    winner, loser = tally_up(settings_for("AB", 3), lambda _, a, b: [b, a], "A")["standings"]
    assert (winner["name"], winner["wins"]) == ("B", 6)
    assert (loser["forfeits"], loser["losses"], loser["winRate"]["value"]) == (6, 0, 0)
    both = tally_up(settings_for("AB", 3), lambda _, a, b: [b, a], "AB")
    assert [row["winRate"]["value"] for row in both["standings"]] == [0, 0]
    assert both["pairs"][0]["ahead"]["value"] == 0.5


@pytest.mark.parametrize("split_by_cards", [0.0, 0.6])
@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (80, "H0")])
def test_the_sprt_keeps_its_error_rates(elo, wrong, split_by_cards):
    runs, luck, errors = 400, random.Random(2), 0
    chance = 0.5 + (float(expit(elo / ELO_PER_LOGIT)) - 0.5) / (1 - split_by_cards)
    for _ in range(runs):
        test = Sprt(SprtBounds(0, 80, 0.05, 0.05))
        while not test.accepted:
            wins = (luck.random() < chance) + (luck.random() < chance)
            test.add(0.5 if luck.random() < split_by_cards else wins / 2)
        errors += test.accepted == wrong
    assert 0.015 <= errors / runs <= 0.07


def test_where_the_lowest_score_wins_it_is_also_ahead():
    settings = read_settings(game="hearts", bots=dict.fromkeys("ABCD", "random"), deals=1, seed=0)
    tally = Tally(settings)
    for lineup in settings.schedule.lineups(0, 0):
        entry = {"entrants": settings.seated(lineup), "sides": [0, 1, 2, 3], "faults": []}
        scores = [10 * entrant for entrant in lineup.entrants]
        result = {"scores": scores, "winners": [scores.index(0)], "over": True}
        tally.add({"tournament": entry | {"timings": {}}} | result)
    results = tally.results()
    assert [row["name"] for row in results["standings"]] == [*"ABCD"]
    assert all(pair["ahead"]["value"] == 1 for pair in results["pairs"])
    assert all(pair["scoreDifference"]["value"] < 0 for pair in results["pairs"])
