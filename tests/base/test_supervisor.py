"""Real processes that hang, eat memory, or are held up through no fault of theirs."""

import math
import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from facedown.base import clocks
from facedown.base.child import limit_memory
from facedown.base.supervisor import DiedError, HungError, MemoryLimitError, Supervisor
from tests.arena.helpers import is_gone, wait_until
from tests.base import calls
from tests.support import REPOSITORY

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses what only Linux has")


@pytest.fixture
def supervisor():
    with closing(Supervisor(stacks=2)) as supervisor:
        supervisor.call(calls.computes, 0)
        yield supervisor


@pytest.fixture
def process(supervisor):
    return psutil.Process(supervisor.call(os.getpid))


@pytest.fixture
def like_windows(monkeypatch):
    """No process is ever "sleeping", as on macOS too, and no signal asks for a stack."""
    status = psutil.Process.status
    monkeypatch.setattr(psutil.Process, "status", lambda p: status(p).replace("sleep", "runn"))
    monkeypatch.setattr(clocks, "_SHOWS_RUNNABLE", False)
    monkeypatch.delattr(signal, "SIGUSR1", raising=False)


def assert_stopped_in(supervisor, call):
    with pytest.raises(HungError, match=r"^0\.2$") as hang:
        supervisor.call(call, seconds=0.2)
    place = (calls.__file__, call.__code__.co_firstlineno + 1)
    assert [stack[-1] for stack in hang.value.stacks[:2]] == [place] * 2
    assert not supervisor.alive


@pytest.mark.parametrize("call", [calls.spins, calls.sleeps, calls.polls, calls.recurses])
@pytest.mark.parametrize("system", ["this", "windows"])
def test_code_that_spins_or_blocks_is_stopped_and_located(supervisor, request, call, system):
    if system == "windows":
        request.getfixturevalue("like_windows")
    assert_stopped_in(supervisor, call)


@on_linux
@pytest.mark.parametrize("call", [calls.spins_with_the_gil, calls.sleeps_with_the_gil])
def test_holding_the_gil_does_not_help(supervisor, call):
    with pytest.raises(HungError) as hang:
        supervisor.call(call, seconds=0.2)
    assert hang.value.stacks[0][-1] == (calls.__file__, call.__code__.co_firstlineno + 1)


def test_a_file_is_located_whatever_its_name(supervisor):
    file = "C:\\users\\new\\é札🂡.py"
    supervisor.send(exec, f"exec(compile('while True: pass', {file!r}, 'exec'))", seconds=0.1)
    with pytest.raises(HungError) as hang:
        supervisor.receive()
    assert hang.value.stacks[0][-1] == (file, 1)


def test_pulses_renew_the_time_but_not_the_total(supervisor):
    supervisor.send(calls.pulses, seconds=1, total=1.5)
    with pytest.raises(HungError, match=r"^1\.5$"):
        supervisor.receive()


def test_waiting_for_another_s_code_is_free_for_that_call_alone(supervisor):
    assert supervisor.call(calls.waits, 1, seconds=0.5) == "done"
    assert_stopped_in(supervisor, calls.sleeps)


def test_a_frozen_process_is_not_charged(supervisor, process, tmp_path):
    process.suspend()
    supervisor.send(calls.awaits, tmp_path / "go", seconds=1)
    with pytest.raises(TimeoutError):
        supervisor.receive(1.5)
    (tmp_path / "go").touch()
    process.resume()
    assert supervisor.receive() == "done"


@on_linux
@pytest.mark.parametrize("work", [calls.computes, calls.in_a_thread, calls.in_a_process])
def test_starved_work_is_not_charged(supervisor, process, work):
    # Linux may share a core out among sessions first, so the rival is started in the same one.
    process.cpu_affinity(process.cpu_affinity()[:1])
    supervisor.call(calls.starts_a_rival)
    process.nice(19)
    supervisor.send(work, 0.5, seconds=1)
    with pytest.raises(TimeoutError):
        supervisor.receive(2)
    assert supervisor.seconds < 0.5


@on_linux
@pytest.mark.parametrize("work", [calls.in_a_thread, calls.in_a_process])
def test_endless_work_that_is_handed_on_is_stopped(supervisor, work):
    with pytest.raises(HungError):
        supervisor.call(work, 600, seconds=0.5)


def test_a_pause_stops_the_process_itself_and_not_its_launcher(supervisor, process):
    supervisor.send(calls.computes, 0.1)
    supervisor.pause()
    supervisor.pause()
    wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
    assert process.ppid() != os.getpid()
    assert supervisor.receive() == "done"


@on_linux
def test_linux_refuses_memory_past_the_limit_until_it_is_lifted(supervisor):
    supervisor.call(limit_memory, 64 << 20)
    assert not supervisor.call(calls.gets, 256 << 20)
    supervisor.call(limit_memory, math.inf)
    assert supervisor.call(calls.gets, 256 << 20)


def test_other_systems_end_a_process_past_the_limit(supervisor):
    supervisor.call(exec, "import psutil, sys; sys.platform = 'darwin'")
    with pytest.raises(MemoryLimitError):
        supervisor.call(calls.hoards, 64 << 20, seconds=60)


def test_a_call_that_lies_unread_in_the_pipe_is_no_hang_up(supervisor, process):
    process.suspend()
    supervisor.send(calls.computes, 0)
    time.sleep(0.6)
    process.resume()
    assert supervisor.receive() == "done"


def test_a_death_is_named(supervisor):
    with pytest.raises(DiedError, match="exit code 7"):
        supervisor.call(os._exit, 7)


@on_linux
def test_closing_ends_the_process_even_without_its_keeper(supervisor, process):
    supervisor.send(calls.spins_with_the_gil)
    process.parent().kill()
    supervisor.close()
    wait_until(lambda: is_gone(process))


@on_linux
def test_nothing_outlives_a_supervisor_that_is_killed_and_not_yet_reaped(tmp_path):
    log = tmp_path / "log"
    script = (
        "from facedown.base.supervisor import Supervisor\nfrom tests.base import calls\n"
        f"Supervisor(stacks=1).call(calls.forks_and_hangs, {str(log)!r})"
    )
    variables = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], cwd=REPOSITORY, env=variables) as run:
        try:
            wait_until(lambda: log.exists() and log.read_text())
            family = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.kill()
        assert len(family) == 3
        wait_until(lambda: all(map(is_gone, family)))
    assert list(tmp_path.iterdir()) == [log]
