"""TLS, the token, settings, logs, shutdown and replicas."""

import asyncio
import json
import ssl
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import grpc
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc

import facedown
from facedown.server import app
from facedown.server.settings import Settings
from facedown.v1 import bot_service_pb2 as pb
from tests.server.helpers import (
    BAD_CARD,
    BOT_SERVICE,
    COMMAND,
    HASP,
    LONG,
    fetch,
    posix_only,
    serving,
    wait_until,
)

TOKEN = "a-token-for-tests"
BEARER = {"authorization": f"Bearer {TOKEN}"}
LIST_GAMES = BOT_SERVICE + "ListGames"


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("pki"), trustme.CA()
    leaf = authority.issue_cert("127.0.0.1", "localhost")
    files = SimpleNamespace(ca=folder / "ca.pem", cert=folder / "cert.pem", key=folder / "key.pem")
    authority.cert_pem.write_to_path(files.ca)
    leaf.cert_chain_pems[0].write_to_path(files.cert)
    leaf.private_key_pem.write_to_path(files.key)
    return files


def metric(server, name):
    lines = fetch(server.http_url, "/metrics").body.decode().splitlines()
    return sum(
        float(line.split()[-1]) for line in lines if line.startswith((f"{name} ", name + "{"))
    )


def test_tls_and_a_token_work_on_both_ports_and_in_both_clients(start_server, pki):
    server, replica = (
        start_server(tls_cert=pki.cert, tls_key=pki.key, token=TOKEN) for _ in range(2)
    )
    with facedown.Client(
        [server.address, replica.address], tls=pki.ca, token=TOKEN + "\n"
    ) as client:
        assert client.legal_moves(HASP)

    async def ask():
        async with facedown.AsyncClient(
            server.address, tls=pki.ca.read_bytes(), token=TOKEN
        ) as client:
            return [update async for update in client.analyze(HASP, iterations=10)]

    assert asyncio.run(ask())[-1].move
    trust = ssl.create_default_context(cafile=pki.ca)
    assert server.http_url.startswith("https://")
    assert fetch(server.http_url, LIST_GAMES, {}, BEARER, trust).status == 200
    for tls in (False, trustme.CA().cert_pem.bytes()):
        with (
            facedown.Client(server.address, tls=tls, token=TOKEN) as client,
            pytest.raises(facedown.UnavailableError),
        ):
            client.list_games()


def test_without_the_token_only_health_answers(start_server):
    server = start_server(token=TOKEN)
    for token in (None, "wrong", TOKEN[:-1]):
        with facedown.Client(server.address, token=token) as client:
            with pytest.raises(facedown.UnauthenticatedError):
                client.best_move(BAD_CARD)
            with pytest.raises(facedown.UnauthenticatedError):
                next(client.analyze(HASP))
    for headers in ({}, {"authorization": "Bearer wr\xf6ng".encode()}, {"authorization": TOKEN}):
        for path in (LIST_GAMES, "/facedown.v1.TableService/CreateTable"):
            assert fetch(server.http_url, path, b"{", headers).status == 401
        assert fetch(server.http_url, "/metrics", None, headers).status == 401
    assert fetch(server.http_url, "/metrics", None, BEARER).status == 200
    assert fetch(server.http_url, "/healthz").status == 200
    with grpc.insecure_channel(server.address) as channel:
        assert (
            health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status == 1
        )


def test_listening_beyond_loopback_warns_until_it_is_safe(start_server, pki, monkeypatch, caplog):
    def warnings(**settings):
        caplog.clear()
        start_server(http_port=None, drain_seconds=0, **settings)
        return " ".join(r.message for r in caplog.records if r.name == "facedown.server")

    assert not warnings()
    assert not app.is_loopback("0.0.0.0")
    monkeypatch.setattr(app, "is_loopback", lambda _: False)
    assert "without a token" in warnings()
    assert "without TLS" in warnings(token=TOKEN)
    assert not warnings(token=TOKEN, tls_cert=pki.cert, tls_key=pki.key)


@pytest.mark.parametrize("setting", ["port", "http_port"])
def test_a_port_in_use_is_refused(server, start_server, setting):
    with pytest.raises(facedown.FailedPreconditionError, match="in use"):
        start_server(**{setting: int(server.address.split(":")[1])})


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"port": 70_000}, "--port"),
        ({"cores": 0}, "--cores"),
        ({"token": ""}, "token"),
        ({"total_memory_mb": 100}, "--total-memory-mb"),
        ({"allow_origins": ("example.com",)}, "--allow-origin"),
        ({"allow_hosts": ("http://example.com",)}, "--allow-host"),
        ({"tls_cert": __file__}, "both"),
        ({"tls_cert": __file__, "tls_key": __file__}, "PEM"),
        ({"tls_cert": "missing.pem", "tls_key": "missing.pem"}, "cannot read"),
    ],
)
def test_a_bad_setting_is_named(settings, words):
    with pytest.raises(facedown.InvalidArgumentError, match=words):
        Settings(**settings)


