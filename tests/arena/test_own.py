"""Tournaments in games that users write, whose rules may be faulty."""

import json
import shutil
import sys

import pytest

import facedown
from facedown.arena import run_tournament
from facedown.arena.builds import difference
from facedown.arena.director import Director
from facedown.arena.settings import read_settings
from facedown.arena.tally import Tally
from facedown.arena.wording import notes
from facedown.engine import registry
from facedown.engine.loading import load_file
from facedown.errors import RulesError
from facedown.search import driver
from tests.arena.helpers import RULES, records, row

HIGHEST, LOWEST = f"high={RULES}:highest", f"low={RULES}:lowest"


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    load_file(shutil.copy(RULES, tmp_path))
    return tmp_path / RULES.name


def play(bots=("random", "random"), **options):
    return run_tournament("duel", bots, **{"deals": 6, "jobs": 1, "seed": 1} | options)


def line_of(code):
    return next(n for n, line in enumerate(RULES.read_text().splitlines(), 1) if code in line)


def test_a_file_s_game_is_played_recorded_and_replayed(cli, tmp_path):
    (tmp_path / "t.toml").write_text(f"""
        load = "{RULES.name}"
        game = "duel"
        bots = ["ismcts:iterations=30", '{LOWEST}']
        rules = {{fault = "<i>none</i>"}}
    """)
    registry._registered.clear()
    command = ["tournament", "t.toml", "--deals=20", "--seed=0", "--jobs=1", "--out=out", "--json"]
    results = json.loads(cli(*command, "--move-timeout-ms=60000")[1])
    assert (results["faults"], results["failures"]) == ([], [])
    assert results["standings"][1]["name"] == "low"
    assert 0 < results["pairs"][0]["scoreDifference"]["value"] < 0.5
    page = (tmp_path / "out/report.html").read_text()
    assert f"rules version {registry.GAMES['duel'].version}" in page
    assert "&lt;i&gt;none" in page
    assert "Verified 40 matches" in cli("replay", "out", "--all")[1]
    assert "won by seat" in cli("replay", "out", "--positions")[1]


@pytest.mark.parametrize(
    ("fault", "detail"),
    [
        ("raises", f"own_rules.py:{line_of('raise KeyError')}: it raised KeyError"),
        ("exits", "ended its process with exit code 3"),
        ("eats", f"own_rules.py:{line_of('bytearray')}: it raised MemoryError"),
        ("loops", f"own_rules.py:{line_of('while fails')}: it ran for 2 s without a move"),
    ],
)
def test_faulty_rules_fail_their_matches_and_the_rest_count(cli, tmp_path, fault, detail):
    if fault == "eats" and sys.platform != "linux":
        pytest.skip("memory is limited on Linux only")
    options = {"rules": {"fault": fault}, "move_timeout_ms": 1 if fault == "loops" else 60_000}
    results = play(deals=3, out=tmp_path / "out", **options)
    [failure] = results["failures"]
    assert failure["detail"].endswith(detail)
    assert (failure["count"], results["deals"], results["matches"]) == (2, 2, 6)
    assert row(results, "random")["matches"] == 4
    assert play(deals=3, out=tmp_path / "out", **options) == results
    assert detail in cli("replay", "out", f"--line={failure['firstMatch']}")[1]
    assert cli("replay", "out", "--all")[0] == 0


def test_rules_that_fail_in_a_search_are_not_the_bot_s_fault(tmp_path):
    with pytest.raises(RulesError, match=r"no deal was played to the end: .*KeyError"):
        play(["ismcts:iterations=9"] * 2, rules={"fault": "raises", "always": True}, out=tmp_path)
    assert all(record["moves"] == [] for record in records(tmp_path))


def test_changed_or_missing_rules_are_refused_by_a_worker_and_by_a_folder(file, tmp_path):
    settings = read_settings(game="duel", bots=["random", "random"])
    play(out=tmp_path / "out", deals=1)
    assert difference(settings) == ""
    file.write_text(file.read_text().replace("/ 10", "/ 5"))
    with pytest.raises(
        facedown.InvalidArgumentError, match=r"has version \S+ of duel, not version"
    ):
        difference(settings)
    load_file(file)
    with pytest.raises(facedown.FailedPreconditionError, match=r"rules\.version was"):
        play(out=tmp_path / "out", deals=2)
    file.unlink()
    with pytest.raises(facedown.InvalidArgumentError, match="cannot read"):
        difference(settings)


