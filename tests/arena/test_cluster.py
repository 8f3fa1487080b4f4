"""A real Dask scheduler and two worker processes, all on loopback."""

import json
import subprocess
import sys
from contextlib import ExitStack

from facedown.arena import run_tournament
from tests.arena.helpers import BOTS, COMMAND, SHORT, recorded, wait_until, without_timings
from tests.support import require_module

distributed = require_module("distributed")


def test_killing_a_worker_loses_and_repeats_no_match(tmp_path):
    entrants, deals, out = ["ismcts:iterations=50", f"{BOTS}:any_move"], 150, tmp_path / "cluster"
    loopback = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        dask, contact = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
        start(*dask, "scheduler", *loopback, "--port=0", f"--scheduler-file={contact}")
        worker = [*dask, "worker", *loopback, "--nthreads=1", "--no-nanny"]
        victim, _ = (start(*worker, f"--scheduler-file={contact}") for _ in range(2))
        wait_until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        options = [f"--deals={deals}", "--rule=tricks=3", f"--out={out}", f"--scheduler={address}"]
        run = start(*COMMAND, "tournament", "oh_hell", *entrants, *options)
        wait_until(lambda: recorded(out) > 0)
        victim.kill()
        assert recorded(out) < 2 * deals
        assert run.wait(120) == 0
        assert len(client.nthreads()) == 1
    local = run_tournament("oh_hell", entrants, deals=deals, rules=SHORT, out=tmp_path / "local")
    assert json.loads((out / "results.json").read_text())["standings"] == local["standings"]
    assert without_timings(out) == without_timings(tmp_path / "local")
