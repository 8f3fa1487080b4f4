"""Compares what opens today with what an earlier release stored."""

import json

import pytest
from google.protobuf.json_format import MessageToDict

from facedown.v1.table_service_pb2 import CreateTableResponse
from tests.tables.seats import Seat, over_grpc


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def without_digest(data):
    """A later release may name the same rules of a user's game by another digest."""
    if isinstance(data, list):
        return list(map(without_digest, data))
    if not isinstance(data, dict):
        return data
    is_rules = {"game", "options", "version"} >= data.keys() >= {"game"}
    return {key: without_digest(data[key]) for key in data if not (is_rules and key == "version")}


def assert_holds(new, old):
    """A later release may add keys."""
    if isinstance(old, dict):
        for key in old:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old)


def assert_same_match(match, record):
    old = {key: record[key] for key in record if key != "version"}
    assert_holds(match.record(), without_digest(old))


def assert_tables_go_on(server, seats_file):
    """The file has a token, the last view and the moves of seat 0 at each table."""
    call = over_grpc(server.address)
    for old in read_json(seats_file):
        keys = CreateTableResponse(table_id=old["tableId"], seat_tokens=[old["seatToken"]])
        me = Seat(call, keys, 0)
        del old["view"]["description"]["text"]
        assert_holds(MessageToDict(me.view()), without_digest(old["view"]))
        assert [event.move for event in me.events()] == old["moves"]
        assert me.play_out().description.winners
