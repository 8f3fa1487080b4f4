"""The HTTP port: its three protocols, its guards and the page."""

import base64
import gzip
import json
import socket
import struct
import subprocess

import pytest
from google.protobuf.json_format import ParseDict
from google.rpc import error_details_pb2
from prometheus_client.parser import text_string_to_metric_families

import facedown
from facedown.v1 import bot_service_pb2 as pb
from tests.server.helpers import (
    BAD_CARD,
    BOT_SERVICE,
    HASP,
    fetch,
    request_for,
    untimed,
    wait_until,
)
from tests.support import require_program

GET_MOVE, LIST_GAMES = BOT_SERVICE + "GetMove", BOT_SERVICE + "ListGames"
BOT = {"name": "ismcts", "iterations": 500, "seed": 7}
REQUEST = {"observation": HASP, "bot": BOT}


@pytest.fixture
def expected(client):
    return untimed(client.best_move(HASP, "ismcts", iterations=500, seed=7))


def envelope(data):
    return struct.pack(">BI", 0, len(data)) + data


def frames(data):
    while data:
        end = 5 + int.from_bytes(data[1:5])
        yield data[5:end]
        data = data[end:]


def test_curl_gets_the_answer_of_grpc(server, expected):
    command = [
        require_program("curl"),
        "-sS",
        "--noproxy",
        "*",
        "-H",
        "content-type: application/json",
    ]
    output = subprocess.check_output(
        [*command, "-d", json.dumps(REQUEST), server.http_url + GET_MOVE]
    )
    assert untimed(ParseDict(json.loads(output), pb.GetMoveResponse())) == expected


def test_binary_connect_and_grpc_web_get_it_too(server, expected):
    data = request_for(**BOT).SerializeToString()
    connect = fetch(server.http_url, GET_MOVE, data, {"content-type": "application/proto"})
    assert untimed(pb.GetMoveResponse.FromString(connect.body)) == expected
    web = fetch(
        server.http_url, GET_MOVE, envelope(data), {"content-type": "application/grpc-web+proto"}
    )
    message, trailers = frames(web.body)
    assert untimed(pb.GetMoveResponse.FromString(message)) == expected
    assert b"grpc-status: 0" in trailers


def test_grpc_web_carries_an_error(server):
    data = envelope(request_for(BAD_CARD).SerializeToString())
    response = fetch(
        server.http_url, GET_MOVE, data, {"content-type": "application/grpc-web+proto"}
    )
    assert b"grpc-status: 3" in response.body
    assert b"grpc-status-details-bin" in response.body


def test_an_analysis_streams_over_connect(server):
    request = {"observation": HASP, "bot": BOT | {"iterations": 300_000}, "intervalMs": 10}
    headers = {"content-type": "application/connect+json"}
    response = fetch(
        server.http_url, BOT_SERVICE + "Analyze", envelope(json.dumps(request).encode()), headers
    )
    *updates, end = map(json.loads, frames(response.body))
    assert len(updates) > 1
    assert (updates[-1]["iterations"], end) == (300_000, {})


