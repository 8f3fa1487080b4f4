"""Many observations in one call."""

import asyncio
import json

import pytest

import facedown
from facedown.base.requests import MAX_BATCH
from facedown.v1 import bot_service_pb2 as pb
from tests.server.helpers import (
    BAD_CARD,
    BOT_SERVICE,
    FORCED,
    HASP,
    LONG,
    NOT_ON_TURN,
    POSITIONS,
    fetch,
    is_idle,
    untimed,
    wait_until,
)

MIXED = [
    BAD_CARD,
    *(json.loads(file.read_text()) for file in sorted(POSITIONS.glob("*.json"))),
    {"hasp": {"sate": 1}},
    FORCED,
    NOT_ON_TURN,
    {},
    "not JSON",
]


def comparable(outcome):
    is_error = isinstance(outcome, Exception)
    return (type(outcome), outcome.field, outcome.reason) if is_error else untimed(outcome)


def alone(observation, *bot, **budget):
    try:
        return facedown.best_move(observation, *bot, **budget)
    except facedown.FacedownError as error:
        return error


@pytest.mark.parametrize("bot", ["ismcts", "greedy", "nobody"])
def test_each_place_holds_what_a_call_of_its_own_gives(server, client, bot):
    budget = {"iterations": 15_000, "seed": 5, "beliefs": True}

    async def ask():
        async with facedown.AsyncClient(server.address) as client:
            return await client.best_moves(iter(MIXED), bot, **budget)

    expected = [comparable(alone(observation, bot, **budget)) for observation in MIXED]
    for outcomes in (client.best_moves(MIXED, bot, **budget), asyncio.run(ask())):
        assert list(map(comparable, outcomes)) == expected


def test_the_limit_is_stated_and_kept(server, client):
    assert client.list_games().limits.max_batch == MAX_BATCH
    assert len(client.best_moves([FORCED] * MAX_BATCH)) == MAX_BATCH
    assert client.best_moves([]) == []
    for wrong, words in (([FORCED] * (MAX_BATCH + 1), "more than 256"), (HASP, "must be a list")):
        with pytest.raises(facedown.InvalidArgumentError, match=f"observations: .*{words}"):
            client.best_moves(wrong)
    too_many = fetch(server.http_url, BOT_SERVICE + "GetMoves", {"observations": [{}] * 257})
    assert (too_many.status, too_many.json["message"][:27]) == (400, "observations: has more than")
    with pytest.raises(facedown.InvalidArgumentError, match=r"bot\.timeMs"):
        client.best_moves([HASP], time_ms=0)


def test_plain_json_gets_a_result_or_an_error_for_each(server):
    request = {"observations": [FORCED, NOT_ON_TURN] * 100}
    results = fetch(server.http_url, BOT_SERVICE + "GetMoves", request).json["results"]
    assert {result["answer"]["move"] for result in results[::2]} == {"play:B2"}
    assert {result["error"]["reason"] for result in results[1::2]} == {"NOT_YOUR_TURN"}


def test_a_deadline_still_gets_every_move(client):
    answers = client.best_moves([HASP] * 8, **LONG, timeout=3)
    assert [answer.stopped_by for answer in answers] == [pb.STOPPED_BY_DEADLINE] * 8


def test_cancelling_stops_the_whole_batch(start_server):
    server = start_server(http_port=None)

    async def cancel():
        async with facedown.AsyncClient(server.address) as client:
            task = asyncio.create_task(client.best_moves([HASP] * 100, **LONG))
            await asyncio.to_thread(wait_until, lambda: server.scheduler.searches == 2)
            task.cancel()
            await asyncio.to_thread(wait_until, lambda: is_idle(server))

    asyncio.run(cancel())
