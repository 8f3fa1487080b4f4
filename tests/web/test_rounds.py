"""Hearts, Spades, and Oh Hell over several rounds."""

import re

import pytest

from tests.web.ending import NAMES, finish
from tests.web.visitor import expect

# Of Hearts for three: seat 0 takes every point from `greedy` by playing high.
MOON_SEED = 18


def highest(moves):
    return max(moves, key=lambda move: ("23456789TJQKA".find(move[-1]), move))


def check_the_sheet(visitor, match):
    rows = visitor.page.eval_on_selector_all(
        ".sheet tbody tr",
        "rows => rows.map((row) => [...row.cells].slice(1).map((td) => +td.firstChild.data))",
    )
    assert len(rows) == match.round + 1
    assert [sum(column) for column in zip(*rows, strict=True)] == list(match.scores)
    assert visitor.page.locator(".sheet tfoot td").all_inner_texts() == list(map(str, match.scores))


def test_hearts(visit):
    visitor = visit("hearts", width=844, height=390).deal(rounds=2, jackOfDiamonds=True)
    match = finish(visitor)
    assert match.rules.hearts.jack_of_diamonds
    check_the_sheet(visitor, match)
    log = "\n".join(visitor.log())
    assert re.findall(r"You passed .* to (\w+)", log) == ["Bolt"] * 3 + ["Dot"] * 3
    assert re.findall(r"(\w+) passed you", log) == ["Dot", "Bolt"]
    assert visitor.page.inner_text(".target").split() == ["Ends", "at", "100"]
    stages = ["before the first trick"] * 3 + [f"trick {number}" for number in range(1, 14)]
    titles = visitor.page.locator(".chart title").all_text_contents()
    assert [title.partition(":")[0] for title in titles] == [
        f"Round {number}, {stage}" for number in (1, 2) for stage in stages
    ]


@pytest.mark.firefox
def test_the_hint_for_a_pass_marks_three_cards_and_follows_the_picks(visit):
    visitor = visit("hearts", width=320, height=568).deal()
    page, moves = visitor.page, visitor.offered()
    page.click("[data-key=hint]")
    advised, *rest = sorted(visitor.starred())
    assert len(rest) == 2
    visitor.play(advised)
    assert visitor.starred() == set(rest)

    own = next(move for move in moves if move not in (advised, *rest))
    visitor.play(own)
    [last] = visitor.starred()
    asked = visitor.last_call("GetMove")
    assert asked["request"]["observation"]["hearts"]["passed"] == [advised[5:], own[5:]]
    assert last == asked["answer"]["move"]
    expect(page.locator(".ranking li")).to_have_count(11)
    assert visitor.layout_faults() == []

    visitor.play(last)
    page.click("[data-key=confirm]")
    visitor.offered()
    assert visitor.own_moves() == [advised, own, last]


def test_nothing_is_passed_until_three_cards_are_confirmed(visit):
    visitor = visit("hearts", width=320).deal()
    page = visitor.page
    first, second, third, fourth, fifth = visitor.offered()[:5]
    confirm = page.get_by_role("button", name="Pass to Bolt")
    for move in (first, second, second, third):
        visitor.play(move)
    expect(confirm).to_be_disabled()
    # One card too many takes the place of the first.
    for move in (fourth, fifth):
        visitor.play(move)
    expect(page.get_by_role("button", pressed=True)).to_have_count(3)
    assert visitor.own_moves() == []

    confirm.dblclick()
    visitor.offered()
    assert visitor.own_moves() == [third, fourth, fifth]
    expect(page.locator(".hand [aria-label$='just received']")).to_have_count(3)


def test_a_pass_that_was_cut_short_can_be_finished(visit):
    visitor = visit("hearts").deal()
    first, *others = visitor.offered()
    visitor.call("PlayMove", seatToken=visitor.keys["seatTokens"][0], turn=1, move=first)
    expect(visitor.page.locator(".prompt")).to_have_text("Choose 2 cards to pass.")
    assert visitor.offered() == others
    assert len(visitor.decide(others, max)) == 2
    assert visitor.offered()[0].startswith("play:")


