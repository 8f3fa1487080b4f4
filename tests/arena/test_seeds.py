"""The seed gives the cards, so by default no entrant may know it."""

import json
import shutil
from itertools import pairwise
from pathlib import Path

import pytest

import facedown
from facedown.arena import run_tournament
from facedown.arena.folder import default_folder
from facedown.arena.isolated import IsolatedPlayer
from facedown.arena.player import Sitting
from facedown.arena.settings import digest_of, read_settings
from facedown.base.supervisor import Supervisor
from facedown.engine import registry
from facedown.engine.loading import load_file
from tests.arena.helpers import BOTS, RULES, SHORT, records, without_timings
from tests.support import REPOSITORY

COMMAND = ["tournament", "oh_hell", "greedy", "random", "--deals=2", "--jobs=1", "--json"]


def play(out, bots=("greedy", "random"), **options):
    options = {"deals": 2, "rules": SHORT, "jobs": 1} | options
    return run_tournament("oh_hell", bots, out=out, **options)["settings"]["seed"]


def test_two_runs_share_no_deal(tmp_path):
    seeds = [play(tmp_path / name) for name in "ab"]
    assert min(seeds) > 2**32
    deals = [{repr(record["chance"]) for record in records(tmp_path / name)} for name in "ab"]
    assert not deals[0] & deals[1]


def test_a_folder_keeps_its_seed_as_it_grows_and_that_seed_repeats_it(tmp_path):
    seed, more = play(tmp_path / "grown"), ["greedy", "random", "random"]
    assert play(tmp_path / "grown", more, deals=3) == seed
    play(tmp_path / "again", more, deals=3, seed=seed)
    assert without_timings(tmp_path / "again") == without_timings(tmp_path / "grown")


def test_the_command_prints_its_seed_and_finds_its_folder_again(cli):
    _, out, err = cli(*COMMAND)
    assert f"--seed {json.loads(out)['settings']['seed']} " in err
    _, again, err = cli(*COMMAND)
    assert (again, "already recorded" in err) == (out, True)


def test_a_run_with_the_seed_0_does_not_lend_it_to_one_without(cli):
    seeds = [json.loads(cli(*COMMAND, *flag)[1])["settings"]["seed"] for flag in (["--seed=0"], [])]
    assert seeds[0] == 0 != seeds[1]


def test_the_folder_of_a_command_that_had_the_seed_0_by_default_resumes(cli):
    first = cli(*COMMAND, "--seed=0")[1]
    [folder] = Path("tournaments").iterdir()
    saved = json.loads((folder / "tournament.json").read_text())
    del saved["seedGiven"]
    (folder / "tournament.json").write_text(json.dumps(saved))
    lines = (folder / "matches.jsonl").read_text().splitlines(keepends=True)
    for _ in range(2):
        (folder / "matches.jsonl").write_text(lines[0])
        assert json.loads(cli(*COMMAND)[1])["standings"] == json.loads(first)["standings"]
        assert list(Path("tournaments").iterdir()) == [folder]


def test_a_folder_that_is_named_by_an_earlier_version_of_the_rules_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    monkeypatch.chdir(tmp_path)
    load_file(shutil.copy(RULES, tmp_path))
    settings, game = read_settings(game="duel", bots=["random"] * 2), registry.GAMES["duel"]
    [earlier] = [then for then, now in game.earlier_versions.items() if now == game.version]
    saved = settings.to_json() | {"seed": 0, "rules": {**settings.rules, "version": earlier}}
    (folder := Path("tournaments", f"duel-{digest_of(saved)}")).mkdir(parents=True)
    (folder / "tournament.json").write_text(json.dumps({"version": 2, "settings": saved}))
    assert default_folder(settings) == folder


def test_a_stored_folder_grows_without_being_told_its_seed(tmp_path):
    folder = shutil.copytree(REPOSITORY / "tests/release/stored/e953c75/grown", tmp_path / "out")
    before = records(folder)
    saved = json.loads((folder / "tournament.json").read_text())["settings"]
    bots = {bot["name"]: bot["bot"] for bot in saved["bots"]}
    options = {key: saved[key] for key in ("rules", "gauntlet")}
    options |= {"deals": saved["deals"] + 1, "move_timeout_ms": saved["moveTimeoutMs"]}
    results = run_tournament(saved["game"], bots, out=folder, jobs=1, **options)
    assert (results["settings"]["seed"], results["deals"]) == (saved["seed"], saved["deals"] + 1)
    assert records(folder)[: len(before)] == before


@pytest.mark.parametrize(("deals", "more"), [(3, []), (2, ["random"])])
def test_a_folder_with_the_old_default_seed_grows_for_an_outsider_only_if_told(
    tmp_path, deals, more
):
    bots = [f"{BOTS}:first", "greedy"]
    play(tmp_path, bots, seed=0)
    saved = json.loads((tmp_path / "tournament.json").read_text())
    del saved["seedGiven"]
    (tmp_path / "tournament.json").write_text(json.dumps(saved))
    assert play(tmp_path, bots) == 0
    with pytest.raises(facedown.FailedPreconditionError, match=r"^seed: .*work out the cards"):
        play(tmp_path, bots + more, deals=deals)
    assert play(tmp_path, bots + more, deals=deals, seed=0) == 0


def test_matches_whose_seed_is_lost_are_not_called_damaged(tmp_path):
    seed = play(tmp_path)
    (tmp_path / "tournament.json").unlink()
    with pytest.raises(facedown.FailedPreconditionError, match=r"^seed: .*give the seed"):
        play(tmp_path)
    assert play(tmp_path, seed=seed) == seed


def test_a_function_s_process_is_never_sent_the_seed(monkeypatch):
    settings = read_settings(game="hasp", bots=[f"{BOTS}:first", "greedy"], seed=2**64 - 59)
    sent, send = [], Supervisor.send

    def listen(supervisor, *call, **limits):
        sent.append(repr(call))
        send(supervisor, *call, **limits)

    monkeypatch.setattr(Supervisor, "send", listen)
    player = IsolatedPlayer(settings.entrants[0], settings, 60)
    player.wake(Sitting(0, 0, 0))
    player.close()
    assert "hasp" in sent[0]
    assert str(settings.seed) not in "".join(sent)


def test_a_bot_s_seed_does_not_give_the_next_seat_s():
    settings = read_settings(game="hasp", bots=["random", "greedy"], seed=2**64 - 59)
    seeds = [settings.bot_seed("0", turn) for turn in range(50)]
    assert len({after - before for before, after in pairwise(seeds)}) == 49
