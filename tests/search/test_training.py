"""`facedown train`, and playing with what it writes."""

import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

import facedown
from facedown.engine.registry import GAMES, complete_rules
from facedown.search.driver import think
from facedown.search.network import Network
from facedown.search.weights import SHIPPED, read_weights
from facedown.training import train as training
from facedown.training.learner import Learner, Plan
from facedown.v1.bot_service_pb2 import Bot
from tests.engine.playing import VARIANTS, view_of
from tests.support import REPOSITORY

FACEDOWN = [sys.executable, "-c", "from facedown._cli import main; main()"]


def test_all_the_weights_stay_under_25_megabytes():
    assert 0 < sum(file.stat().st_size for file in REPOSITORY.glob("games/*/*.weights")) < 25e6


def command(game, out, *arguments):
    return [*FACEDOWN, "train", game, "--out", str(out), "--deals", "0", *arguments]


def train(game, out, *arguments):
    return subprocess.run(command(game, out, *arguments), capture_output=True, text=True)


def written(out):
    return {file.relative_to(out): file.read_bytes() for file in out.glob("*/*.weights")}


@pytest.mark.parametrize("game", GAMES)
def test_training_makes_every_shipped_file_alike_on_any_number_of_cores(game, tmp_path):
    spec, plan = GAMES[game], Plan(effort=0.0002)
    for jobs in (1, 3):
        settings = {"jobs": jobs, "checkpoint_seconds": 99, "report": id}
        training.train(spec, spec.courses, plan, tmp_path / str(jobs), **settings)
    shipped = (REPOSITORY / "games").glob(f"{game}/*.weights")
    assert set(written(tmp_path / "1")) == {Path(game, file.name) for file in shipped}
    assert written(tmp_path / "1") == written(tmp_path / "3")


