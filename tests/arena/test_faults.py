import json

import pytest
from google.protobuf.json_format import Parse

import facedown
from facedown.arena import run_tournament
from facedown.arena.pools import LocalPool
from facedown.arena.settings import read_settings
from facedown.arena.tasks import play_batch
from facedown.engine.match import replay, restore
from facedown.v1.game_pb2 import Observation
from tests.arena import bots
from tests.arena.helpers import BOTS, SHORT, records, row


def against_greedy(function, **options):
    entrants = {"it": f"{BOTS}:{function}", "greedy": "greedy"}
    options = {"deals": 1, "seed": 0, "rules": SHORT, "jobs": 1} | options
    return run_tournament("oh_hell", entrants, **options)


@pytest.mark.parametrize(
    ("function", "kind", "detail"),
    [
        ("raises", "crash", "RuntimeError: [bold]oops [2J"),
        ("exits", "crash", "SystemExit: 3"),
        ("dies", "crash", "exit code 7"),
        ("segfaults", "crash", "signal 11"),
        ("sleeps", "timeout", "100 ms"),
        ("holds_the_gil", "timeout", "100 ms"),
        ("plays_illegally", "illegalMove", "'bid:17'"),
        ("returns_nothing", "illegalMove", "None"),
    ],
)
def test_a_faulty_function_forfeits_and_the_run_goes_on(function, kind, detail, tmp_path):
    timeout = 100 if kind == "timeout" else 60_000
    results = against_greedy(function, move_timeout_ms=timeout, out=tmp_path)
    it = row(results, "it")
    assert {name: count for name, count in it["faults"].items() if count} == {kind: 2}
    assert (it["forfeits"], it["losses"], row(results, "greedy")["wins"]) == (2, 0, 2)
    assert detail in results["faults"][0]["firstDetail"]
    assert all(restore(record).over for record in records(tmp_path))


def test_what_a_bot_prints_stays_out_of_the_results(cli):
    code, out, err = cli(
        "tournament",
        "oh_hell",
        f"{BOTS}:shouts",
        "greedy",
        "--deals=1",
        "--seed=0",
        "--json",
        "--jobs=1",
    )
    assert (code, json.loads(out)["faults"]) == (0, [])
    assert "a raw write" in err


def test_a_dead_worker_loses_no_match(tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_SCRATCH", str(tmp_path / "mark"))
    results = against_greedy("kills_its_worker_once", deals=3)
    assert (tmp_path / "mark").exists()
    assert results["standings"] == against_greedy("first", deals=3)["standings"]


def test_built_in_bots_play_the_same_when_isolated():
    settings = read_settings(game="oh_hell", bots=["ismcts:iterations=30", "random"], seed=0)
    pool = LocalPool(1)
    try:
        tasks = [pool.submit(play_batch, settings, range(2), isolate) for isolate in (False, True)]
        plain, isolated = ([json.loads(x)["moves"] for x in task.result()[0]] for task in tasks)
    finally:
        pool.close()
    assert plain == isolated


def test_a_partner_s_fault_is_no_entrant_s_forfeit():
    results = run_tournament(
        "hasp",
        ["greedy", "random"],
        partner=bots.raises,
        deals=1,
        seed=0,
        rules={"targetScore": 1},
        jobs=1,
    )
    assert [(fault["bot"], fault["count"]) for fault in results["faults"]] == [
        ("raises (partner)", 4)
    ]
    assert sum(row["wins"] for row in results["standings"]) == 4


@pytest.mark.parametrize("game", ["hasp", "basketball"])
def test_a_function_is_shown_its_own_seats_observations_only(game, tmp_path, monkeypatch):
    log = tmp_path / "log"
    monkeypatch.setenv("BOT_SCRATCH", str(log))
    run_tournament(game, [bots.logs, "greedy"], deals=1, seed=0, jobs=1, out=tmp_path)
    due = [
        match.observation(seat)
        for record in records(tmp_path)
        for match, seat, _ in replay(record)
        if record["tournament"]["seats"][seat] == "logs"
    ]
    assert [Parse(line, Observation()) for line in log.read_text().splitlines()] == due


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("no_such_module:play", "No module named 'no_such_module'"),
        (f"{BOTS}:missing", "has no attribute 'missing'"),
        (lambda observation: "", "top level"),
    ],
)
def test_a_function_that_cannot_be_loaded_is_refused_before_any_match(bot, cause, tmp_path):
    with pytest.raises(facedown.InvalidArgumentError, match=cause):
        run_tournament("hasp", [bot, "greedy"], out=tmp_path, jobs=1)
    assert not list(tmp_path.glob("*.json*"))
