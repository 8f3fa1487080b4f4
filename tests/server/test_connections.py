"""Keepalive, frozen replicas, proxies and trusted roots, all on loopback."""

import signal
import socket
from contextlib import suppress

import grpc
import pytest
import trustme

import facedown
from facedown.clients import connection
from facedown.clients.addresses import read_target
from facedown.v1.bot_service_pb2_grpc import BotServiceStub
from tests.server.helpers import HASP, posix_only, request_for, serving, wait_until


@posix_only
def test_a_frozen_replica_is_dropped_and_taken_back(start_server, tmp_path, monkeypatch):
    assert 2 * connection.KEEPALIVE_MS < 30_000
    monkeypatch.setattr(connection, "KEEPALIVE_MS", 1000)
    other = start_server(search_memory_mb=7, http_port=None)
    with serving(tmp_path) as victim, facedown.Client([victim.address, other.address]) as client:

        def who_answers(timeout):
            with suppress(facedown.DeadlineExceededError):
                return client.list_games(timeout=timeout).limits.search_memory_mb

        wait_until(lambda: who_answers(10) == 256)
        victim.send_signal(signal.SIGSTOP)
        wait_until(lambda: all(who_answers(0.5) == 7 for _ in range(6)), 25)
        victim.send_signal(signal.SIGCONT)
        wait_until(lambda: who_answers(10) == 256)


def test_a_client_that_pings_is_not_cut_off(server):
    options = {
        "grpc.keepalive_time_ms": 1000,
        "grpc.keepalive_permit_without_calls": 1,
        "grpc.http2.max_pings_without_data": 0,
        "grpc.use_local_subchannel_pool": 1,
    }
    with (
        grpc.insecure_channel(server.address, list(options.items())) as busy,
        grpc.insecure_channel(server.address, list(options.items())) as idle,
    ):
        BotServiceStub(idle).GetMove(request_for(iterations=1))
        states = []
        idle.subscribe(states.append)
        call = BotServiceStub(busy).GetMove.future(request_for(time_ms=6000))
        assert call.result().move
        assert set(states) == {grpc.ChannelConnectivity.READY}


@pytest.mark.parametrize(
    "form",
    [
        "127.0.0.1:{}",
        "LOCALHOST:{}",
        "[::ffff:127.0.0.1]:{}",
        "dns:localhost:{}",
        "dns:127.0.0.1:{}",
        "dns:///127.0.0.1:{}",
        "ipv4:127.0.0.1:{}",
        "ipv4:127.0.0.1:{0},127.0.0.1:{0}",
        "ipv6:[::ffff:127.0.0.1]:{}",
    ],
)
def test_loopback_never_goes_through_a_proxy(server, monkeypatch, form):
    with socket.socket() as dead_proxy:
        dead_proxy.bind(("127.0.0.1", 0))
        for name in ("no_proxy", "no_grpc_proxy", "grpc_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{dead_proxy.getsockname()[1]}")
        with facedown.Client(form.format(server.address.split(":")[1])) as client:
            assert client.legal_moves(HASP)


@pytest.mark.parametrize(
    ("text", "target", "direct"),
    [
        ("bots.example:1", "dns:///bots.example:1", False),
        ("dns:bots.example:1", "dns:bots.example:1", False),
        ("dns://127.0.0.1/bots.example:1", "dns://127.0.0.1/bots.example:1", False),
        ("localhost.example:1", "dns:///localhost.example:1", False),
        ("dns:53", "dns:///dns:53", False),
        ("localhost.:1", "dns:///localhost.:1", True),
        ("bots.localhost:1", "dns:///bots.localhost:1", True),
        ("0.0.0.0:1", "dns:///0.0.0.0:1", True),
        ("dns:localhost", "dns:localhost", True),
    ],
)
def test_other_hosts_keep_their_proxy(text, target, direct):
    assert read_target(text) == (target, [("grpc.enable_http_proxy", 0)] * direct)


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "SSL_CERT_DIR"])
def test_tls_true_trusts_what_the_system_does(start_server, tmp_path, monkeypatch, variable):
    authority, both = trustme.CA(), tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(both)
    server = start_server(tls_cert=both, tls_key=both, http_port=None)
    monkeypatch.delenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", raising=False)
    with (
        facedown.Client(server.address, tls=True) as client,
        pytest.raises(facedown.UnavailableError),
    ):
        client.list_games()
    (roots := tmp_path / "roots").mkdir()
    authority.cert_pem.write_to_path(roots / "0123abcd.0")
    monkeypatch.setenv(variable, str(roots if variable.endswith("DIR") else roots / "0123abcd.0"))
    with facedown.Client(server.address, tls=True) as client:
        assert client.legal_moves(HASP)
