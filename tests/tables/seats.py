"""A seat at a table, over plain JSON or gRPC. Either way it takes and gives messages."""

import json
import subprocess
import sys
from contextlib import contextmanager
from itertools import cycle
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import grpc
from google.protobuf.json_format import Parse, ParseDict

from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_service_pb2_grpc import TableServiceStub

PERSON = {}
GREEDY = {"bot": {"name": "greedy"}}
QUICK = {"name": "ismcts", "iterations": 100}
SHORT_HASP = {"hasp": {"targetScore": 5}}
FACEDOWN = [sys.executable, "-c", "from facedown._cli import main; main()"]

_opener = build_opener(ProxyHandler({}))


class Refused(Exception):
    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")


def over_json(url):
    def call(method, **fields):
        request = Request(
            f"{url}/facedown.v1.TableService/{method}",
            json.dumps(fields).encode(),
            {"Content-Type": "application/json"},
        )
        try:
            with _opener.open(request, timeout=60) as response:
                return Parse(response.read(), getattr(pb, f"{method}Response")())
        except HTTPError as error:
            with error:
                body = json.load(error)
            raise Refused(body["code"].upper(), body["message"]) from None

    return call


def over_grpc(address):
    stub = TableServiceStub(grpc.insecure_channel(address))

    def call(method, **fields):
        request = ParseDict(fields, getattr(pb, f"{method}Request")())
        try:
            return getattr(stub, method)(request, timeout=60)
        except grpc.RpcError as error:
            raise Refused(error.code().name, error.details()) from None

    return call


def in_turn(calls):
    calls = cycle(calls)
    return lambda method, **fields: next(calls)(method, **fields)


class Seat:
    def __init__(self, call, keys, number):
        self.call = call
        self.keys = keys
        self.token = keys.seat_tokens[number]

    def __call__(self, method, **fields):
        return self.call(method, tableId=self.keys.table_id, seatToken=self.token, **fields)

    def view(self):
        return self("GetView").view

    def events(self, after=0):
        events = []
        while batch := self("PollEvents", after=after + len(events)).events:
            events += batch
        return events

    def await_turn(self):
        """The view once the seat is to move, or the match is over."""
        view = self.view()
        while not (view.turn or view.over):
            view = self("PollEvents", after=view.sequence, waitMs=30_000).events[-1].view
        return view

    def play(self, view, choice=0):
        return self("PlayMove", turn=view.turn, move=view.description.legal_moves[choice]).event

    def play_out(self):
        while not (view := self.await_turn()).over:
            self.play(view)
        return view


def sit(call, game, players, **fields):
    keys = call("CreateTable", game=game, players=players, **fields)
    return [Seat(call, keys, number) for number in range(len(players))]


@contextmanager
def serve(storage, log):
    """A `facedown serve` process and a way to call it."""
    flags = ["--port", "0", *storage.flags, "--log-level", "debug"]
    with (
        log.open("a") as errors,
        subprocess.Popen(
            [*FACEDOWN, "serve", *flags], stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):
        try:
            yield process, over_grpc(process.stdout.readline().split()[-1])
        finally:
            process.kill()
