"""Files that commit e953c75 wrote still open, whole. Never change one, nor the rules beside them.

It had no flag for a small network, so its learner trained basketball's at a width of 1, for two
batches from seed 3. The checkpoint is from between them.
"""

import lzma
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown._terminal.notes import Notes
from facedown.engine.loading import load_file
from facedown.engine.match import restore
from facedown.engine.registry import BUILT_IN
from facedown.games.basketball.course import COURSES
from facedown.search.network import Network
from facedown.search.weights import read_weights
from facedown.training.learner import Learner, Plan
from tests.own.helpers import forget_games  # noqa: F401
from tests.release.holding import (
    assert_holds,
    assert_same_match,
    assert_tables_go_on,
    read_json,
    read_lines,
)

STORED = Path(__file__).with_name("stored") / "e953c75"
RECORDS = read_lines(STORED / "records.jsonl")
# "grown" got its third entrant in a second run, and was given no seed.
TOURNAMENTS = {
    "grown": (
        "oh_hell",
        ["greedy", "random", "ismcts:iterations=5"],
        {"rules": {"players": 3, "tricks": 2}},
    ),
    "wagers": ("wager", ["greedy", "random"], {"seed": 4}),
    "weighted": ("basketball", ["beginner:weights=weights", "random"], {"seed": 4}),
}


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch, forget_games):  # noqa: F811
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "copy"))
    monkeypatch.setattr(sys, "path", sys.path[:])
    load_file("wager.py")
    yield
    for module in ("wager", "wager_ranks"):
        sys.modules.pop(module, None)


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["game"])
def test_a_record_replays(record):
    assert_same_match(restore(record), record)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("wager.py", "stake + table", "stake * table"), ("wager_ranks.py", '"23456"', '"65432"')],
)
def test_a_record_is_refused_under_changed_rules(file, old, new):
    Path(file).write_text(Path(file).read_text().replace(old, new))
    del sys.modules["wager_ranks"]
    load_file("wager.py")
    with pytest.raises(facedown.FacedownError, match="version"):
        restore(next(record for record in RECORDS if record["game"] == "wager"))


def test_an_observation_that_names_its_digest_gets_a_move():
    seen = read_json(STORED / "observation.json")
    assert seen["own"]["rules"]["version"]
    offered = seen["own"]["log"][-1]["asked"]["moves"]
    assert facedown.best_move(seen, iterations=20, seed=1).move in offered


@pytest.mark.parametrize("game", ["hearts", "spades", "wager"])
def test_a_pickled_match_plays_on_with_the_same_luck(game):
    match = pickle.loads((STORED / f"{game}.pickle").read_bytes())
    assert len(match.moves) == 5
    while not match.over:
        match.play(match.legal_moves()[0])
    assert_same_match(match, next(r for r in RECORDS if r["game"] == game and r["over"]))


@pytest.mark.parametrize("name", TOURNAMENTS)
def test_a_tournament_gives_its_results_again_and_can_be_extended(name, run):
    game, bots, options = TOURNAMENTS[name]
    old = read_json(STORED / name / "results.json")
    matches = read_lines(STORED / name / "matches.jsonl")
    replayed = run("replay", name, "--all", "--load", "wager.py")
    assert f"Verified {len(matches)} matches" in replayed.out
    again = facedown.run_tournament(game, bots, out=name, deals=old["deals"], jobs=1, **options)
    for key in ("deals", "matches", "standings", "pairs", "faults", "timings"):
        assert_holds(again[key], old[key])
    more = facedown.run_tournament(game, bots, out=name, deals=2 * old["deals"], jobs=1, **options)
    assert more["matches"] == 2 * len(matches)
    assert_holds(read_lines(Path(name, "matches.jsonl"))[: len(matches)], matches)


@pytest.mark.parametrize("name", ["grown", "wagers"])
def test_a_tournament_that_was_cut_off_goes_on_with_the_same_deals(name):
    game, bots, options = TOURNAMENTS[name]
    file, whole = Path(name, "matches.jsonl"), read_lines(STORED / name / "matches.jsonl")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    deals = whole[-1]["tournament"]["deal"] + 1
    facedown.run_tournament(game, bots, out=name, deals=deals, jobs=1, **options)
    assert [match["chance"] for match in read_lines(file)] == [match["chance"] for match in whole]


def test_the_matches_that_growth_set_aside_stay_and_replay():
    game, bots, options = TOURNAMENTS["grown"]
    facedown.run_tournament(game, bots, out="grown", deals=2, jobs=1, **options)
    earlier = read_lines(Path("grown/earlier-1.jsonl"))
    assert earlier == read_lines(STORED / "grown/earlier-1.jsonl")
    for record in earlier:
        del record["tournament"]
        assert_same_match(restore(record), record)


def test_tables_keep_their_tokens_and_moves_and_go_on(start_server):
    assert_tables_go_on(start_server(data_dir=Path.cwd()), STORED / "seats.json")


@pytest.mark.parametrize("game", BUILT_IN)
def test_advice_resumes_at_the_position_that_was_entered(game):
    file = Path(f"advice/{game}.json")
    notes = Notes.load(file)
    assert notes.entries == read_json(file)["entries"]
    seen = MessageToDict(notes.view.describe().observation)
    assert_holds(seen, read_json(STORED / "advised.json")[game])


def test_weights_keep_their_values_and_their_digest():
    weights = read_weights("weights")
    steps = np.asarray(weights.load("basketball", "value").array(), float)[:8100, 0] * 128
    assert (steps.sum(), steps @ np.arange(8100)) == (1287, 5_328_883)
    assert weights.digest == "8ef297a0faf6d59e"


def test_a_checkpoint_resumes_and_trains_to_the_weights_that_it_led_to():
    stored = lzma.decompress((STORED / "value.checkpoint.xz").read_bytes())
    course = replace(COURSES["value"], width=1, batches=2)
    learner = Learner("basketball/value", course, Plan(seed=3), None)
    learner.resume(stored)
    old, new = (np.load(BytesIO(data)) for data in (stored, learner.checkpoint()))
    for name in ("done", "weights", "mean", "square", "uses"):
        assert np.array_equal(new[name], old[name])
    with ThreadPoolExecutor(1) as pool:
        learner.learn_batch(pool, 1)
    trained = Network.from_bytes(learner.weights_file(), "basketball/value", course.features)
    assert np.array_equal(
        trained.array(), read_weights("weights").load("basketball", "value").array()
    )
