"""BotService through a real server gives what the in-process calls give."""

import asyncio
import json

import grpc
import pytest
from google.rpc import error_details_pb2
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from grpc_status import rpc_status

import facedown
from facedown.engine.registry import GAMES
from facedown.server import bot_service
from facedown.v1 import bot_service_pb2 as pb
from facedown.v1.bot_service_pb2_grpc import BotServiceStub
from facedown.v1.table_service_pb2 import GetViewRequest
from facedown.v1.table_service_pb2_grpc import TableServiceStub
from tests.server.helpers import (
    BAD_CARD,
    BOT_SERVICE,
    FORCED,
    HASP,
    NOT_ON_TURN,
    fetch,
    request_for,
    untimed,
)
from tests.support import REPOSITORY


def cases(name):
    lines = (REPOSITORY / "tests" / "cases" / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def channel(server):
    with grpc.insecure_channel(server.address) as channel:
        yield channel


@pytest.mark.parametrize("game", ["hasp", "basketball"])
def test_every_case_has_its_legal_moves_and_gets_one_of_them(client, game):
    for case in cases(game):
        assert client.legal_moves(case["observation"]) == sorted(case["legal"])
        answer = client.best_move(case["observation"], "ismcts", iterations=30, seed=1)
        assert sorted(c.move for c in answer.candidates) == sorted(case["legal"])
        assert answer.move == answer.candidates[0].move


def test_every_finished_round_is_described_with_its_scores(client):
    for case in cases("hasp_rounds"):
        played = {move.removeprefix("play:") for move in case["moves"]}
        hasp = {key: case[key] for key in ("rules", "dealer", "turnedUp", "moves")}
        hand = [card for card in case["hands"][0] if card not in played]
        observation = {"hasp": hasp | {"seat": 0, "hand": hand, "scores": case["scoresBefore"]}}
        assert list(client.describe(observation).scores) == case["scoresAfter"]
        with pytest.raises(facedown.GameOverError):
            client.best_move(observation)


@pytest.mark.parametrize("case", cases("refused"), ids=lambda case: case["why"])
def test_a_refusal_is_the_same_in_process_and_on_both_ports(server, client, channel, case):
    observation = case["observation"]
    with pytest.raises(facedown.FacedownError) as local:
        facedown.best_move(observation)
    with pytest.raises(facedown.FacedownError) as remote:
        client.best_move(observation)
    assert (type(remote.value), remote.value.args) == (type(local.value), local.value.args)
    error = fetch(server.http_url, BOT_SERVICE + "GetMove", {"observation": observation}).json
    assert (error["code"].upper(), error["message"]) == (case["status"], str(local.value))
    # Binary protobuf has no way to spell a field wrongly.
    if "not a known field" not in local.value.reason:
        with pytest.raises(grpc.RpcError) as raw:
            BotServiceStub(channel).GetMove(request_for(observation))
        assert (raw.value.code().name, raw.value.details()) == (case["status"], str(local.value))


@pytest.mark.parametrize(
    ("game", "players"), [(game.id, n) for game in GAMES.values() for n in game.seat_counts]
)
def test_a_whole_match_is_played_as_it_is_in_process(client, game, players):
    rules = {"players": players} if len(GAMES[game].seat_counts) > 1 else None
    match = facedown.new_match(game, rules=rules, seed=players)
    while not match.over:
        observation = match.observation(match.turn)
        answer = untimed(client.best_move(observation, "ismcts", iterations=40, seed=5))
        assert answer == untimed(facedown.best_move(observation, "ismcts", iterations=40, seed=5))
        match.play(answer.move)
    assert client.describe(match.observation(0)).winners


def test_a_drawn_seed_repeats_the_answer_of_the_default_bot(client):
    first = client.best_move(HASP, iterations=500, threads=3, beliefs=True)
    assert first.seed < 2**53
    again = facedown.best_move(HASP, iterations=500, threads=3, beliefs=True, seed=first.seed)
    assert untimed(first) == untimed(again)
    assert len(first.beliefs) == 20


def test_stopped_by_tells_what_ended_the_search(client):
    assert client.best_move(FORCED, time_ms=60_000).stopped_by == pb.STOPPED_BY_FORCED
    assert client.best_move(HASP, "greedy").stopped_by == pb.STOPPED_BY_NO_SEARCH
    timed = client.best_move(HASP, "ismcts", time_ms=20)
    assert timed.stopped_by == pb.STOPPED_BY_TIME
    assert timed.elapsed_ms >= 20


@pytest.mark.parametrize("remote", [False, True])
def test_an_analysis_improves_and_ends_on_the_answer_of_get_move(client, remote):
    budget = {"iterations": 400_000, "seed": 2, "beliefs": True}
    updates = list(
        (client if remote else facedown).analyze(HASP, "ismcts", interval_ms=10, **budget)
    )
    counts = [update.iterations for update in updates]
    assert len(counts) > 1
    assert counts == sorted(set(counts))
    assert [bool(update.stopped_by) for update in updates] == [False] * (len(counts) - 1) + [True]
    assert all(update.beliefs for update in updates)
    assert updates[-1].candidates[0].standard_error < updates[0].candidates[0].standard_error
    assert updates[-1].candidates == facedown.best_move(HASP, "ismcts", **budget).candidates


def test_an_analysis_values_a_forced_move(client):
    *_, last = client.analyze(FORCED, "ismcts", iterations=500)
    assert [(c.move, c.visits) for c in last.candidates] == [("play:B2", 500)]
    assert 0 < last.candidates[0].value < 1


def test_a_cancel_flag_ends_an_analysis_in_process():
    cancel = facedown.Cancel()
    updates = facedown.analyze(HASP, "ismcts", time_ms=60_000, interval_ms=10, cancel=cancel)
    next(updates)
    cancel.set()
    assert [update.stopped_by for update in updates] == [pb.STOPPED_BY_CANCELLED]


def test_the_async_client_has_the_same_calls(server):
    budget = {"iterations": 300, "seed": 1}

    made_outside_the_loop = facedown.AsyncClient(server.address)

    async def use():
        async with made_outside_the_loop as client:
            answer = await client.best_move(HASP, **budget)
            assert untimed(answer) == untimed(facedown.best_move(HASP, **budget))
            updates = [update async for update in client.analyze(HASP, **budget)]
            assert updates[-1].candidates == answer.candidates
            assert await client.legal_moves(HASP) == facedown.legal_moves(HASP)
            assert await client.describe(NOT_ON_TURN) == facedown.describe(NOT_ON_TURN)
            assert await client.list_games() == facedown.list_games()
            with pytest.raises(facedown.NotYourTurnError):
                await client.best_move(NOT_ON_TURN)
            with pytest.raises(facedown.InvalidArgumentError, match="intervalMs"):
                await anext(client.analyze(HASP, interval_ms=0))

    asyncio.run(use())


def test_the_listed_games_bots_and_limits_are_true(client):
    listing = client.list_games()
    assert [game.id for game in listing.games] == list(GAMES)
    assert listing.version == facedown.__version__
    for game in listing.games:
        match = facedown.new_match(game.id, rules=game.default_rules, seed=1)
        for bot in game.bots:
            answer = client.best_move(match.observation(match.turn), bot.name, iterations=20)
            assert answer.move in match.legal_moves()
    for name in ("iterations", "time_ms", "threads"):
        limit = getattr(listing.limits, f"max_{name}")
        assert client.best_move(FORCED, **{name: limit}).move
        with pytest.raises(facedown.InvalidArgumentError, match=f"from 1 to {limit},"):
            client.best_move(FORCED, **{name: limit + 1})


def test_a_bad_request_names_its_field_in_standard_details(channel):
    with pytest.raises(grpc.RpcError) as failure:
        BotServiceStub(channel).GetMove(request_for(BAD_CARD))
    fault = error_details_pb2.BadRequest()
    assert rpc_status.from_call(failure.value).details[0].Unpack(fault)
    assert fault.field_violations[0].field == "hasp.hand[0]"
    assert "B7" in fault.field_violations[0].description


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"\xff\xff\xff", "INVALID_ARGUMENT"),
        (b"\x7b" * 20_000 + b"\x7c" * 20_000, "INVALID_ARGUMENT"),
        (bytes(70_000), "RESOURCE_EXHAUSTED"),
    ],
    ids=["malformed", "nested", "oversized"],
)
def test_bad_bytes_are_refused_alike_on_both_ports(server, channel, data, code):
    with pytest.raises(grpc.RpcError) as failure:
        channel.unary_unary(BOT_SERVICE + "GetMove")(data)
    assert failure.value.code().name == code
    response = fetch(
        server.http_url, BOT_SERVICE + "GetMove", data, {"content-type": "application/proto"}
    )
    assert response.json["code"].upper() == code


