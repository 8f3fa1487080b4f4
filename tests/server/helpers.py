"""Positions, raw calls and child processes for the server's tests."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPSConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import grpc
import pytest

from facedown.base.reading import read_message
from facedown.v1.bot_service_pb2 import GetMoveRequest
from facedown.v1.bot_service_pb2_grpc import BotServiceStub
from tests.support import REPOSITORY

POSITIONS = REPOSITORY / "examples" / "positions"
HASP = json.loads((POSITIONS / "hasp.json").read_text())
FORCED = {"hasp": HASP["hasp"] | {"hand": ["B2", "P6", "G1", "P4", "V9", "Y3", "Y5"]}}
NOT_ON_TURN = {"hasp": HASP["hasp"] | {"seat": 2}}
BAD_CARD = {"hasp": HASP["hasp"] | {"hand": ["B7", *HASP["hasp"]["hand"][1:]]}}
BOT_SERVICE = "/facedown.v1.BotService/"
COMMAND = [sys.executable, "-c", "from facedown._cli import main; main()"]
LONG = {"bot": "ismcts", "time_ms": 60_000}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")


def request_for(observation=HASP, kind=GetMoveRequest, **bot):
    return read_message({"observation": observation, "bot": {"name": "ismcts"} | bot}, kind)


def untimed(answer):
    answer.ClearField("elapsed_ms")
    return answer


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


@contextmanager
def occupied(server, searches, **bot):
    """Keeps searches going, of a minute unless told otherwise, and then abandons them."""
    with grpc.insecure_channel(server.address) as channel:
        request = request_for(**bot or {"time_ms": 60_000})
        total = server.scheduler.searches + searches
        calls = [BotServiceStub(channel).GetMove.future(request) for _ in range(searches)]
        wait_until(lambda: server.scheduler.searches == total)
        yield calls


def is_idle(server):
    scheduler = server.scheduler
    return (scheduler.searches, scheduler.busy_cores, scheduler.reserved_bytes) == (0, 0, 0)


def fetch(url, path, body=None, headers=None, context=None):
    """A POST if there is a body, and otherwise a GET. The path is sent as it is."""
    address = urlsplit(url).netloc
    connection = HTTPSConnection(address, context=context) if context else HTTPConnection(address)
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    headers = {"content-type": "application/json"} | (headers or {})
    try:
        connection.request(
            headers.pop(":method", "GET" if body is None else "POST"), path, data, headers
        )
        response = connection.getresponse()
        content = response.read()
    finally:
        connection.close()
    is_json = response.headers.get("content-type") == "application/json"
    return SimpleNamespace(
        status=response.status,
        headers=response.headers,
        body=content,
        json=json.loads(content) if is_json else None,
    )


def environment(**variables):
    return {k: v for k, v in os.environ.items() if not k.startswith("FACEDOWN_")} | variables


@contextmanager
def serving(data_dir, *flags, command=COMMAND, **variables):
    """`facedown serve` in a process of its own."""
    arguments = [*command, "serve", "--port", "0", "--data-dir", str(data_dir), *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(arguments, env=environment(**variables), **pipes) as process:
        try:
            process.address = process.stdout.readline().split()[-1]
            if "--http-port" in flags or "FACEDOWN_HTTP_PORT" in variables:
                process.http_url = process.stdout.readline().split()[-1]
            yield process
        finally:
            process.kill()
