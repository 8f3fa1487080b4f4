import csv
import json

import pytest

import facedown
from facedown.arena import run_tournament
from facedown.arena.config import read_file
from facedown.arena.settings import read_settings
from facedown.search.skills import BotSpec
from tests.arena.helpers import BOTS, SHORT, records
from tests.support import REPOSITORY, require_chromium, require_module

FILE = """\
game = "oh_hell"
bots = ["ismcts:iterations=20,time_ms=900", "greedy"]
deals = 2
gauntlet = true  # the first against the rest

[rules]
tricks = 3

[sprt]
elo1 = 30
"""
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
AWKWARD_NAMES = ["<script>alert(1)</script>", "[bold]x[/red]", "=1+1", "花子"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("finished")
    bots = dict(zip(AWKWARD_NAMES, ["greedy", "random"] * 2, strict=True))
    run_tournament("oh_hell", bots, deals=3, seed=0, rules=SHORT, jobs=1, out=out)
    return out


def settings_from(path, data):
    path.write_bytes(data)
    return read_settings(**{"seed": 0} | read_file(path)).to_json()


@pytest.mark.parametrize(
    "data",
    [
        FILE.encode("utf-8-sig"),
        FILE.replace("\n", "\r\n").encode("utf-16"),
        FILE.encode("utf-16-be"),
        FILE.replace("\n", "\r").encode(),
        FILE.upper().encode(),
        FILE.title().replace("Time_Ms", "timeMs").encode(),
        FILE.translate(FULL_WIDTH).encode(),
        FILE.replace('"oh_hell"', "“Oh Hell”").encode(),
    ],
    ids=["bom", "utf-16", "no bom", "cr", "upper", "title", "full-width", "curly"],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    assert settings_from(tmp_path / "a", data) == settings_from(tmp_path / "b", FILE.encode())


def test_flags_override_a_file_and_the_same_command_resumes(cli, tmp_path):
    (tmp_path / "t.toml").write_text(FILE)
    command = ["tournament", "t.toml", "--rule", "TRICKS=2", "--players=3", "--elo0=5", "--json"]
    code, out, _ = cli(*command)
    settings = json.loads(out)["settings"]
    assert (code, settings["rules"], settings["deals"]) == (0, {"players": 3, "tricks": 2}, 2)
    assert (settings["sprt"]["elo0"], settings["sprt"]["elo1"]) == (5, 30)
    _, again, err = cli(*command)
    assert again == out
    assert "12 matches are already recorded in tournaments" in err


@pytest.mark.parametrize(
    ("game", "flags", "rules"),
    [
        ("hasp", ["cardValues.b5=9", "card_values.G1=1"], {"cardValues": {"B5": 9, "G1": 1}}),
        ("basketball", ["freeThrow=0.5,0.8"], {"freeThrow": [0.5, 0.8]}),
    ],
)
def test_rule_flags_reach_the_matches(cli, tmp_path, game, flags, rules):
    flags = [f"--rule={flag}" for flag in flags]
    assert (
        cli("tournament", game, "greedy", "random", "--deals=1", "--seed=0", "--out=.", *flags)[0]
        == 0
    )
    assert records(tmp_path)[0]["rules"].items() >= rules.items()


def test_the_example_file_runs_and_prints_tables(cli):
    code, out, _ = cli(
        "tournament", REPOSITORY / "examples/tournament.toml", "--deals=1", "--rule=targetScore=1"
    )
    assert code == 0
    assert "Hasp round robin: 1 deal, 12 matches, seed 1" in out
    assert "mine" in out
    assert "×" not in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("chess a b", "game: 'chess' is not a game"),
        ("hasp greedy", "bots: give a list of 2"),
        ("hasp greedy gredy", "bots[1]: 'gredy' is not a bot"),
        ("hasp greedy ismcts:iteration=5", "did you mean iterations?"),
        ("hasp greedy ismcts:iterations=0", "bots[1].iterations: must be"),
        ("hasp greedy ismcts:1000", "KEY=VALUE"),
        ("hasp greedy grpc://nowhere", "grpc://HOST:PORT"),
        ("hasp greedy openspiel:iterations=9,time_ms=9", "not both"),
        ("hasp greedy openspiel", "bots[1]: OpenSpiel has no Hasp"),
        ("hasp greedy random --deals=0", "deals: must be"),
        ("hasp greedy random --jobs=0", "jobs: must be"),
        ("hasp greedy random --seed=-1", "seed: must be"),
        ("hasp greedy random --rule=player=3", "did you mean players?"),
        ("hasp greedy random --players=5", "players: must be 2 or 3 or 4"),
        ("hasp greedy random --players=3 --rule=Players=2", "not both"),
        ("hasp greedy random --players=3 --partner=greedy", "partner: needs a game"),
        ("hasp greedy random random --sprt", "sprt: compares two bots"),
        ("hasp greedy random --sprt --elo1=-5", "sprt.elo1: must be above elo0"),
        ("hasp greedy random --sprt --alpha=nan", "sprt.alpha: must be a number"),
        ("hasp greedy random --elo1=5", "without --sprt"),
        ("missing.toml", "missing.toml: cannot be read"),
    ],
)
def test_bad_flags_are_refused_with_the_cause(cli, tmp_path, arguments, message):
    code, out, err = cli("tournament", *arguments.split())
    assert (code, out, list(tmp_path.iterdir())) == (2, "", [])
    assert message in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game = ", "is not TOML"),
        ("deal = 3", "did you mean deals?"),
        ("", "game: is required"),
        ('rules = "targetScore=8"', "rules: must be a table"),
        ('game = "hasp"\nbots = "greedy"', "bots: give a list"),
        ('game = "hasp"\nbots = ["greedy", 3]', "bots[1]: must be text"),
        ('game = "hasp"\nbots = ["greedy", "random"]\ndeals = 1.5', "deals: must be a whole"),
        ('game = "hasp"\nbots = ["greedy", "random"]\nout = 1', "out: must be the path"),
        ("a = " + "[" * 20_000, "nested too deeply"),
        ("#" * 70_000, "larger than the limit"),
    ],
    ids=lambda value: value[-20:],
)
def test_bad_files_are_refused_with_the_cause(cli, tmp_path, text, message):
    (tmp_path / "t.toml").write_text(text)
    code, _, err = cli("tournament", "t.toml")
    assert code == 2
    assert message in err