@posix_only
def test_settings_come_from_the_environment_and_logs_hold_no_secrets(tmp_path):
    variables = {
        "FACEDOWN_TOKEN": TOKEN,
        "FACEDOWN_LOG_LEVEL": "debug",
        "FACEDOWN_CORES": "5",
        "FACEDOWN_SEARCH_MEMORY_MB": "9",
    }
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
    command = [*COMMAND[:-1], report + COMMAND[-1]]
    with serving(tmp_path / "data", "--cores", "1", command=command, **variables) as server:
        assert server.address.startswith("127.0.0.1:")
        with facedown.Client(server.address, token=TOKEN) as client:
            assert client.list_games().limits.search_memory_mb == 9
            client.best_move(HASP, iterations=10)
            with pytest.raises(facedown.InvalidArgumentError):
                client.best_move(BAD_CARD)
        server.terminate()
        modules, log = server.communicate(timeout=60)
    lines = [json.loads(line) for line in log.splitlines()]
    assert [line["event"] for line in lines] == ["serving", *["call"] * 3, "stopping", "stopped"]
    assert (lines[0]["cores"], lines[0]["http"], lines[3]["code"]) == (1, None, "INVALID_ARGUMENT")
    assert not [secret for secret in (TOKEN, "B7", *HASP["hasp"]["hand"]) if secret in log]
    assert {"grpc", "numpy", "scipy", "rich", "uvicorn", "starlette"} & set(modules.split()) == {
        "grpc"
    }
    assert not (tmp_path / "data").exists(), "BotService needs no disk"


@posix_only
def test_on_sigterm_health_turns_and_calls_finish(tmp_path):
    with (
        serving(tmp_path, "--http-port", "0", "--grace-seconds", "60") as server,
        facedown.Client(server.address) as client,
        grpc.insecure_channel(server.address) as channel,
        ThreadPoolExecutor() as pool,
    ):
        health = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
        assert next(health).status == health_pb2.HealthCheckResponse.SERVING
        request = {"observation": HASP, "bot": {"name": "ismcts", "timeMs": 60_000}}
        endless = pool.submit(fetch, server.http_url, BOT_SERVICE + "GetMove", request)
        wait_until(lambda: metric(server, "facedown_searches") == 1)
        updates = client.analyze(HASP, "ismcts", time_ms=800, interval_ms=10)
        next(updates)
        server.terminate()
        assert next(health).status == health_pb2.HealthCheckResponse.NOT_SERVING
        assert fetch(server.http_url, "/healthz").status == 503
        assert list(updates)[-1].stopped_by == pb.STOPPED_BY_TIME
        server.terminate()
        assert endless.result().json["stoppedBy"] == "STOPPED_BY_DEADLINE"
        assert server.wait(30) == 0


def test_a_search_that_outlasts_the_grace_answers_with_its_best_move(tmp_path):
    with ThreadPoolExecutor() as pool:
        with app.running(Settings(port=0, grace_seconds=0, data_dir=tmp_path)) as server:
            client = facedown.Client(server.address)
            call = pool.submit(client.best_move, HASP, **LONG)
            wait_until(lambda: server.scheduler.searches == 1)
        with client:
            assert call.result().stopped_by == pb.STOPPED_BY_DEADLINE


def test_no_call_fails_when_one_of_two_replicas_is_killed(start_server, tmp_path):
    survivor = start_server()
    with (
        serving(tmp_path, "--http-port", "0") as victim,
        facedown.Client([victim.address, survivor.address]) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        killed = []

        def keep_calling():
            moves = []
            while len(moves) < 5:
                move = client.best_move(HASP, "ismcts", time_ms=40).move
                moves += [move] if killed else []
            return moves

        callers = [pool.submit(keep_calling) for _ in range(8)]
        try:
            wait_until(
                lambda: min(metric(s, "facedown_calls_total") for s in (victim, survivor)) >= 4
            )
            wait_until(lambda: metric(victim, "facedown_searches") > 0)
        finally:
            victim.kill()
            killed.append(True)
        assert {move for caller in callers for move in caller.result()} <= {"play:B2", "play:B6"}
