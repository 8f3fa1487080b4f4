"""Whole commands are frozen in the middle of a move, for longer than any of their limits."""

import json
import math
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import grpc
import psutil
import pytest

import facedown
from facedown.arena import remote
from facedown.arena.entrants import read_entrant
from facedown.arena.player import FaultError
from facedown.v1.bot_service_pb2 import STOPPED_BY_DEADLINE, GetMoveResponse
from facedown.v1.bot_service_pb2_grpc import BotServiceServicer, add_BotServiceServicer_to_server
from tests.arena.helpers import COMMAND, wait_until
from tests.server.helpers import serving
from tests.tables.seats import PERSON, over_grpc, sit

FREEZE_SECONDS = 3.5
SOURCE = """
import time
from pathlib import Path

import facedown

HERE = Path(__file__).parent


def linger():
    (HERE / "arrived").touch()
    while not (HERE / "thawed").exists():
        time.sleep(0.01)
    time.sleep(0.001)


@facedown.game(seats=2, options={"slow": True})
def pick(table, slow):
    move = yield table.ask(0, ["0", "1"])
    if slow:
        linger()
    return [int(move), int((yield table.ask(1, ["0", "1"])))]


def bot(observation):
    linger()
    return facedown.legal_moves(observation)[0]
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "lingering.py").write_text(SOURCE)
    return tmp_path / "lingering.py"


def freeze(pid, folder):
    """What lingers is let go only once the others have had time to judge it."""
    wait_until((folder / "arrived").exists)
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    try:
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.suspend()
        time.sleep(FREEZE_SECONDS)
    finally:
        for member in reversed(family):
            with suppress(psutil.NoSuchProcess):
                member.resume()
    time.sleep(0.1)
    (folder / "thawed").touch()


def frozen_command(folder, *arguments):
    with subprocess.Popen([*COMMAND, *arguments], cwd=folder, stdout=subprocess.PIPE) as run:
        try:
            freeze(run.pid, folder)
            return run.communicate(timeout=120)[0].decode()
        finally:
            run.kill()


def assert_nobody_is_blamed(folder, *arguments):
    flags = ["--deals=1", "--seed=1", "--jobs=1", "--move-timeout-ms=2000", "--json"]
    results = json.loads(frozen_command(folder, "tournament", *arguments, "random", *flags))
    assert (results["deals"], results["failures"], results["faults"]) == (1, [], [])
    assert (
        max(timing["longestMs"] for timing in results["timings"].values()) < 1000 * FREEZE_SECONDS
    )


def test_a_tournament_does_not_blame_the_rules(file):
    assert_nobody_is_blamed(file.parent, "pick", f"--load={file}", "random")


def test_a_tournament_does_not_blame_a_function(file):
    flags = [f"--load={file}", "--rule=slow=false"]
    assert_nobody_is_blamed(file.parent, "pick", *flags, f"{file}:bot")


@contextmanager
def bot_server(get_move):
    bot, server = BotServiceServicer(), grpc.server(ThreadPoolExecutor(4))
    bot.GetMove = get_move
    add_BotServiceServicer_to_server(bot, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"grpc://127.0.0.1:{port}"
    finally:
        server.stop(0).wait()


@pytest.mark.parametrize("outage", [0, 5], ids=["late", "and then out of reach"])
def test_a_tournament_does_not_blame_a_server(tmp_path, outage):
    refusals = iter(range(outage))

    def get_move(request, context):
        # The call before the first match has the seed 0.
        if request.bot.seed and not (tmp_path / "arrived").exists():
            (tmp_path / "arrived").touch()
            wait_until((tmp_path / "thawed").exists)
        elif request.bot.seed and next(refusals, None) is not None:
            context.abort(grpc.StatusCode.UNAVAILABLE, "the network is waking")
        return GetMoveResponse(move=facedown.legal_moves(request.observation)[0])

    with bot_server(get_move) as address:
        assert_nobody_is_blamed(tmp_path, "oh_hell", "--rule=tricks=2", address)


def test_check_game_does_not_blame_the_rules(file):
    assert "No fault found" in frozen_command(file.parent, "check-game", file, "--games=1")


def test_a_server_does_not_blame_the_rules(file):
    with (
        serving(file.parent, "--load", file, "--rules-seconds", "2") as server,
        ThreadPoolExecutor(1) as threads,
    ):
        me, you = sit(over_grpc(server.address), "pick", [PERSON, PERSON], seed=1)
        move = threads.submit(me.play, me.view())
        freeze(server.pid, file.parent)
        move.result()
        assert you.view().description.legal_moves == ["0", "1"]


@pytest.mark.parametrize(("stalls", "calls"), [(False, 1), (True, 2)])
def test_a_search_that_was_cut_short_is_repeated_only_after_a_stall(monkeypatch, stalls, calls):
    clock, asked = SimpleNamespace(now=lambda: 0.0, recovered_at=-1.0), []
    monkeypatch.setattr(remote, "awake_clock", lambda: clock)

    def get_move(request, context):
        asked.append(request)
        clock.recovered_at = 1.0 if stalls else -1.0
        return GetMoveResponse(stopped_by=STOPPED_BY_DEADLINE if len(asked) == 1 else None)

    with (
        bot_server(get_move) as address,
        closing(remote.RemotePlayer(read_entrant(address, Path()), 60)) as player,
    ):
        player.ask(facedown.new_match("hasp", seed=1).observation(0), 1)
    assert asked == [asked[0]] * calls


def test_endless_stalls_do_not_excuse_a_server_for_ever(monkeypatch):
    clock = SimpleNamespace(now=count(step=5).__next__, recovered_at=math.inf)
    monkeypatch.setattr(remote, "awake_clock", lambda: clock)
    with (
        bot_server(lambda _, context: context.abort(grpc.StatusCode.UNAVAILABLE, "")) as address,
        closing(remote.RemotePlayer(read_entrant(address, Path()), 5)) as player,
        pytest.raises(FaultError, match="disconnect"),
    ):
        player.choose(facedown.new_match("hasp", seed=1).observation(0), 1)
