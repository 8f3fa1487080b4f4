"""Games written in plain Python, on a server: they get everything, and can harm nothing."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.errors import RulesError
from facedown.v1 import bot_service_pb2 as pb
from tests.server.helpers import (
    BAD_CARD,
    BOT_SERVICE,
    COMMAND,
    HASP,
    environment,
    fetch,
    posix_only,
    serving,
    untimed,
    wait_until,
)
from tests.support import REPOSITORY
from tests.tables.seats import PERSON, QUICK, Refused, over_grpc, over_json, sit
from tests.tables.storage import Folder, contents

UNRULY = Path(__file__).with_name("unruly.py")
WHIST = REPOSITORY / "examples" / "games" / "whist.py"
CARDS = ("Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot")
FAULTS = {
    "raise": r"dare failed at unruly\.py:\d+: it raised KeyError",
    "exit": "SystemExit",
    "interrupt": "FAILED_PRECONDITION: .*KeyboardInterrupt",
    "die": "ended their process, with exit code 3",
    "sleep": "ran for 1 s without an answer",
    "native loop": "ran for 1 s without an answer",
    **({"eat": "took more memory"} if sys.platform == "linux" else {}),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    flags = ["--load", UNRULY, "--load", WHIST, "--http-port", "0", "--cores", "1"]
    with serving(tmp_path_factory.mktemp("data"), *flags, "--rules-seconds", "1") as server:
        server.call = over_grpc(server.address)
        yield server


@pytest.fixture(scope="module")
def client(server):
    with facedown.Client(server.address) as client:
        yield client


def options(**given):
    return {"own": {"options": given}}


def dare(call, players=(PERSON, PERSON), **given):
    return sit(call, "dare", list(players), rules=options(**given), seed=1)


def opening(call, **given):
    return dare(call, **given)[0].view().description.observation


def workers(server):
    """Each with its keeper."""
    return psutil.Process(server.pid).children(recursive=True)


def test_every_call_answers_as_in_process(server, client):
    me = sit(server.call, "whist", [PERSON] * 4, rules=options(tricks=3), seed=2)[0]
    seen, budget = me.view().description.observation, {"iterations": 300, "seed": 4}
    command = [*COMMAND, "move", "-", "--load", WHIST, "--json", "--iterations=300", "--seed=4"]
    alone = subprocess.check_output(command, input=json.dumps(MessageToDict(seen)), text=True)
    answer = client.best_move(seen, **budget)
    assert MessageToDict(answer)["candidates"] == json.loads(alone)["candidates"]
    assert client.legal_moves(seen) == client.describe(seen).legal_moves != []
    first, refused, other = client.best_moves([seen, BAD_CARD, HASP], **budget)
    assert (untimed(first), refused.code, other.iterations) == (
        untimed(answer),
        "INVALID_ARGUMENT",
        300,
    )
    updates = client.analyze(seen, time_ms=60_000, interval_ms=10, beliefs=True)
    assert next(updates).iterations < next(updates).iterations
    updates.close()
    assert client.best_move(seen, time_ms=30).stopped_by == pb.STOPPED_BY_TIME
    assert {"dare", "whist"} <= {game.id for game in client.list_games().games}
    remote = [*COMMAND, "move", "-", "--server", server.address, "--iterations=300", "--seed=4"]
    shown = subprocess.check_output(remote, input=json.dumps(MessageToDict(seen)), text=True)
    assert f"{client.describe(seen).text}\n\nBest move: {answer.move}\n" in shown
    seen.own.log[-1].asked.moves[0] = "nothing"
    with pytest.raises(facedown.InvalidArgumentError, match=r"own\.log"):
        client.best_move(seen, iterations=1)


def test_threads_that_get_none_of_the_time_do_no_harm(server, client):
    assert client.best_move(opening(server.call), time_ms=20, threads=64).iterations


def test_slow_beliefs_are_no_hang_and_keep_to_a_deadline(server, client):
    seen = opening(server.call, fault="slow")
    answer = client.best_move(seen, iterations=4, beliefs=True, timeout=4)
    assert (answer.stopped_by, len(answer.beliefs)) == (pb.STOPPED_BY_DEADLINE, 4)
    assert sum(place.chance for place in answer.beliefs[0].places) == pytest.approx(1)


def test_a_whole_match_over_json_with_hints_a_review_and_a_record(server):
    players = [PERSON, *[{"bot": {"iterations": 20}}] * 3]
    me = sit(over_json(server.http_url), "whist", players, rules=options(tricks=3, target=1))[0]
    assert me("GetHint", bot=QUICK, beliefs=True).beliefs
    end = me.play_out()
    assert list(end.sides) == [0, 1, 0, 1]
    assert sorted(end.description.scores) in ([0, 1], [0, 2])
    assert [event.sequence for event in me.events()] == list(range(1, 14))
    assert len(me("GetReview", bot=QUICK).review.moves) == 3
    replay = [*COMMAND, "replay", "-", "--load", WHIST]
    subprocess.run(replay, input=me("GetRecord").record, text=True, check=True)


def test_a_secret_move_stays_out_of_the_other_seats_events(server):
    me, you = dare(server.call)
    other, you_too = dare(server.call)
    assert me.play(me.view(), 0).move != other.play(other.view(), 1).move
    assert you.events() == you_too.events()
    assert list(you.play(you.view()).gains) in ([1, 0], [0, 1])


def test_a_long_log_fits_in_a_request(server, client):
    seen = MessageToDict(opening(server.call, chatter=300))
    assert len(client.legal_moves(json.dumps(seen))) == 2
    answer = fetch(server.http_url, BOT_SERVICE + "Describe", {"observation": seen})
    assert answer.json["observation"] == seen


@pytest.mark.parametrize("fault", FAULTS)
def test_faulty_rules_fail_that_one_move(server, fault):
    me, you = dare(server.call, fault=fault)
    me.play(me.view())
    before = you.view()
    with pytest.raises(Refused, match=FAULTS[fault]) as refusal:
        you.play(before)
    assert not [card for card in CARDS if card in str(refusal.value)]
    assert you.view() == before
    assert dare(server.call, [PERSON, {"bot": QUICK}])[0].play_out().over


def test_whoever_waits_for_a_bot_learns_that_the_rules_failed(server):
    me = dare(server.call, [PERSON, {"bot": {"name": "random"}}], fault="raise")[0]
    me.play(me.view())
    with pytest.raises(Refused, match=f"FAILED_PRECONDITION: {FAULTS['raise']}"):
        me("PollEvents", after=2, waitMs=60_000)
    assert len(me.events()) == 2


def test_a_search_that_shares_a_worker_with_a_hang_gives_the_same_answer(server, client):
    sound, looping = opening(server.call), opening(server.call, fault="loop")
    budget = {"bot": "ismcts", "iterations": 4000, "seed": 1}
    expected = untimed(client.best_move(sound, **budget))
    with ThreadPoolExecutor(9) as pool:
        others = [pool.submit(client.best_move, sound, **budget) for _ in range(8)]
        with pytest.raises(RulesError, match="ran for 1 s"):
            client.best_move(looping)
        assert [untimed(other.result()) for other in others] == [expected] * 8
    assert len(psutil.Process(server.pid).children()) <= 4


@posix_only
def test_hangs_keep_to_the_cores_hold_up_nobody_and_die_with_the_server(tmp_path):
    flags = ["--load", UNRULY, "--load", WHIST, "--cores", "1", "--rules-seconds", "500"]
    with (
        ThreadPoolExecutor(6) as pool,
        serving(tmp_path, *flags) as server,
        facedown.Client(server.address) as client,
    ):
        call = over_grpc(server.address)
        looping = opening(call, fault="native loop" if sys.platform == "linux" else "loop")
        hangs = [pool.submit(client.best_move, looping) for _ in range(2)]
        wait_until(lambda: psutil.STATUS_STOPPED in [each.status() for each in workers(server)])
        assert client.best_move(HASP, iterations=3000, timeout=60).iterations == 3000
        assert dare(call, [PERSON, {"bot": QUICK}])[0].play_out().over
        hangs += [pool.submit(client.best_move, looping) for _ in range(4)]
        wait_until(lambda: sum(w.status() == psutil.STATUS_STOPPED for w in workers(server)) > 1)
        players, short = [PERSON, *[{"bot": QUICK}] * 3], options(tricks=1, target=1)
        assert sit(call, "whist", players, rules=short)[0].play_out().over
        assert not any(hang.done() for hang in hangs)
        left = workers(server)
        server.kill()
        try:
            wait_until(lambda: not any(map(is_running, left)))
        finally:
            for worker in filter(is_running, left):
                worker.kill()


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False


def test_a_table_under_changed_or_missing_rules_says_so_and_loses_nothing(tmp_path):
    file, rules = tmp_path / "dare.py", UNRULY.read_text()
    file.write_text(rules)
    with serving(tmp_path, "--load", file) as server:
        me = dare(over_grpc(server.address))[0]
        made = me.play(me.view())
        file.write_text(rules.replace("0.25", "0.5"))
        for worker in workers(server):
            with suppress(psutil.NoSuchProcess):
                worker.kill()
        wait_until(lambda: not any(map(is_running, workers(server))))
        with pytest.raises(Refused, match="changed or gone since the server started"):
            me.view()
    rows = contents(Folder(tmp_path))
    for flags, words in ((["--load", file], "rules of dare have changed"), ([], "not loaded")):
        with serving(tmp_path, *flags) as server:
            me.call = over_grpc(server.address)
            with pytest.raises(Refused, match=f"FAILED_PRECONDITION: .*{words}"):
                me.view()
    assert contents(Folder(tmp_path)) == rows
    with serving(tmp_path, "--load", UNRULY) as server:
        me.call = over_grpc(server.address)
        assert me.events(after=1) == [made]


@pytest.mark.parametrize(
    ("moves", "before", "after"),
    [
        (1, "ask(seat, hands[seat]", "ask(seat, ['other']"),
        (2, "return [float(chosen[0] >", "return [2 - 3 * float(chosen[0] >"),
        (2, "+ 0.25", "+ 0.5"),
        (1, "range(2):\n        chosen", "range(1):\n        chosen += ['']\n        chosen"),
        (0, "deck.shuffle()", "pass"),
        (0, "deck.deal(hand, 2)", "deck.deal(hand, 2); deck.shuffle()"),
    ],
    ids=["moves", "winner", "score", "end", "less luck", "more luck"],
)
def test_a_table_that_plays_differently_under_one_version_is_refused(
    tmp_path, moves, before, after
):
    file, pinned = tmp_path / "dare.py", UNRULY.read_text().replace("seats=2", "2, version='1'")
    file.write_text(pinned)
    with serving(tmp_path, FACEDOWN_LOAD=str(file)) as server:
        me, _ = seats = dare(over_grpc(server.address))
        for seat in seats[:moves]:
            seat.play(seat.view())
    rows = contents(Folder(tmp_path))
    file.write_text(pinned.replace(before, after))
    with serving(tmp_path, "--load", file) as server:
        me.call = over_grpc(server.address)
        with pytest.raises(Refused, match=r"FAILED_PRECONDITION: .*changed.*Nothing is lost"):
            me.view()
    assert contents(Folder(tmp_path)) == rows


def test_an_installed_package_offers_its_games(tmp_path):
    (info := tmp_path / "parlour-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: parlour\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[facedown.games]\nall = parlour.games\nbad = absent\n")
    (tmp_path / "parlour").mkdir()
    (tmp_path / "parlour/games.py").write_text(UNRULY.read_text())
    with serving(tmp_path, PYTHONPATH=str(tmp_path)) as server:
        assert dare(over_grpc(server.address), [PERSON, {"bot": QUICK}])[0].play_out().over
        entrants = ["random", f"grpc://{server.address}?iterations=9", "--move-timeout-ms=60000"]
        command = [
            *COMMAND,
            "tournament",
            "dare",
            *entrants,
            "--deals=2",
            "--seed=0",
            "--jobs=1",
            "--json",
        ]
        variables = environment(PYTHONPATH=str(tmp_path))
        results = json.loads(subprocess.check_output(command, cwd=tmp_path, env=variables))
    assert (results["deals"], results["faults"]) == (2, [])


def test_a_server_with_other_rules_does_not_enter_a_tournament(server, tmp_path):
    (file := tmp_path / "dare.py").write_text(UNRULY.read_text().replace("0.25", "0.5"))
    entrants = ["random", f"grpc://{server.address}", "--move-timeout-ms=60000"]
    command = [*COMMAND, "tournament", "dare", "--load", file, *entrants, "--jobs=1"]
    refused = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (refused.returncode, "rules of dare have changed" in refused.stderr) == (2, True)