TWO = ["--rule", "players=2", "--effort", "0.01"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    out = tmp_path_factory.mktemp("trained") / "odd, name&"
    done = train("hasp", out, *TWO, "--deals", "2", "--jobs", "1")
    assert done.returncode == 0, done.stderr
    return out, done


def test_the_command_shows_progress_and_ends_with_a_match(trained):
    out, done = trained
    assert set(written(out)) == {Path("hasp/two.weights")}
    assert "hasp/two: 70 of 70 batches" in done.stderr
    assert re.search(r"hasp/two against the shipped weights: ahead in .* of 4 matches", done.stdout)


def test_a_killed_run_resumes_to_the_same_weights(trained, tmp_path):
    checkpoint = tmp_path / "hasp/two.checkpoint"
    with subprocess.Popen(command("hasp", tmp_path, *TWO, "--checkpoint-seconds", "0")) as run:
        while not checkpoint.exists() and run.poll() is None:
            time.sleep(0.01)
        run.kill()
    other = train("hasp", tmp_path, *TWO, "--seed", "5")
    assert other.returncode == 2
    assert "other settings (seed)" in other.stderr
    resumed = train("hasp", tmp_path, *TWO)
    assert 0 < int(re.search(r"(\d+) of 70", resumed.stderr)[1]) < 70
    assert written(tmp_path) == written(trained[0])


@pytest.mark.parametrize("kept", [("two.weights",), ("two.weights", "two.checkpoint")])
def test_finished_weights_are_never_replaced(trained, tmp_path, kept):
    (tmp_path / "hasp").mkdir()
    for name in kept:
        shutil.copy(trained[0] / "hasp" / name, tmp_path / "hasp")
    other = train("hasp", tmp_path, "--effort", "0.0002")
    assert (other.returncode, "batches" in other.stderr) == (2, False)
    assert "two.weights" in other.stderr
    assert "choose another folder" in other.stderr
    assert written(tmp_path) == written(trained[0])


def test_a_run_killed_in_its_closing_match_trains_no_more(trained, tmp_path):
    long_match = command("hasp", tmp_path, *TWO, "--deals", "1000", "--jobs", "1")
    with subprocess.Popen(long_match, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout.readline().startswith("Wrote")
        run.kill()
    resumed = train("hasp", tmp_path, *TWO, "--deals", "2", "--jobs", "1")
    assert re.findall(r"(\d+) of 70 batches", resumed.stderr) == ["70"]
    assert resumed.stdout.splitlines()[-1] == trained[1].stdout.splitlines()[-1]
    assert written(tmp_path) == written(trained[0])


def test_a_run_that_ends_on_other_weights_keeps_them(trained, tmp_path):
    shutil.copytree(trained[0] / "hasp", tmp_path / "hasp")
    (tmp_path / "hasp/two.weights").write_bytes(b"other")
    assert "two.earlier-1" in train("hasp", tmp_path, *TWO).stderr
    assert (tmp_path / "hasp/two.earlier-1").read_bytes() == b"other"
    assert written(tmp_path) == written(trained[0])


def test_two_runs_cannot_share_a_network(tmp_path):
    spec, plan, refused = GAMES["hasp"], Plan(effort=0.0001), []

    def start(name, report):
        settings = {"jobs": 1, "checkpoint_seconds": 99, "report": report}
        training.train(spec, {name: spec.courses[name]}, plan, tmp_path, **settings)

    def start_others(_learner):
        start("three", id)
        with pytest.raises(facedown.InvalidArgumentError, match="another run") as refusal:
            start("two", id)
        refused.append(refusal)

    start("two", start_others)
    assert refused
    assert {file.stem for file in written(tmp_path)} == {"two", "three"}


def test_a_little_training_already_beats_random_play(trained):
    weights, wins, differences = read_weights(trained[0]), 0, 0
    for seed in range(30):
        match = facedown.new_match("hasp", seed=seed, rules={"players": 2})
        while not match.over:
            # With one iteration, the expert plays its policy's first choice.
            bot = Bot(name="expert" if match.turn == 0 else "random", iterations=1, seed=seed)
            view = view_of(match.observation(match.turn))
            move = think(view, bot, weights=weights).move
            differences += move != think(view, bot).move
            match.play(move)
        wins += match.winners == [0]
    assert wins >= 27
    assert differences > 30


def test_best_move_and_analyze_play_with_the_folder(trained):
    position = facedown.new_match("hasp", seed=1, rules={"players": 2})
    position = position.observation(position.turn)
    settings = {"iterations": 200, "seed": 1}
    ours = facedown.best_move(position, weights=trained[0], **settings)
    *_, last = facedown.analyze(position, weights=str(trained[0]), **settings)
    assert last.candidates == ours.candidates != facedown.best_move(position, **settings).candidates


def learned(game, name, plan):
    start = SHIPPED.load(game, name) if plan.from_shipped else None
    learner = Learner(f"{game}/{name}", GAMES[game].courses[name], plan, start)
    with ThreadPoolExecutor(1) as pool:
        learner.learn_batch(pool, 1)
    return learner


@pytest.mark.parametrize("game", GAMES)
def test_the_rules_given_are_the_ones_practised(game):
    first, *others = (complete_rules(GAMES[game], rules) for rules in VARIANTS[game])
    [(name, course)] = training.choose_courses(GAMES[game], [], Plan(first)).items()
    last = next(filter(course.serves, reversed(others)))
    assert len({learned(game, name, Plan(rules)).weights_file() for rules in (first, last)}) == 2


@pytest.mark.parametrize(
    ("game", "rules", "name"),
    [
        ("spades", {"blindNil": True, "minimumContract": 4}, "policy"),
        ("spades", {"trumps": "jokers_deuce"}, "jokers"),
        ("spades", {"partners": False, "bagLimit": 0}, "solo"),
        ("spades", {"players": 3, "blindNil": True}, "three"),
        ("spades", {"nilPass": 1}, "exchange"),
        ("hearts", {"players": 3, "moon": "choose"}, "three"),
        ("hearts", {"players": 5}, "five"),
    ],
)
def test_house_rules_train_the_network_that_plays_them(game, rules, name):
    plan = Plan(complete_rules(GAMES[game], rules))
    assert list(training.choose_courses(GAMES[game], [], plan)) == [name]
    uses = np.load(BytesIO(learned(game, name, plan).checkpoint()))["uses"]
    heads = [row for row in GAMES[game].courses[name].output_rows if uses[row]]
    # Without partners, the two heads for a partner's nil have no part.
    idle = 2 * (game == "spades" and name in ("solo", "three"))
    assert len(heads) == len(GAMES[game].courses[name].output_rows) - idle


@pytest.mark.parametrize(("game", "name"), [("spades", "exchange"), ("hearts", "five")])
def test_a_house_rules_network_begins_as_the_usual_one(game, name):
    child = Network.from_bytes(learned(game, name, Plan()).weights_file(), f"{game}/{name}")
    gaps = np.abs(np.asarray(child.array()) - SHIPPED.load(game, "policy").array())
    assert np.delete(gaps, GAMES[game].courses[name].new_rows, axis=0).max() <= 1 / 128


def test_refining_starts_from_the_shipped_weights():
    data = learned("hasp", "two", Plan(from_shipped=True)).weights_file()
    refined, shipped = Network.from_bytes(data, "hasp/two"), SHIPPED.load("hasp", "two")
    assert np.abs(np.asarray(refined.array()) - shipped.array()).max() <= 1 / 128


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:5000], lambda b: b"text"])
def test_a_damaged_checkpoint_is_refused(damage):
    learner = learned("basketball", "value", Plan())
    with pytest.raises(ValueError, match="damaged"):
        learner.resume(damage(learner.checkpoint()))


def test_a_network_that_the_rules_do_not_use_is_refused():
    plan = Plan(complete_rules(GAMES["hasp"], {"players": 3}))
    with pytest.raises(facedown.InvalidArgumentError, match="under these rules: choose three"):
        training.choose_courses(GAMES["hasp"], ["four"], plan)


@pytest.mark.parametrize(
    ("name", "source", "reason"),
    [
        ("hasp/notes.txt", "hasp/two", "give a folder from facedown train"),
        ("hasp/five.weights", "hasp/two", "no game has a network 'hasp/five'"),
        ("hasp/two.weights", "basketball/value", "are for 'basketball/value'"),
    ],
)
def test_a_folder_of_the_wrong_weights_is_refused(tmp_path, name, source, reason):
    (tmp_path / "hasp").mkdir()
    shutil.copy(REPOSITORY / f"games/{source}.weights", tmp_path / name)
    with pytest.raises(facedown.InvalidArgumentError, match=reason):
        read_weights(tmp_path)
    with pytest.raises(facedown.InvalidArgumentError, match="weights: cannot read"):
        read_weights(tmp_path / "missing")