def test_spades(visit):
    visitor = visit("spades", width=320, height=568).deal(
        rounds=1, floorScore=-300, nilTricksHelp=False
    )
    match = finish(visitor, min)
    rules = match.rules.spades
    assert (rules.floor_score, rules.nil_tricks_help, rules.spades_must_break) == (
        -300,
        False,
        True,
    )
    assert "You bid nil." in visitor.log()
    assert visitor.page.locator(".score b").all_inner_texts() == list(map(str, match.scores))
    check_the_sheet(visitor, match)
    for team, score in zip(("Your team: ", "Their team: "), match.scores, strict=True):
        [account] = [line for line in visitor.log() if line.startswith(team)]
        assert sum(map(int, re.findall(r"[+-]\d+", account))) == score


def test_hearts_for_five(visit):
    visitor = visit("hearts", width=320, height=568).deal(players=5, rounds=1, moon="MOON_SUBTRACT")
    match = finish(visitor)
    assert (match.seats, match.record()["rules"]["moon"]) == (5, "MOON_SUBTRACT")
    check_the_sheet(visitor, match)


def test_the_shooter_chooses_how_a_moon_scores(visit):
    visitor = visit("hearts", width=320, height=568)
    visitor.set(seed=MOON_SEED)
    visitor.deal(players=3, rounds=1, moon="MOON_CHOOSE", passing=False)
    match = finish(visitor, highest)
    assert (match.moves[-1], match.scores) == ((0, "moon:subtract"), [-26, 0, 0])
    log = visitor.log()
    assert log[log.index("You shot the moon!") + 1] == "You took 26 off."


def test_spades_with_jokers_a_blind_nil_and_an_exchange(visit):
    visitor = visit("spades", width=320, height=568)
    visitor.page.click("[data-key=house-rules]")
    house = {"trumps": "TRUMPS_JOKERS_DEUCE", "nilPass": 2, "blindNil": True, "minimumContract": 4}
    visitor.deal(rounds=2, floorScore=-999, **house)
    assert visitor.layout_faults() == []
    # A bid of 9 fails, and leaves the side far enough behind.
    match = finish(visitor, lambda moves: "blind:nil" if "blind:nil" in moves else max(moves))
    assert house.items() <= match.record()["rules"].items()
    check_the_sheet(visitor, match)
    log = "\n".join(visitor.log())
    assert "You bid blind nil!" in log
    passes = sum(seat == 0 and move.startswith("pass:") for seat, move in match.moves)
    assert len(re.findall("You passed .* to Chip", log)) == passes > 0
    assert len(re.findall("Chip passed you .* and ", log)) == passes / 2
    assert log.count("played Big Joker") == 2


def test_spades_for_three_drops_the_rules_that_need_four(visit):
    visitor = visit("spades", width=320, height=568)
    visitor.page.click("[data-key=house-rules]")
    visitor.fill_in(trumps="TRUMPS_JOKERS", nilPass=1, bagLimit=3)
    match = finish(visitor.deal(players=3, rounds=1))
    rules = match.record()["rules"]
    assert (match.sides, rules["bagLimit"], rules.keys() & {"trumps", "nilPass"}) == (
        (0, 1, 2),
        3,
        set(),
    )
    check_the_sheet(visitor, match)


def test_oh_hell_with_a_schedule(visit):
    options = {"schedule": "both", "scoring": "SCORING_PENALTY", "hook": False, "noTrumps": True}
    visitor = visit("oh_hell", width=320).deal(players=7, tricks=2, **options)
    match = finish(visitor)
    assert visitor.asked_for["rules"]["ohHell"] == options | {"players": 7, "schedule": [2, 1, 2]}
    check_the_sheet(visitor, match)
    assert visitor.page.locator(".sheet thead th").all_inner_texts()[1:] == NAMES
    expect(visitor.page.locator(".chart .level").last).to_have_text("100%")
