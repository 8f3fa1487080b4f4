"""A real Dask scheduler and two worker processes, all on loopback."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from facedown.arena import run_tournament
from tests.arena.helpers import BOTS, SHORT, recorded, wait_until, without_timings
from tests.support import require_module

distributed = require_module("distributed")

WORKER = [sys.executable, "-m", "distributed.cli.dask_worker", "--nthreads=1", "--no-nanny"]
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
DEALS = 100


def play(out, **place):
    entrants = ["ismcts:iterations=50", f"{BOTS}:any_move"]
    options = {"deals": DEALS, "rules": SHORT, "move_timeout_ms": 60_000}
    return run_tournament("oh_hell", entrants, out=out, **options, **place)


def test_killing_a_worker_loses_and_repeats_no_match(tmp_path):
    out = tmp_path / "cluster"
    with ExitStack() as stack:
        background = stack.enter_context(ThreadPoolExecutor(1))
        cluster = distributed.LocalCluster(
            n_workers=0,
            processes=True,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        )
        address = stack.enter_context(cluster).scheduler_address
        for _ in range(2):
            victim = stack.enter_context(subprocess.Popen([*WORKER, *LOOPBACK, address]))
            stack.callback(victim.kill)
        wait_until(lambda: len(cluster.scheduler.workers) == 2)
        run = background.submit(play, out, scheduler=address)
        wait_until(lambda: recorded(out) > 0 or run.done())
        victim.kill()
        assert recorded(out) < 2 * DEALS
        results = run.result(120)
        assert len(cluster.scheduler.workers) == 1
    assert results["standings"] == play(tmp_path / "local", jobs=1)["standings"]
    assert without_timings(out) == without_timings(tmp_path / "local")
