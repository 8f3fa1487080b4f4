"""A real Dask scheduler and two worker processes, all on loopback."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

import facedown
from facedown.arena import isolated, run_tournament, tasks
from facedown.arena.builds import difference
from facedown.arena.settings import read_settings
from facedown.base.supervisor import Supervisor
from facedown.engine import registry
from facedown.engine.loading import load_file
from tests.arena.helpers import BOTS, RULES, SHORT, recorded, wait_until, without_timings
from tests.support import REPOSITORY, require_module

distributed = require_module("distributed")

WORKER = [sys.executable, "-m", "distributed.cli.dask_worker", "--nthreads=1", "--no-nanny"]
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
DEALS = 100


def play(out, **place):
    entrants = ["ismcts:iterations=50", f"{BOTS}:any_move"]
    options = {"deals": DEALS, "seed": 0, "rules": SHORT, "move_timeout_ms": 60_000}
    return run_tournament("oh_hell", entrants, out=out, **options, **place)


@pytest.fixture
def cluster():
    """With `join`, which starts a worker, and waits until the scheduler has it."""
    with ExitStack() as stack:
        local = distributed.LocalCluster(
            n_workers=0,
            processes=True,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        )
        stack.enter_context(local)

        def join(shadow=None):
            before = set(local.scheduler.workers)
            command = [*WORKER, *LOOPBACK, local.scheduler_address]
            environment = os.environ | ({"PYTHONPATH": str(shadow)} if shadow else {})
            worker = stack.enter_context(subprocess.Popen(command, env=environment, cwd=shadow))
            stack.callback(worker.kill)
            wait_until(lambda: set(local.scheduler.workers) - before)
            [worker.address] = set(local.scheduler.workers) - before
            return worker

        local.join = join
        yield local


def another_facedown(folder, code):
    (folder / "facedown").mkdir(parents=True)
    (folder / "facedown/__init__.py").write_text(code)
    return folder


def test_workers_may_die_and_join_and_only_those_like_ours_play(cluster, tmp_path, capfd):
    out, address = tmp_path / "cluster", cluster.scheduler_address
    old = cluster.join(another_facedown(tmp_path / "old", "__version__ = '0.0.9'"))
    bare = cluster.join(another_facedown(tmp_path / "bare", "raise ModuleNotFoundError('none')"))
    with pytest.raises(facedown.FailedPreconditionError, match="no worker can play") as refusal:
        play(out, scheduler=address)
    flaws = [f"{old.address} has Facedown 0.0.9", f"{bare.address} has no Facedown"]
    assert all(flaw in str(refusal.value) for flaw in flaws)
    assert not recorded(out)

    victim = cluster.join()
    with ThreadPoolExecutor(1) as background:
        run = background.submit(play, out, scheduler=address)
        wait_until(lambda: recorded(out) > 0 or run.done())
        victim.kill()
        assert recorded(out) < 2 * DEALS
        cluster.join()
        results = run.result(120)
    warnings = capfd.readouterr().err
    assert all(f"warning: the worker {flaw}" in warnings for flaw in flaws)
    assert results["standings"] == play(tmp_path / "local", jobs=1)["standings"]
    assert without_timings(out) == without_timings(tmp_path / "local")


def test_a_worker_loads_an_own_game_by_its_path(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    file = Path(shutil.copy(RULES, tmp_path))
    load_file(file)
    worker = cluster.join()
    options = {
        "deals": 2,
        "seed": 0,
        "scheduler": cluster.scheduler_address,
        "move_timeout_ms": 60_000,
    }
    assert run_tournament("duel", ["random", "random"], **options)["deals"] == 2
    file.write_text(file.read_text().replace("/ 10", "/ 5"))
    with pytest.raises(facedown.FailedPreconditionError, match=f"{worker.address} .*not version"):
        run_tournament("duel", ["random", "random"], **options)


def test_a_worker_with_another_file_of_a_function_is_named(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("play = print")
    settings = read_settings(game="hasp", bots=[f"{file}:play", "greedy"])
    assert difference(settings) == ""
    file.write_text("play = repr")
    assert difference(settings) == f"has another {file}"
    file.unlink()
    assert difference(settings) == f"has no {file}"


def test_a_worker_lets_go_of_the_entrants_of_a_tournament_that_was_killed(monkeypatch):
    monkeypatch.setattr(tasks, "IDLE_SECONDS", 0.5)
    started = []
    monkeypatch.setattr(isolated, "Supervisor", lambda: started.append(Supervisor()) or started[0])
    tasks.check_entrants("run", read_settings(game="hasp", bots=[f"{BOTS}:first", "greedy"]))
    wait_until(lambda: not started[0].alive)


def test_training_on_a_cluster_gives_the_weights_of_as_many_cores(
    cluster, tmp_path, monkeypatch, run
):
    monkeypatch.setattr(registry, "_registered", {})
    cluster.join()
    cluster.join()
    whist = REPOSITORY / "examples/games/whist.py"
    train = [
        "train",
        "whist",
        "--load",
        whist,
        "--rule",
        "target=1",
        "--effort",
        1e-4,
        "--deals",
        0,
    ]
    for out, place in (
        ("far", ["--scheduler", cluster.scheduler_address]),
        ("near", ["--jobs", 2]),
    ):
        done = run(*train, "--out", tmp_path / out, *place)
        assert done.code == 0, done.err
    far, near = ((tmp_path / out / "whist/bot.weights").read_bytes() for out in ("far", "near"))
    assert far == near