@pytest.mark.parametrize(
    ("method", "media_type", "words"),
    [("Analyze", "json", "this method streams"), ("GetMove", "connect+json", "application/json")],
)
def test_the_other_kind_of_call_is_refused_with_its_cause(server, method, media_type, words):
    headers = {"content-type": f"application/{media_type}"}
    response = fetch(server.http_url, BOT_SERVICE + method, REQUEST, headers)
    assert response.status == 415
    assert words in response.json["message"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_as_people_type_it(server, expected, encoding):
    hasp = HASP["hasp"] | {"hand": [" b2", "ｂ６", "g1", "P4", "v9", "Y3", "y5"]}
    request = {"Observation": {"HASP": hasp}, "bot": BOT | {"name": "ISMCTS", "time_ms": 60_000}}
    text = json.dumps(request, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    answer = fetch(server.http_url, GET_MOVE, text.encode(encoding)).json
    assert untimed(ParseDict(answer, pb.GetMoveResponse())) == expected


def test_an_unknown_field_is_named_as_it_is_in_process(server):
    observation = {"hasp": HASP["hasp"] | {"hnad": []}}
    with pytest.raises(facedown.InvalidArgumentError) as local:
        facedown.best_move(observation)
    response = fetch(server.http_url, GET_MOVE, {"observation": observation})
    assert (response.status, response.json["message"]) == (400, str(local.value))
    detail = base64.b64decode(response.json["details"][0]["value"] + "==")
    assert error_details_pb2.BadRequest.FromString(detail).field_violations[0].field == "hasp.hnad"


@pytest.mark.parametrize(
    ("body", "headers", "status", "words"),
    [
        (b"{", {}, 400, "not JSON"),
        (b"[]", {}, 400, "must be an object"),
        (b'{"\\ud800": 1}', {}, 400, "not a known field"),
        (b"[" * 60_000, {}, 400, "nested too deeply"),
        (b'{"observation":' + b"[" * 900 + b"]" * 900 + b"}", {}, 400, ""),
        (b" " * 70_000, {}, 429, "65536"),
        (gzip.compress(b" " * 20_000_000), {"content-encoding": "gzip"}, 429, "65536"),
        (REQUEST | {"bot": {"timeMs": 10**7}}, {}, 400, "bot.timeMs: must be from 1 to 60000"),
        (REQUEST | {"bot": {"iterations": 10**30}}, {}, 400, "bot.iterations"),
        (REQUEST, {"content-type": "application/x-www-form-urlencoded"}, 415, "application/json"),
        (REQUEST, {"content-type": "application/grpc"}, 415, "application/grpc-web"),
        (REQUEST, {":method": "GET"}, 405, "send a POST"),
        (b"{", {"cookie": b"name=\xff"}, 400, "not JSON"),
    ],
    ids=range(13),
)
def test_a_bad_body_is_refused_with_its_cause(server, body, headers, status, words):
    response = fetch(server.http_url, GET_MOVE, body, headers)
    assert response.status == status
    assert words in response.json["message"]


def test_a_deadline_gives_the_best_move_so_far(server):
    request = {"observation": HASP, "bot": {"name": "ismcts", "timeMs": 60_000}}
    answer = fetch(server.http_url, GET_MOVE, request, {"connect-timeout-ms": "1500"}).json
    assert answer["stoppedBy"] == "STOPPED_BY_DEADLINE"


def test_hanging_up_stops_the_search(start_server):
    server = start_server()
    host, port = server.http_url.removeprefix("http://").split(":")
    body = json.dumps({"observation": HASP, "bot": {"name": "ismcts", "timeMs": 60_000}})
    head = f"POST {GET_MOVE} HTTP/1.1\r\nhost: {host}\r\ncontent-type: application/json\r\n"
    with socket.create_connection((host, int(port))) as connection:
        connection.sendall(f"{head}content-length: {len(body)}\r\n\r\n{body}".encode())
        wait_until(lambda: server.scheduler.searches == 1)
    wait_until(lambda: server.scheduler.searches == 0)


def test_only_named_origins_and_our_own_may_call(server, start_server):
    def call(server, origin, **headers):
        return fetch(server.http_url, LIST_GAMES, {}, {"origin": origin} | headers)

    named = start_server(allow_origins=("HTTPS://Cards.example:443/",))
    preflight = {
        ":method": "OPTIONS",
        "access-control-request-method": "POST",
        "access-control-request-headers": "authorization,content-type",
    }
    for headers in ({}, preflight):
        allowed = call(named, "https://cards.example", **headers)
        assert allowed.status == 200
        assert allowed.headers["access-control-allow-origin"] == "https://cards.example"
        for origin in (
            "https://cards.example.net",
            "http://cards.example",
            "http://127.0.0.1:1",
            "null",
        ):
            refused = call(named, origin, **headers)
            assert (refused.status, refused.headers["access-control-allow-origin"]) == (403, None)
    assert "--allow-origin" in call(server, "https://cards.example").json["message"]
    assert call(server, server.http_url).status == 200
    assert call(start_server(allow_origins=("*",)), "https://any.example").status == 200


def test_a_host_that_is_not_served_is_refused(start_server):
    server = start_server(allow_hosts=("Cards.example",))
    for host in ("localhost:8080", "127.0.0.1", "[::1]:80", "cards.example", "CARDS.example:443"):
        assert fetch(server.http_url, LIST_GAMES, {}, {"host": host}).status == 200
    for host in ("other.example", "localhost.example", "127.0.0.1.example", "[", ""):
        assert fetch(server.http_url, LIST_GAMES, {}, {"host": host}).status == 403
        assert fetch(server.http_url, "/", headers={"host": host}).status == 403


def test_the_page_is_served_with_its_types_and_nothing_beside_it(
    start_server, tmp_path, monkeypatch
):
    page = tmp_path / "web"
    (page / "games").mkdir(parents=True)
    for name in ("index.html", "games/hasp.js", "notes.py", "../outside.js"):
        (page / name).write_text(name)
    monkeypatch.setattr("facedown.server.page.PAGE_FOLDER", page)
    url = start_server().http_url
    index, module = fetch(url, "/?game=hasp"), fetch(url, "/games/hasp.js")
    assert (index.body, index.headers.get_content_type()) == (b"index.html", "text/html")
    assert module.headers.get_content_type() == "text/javascript"
    assert "default-src 'none'" in index.headers["content-security-policy"]
    assert "unsafe" not in index.headers["content-security-policy"]
    for path in ("/notes.py", "/games", "/../outside.js", "/%2e%2e/outside.js"):
        assert fetch(url, path).status == 404
    assert fetch(url, "/", {}).status == 405
    assert fetch(url, BOT_SERVICE + "Nothing", {}).json["code"] == "unimplemented"


def test_metrics_count_calls_and_iterations(start_server):
    server = start_server()
    with facedown.Client(server.address) as client:
        client.best_move(HASP, "ismcts", iterations=700)
    fetch(server.http_url, GET_MOVE, b"{")
    families = text_string_to_metric_families(fetch(server.http_url, "/metrics").body.decode())
    values = {(s.name, *sorted(s.labels.values())): s.value for f in families for s in f.samples}
    assert values["facedown_calls_total", "GetMove", "OK", "grpc"] == 1
    assert values["facedown_calls_total", "GetMove", "INVALID_ARGUMENT", "http"] == 1
    assert values["facedown_call_seconds_count", "GetMove"] == 2
    assert values["facedown_iterations_total",] == 700
    assert (values["facedown_cores",], values["facedown_searches",]) == (2, 0)
