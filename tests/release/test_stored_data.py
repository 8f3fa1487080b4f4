"""Files that commit 2ef4af4 wrote still open, whole. Add folders to stored/; never change one."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import facedown
from facedown import errors
from facedown.engine.match import restore
from facedown.search.network import Network
from tests.release.holding import assert_holds, assert_same_match, assert_tables_go_on, read_lines

STORED = Path(__file__).with_name("stored") / "0.1.0"
TOURNAMENT = {"deals": 2, "seed": 4, "rules": {"players": 3, "tricks": 2}, "jobs": 1}


RECORDS = read_lines(STORED / "records.jsonl")


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["game"])
def test_a_record_replays(record):
    assert_same_match(restore(record), record)


@pytest.mark.parametrize("end", [r for r in RECORDS if r["over"]], ids=lambda r: r["game"])
def test_a_pickled_match_plays_on_with_the_same_luck(end):
    match = pickle.loads((STORED / f"{end['game']}.pickle").read_bytes())
    assert len(match.moves) == 5
    while not match.over:
        match.play(match.legal_moves()[0])
    assert_same_match(match, end)


def test_pickled_errors_are_todays_errors():
    illegal, full = pickle.loads((STORED / "errors.pickle").read_bytes())
    assert type(illegal) is facedown.IllegalMoveError is errors.IllegalMoveError
    assert (illegal.field, illegal.reason) == ("move", "is not legal")
    assert (type(full), full.retry_after) == (facedown.ResourceExhaustedError, 2.5)


def test_weights_keep_their_values():
    network = Network.from_bytes((STORED / "three-rows.weights").read_bytes(), "hasp/two")
    assert np.array_equal(network.array(), (np.arange(3 * 64).reshape(3, 64) - 100) / 128)


def resumed(name, tmp_path):
    folder = shutil.copytree(STORED / name, tmp_path / name)
    results = facedown.run_tournament("oh_hell", ["greedy", "random"], out=folder, **TOURNAMENT)
    return results, read_lines(folder / "matches.jsonl")


def test_a_finished_tournament_gives_its_results_again(tmp_path):
    results, matches = resumed("finished", tmp_path)
    assert_holds(matches, read_lines(STORED / "finished/matches.jsonl"))
    old = json.loads((STORED / "finished/results.json").read_text(encoding="utf-8"))
    for key in ("deals", "matches", "standings", "pairs", "faults", "timings"):
        assert_holds(results[key], old[key])


def test_an_unfinished_tournament_keeps_its_matches_and_goes_on(tmp_path):
    results, matches = resumed("unfinished", tmp_path)
    whole = read_lines(STORED / "finished/matches.jsonl")
    assert_holds(matches[:3], whole[:3])
    assert [match["chance"] for match in matches] == [match["chance"] for match in whole]
    assert results["matches"] == len(whole)


def test_tables_keep_their_tokens_and_moves_and_go_on(start_server, tmp_path):
    shutil.copyfile(STORED / "tables.sqlite3", tmp_path / "tables.sqlite3")
    assert_tables_go_on(start_server(data_dir=tmp_path), STORED / "seats.json")