@pytest.mark.parametrize(("deals", "name"), [(1, "matches"), (2, "matches"), (2, "earlier-1")])
def test_a_folder_whose_matches_now_play_differently_is_refused(file, tmp_path, deals, name):
    def files():
        return {path.name: path.read_bytes() for path in out.iterdir()}

    out, pinned = tmp_path / "out", file.read_text().replace("seats=2", "seats=2, version='1'")
    file.write_text(pinned)
    load_file(file)
    play(out=out, deals=1)
    (out / "matches.jsonl").rename(out / f"{name}.jsonl")
    before = files()
    file.write_text(pinned.replace("/ 10", "/ 5"))
    load_file(file)
    with pytest.raises(facedown.FailedPreconditionError, match=r"as it did \(scores: .*Nothing"):
        play(out=out, deals=deals)
    assert files() == before
    file.write_text(pinned)
    load_file(file)
    assert play(out=out, deals=deals)["deals"] == deals


def test_a_changed_policy_makes_another_tournament(file, tmp_path):
    rules = file.read_text() + "\n@duel.policy\ndef pick(seen):\n    return seen.moves[0]\n"
    file.write_text(rules)
    load_file(file)
    settings = read_settings(game="duel", bots=["random", "random"])
    play(out=tmp_path / "out", deals=1)
    file.write_text(rules.replace("moves[0]", "moves[-1]"))
    with pytest.raises(facedown.InvalidArgumentError, match="another policy"):
        difference(settings)
    load_file(file)
    with pytest.raises(facedown.FailedPreconditionError, match="policy has changed"):
        play(out=tmp_path / "out", deals=1)


@pytest.mark.parametrize(("options", "lead"), [({}, 8), ({"partner": f"{RULES}:lowest"}, 4)])
def test_entrants_of_a_game_with_one_side_are_compared_by_score(options, lead):
    bots = [HIGHEST, LOWEST]
    results = run_tournament(
        "together", bots, deals=1, seed=0, jobs=1, move_timeout_ms=60_000, **options
    )
    [pair] = results["pairs"]
    assert (pair["ahead"]["value"], pair["scoreDifference"]["value"]) == (1, lead)


@pytest.mark.parametrize(("game", "lead"), [("golf", -4), ("frugal", -6)])
def test_where_the_lowest_score_wins_every_result_says_so(tmp_path, game, lead):
    options = {"deals": 500, "sprt": {"elo1": 200}, "move_timeout_ms": 60_000}
    results = run_tournament(game, [LOWEST, HIGHEST], jobs=1, out=tmp_path, **options)
    [pair], best = results["pairs"], results["standings"][0]
    assert (best["name"], best["winRate"]["value"], best["losses"]) == ("low", 1, 0)
    assert (pair["ahead"]["value"], pair["scoreDifference"]["value"]) == (1, lead)
    assert pair["eloDifference"]["value"] > 0
    assert results["sprt"]["accepted"] == "H1"
    page = (tmp_path / "report.html").read_text()
    assert "The lowest score wins" in page
    assert ("plays each deal alone" in page) == (game == "frugal")


def test_moves_that_no_search_chose_are_counted_and_are_no_faults(monkeypatch):
    settings = read_settings(game="golf", bots=["ismcts:iterations=9", "random"], deals=2)
    # As when the time is up before a deal has been played out.
    monkeypatch.setattr(driver, "rank", lambda view, workers: [])
    director, tally = Director(settings), Tally(settings)
    for index in range(settings.matches):
        tally.add(director.play(index))
    results = tally.results()
    assert (results["fallbacks"], results["faults"]) == ({"ismcts:iterations=9": 4}, [])
    assert "ismcts:iterations=9: 4 of 4 moves" in notes(results)[0]
