"""Terminal play in Japanese, its help, and its score sheet."""

import io
import re
from string import Formatter

import pytest

import facedown
from facedown._terminal.language import phrases_for
from facedown.base.phrases import speaking
from facedown.engine.registry import BUILT_IN, GAMES
from tests.release.test_play import Sitting

SHORT = {
    "hasp": {"targetScore": 4},
    "hearts": {"rounds": 3},
    "spades": {"rounds": 2},
    "oh_hell": {"schedule": [13, 2]},
}
# What is typed stays as it is: commands, and the names of moves and of bots.
TYPED = r"\w+:\w+|\b(hint|show|scores|help|quit|greedy|exact|penalty|pass|minor|great|all|none)\b"


def fields(template):
    return {field for _, field, _, _ in Formatter().parse(template)} - {None}


@pytest.mark.parametrize("game", BUILT_IN)
def test_japanese_leaves_no_english_word_and_drops_no_field(game):
    phrases = phrases_for(GAMES[game], "ja")
    assert [key for key, text in phrases.items() if fields(key) != fields(text)] == []
    with speaking(phrases):
        whole = Sitting(game, rules=SHORT.get(game))
        whole.terminal.review()
        asked = Sitting(game, "help", "hint", "scores", "99", "99 98", "")
    assert "最終得点" in whole.text
    assert phrases[GAMES[game].how_to_play] in asked.text
    assert re.findall("[a-z]{2,}", re.sub(TYPED, "", whole.text + asked.text, flags=re.A)) == []
    assert facedown.describe(whole.match.observation(0)).text.isascii()


@pytest.mark.parametrize(
    ("game", "rules", "told"),
    [
        ("hearts", {"players": 3, "moon": "choose"}, ["17 cards", "across", "moon:subtract"]),
        ("hearts", {"players": 5, "moon": "subtract"}, ["C3 leads", "across", "scores -26"]),
        (
            "hearts",
            {"players": 3, "passing": False, "jackOfDiamonds": True}
            | {"queenBreaksHearts": False, "pointsOnFirstTrick": True},
            ["17 cards", "No cards are passed", "DJ", "SQ does not break", "first trick"],
        ),
        ("spades", {"nilTricksHelp": False, "spadesMustBreak": False}, ["only bags", "any time"]),
        ("spades", {"players": 3, "bagLimit": 0}, ["no C2", "no partners", "Bags never cost"]),
        (
            "spades",
            {"trumps": "jokers_deuce", "nilValue": 60, "blindNil": True, "nilPass": 2}
            | {"minimumContract": 4, "tenForTwoHundred": True, "bagLimit": 5, "floorScore": -999},
            [
                "XB",
                "S2 ranks",
                "loses 60",
                "see your cards",
                "passes 2",
                "up to 4",
                "200",
                "reach 5",
            ],
        ),
    ],
)
def test_the_house_rules_in_force_are_told_and_played_in_both_languages(game, rules, told):
    english = Sitting(game, "quit", rules=rules).text
    listed = english.partition("House rules:\n")[2].partition("Type a move")[0].splitlines()
    assert [words in line for words, line in zip(told, listed, strict=True)] == [True] * len(told)
    with speaking(phrases_for(GAMES[game], "ja")):
        sitting = Sitting(game, rules=rules | {"rounds": 4}, seed=1)
    assert sitting.finished
    assert re.findall("[a-z]{2,}", re.sub(TYPED, "", sitting.text, flags=re.A)) == []
    verbs = {move.partition(":")[0] for seat, move in sitting.match.moves if seat == 0}
    assert "nilPass" not in rules or {"blind", "pass"} <= verbs


@pytest.mark.parametrize(
    ("asked", "environment", "japanese"),
    [
        (None, {"LANG": "ja_JP.UTF-8"}, True),
        (None, {"LANG": "ja_JP.UTF-8", "LC_ALL": "C"}, False),
        (None, {"LANG": "fr_FR.UTF-8"}, False),
        ("en", {"LANGUAGE": "ja:en"}, False),
        ("ＪＡ-jp", {}, True),
    ],
)
def test_the_language_is_the_one_asked_for_or_the_system_s(
    monkeypatch, asked, environment, japanese
):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(variable, environment.get(variable, ""))
    assert bool(phrases_for(GAMES["hearts"], asked)) == japanese


def test_a_language_that_cannot_be_spoken_or_shown(monkeypatch):
    with pytest.raises(facedown.InvalidArgumentError, match="--language: must be en or ja"):
        phrases_for(GAMES["hearts"], "fr")
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    monkeypatch.setenv("LANGUAGE", "ja")
    assert phrases_for(GAMES["hearts"], None) == {}
    with pytest.raises(facedown.InvalidArgumentError, match="cannot be shown in cp1252"):
        phrases_for(GAMES["hearts"], "ja")


def test_the_last_score_sheet_has_each_round_and_adds_up():
    sitting = Sitting("spades", rules={"rounds": 3, "floorScore": -5000})
    heading, *rounds, total = sitting.text.split("\n\n")[-2].splitlines()
    assert re.split(" {3,}", heading) == ["Round", "You and seat 2", "Seat 1 and seat 3"]
    numbers, *sides = zip(*(map(int, line.split()) for line in rounds), strict=True)
    assert (numbers, list(map(sum, sides))) == ((1, 2, 3), sitting.match.scores)
    assert total.split() == ["Total", *map(str, sitting.match.scores)]


def test_help_says_how_to_play_and_a_suit_runs_from_low_to_high():
    text = Sitting("hearts", "help").text
    assert "each heart costs 1" in text
    assert "holds: C2 C7 C8 D4 DT H2 H3 H4 HJ HQ HK S7 S8" in text
    assert "10) pass:HQ  11) pass:HK" in text
