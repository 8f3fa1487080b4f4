"""A function entrant's settings, and the processes that it starts."""

import json
import sys
from ast import literal_eval
from functools import partial

import numpy as np
import psutil
import pytest

import facedown
from facedown.arena import run_tournament
from facedown.arena.copies import MOST_COPIES
from facedown.arena.settings import read_settings
from tests.arena import bots
from tests.arena.helpers import BOTS, COMMAND, SHORT, is_gone, records, wait_until

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans on")


def entrant(bot):
    return read_settings(game="hasp", bots=[bot, "greedy"]).entrants[0]


@pytest.mark.parametrize(
    ("typed", "settings"),
    [
        (":c=1.5,Depth=3", {"c": 1.5, "Depth": 3}),
        ("?c=.5&max-depth=-3", {"c": 0.5, "max_depth": -3}),
        (": fast = True , slow=none,", {"fast": True, "slow": None}),
        ('：c＝１．５，label＝"ａ，=b"', {"c": 1.5, "label": "ａ，=b"}),
        (':w=[1, 2],by={"a": 1},n="7"', {"w": [1, 2], "by": {"a": 1}, "n": "7"}),
        (
            ":file=C:/nets/a.pt,style=3d,blank=",
            {"file": "C:/nets/a.pt", "style": "3d", "blank": ""},
        ),
    ],
)
def test_settings_in_a_name(typed, settings):
    found = entrant(f"C:\\bots\\mine.py:play{typed}")
    assert (found.target, found.options) == ("C:\\bots\\mine.py:play", settings)
    assert entrant(found.spec) == found


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("mine:play:c=1,c=2", r"bots\[0\].c: is given twice"),
        ("mine:play:c=1,2", "KEY=VALUE"),
        ("mine:play:c=[1,", "c: must be JSON"),
        (partial(bots.nth, 1), "keywords only"),
        (partial(bots.nth, place=object()), "place: must be a number, text"),
        (partial(bots.nth, place="x" * 5000), "place: is longer than"),
        (partial(lambda observation: ""), "top level"),
        ({"name": "a"}, "needs the key bot"),
        ({"bot": "mine:play", "settings": 3}, "settings: must be a table"),
        ({"bot": "greedy", "depth": 3}, "'depth' is not a setting"),
    ],
)
def test_bad_settings_are_refused(bot, message):
    with pytest.raises(facedown.InvalidArgumentError, match=message):
        entrant(bot)


def test_a_table_gives_settings_to_any_kind_of_entrant():
    assert entrant({"bot": "ismcts", "iterations": 5}) == entrant("ismcts:iterations=5")
    assert entrant({"bot": "grpc://a:1", "settings": {"bot": "b"}}) == entrant("grpc://a:1?bot=b")


def test_a_name_a_file_and_a_partial_reach_the_function_alike(cli, tmp_path):
    (tmp_path / "t.toml").write_text(f"""
        game = "oh_hell"
        bots = ['{BOTS}:nth:Backwards=true', {{bot = '{BOTS}:nth', name = "b", place = 1}}]
    """)
    assert (
        cli(
            "tournament",
            "t.toml",
            "--deals=1",
            "--seed=0",
            "--rule=tricks=3",
            "--out=a",
            "--jobs=1",
        )[0]
        == 0
    )
    entrants = [partial(bots.nth, backwards=True), partial(bots.nth, place=np.int64(1))]
    results = run_tournament("oh_hell", entrants, deals=1, seed=0, rules=SHORT, jobs=1, out="b")
    assert [*results["timings"]] == ["nth:backwards=true", "nth:place=1"]
    filed, called = records(tmp_path / "a"), records(tmp_path / "b")
    assert [each["moves"] for each in filed] == [each["moves"] for each in called]
    seat, opening = called[0]["moves"][0]
    assert opening == ("bid:1" if seat % 2 else "bid:3")


def test_a_setting_that_the_function_lacks_is_refused_before_any_match():
    with pytest.raises(facedown.InvalidArgumentError, match="did you mean place"):
        run_tournament("oh_hell", [f"{BOTS}:nth:plaice=1", "greedy"], jobs=1)


REMEMBERS = """
import facedown

def play(observation, log):
    from memory import hands
    seen = observation.oh_hell
    if len(seen.moves) < len(facedown.describe(observation).scores):
        hands.append([seen.turned_up, seen.seat, *seen.hand])
        with open(log, "a") as file:
            print(repr(hands), file=file)
    return facedown.legal_moves(observation)[0]
"""


@pytest.mark.parametrize(
    ("bot", "players"), [("mine.py:play", 3), ("mine:play", 4), ("mine:play", 5)]
)
def test_a_function_that_remembers_knows_one_hand_of_a_deal(tmp_path, monkeypatch, bot, players):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(REMEMBERS)
    (tmp_path / "memory.py").write_text("hands = []\n")
    entrants, rules = [f"{bot}:log=log", "greedy"], SHORT | {"players": players}
    results = run_tournament("oh_hell", entrants, deals=3, seed=0, rules=rules, jobs=1)
    memories = [literal_eval(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert results["faults"] == []
    assert len({hands[-1][0] for hands in memories}) == 3
    assert all(len({hand[0] for hand in hands}) == len(hands) for hands in memories)
    # Copies serve again in later deals, and only so many are kept.
    assert 0 < sum(len(hands) == 3 for hands in memories) <= MOST_COPIES


def test_an_edit_during_a_run_reaches_no_copy(tmp_path):
    (file := tmp_path / "mine.py").write_text(
        "import facedown\ndef play(seen):\n    open(__file__, 'w').write('1 / 0')\n"
        "    return facedown.legal_moves(seen)[0]\n"
    )
    results = run_tournament("oh_hell", [f"{file}:play", "greedy"], deals=1, rules=SHORT, jobs=1)
    assert results["faults"] == []


@on_linux
@pytest.mark.parametrize("then", ["first", "dies"])
def test_what_a_function_starts_is_gone_when_the_tournament_returns(tmp_path, then):
    breeder = partial(bots.breeds, log=str(tmp_path / "log"), then=then)
    run_tournament(
        "oh_hell", [breeder, "greedy"], deals=1, seed=0, rules=SHORT, jobs=1, move_timeout_ms=60_000
    )
    assert not psutil.pid_exists(int((tmp_path / "log").read_text()))


@on_linux
def test_what_a_hung_function_starts_is_gone_after_kill_9(tmp_path):
    log = tmp_path / "log"
    breeder = f"{BOTS}:breeds:log={json.dumps(str(log))},then=holds_the_gil"
    arguments = ["tournament", "oh_hell", breeder, "greedy", "--jobs=1", "--move-timeout-ms=600000"]
    with psutil.Popen([*COMMAND, *arguments], cwd=tmp_path) as run:
        try:
            wait_until(lambda: log.exists() and log.read_text())
            family = [psutil.Process(int(log.read_text())), *run.children(recursive=True)]
        finally:
            run.kill()
    wait_until(lambda: all(map(is_gone, family)), 60)
