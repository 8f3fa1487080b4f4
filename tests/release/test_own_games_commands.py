"""The terminal and the commands, with a game that a user wrote."""

import json
import re
import sys

import pytest
from google.protobuf.json_format import MessageToJson

import facedown
from facedown.engine.loading import load_file

GAME = '''
import facedown

@facedown.game(seats=2, options={"stake": 1.5})
def guess(table, stake):
    """Hide a word, and guess the other's."""
    deck = table.pile("deck", ["A", "B", "C"])
    deck.shuffle()
    for seat in (0, 1):
        deck.deal(table.pile(f"hand {seat}", seen_by=seat))
    own = yield table.ask(0, ["Q", "show", "2", "Raise it", "\\x1b[2J"])
    yield table.ask(1, ["moon", "sun"], secret=True)
    yield table.ask(0, ["a", "b"])
    return [stake if own == "Raise it" else 0, -1]
'''
TELLER = """
import facedown
print("loading")

@facedown.game(seats=1, options={"words": "", "sizes": [1]})
def teller(table, words, sizes):
    table.pile("hand", ["Red Ace", "B"], seen_by=0)
    table.announce(f"{words!r} {sizes}")
    yield table.ask(0, ["go", "stay"])
    return [0]
"""


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr("facedown.engine.registry._registered", {})
    (tmp_path / "guess.py").write_text(GAME)
    return tmp_path / "guess.py"


@pytest.mark.parametrize(
    ("typed", "move", "score"),
    [("q", "Q", 0), ("SHOW", "show", 0), ("2", "2", 0), ("raise  IT", "Raise it", 2.5)],
)
def test_play_tells_the_story_and_keeps_its_secrets(run, file, typed, move, score):
    flags = ["--load", file, "--iterations", 20, "--rule", "stake=2.5"]
    result = run("play", "guess", *flags, stdin=f"help\nhint\n{typed}\nb\n".encode())
    assert (result.code, result.err) == (0, "")
    assert result.out.count("Hide a word") == 2
    assert "  Deck: " in result.out
    assert f"You: {move}\nSeat 1: a secret choice\n" in result.out
    assert result.out.count("deck is shuffled") == 1
    assert f"You win. Final score {score}, -1\n" in result.out
    assert not any(hidden in result.out for hidden in ("moon", "sun", "\x1b"))


def test_move_reads_its_observation_and_rules(run, file):
    load_file(file)
    seen = MessageToJson(facedown.new_match("guess", seed=1).observation(0)).encode()
    flags = ["-", "--load", file, "--iterations", 200, "--json"]
    answer = json.loads(run("move", *flags, "--rule", "stake=-5", stdin=seen).out)
    assert {c["move"] for c in answer["candidates"] if not c["value"]} == {"Raise it"}


@pytest.mark.parametrize(
    ("flag", "told"),
    [
        ("words=a, b.Ｃ", "'a, b.Ｃ' [1]"),
        ("sizes=2, 3", "'' [2, 3]"),
        ("sizes=[4]", "'' [4]"),
        ("sizes=[]", "'' []"),
    ],
)
def test_a_rule_is_read_as_its_option_needs_and_replay_tells_it(run, file, flag, told):
    file.write_text(TELLER)
    record, load = file.with_name("record.json"), ["--load", file]
    flags = ["--rule", flag, "--iterations=9", "--save", record]
    assert run("play", "teller", *load, *flags, stdin=b"go\n").code == 0
    replayed = run("replay", record, *load)
    assert f"      {told}\n   1  seat 0  go            holding Red Ace, B\n" in replayed.out
    assert (".0" not in replayed.out, replayed.err) == (True, "loading\n")


def test_a_file_may_set_up_games_that_another_defines(run, file, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    file.with_name("guessing_rules.py").write_text(re.sub("@.*", "", GAME))
    file.write_text(
        "import facedown, guessing_rules\n"
        "facedown.game(seats=2, options={'stake': 1})(guessing_rules.guess)"
    )
    file.with_name("again.py").write_text(f"import runpy\nrunpy.run_path({str(file)!r})")
    flags = ["--deals=1", "--jobs=1", "--json", "--out", file.with_name("out")]
    load = ["--load", file.with_name("again.py"), "--load", file]
    assert json.loads(run("tournament", "guess", "random", "random", *load, *flags).out)["deals"]


def test_a_review_cannot_steer_the_terminal(run, file):
    file.write_text(GAME.replace("Raise it", r"Raise\x1b"))
    load_file(file)
    match = facedown.new_match("guess", seed=1, rules={"stake": -2})
    for move in ("Raise\x1b", "sun", "a"):
        match.play(move)
    record = json.dumps(match.record()).encode()
    assert r"Raise\x1b" in run("review", "-", "--iterations=200", stdin=record).out


def test_advise_refuses_it_clearly(run, file):
    assert "only a built-in game" in run("advise", "guess", "--load", file).err
