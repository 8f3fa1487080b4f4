from collections import Counter

import pytest

import facedown
from facedown.arena.director import Director
from facedown.arena.schedule import Schedule
from facedown.arena.settings import read_settings
from facedown.arena.tally import Tally
from facedown.engine import turns
from facedown.engine.match import restore
from facedown.engine.registry import GAMES

SETUPS = [
    (game.id, {"players": seats} if len(game.seat_counts) > 1 else {})
    for game in GAMES.values()
    for seats in game.seat_counts
]


@pytest.mark.parametrize("gauntlet", [False, True])
@pytest.mark.parametrize("entrants", [2, 3, 5, 8])
def test_everyone_holds_every_seat_equally_and_no_match_repeats(entrants, gauntlet):
    for game, rules in SETUPS:
        sides = facedown.new_match(game, rules=rules).sides
        schedule = Schedule(sides, entrants, gauntlet, False)
        for deal in range(3):
            lineups = schedule.lineups(1, deal)
            assert len(set(lineups)) == len(lineups) == schedule.matches_per_deal
            for group in schedule.groups():
                here = [seating.bots for seating in lineups if set(seating.bots) == set(group)]
                held = Counter(pair for bots in here for pair in enumerate(bots))
                assert len(held) == len(sides) * len(group)
                assert len(set(held.values())) == 1
            assert not gauntlet or all(0 in seating.bots for seating in lineups)


@pytest.mark.parametrize(
    ("sides", "partnered", "expected"),
    [
        ((0, 1, 0, 1), False, {"ABAB", "BABA"}),
        ((0, 1, 2, 3), False, {"ABAB", "BABA"}),
        ((0, 1, 2), False, {"ABA", "BAA", "AAB", "BAB", "ABB", "BBA"}),
        ((0, 1, 0, 1), True, {"ABPP", "BAPP", "PPAB", "PPBA"}),
    ],
)
def test_two_bots_fill_the_seats_in_turn(sides, partnered, expected):
    lineups = Schedule(sides, 2, False, partnered).lineups(0, 0)
    assert {"".join("ABP"[bot] for bot in seating.bots) for seating in lineups} == expected


def test_no_bot_always_follows_the_same_one():
    schedule = Schedule((0, 1, 2), 3, False, False)
    lineups = Counter(seating.bots for deal in range(200) for seating in schedule.lineups(0, deal))
    assert len(lineups) == 6
    assert min(lineups.values()) > 75


@pytest.mark.parametrize(("game", "rules"), SETUPS)
def test_a_deal_has_the_same_luck_in_every_seating(game, rules):
    settings = read_settings(game=game, rules=rules, bots=["greedy", "random"], seed=0, deals=2)
    per_deal, tally = settings.schedule.matches_per_deal, Tally(settings)
    played = [Director(settings).play(index) for index in range(settings.matches)]
    for record in played:
        assert restore(record).over
        tally.add(record)
    first, *others = played[:per_deal]
    deals = [event for event in first["chance"] if event.startswith("deal")]
    for other in others:
        assert other["moves"] != first["moves"]
        assert all(other["chance"].get(e, first["chance"][e]) == first["chance"][e] for e in deals)
    shuffle = next(event for event in deals if event != "dealer")
    assert played[-1]["chance"][shuffle] != first["chance"][shuffle]
    results = tally.results()
    assert sum(row["winRate"]["value"] for row in results["standings"]) == pytest.approx(1)
    scores = {row["name"]: row["score"]["value"] for row in results["standings"]}
    lead = results["pairs"][0]["scoreDifference"]["value"]
    assert lead == pytest.approx(scores["greedy"] - scores["random"])


def test_a_match_without_end_stops_and_is_judged_on_score(monkeypatch):
    monkeypatch.setattr(turns, "MAX_MOVES", 70)
    rules = {"targetScore": 100}
    settings = read_settings(game="hasp", rules=rules, bots=["greedy", "random"], seed=0, deals=1)
    tally = Tally(settings)
    for index in range(2):
        record = Director(settings).play(index)
        assert len(restore(record).moves) == 70
        assert not record["over"]
        tally.add(record)
    results = tally.results()
    assert results["stoppedAtMoveLimit"] == 2
    assert (results["standings"][0]["name"], results["standings"][0]["wins"]) == ("greedy", 2)
