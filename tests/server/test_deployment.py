"""The server behind a real nginx and a balancer, and short of file descriptors."""

import json
import re
import socket
import struct
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

import grpc
import pytest
from grpc_reflection.v1alpha import reflection_pb2

import facedown
from tests.server.helpers import (
    BOT_SERVICE,
    COMMAND,
    HASP,
    LONG,
    fetch,
    posix_only,
    serving,
    wait_until,
)
from tests.support import REPOSITORY, require_program
from tests.tables.seats import PERSON, over_grpc, sit

LIST_GAMES = BOT_SERVICE + "ListGames"
PUBLIC = "cards.example.com"
GUIDE = (REPOSITORY / "docs" / "operating.md").read_text(encoding="utf-8")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it shares a port as Linux does")


def is_listening(port):
    with socket.socket() as caller:
        return caller.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, server, site):
    """Runs a site's configuration on loopback, and gives its addresses for HTTP and gRPC."""
    with ExitStack() as stack:
        ports = []
        for usual in ("80", "50052"):
            # Bound but not listening, it keeps the port from others and still lets nginx have it.
            holder = stack.enter_context(socket.socket())
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind(("127.0.0.1", 0))
            ports.append(holder.getsockname()[1])
            site = site.replace(f"listen {usual}", f"listen 127.0.0.1:{ports[-1]}")
        site = site.replace("http://127.0.0.1:8080", server.http_url)
        site = site.replace("grpc://127.0.0.1:50051", f"grpc://{server.address}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} "
            f"http {{ access_log off; {temporary}\n{site} }}"
        )
        command = [require_program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        stack.callback(stack.enter_context(subprocess.Popen(command)).kill)
        wait_until(lambda: is_listening(ports[0]))
        yield [f"127.0.0.1:{port}" for port in ports]


def stream(address, path, request):
    """The messages of a Connect stream, as they arrive."""
    body = json.dumps(request).encode()
    headers = {"content-type": "application/connect+json", "host": PUBLIC}
    with closing(HTTPConnection(address, timeout=30)) as connection:
        connection.request("POST", path, struct.pack(">BI", 0, len(body)) + body, headers)
        response = connection.getresponse()
        while True:
            yield json.loads(response.read(struct.unpack(">BI", response.read(5))[1]))


@linux_only
def test_the_documented_nginx_serves_the_page_its_calls_and_streams(
    start_server, tmp_path, monkeypatch
):
    monkeypatch.setattr("facedown.server.tables.service.HEARTBEAT_SECONDS", 0.05)
    server = start_server(allow_hosts=(PUBLIC,))
    site = re.search("```nginx\n(.*?)```", GUIDE, re.DOTALL)[1]
    with nginx(tmp_path, server, site) as (http, h2):
        for host in (PUBLIC, f"{PUBLIC}:8000"):
            browser = {"host": host, "origin": f"http://{host}"}
            assert fetch(f"http://{http}", "/", headers=browser).status == 200
            assert fetch(f"http://{http}", LIST_GAMES, {}, browser).json["games"]
        foreign = {"host": PUBLIC, "origin": "http://other.example"}
        assert fetch(f"http://{http}", LIST_GAMES, {}, foreign).status == 403

        me = sit(over_grpc(h2), "basketball", [PERSON, PERSON])[0]
        seat = {"tableId": me.keys.table_id, "seatToken": me.token}
        with closing(stream(http, "/facedown.v1.TableService/WatchEvents", seat)) as messages:
            assert next(messages)["event"]["sequence"] == 1
            assert next(messages) == {}
            me.play(me.view())
            assert next(filter(None, messages))["event"]["sequence"] == 2
        with facedown.Client(h2) as client, closing(client.analyze(HASP, **LONG)) as updates:
            assert not next(updates).stopped_by


@linux_only
def test_a_plain_proxy_pass_is_told_what_to_change(server, tmp_path):
    site = "server { listen 80; location / { proxy_pass http://127.0.0.1:8080; } }"
    with nginx(tmp_path, server, site) as (http, _):
        browser = {"host": PUBLIC, "origin": f"http://{PUBLIC}"}
        refusal = fetch(f"http://{http}", LIST_GAMES, {}, browser)
    assert refusal.status == 403
    advice = re.search(r"nginx: (.*?)\)", refusal.json["message"])[1]
    assert f"{advice};" in GUIDE


def test_only_health_answers_to_a_balancers_own_host(server):
    for path, status in (("/healthz", 200), ("/metrics", 403), ("/", 403)):
        assert fetch(server.http_url, path, headers={"host": "balancer"}).status == status


def test_an_allowed_site_may_call_into_a_private_network(start_server):
    server = start_server(allow_origins=(f"https://{PUBLIC}",))
    preflight = {
        ":method": "OPTIONS",
        "access-control-request-method": "POST",
        "access-control-request-private-network": "true",
    }
    for origin, expected in ((PUBLIC, (200, "true")), ("other.example", (403, None))):
        answer = fetch(
            server.http_url, LIST_GAMES, None, preflight | {"origin": f"https://{origin}"}
        )
        assert (answer.status, answer.headers["access-control-allow-private-network"]) == expected


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_reflection_describes_every_service_that_it_lists(server, version):
    name = f"grpc.reflection.{version}.ServerReflection"
    with grpc.insecure_channel(server.address) as channel:

        def ask(**question):
            request = reflection_pb2.ServerReflectionRequest(**question).SerializeToString()
            (answer,) = channel.stream_stream(f"/{name}/ServerReflectionInfo")(iter([request]))
            return reflection_pb2.ServerReflectionResponse.FromString(answer)

        listed = [service.name for service in ask(list_services="").list_services_response.service]
        assert {name, "facedown.v1.BotService"} <= set(listed)
        for service in listed:
            assert ask(file_containing_symbol=service).HasField("file_descriptor_response")


@posix_only
def test_an_idle_server_drains_before_it_closes(tmp_path):
    with serving(tmp_path, "--http-port", "0", "--drain-seconds", "600") as server:
        me, you = sit(over_grpc(server.address), "basketball", [PERSON, PERSON])
        watching = me("WatchEvents", after=1)
        server.terminate()
        wait_until(lambda: fetch(server.http_url, "/healthz").status == 503)
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(1)
        you.play(you.view())
        assert next(watching).event.sequence == 2
        server.terminate()
        assert server.wait(30) == 0


@posix_only
def test_running_out_of_descriptors_is_logged_once_and_passes(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)); "
    with serving(
        tmp_path, "--http-port", "0", command=[*COMMAND[:-1], limit + COMMAND[-1]]
    ) as server:
        host, port = server.http_url.removeprefix("http://").split(":")
        with ExitStack() as connections:
            for _ in range(80):
                connections.enter_context(socket.create_connection((host, int(port))))
            while "EMFILE" not in server.stderr.readline():
                pass
            time.sleep(2.5)
        assert fetch(server.http_url, LIST_GAMES, {}).status == 200
        with facedown.Client(server.address) as client:
            assert client.legal_moves(HASP)
        server.terminate()
        assert [json.loads(line)["event"] for line in server.stderr] == ["stopping", "stopped"]
