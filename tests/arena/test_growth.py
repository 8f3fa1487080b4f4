"""More deals and more entrants, in the folder of a finished tournament."""

import shutil
from pathlib import Path

import pytest

from facedown.arena import run_tournament
from facedown.arena.folder import Folder
from tests.arena.helpers import SHORT, records, without_timings

BOTS = ["ismcts:iterations=20", "random", "greedy", "random"]
OH_HELL = {"game": "oh_hell", "rules": SHORT}
HASP = {"game": "hasp", "rules": {"targetScore": 2}}
RELEASED = Path(__file__).with_name("version_1")


class Killed(BaseException):
    pass


def play(out, entrants, deals, **options):
    results = run_tournament(bots=BOTS[:entrants], deals=deals, out=out, seed=0, jobs=1, **options)
    return results | {"timings": None}


def played(lines):
    """A match that was played again would have other timings."""
    return {repr([line["moves"], line["tournament"]["timings"]]) for line in lines}


def files(folder):
    return {file.name for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        (HASP, [(2, 2), (3, 2), (3, 3), (4, 4)]),
        (HASP | {"partner": "greedy"}, [(2, 2), (3, 3)]),
        (OH_HELL | {"gauntlet": True}, [(2, 2), (4, 3)]),
        (OH_HELL | {"rules": SHORT | {"players": 3}}, [(3, 2), (4, 3)]),
    ],
    ids=["round robin", "partner", "gauntlet", "three sides"],
)
def test_a_grown_tournament_equals_a_fresh_one_and_replays_nothing(tmp_path, options, steps):
    grown, fresh, before = tmp_path / "grown", tmp_path / "fresh", set()
    for step in steps:
        results = play(grown, *step, **options)
        assert before < (before := played(records(grown)))
    assert results == play(fresh, *steps[-1], **options)
    assert without_timings(grown) == without_timings(fresh)
    assert files(grown) == files(fresh)


def test_matches_that_the_larger_tournament_lacks_are_kept_aside(tmp_path):
    grown = tmp_path / "grown"
    play(grown, 2, 2, **OH_HELL)
    before = (grown / "matches.jsonl").read_bytes()
    assert play(grown, 3, 2, **OH_HELL) == play(tmp_path / "fresh", 3, 2, **OH_HELL)
    assert (grown / "earlier-1.jsonl").read_bytes() == before


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """The folder and the results of three deals of Hasp, by the number of entrants."""
    folders = {entrants: tmp_path_factory.mktemp("fresh") for entrants in (2, 3, 4)}
    return {entrants: (out, play(out, entrants, 3, **HASP)) for entrants, out in folders.items()}


@pytest.mark.parametrize(("step", "then"), [("write", 2), ("write", 3), ("append", 4), ("tidy", 3)])
def test_growth_that_is_cut_short_loses_nothing(tmp_path, monkeypatch, fresh, step, then):
    """The folder changes only in these steps, and nothing cleans up after them."""
    grown, original = shutil.copytree(fresh[2][0], tmp_path / "grown"), getattr(Folder, step)
    before = played(records(grown))

    def dies(folder, *arguments):
        if step == "append":
            original(folder, *arguments)
            with (grown / "matches.jsonl").open("a") as file:
                file.write('{"version":1,"ga')
        raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(Folder, step, dies)
        with pytest.raises(Killed):
            play(grown, 3, 3, **HASP)
    assert play(grown, then, 3, **HASP) == fresh[then][1]
    assert before <= played(records(grown))
    assert files(grown) == files(fresh[then][0])


@pytest.mark.parametrize("entrants", [2, 3])
def test_a_folder_of_version_1_grows(tmp_path, fresh, entrants):
    grown = shutil.copytree(RELEASED, tmp_path / "grown")
    play(grown, entrants, 3, **HASP)
    assert (kept := played(records(RELEASED))) < played(records(grown))
    for ours, anew in zip(records(grown), records(fresh[entrants][0]), strict=True):
        seats = ours["tournament"]["seats"]
        assert seats == anew["tournament"]["seats"]
        assert ours["chance"]["deal/0"] == anew["chance"]["deal/0"]
        parting = next((a for a, b in zip(ours["moves"], anew["moves"], strict=False) if a != b), 0)
        # A search repeats its moves only within one release.
        assert not parting or (played([ours]) <= kept and seats[parting[0]] == BOTS[0])
    assert play(grown, entrants, 4, **HASP)["deals"] == 4


@pytest.mark.parametrize("bot", ["casual", "ismcts:iterations=20"])
def test_a_searching_bot_that_two_releases_played_is_pointed_out(tmp_path, bot):
    options = {"bots": [bot, "greedy"], "out": tmp_path, "seed": 0, "jobs": 1} | OH_HELL
    assert run_tournament(deals=1, **options)["mixedReleases"] == []
    file = tmp_path / "matches.jsonl"
    file.write_text(file.read_text().replace('"facedown":"', '"facedown":"0.0.'))
    assert run_tournament(deals=2, **options)["mixedReleases"] == [bot]
    assert "more than one release" in (tmp_path / "report.html").read_text()
