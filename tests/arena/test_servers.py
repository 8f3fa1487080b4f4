import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import grpc
import pytest
import trustme

import facedown
from facedown.arena import run_tournament
from facedown.v1.bot_service_pb2 import STOPPED_BY_DEADLINE, GetMoveResponse
from facedown.v1.bot_service_pb2_grpc import BotServiceServicer, add_BotServiceServicer_to_server
from tests.arena.helpers import SHORT, row
from tests.support import REPOSITORY

TOKEN = "s3cr3t-" + "x" * 60


@pytest.fixture
def serve():
    """Starts a third-party server around a function of the request and the context."""
    with ExitStack() as stack:

        def start(get_move):
            bot = BotServiceServicer()
            bot.GetMove = get_move
            server = grpc.server(ThreadPoolExecutor(4))
            add_BotServiceServicer_to_server(bot, server)
            port = server.add_insecure_port("127.0.0.1:0")
            server.start()
            stack.callback(lambda: server.stop(0).wait())
            start.server = server
            return f"grpc://127.0.0.1:{port}"

        yield start


def first(request, context):
    return GetMoveResponse(move=facedown.legal_moves(request.observation)[0])


def stalls(request, context):
    over = threading.Event()
    if context.add_callback(over.set):
        over.wait(60)
    return GetMoveResponse()


def echoes_the_token_as_a_move(request, context):
    return GetMoveResponse(move=dict(context.invocation_metadata())["authorization"])


def echoes_the_token_in_an_error(request, context):
    context.abort(grpc.StatusCode.INTERNAL, str(context.invocation_metadata()))


def play(bot, **options):
    options = {
        "deals": 2,
        "seed": 0,
        "rules": SHORT,
        "jobs": 1,
        "move_timeout_ms": 60_000,
    } | options
    return run_tournament("oh_hell", {"it": bot, "greedy": "greedy"}, **options)


def test_a_bot_plays_the_same_through_a_server(server):
    remote = play(f"grpc://{server.address}?bot=ismcts&iterations=40", deals=5)
    assert remote["standings"] == play("ismcts:iterations=40", deals=5)["standings"]


def test_a_stalled_server_times_out_under_an_iteration_budget(serve):
    results = play(serve(stalls) + "?iterations=10", deals=1, move_timeout_ms=100)
    assert row(results, "it")["faults"]["timeout"] == 2


def test_a_budget_that_the_timeout_cuts_short_is_refused_before_any_match(server):
    with pytest.raises(facedown.InvalidArgumentError, match=r"it: its time ran out.*move_timeout"):
        play(f"grpc://{server.address}?bot=ismcts&iterations=100000000", move_timeout_ms=2000)


@pytest.mark.parametrize(("budget", "timeouts"), [("?iterations=10", 2), ("", 0)])
def test_a_move_that_is_cut_short_is_not_rated_under_the_whole_budget(serve, budget, timeouts):
    def hurries(request, context):
        answer = first(request, context)
        if request.bot.seed:
            answer.stopped_by = STOPPED_BY_DEADLINE
        return answer

    assert row(play(serve(hurries) + budget, deals=1), "it")["faults"]["timeout"] == timeouts


def test_a_server_that_goes_away_forfeits_the_rest(serve):
    calls = []

    def leaves(request, context):
        calls.append(request)
        if len(calls) == 12:
            serve.server.stop(0)
        return first(request, context)

    it = row(play(serve(leaves)), "it")
    assert it["forfeits"] == it["faults"]["disconnect"] == 3


@pytest.mark.parametrize(
    ("bot", "kind"),
    [(echoes_the_token_as_a_move, "illegalMove"), (echoes_the_token_in_an_error, "crash")],
)
def test_an_echoed_token_reaches_no_output(serve, cli, tmp_path, monkeypatch, bot, kind):
    monkeypatch.setenv("THEIRS", TOKEN)
    entrant = f"it={serve(bot)}?token_env=THEIRS"
    code, out, err = cli(
        "tournament", "oh_hell", entrant, "greedy", "--deals=1", "--seed=0", "--json"
    )
    assert (code, row(json.loads(out), "it")["faults"][kind]) == (0, 2)
    code, findings, more = cli("check-bot", entrant, "--game=basketball")
    assert code == 1
    files = [file.read_text() for file in tmp_path.rglob("*") if file.is_file()]
    assert "[token]" in out
    assert "[token]" in findings
    assert all(TOKEN[:6] not in text for text in (out, err, findings, more, *files))


