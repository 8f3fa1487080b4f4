"""The terminal, `replay` and `review`, with a user's game of several rounds."""

import io
import json
import re

import pytest
from rich.console import Console

import facedown
from facedown._terminal.language import phrases_for
from facedown._terminal.match import TerminalMatch
from facedown._terminal.narrator import Narrator
from facedown.base.phrases import speaking
from facedown.engine.loading import load_file
from facedown.engine.registry import GAMES
from facedown.v1.bot_service_pb2 import Bot, GetMoveResponse
from tests.release.test_play import Sitting

GAME = """
import facedown

@facedown.game(seats=2, options={"hands": 3, "coda": False}, goal="score", lowest_wins=True)
def fines(table, hands, coda):
    if hands > 9:
        raise facedown.InvalidArgumentError("nine are enough", "hands")
    for number in range(hands):
        yield from table.round(one, number)
        table.roll(6)
    if coda:
        yield table.ask(0, ["bow"])
    return table.scores

def one(table, number):
    deck = table.pile("deck", "ABCDEFGHIJKLMNOPQRST")
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in (0, 1)]
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, 10)
    table.announce(f"Deal {number}")
    table.note("pot", 3)
    table.note("bid", [1, 2], seat=1)
    move = yield table.ask(0, ["cheap", "dear"], prompt="Choose a fine")
    hands[1].show()
    table.score(0, 10.125 if move == "cheap" else 20.1, "a fine")
    table.announce(f"Paid {number}")

fines.policy(lambda observation: observation.moves[0])
"""
TOLD = [f"{what} {number}" for number in range(3) for what in ("Deal", "Paid")]


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setattr("facedown.engine.registry._registered", {})
    (tmp_path / "fines.py").write_text(GAME)
    load_file(tmp_path / "fines.py")
    return tmp_path / "fines.py"


@pytest.mark.parametrize("coda", [False, True])
def test_every_round_is_told_once(coda):
    text = Sitting("fines", *["dear"] * 3, "bow", rules={"coda": coda}).text
    assert re.findall(r"^(?:Deal|Paid) \d$", text, re.M) == TOLD
    assert text.count("+20.1 for you: a fine\n") == text.count("A die of 6") == 3
    assert re.findall(r"^Round (\d) is over$", text, re.M) == ["1", "2", "3"]
    assert re.search(r"3 +\+20.1 +\+0\nTotal +60.3 +0\n\nYou lose.* 60.3-0\n$", text)


def test_a_position_has_the_scores_the_notes_and_the_prompt():
    match = facedown.new_match("fines", seed=1)
    match.play("cheap")
    own, other = (facedown.describe(match.observation(seat)).text.split("\n") for seat in (0, 1))
    assert own[0] == "Score: 10.125 for you, 0 for seat 1"
    assert own[-3:] == ["pot: 3", "bid (seat 1): 1, 2", "Choose a fine"]
    assert other[-1] == "bid (you): 1, 2"


def test_a_round_waits_with_the_hands_that_were_shown():
    screen, screens = io.StringIO(), {}

    def ask(prompt):
        screens.setdefault(prompt, screen.getvalue())
        return "cheap"

    match, console = facedown.new_match("fines", seed=1), Console(file=screen, width=80)
    assert TerminalMatch(match, 0, Bot(name="random"), waits=True, console=console, ask=ask).play()
    paused = screens["Press Enter for the next round> "].split("Round 1 is over")[1]
    assert re.findall(r"^hand (\d):(?: [A-T]){10}$", paused, re.M) == ["0", "1"]
    assert "Deal 1" not in paused


def test_only_the_author_s_words_stay_english():
    with speaking(phrases_for(GAMES["fines"], "ja")):
        text = Sitting("fines", "hint", "dear", "scores").text
    others = set(re.findall("[a-z]{2,}", text.lower())) - set(re.findall("[a-z]+", GAME.lower()))
    assert others == {"greedy", "hint", "help", "quit"}


def test_values_are_plain_scores_and_a_dear_move_is_a_mistake(run):
    sitting = Sitting("fines", "hint", "dear", rules={"hands": 1})
    assert re.search(r"lowest is best\):\n  cheap +10.1[23].*\n  dear +20.10", sitting.text)
    record = json.dumps(sitting.match.record()).encode()
    assert re.search(
        r"dear +~?20.10 +cheap +~?10.1[23] +9.9\d ± \d", run("review", "-", stdin=record).out
    )
    few = run("review", "-", "--iterations=2", stdin=record).out
    assert few == "Too few playouts to judge 1 of the 1 choices: raise --iterations.\n"


def test_a_hint_without_values_says_why():
    answer = GetMoveResponse(move="a", candidates=[{"move": "a"}], fallback="No deal fits")
    assert list(Narrator(0, (0, 1), "winning chance", None).hint(answer)) == [
        "No move could be valued. Without a search: a",
        "  No deal fits",
    ]


@pytest.mark.parametrize("moves", [2, 3])
def test_replay_tells_each_round_in_full(run, tmp_path, moves):
    match = facedown.new_match("fines", seed=1)
    for _ in range(moves):
        match.play("cheap")
    (tmp_path / "record.json").write_text(json.dumps(match.record()))
    out = run("replay", tmp_path / "record.json").out
    assert re.findall(r"(?:Deal|Paid) \d", out) == TOLD[: 2 * moves + 1]
    assert out.count("+10.125 for seat 0: a fine") == moves


def test_a_refused_option_is_named_with_the_rules_own_words(run):
    result = run("play", "fines", "--rule", "hands=10")
    assert result.code == 2
    assert "rules.hands: nine are enough" in result.err
    assert "fines.py" not in result.err