def test_an_unknown_binary_field_is_ignored(channel):
    data = request_for(FORCED).SerializeToString() + b"\xf8\x07\x01"
    assert pb.GetMoveResponse.FromString(channel.unary_unary(BOT_SERVICE + "GetMove")(data)).move


def test_the_text_of_an_unexpected_exception_stays_inside(server, client, monkeypatch, caplog):
    def fail(*_):
        raise RuntimeError("seat 2 holds " + "V10")

    monkeypatch.setattr(bot_service, "describe", fail)
    monkeypatch.setattr("facedown.search.driver.Search.answer", fail)
    for call in (client.describe, client.best_move, lambda o: list(client.analyze(o))):
        with pytest.raises(facedown.InternalError) as failure:
            call(HASP)
        assert "V10" not in str(failure.value)
    response = fetch(server.http_url, BOT_SERVICE + "Describe", {"observation": HASP})
    assert (response.status, response.json["message"]) == (500, str(failure.value))
    logged = [record.fields for record in caplog.records if record.message == "call failed"]
    assert [fields["exception"] for fields in logged] == ["RuntimeError"] * 4
    assert "V10" not in str(logged) + caplog.text
    assert server.scheduler.searches == 0


def test_health_and_reflection_cover_both_services(channel):
    services = ["facedown.v1.BotService", "facedown.v1.TableService"]
    for service in ["", *services]:
        answer = health_pb2_grpc.HealthStub(channel).Check(
            health_pb2.HealthCheckRequest(service=service)
        )
        assert answer.status == answer.SERVING
    schema = ProtoReflectionDescriptorDatabase(channel)
    assert set(services) < set(schema.get_services())
    assert schema.FindFileContainingSymbol(services[0]).service[0].method[0].name == "GetMove"


def test_one_table_is_reached_on_both_ports(server, channel):
    request = {"game": "hasp", "players": [{}, {}]}
    table = fetch(server.http_url, "/facedown.v1.TableService/CreateTable", request).json
    seat = GetViewRequest(table_id=table["tableId"], seat_token=table["seatTokens"][1])
    assert TableServiceStub(channel).GetView(seat).view.seat == 1