def test_tls_and_a_token(start_server, cli, tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    both = tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(both)
    (tmp_path / "token").write_text(f"{TOKEN}\r\n", encoding="utf-16")
    address = f"grpc://{start_server(token=TOKEN, tls_cert=both, tls_key=both).address}?bot=greedy"
    monkeypatch.setenv("HOME", str(tmp_path))
    assert play(f"{address}&tls_ca=~/ca.pem&token_file=~/token")["faults"] == []
    with pytest.raises(facedown.InvalidArgumentError, match="token"):
        play(f"{address}&tls_ca=ca.pem")
    with pytest.raises(facedown.InvalidArgumentError, match="cannot reach"):
        play(f"{address}&tls=true&token_file=token")
    code, out, _ = cli(
        "check-bot", address, "--game=basketball", "--tls-ca=ca.pem", "--token", TOKEN
    )
    assert (code, "FAIL" in out) == (0, False)
    assert cli("check-bot", address, "--tls-ca=ca.pem", "--token=wrong")[0] == 2


@pytest.mark.parametrize("form", ["grpc://{}@host:1", "grpc://host:1?token={}", "grpc://host:1?{}"])
def test_a_token_in_an_address_is_refused_without_being_shown(cli, form):
    code, _, err = cli("tournament", "hasp", form.format(TOKEN), "greedy")
    assert code == 2
    assert TOKEN[:6] not in err


def test_an_unknown_remote_bot_is_refused_before_any_match(server):
    with pytest.raises(facedown.InvalidArgumentError, match="'nobody' is not a bot"):
        play(f"grpc://{server.address}?bot=nobody")


def test_only_a_server_that_does_not_answer_is_unreachable(serve):
    address = serve(lambda _, context: context.abort(grpc.StatusCode.UNAVAILABLE, "cannot resolve"))
    assert row(play(address, deals=1), "it")["faults"]["disconnect"] == 2
    serve.server.stop(0).wait()
    with pytest.raises(facedown.InvalidArgumentError, match="it: cannot reach"):
        play(address)


def statuses(cli, *arguments):
    code, out, _ = cli("check-bot", *arguments, "--json", "--move-timeout-ms=60000")
    checks = [check for check in json.loads(out)["checks"] if "time budget" not in check["check"]]
    return code, {check["check"]: check["status"] for check in checks if check["status"] != "pass"}


def test_our_server_and_the_example_conform(server, cli):
    assert statuses(cli, f"{server.address}?bot=ismcts&time_ms=1", "--game=hasp") == (0, {})
    command = [sys.executable, REPOSITORY / "examples/grpc_bot.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as example:
        try:
            address = example.stdout.readline().strip()
            assert statuses(cli, address) == (0, {})
            assert play(address)["faults"] == []
        finally:
            example.kill()


def test_check_bot_tells_failures_from_warnings(serve, cli):
    calls = []

    def careless(request, context):
        calls.append(request)
        moves = facedown.legal_moves(request.observation)
        move = (
            "play:B5"
            if len(request.observation.hasp.scores) == 3
            else moves[len(calls) % len(moves)]
        )
        return GetMoveResponse(move=move, candidates=[{"move": move}])

    assert statuses(cli, serve(careless), "--game=hasp") == (
        1,
        {
            "Legal moves in Hasp, 3 players": "fail",
            "Candidates, if any, are sound": "warn",
            "Repeats an answer from a seed": "warn",
            "Refuses a malformed observation": "warn",
            "Refuses a finished match": "warn",
        },
    )