def test_paths_in_a_file_may_start_from_the_home_folder(cli, tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    (home / "mine.py").write_bytes(BOTS.read_bytes())
    text = 'game = "oh_hell"\nbots = ["~/mine.py:first", "random"]\nout = "~/results"'
    (tmp_path / "t.toml").write_text(text)
    code, out, _ = cli("tournament", "t.toml", "--deals=1", "--seed=0", "--jobs=1", "--json")
    assert (code, len(records(home / "results"))) == (0, 2)
    assert json.loads(out)["settings"]["bots"][0]["source"]


def test_a_built_in_bot_that_does_not_play_the_game_is_named(monkeypatch):
    monkeypatch.setattr("facedown.search.bots.bots_of", lambda *_: {"random": BotSpec("", "")})
    with pytest.raises(facedown.InvalidArgumentError, match=r"^bots\[1\]: 'expert' does not play"):
        read_settings(game="hasp", bots=["random", "expert"])


def test_a_path_that_is_too_long_is_refused(cli):
    code, _, err = cli("tournament", "hasp", "greedy", "x" * 300 + ".py:play", "--jobs=1")
    assert code == 2
    assert "cannot be loaded" in err


def test_a_file_s_name_cannot_steer_the_terminal():
    settings = read_settings(game="hasp", bots=["a\x1b[2J.py:play", "greedy"])
    assert settings.entrants[0].name == "a [2J.py:play"


def test_an_absurd_count_of_iterations_is_ignored():
    bots = {"boaster": f"{BOTS}:boasts", "random": "random"}
    results = run_tournament("oh_hell", bots, deals=1, seed=0, rules=SHORT, jobs=1)
    assert (results["faults"], results["timings"]["boaster"]["iterationsPerMove"]) == ([], 0)


def test_names_stay_text_in_the_terminal_and_in_spreadsheets(cli, folder):
    assert (
        "[bold]x[/red]"
        in cli("tournament", "oh_hell", "[bold]x[/red]=greedy", "random", "--deals=1", "--seed=0")[
            1
        ]
    )
    with (folder / "standings.csv").open(encoding="utf-8-sig", newline="") as file:
        table = {line["name"]: line for line in csv.DictReader(file)}
    assert table.keys() == {*AWKWARD_NAMES, "'=1+1"} - {"=1+1"}
    standings = json.loads((folder / "results.json").read_text())["standings"]
    expected = next(row for row in standings if row["name"] == "花子")
    assert float(table["花子"]["winRateLow"]) == expected["winRate"]["low"]


def test_the_report_in_a_browser(folder):
    chromium = require_chromium()
    standings = json.loads((folder / "results.json").read_text())["standings"]
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with require_module("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        page, requests = browser.new_page(viewport={"width": 390, "height": 800}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((folder / "report.html").as_uri())
        names = page.locator("#standings tbody th").all_inner_texts()
        dots = [dot.bounding_box()["x"] for dot in page.locator("#ratings circle").all()]
        colours = page.locator("#cross td[style]").evaluate_all(
            "cells => cells.map(cell => getComputedStyle(cell).backgroundColor)"
        )
        width = page.evaluate("document.documentElement.scrollWidth")
        browser.close()
    assert names == [row["name"] for row in standings]
    assert dots == sorted(dots, reverse=True) != sorted(dots)
    assert len(colours) == 12
    assert len(set(colours)) > 2
    assert (len(requests), width) == (1, 390)


def test_replay_shows_and_verifies_a_tournament_s_match(cli, folder):
    code, out, _ = cli("replay", folder, "--line=2", "--positions")
    record = records(folder)[1]
    assert code == 0
    assert f"Seat 0: {record['tournament']['seats'][0]}" in out
    assert all(f"seat {seat}  {move}" in out for seat, move in record["moves"])
    assert "Verified 12 matches" in cli("replay", folder / "matches.jsonl", "--all")[1]
    assert "no record on line 13" in cli("replay", folder, "--line=13")[2]


@pytest.mark.parametrize("end", ["", "\n", "\0" * 9])
def test_a_torn_last_line_is_left_out_but_no_other(cli, folder, tmp_path, end):
    first, second, third, *_ = (folder / "matches.jsonl").read_text().splitlines(keepends=True)
    torn, file = third[: third.index("}") + 1] + end, tmp_path / "torn.jsonl"
    file.write_text(first + second + torn)
    code, out, err = cli("replay", file, "--all")
    assert (code, out[:18], err[:22]) == (0, "Verified 2 matches", "Line 3 was not written")
    file.write_text(first + torn)
    assert cli("review", file, "--iterations=1")[0] == 0
    file.write_text(f"{first}{torn}\n{second}")
    code, _, err = cli("replay", file, "--all")
    assert (code, "line 2: the input is not JSON" in err) == (2, True)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("game", ["hasp", "basketball"])
def test_replay_takes_a_plain_record(cli, tmp_path, game, indent):
    match = facedown.new_match(game, seed=1)
    while not match.over:
        match.play(match.legal_moves()[0])
    (tmp_path / "r.json").write_text(json.dumps(match.record(), indent=indent), "utf-16")
    code, out, _ = cli("replay", "r.json")
    assert code == 0
    assert f"won by seat {match.winners[0]}" in out


@pytest.mark.parametrize("field", ["scores", "moves"])
def test_replay_finds_a_doctored_record(cli, folder, tmp_path, field):
    lines = records(folder)
    lines[4][field] = lines[4][field][::-1] if field == "moves" else [99] * 4
    (tmp_path / "r.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    code, out, err = cli("replay", "r.jsonl", "--all")
    assert (code, out) == (2, "")
    assert f"line 5: {field}" in err
