"""In WebAssembly the engine answers as it does natively, and outlives rules that do not."""

import json
import random
import shutil
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.engine.loading import load_file
from facedown.engine.registry import BUILT_IN
from tests.own.helpers import forget_games  # noqa: F401
from tests.own.training import practised, save
from tests.server.helpers import HASP
from tests.support import REPOSITORY
from tests.wasm.helpers import RefusedError, build, local_engine

EXAMPLES = {file.stem: file for file in sorted(REPOSITORY.glob("examples/games/*.py"))}
UNRULY = {"unruly.py": REPOSITORY / "tests/server/unruly.py"}
# Between them, these use every shipped network.
VARIANTS = [
    *((game, {}) for game in BUILT_IN),
    *(("hasp", {"players": players}) for players in (2, 3)),
    *(("hearts", {"players": players}) for players in (3, 5)),
    ("oh_hell", {"players": 6}),
    ("spades", {"players": 3}),
    ("spades", {"partners": False}),
    ("spades", {"trumps": "jokers"}),
    ("spades", {"nilPass": 2}),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    build("wasm", "--out", folder := tmp_path_factory.mktemp("engine"))
    return folder


@pytest.fixture(scope="module")
def local(folder):
    load = {file.name: file for file in EXAMPLES.values()}
    with local_engine(folder, flags=(), load=load) as engine:
        yield engine


def positions(game, rules, count, among):
    """Real choices, spread over the first of a match."""
    match, luck, found = facedown.new_match(game, rules=rules, seed=3), random.Random(3), []
    while not match.over and len(found) < among:
        if len(moves := match.legal_moves(seat := match.to_move[0])) > 1:
            found.append(match.observation(seat))
        match.play(luck.choice(moves), seat)
    return found[:: -max(len(found) // count, 1)][:count] + found[:1]


def assert_native(local, observation, weights=None, beliefs=False, **bot):
    native = facedown.best_move(
        observation, bot["name"], iterations=bot["iterations"], threads=bot.get("threads"),
        seed=7, beliefs=beliefs, weights=weights,
    )  # fmt: skip
    request = {"observation": MessageToDict(observation), "bot": bot | {"seed": 7}}
    answer = local("BotService/GetMove", beliefs=beliefs, **request)
    assert answer | {"elapsedMs": 0} == MessageToDict(native) | {"elapsedMs": 0}


@pytest.mark.parametrize(("game", "rules"), VARIANTS)
def test_a_built_in_game_gives_the_native_answers(local, game, rules):
    bots = next(info.bots for info in facedown.list_games().games if info.id == game)
    for observation in positions(game, rules, count=4, among=40):
        for name in ["expert"] if rules else [bot.name for bot in bots]:
            assert_native(local, observation, name=name, iterations=500)
    assert_native(local, observation, name="expert", iterations=2000, threads=2, beliefs=True)


@pytest.mark.parametrize("file", EXAMPLES.values(), ids=EXAMPLES)
def test_a_game_of_your_own_gives_the_native_answers(local, file):
    [game] = load_file(file)
    for observation in positions(game.id, {}, count=1, among=6):
        for name in ("ismcts", "expert"):
            assert_native(local, observation, name=name, iterations=24)


def test_trained_weights_give_the_native_answers(folder, tmp_path):
    weights = {"whist/bot.weights": save(practised("whist", 2000), tmp_path)}
    options = {"games": [], "load": {"whist.py": EXAMPLES["whist"]}, "weights": weights}
    with local_engine(folder, **options) as local:
        for observation in positions("whist", {}, count=2, among=20):
            for name in ("instinct", "expert"):
                assert_native(local, observation, tmp_path, name=name, iterations=40)
        assert [game["id"] for game in local("BotService/ListGames")["games"]] == ["whist"]
        with pytest.raises(RefusedError, match="this engine has no hasp: choose whist"):
            local("BotService/GetMove", observation=HASP)


def test_a_network_is_downloaded_by_whichever_call_first_needs_it(folder, tmp_path):
    shutil.copytree(folder, engine := tmp_path / "engine")
    (away := tmp_path / "away").mkdir()
    for pack in engine.glob("*-*.pack"):
        shutil.move(pack, away)
    two, three = (
        MessageToDict(positions("hasp", {"players": n}, count=1, among=1)[0]) for n in (2, 3)
    )
    bot, refusal = {"iterations": 50}, "unavailable.*the weights for hasp/four cannot be downloaded"
    with local_engine(engine, games=["hasp"]) as local:
        assert local("BotService/GetMove", observation=HASP, bot=bot | {"name": "ismcts"})["move"]
        with pytest.raises(RefusedError, match=refusal):
            local("BotService/GetMove", observation=HASP, bot=bot)
        keys = local("TableService/CreateTable", game="hasp", players=[{"bot": bot}] * 4)
        seat = {"tableId": keys["tableId"], "seatToken": keys["seatTokens"][0]}
        with pytest.raises(RefusedError, match=refusal):
            local("TableService/PollEvents", after=1, waitMs=60_000, **seat)

        for pack in away.glob("hasp-*"):
            shutil.move(pack, engine)
        assert local("BotService/GetMove", observation=HASP, bot={"name": "instinct"})["move"]
        [result] = local("BotService/GetMoves", observations=[two], bot=bot)["results"]
        assert result["answer"]["move"]
        analysis = local.begin("BotService/Analyze", {"observation": three, "bot": bot})
        assert list(local.answers(analysis))[-1]["candidates"]


def over_http(server):
    def call(method, **request):
        url, body = f"{server.http_url}/facedown.v1.{method}", json.dumps(request).encode()
        try:
            with urlopen(Request(url, body, {"Content-Type": "application/json"})) as response:
                return json.load(response)
        except HTTPError as error:
            raise RefusedError(json.load(error)) from None

    return call


@pytest.mark.parametrize(
    ("method", "given"),
    [
        ("BotService/GetMove", {"observation": {"hasp": HASP["hasp"] | {"hand": ["Z9"]}}}),
        ("BotService/GetMove", {"observation": HASP, "bot": {"timeMs": 0}}),
        ("BotService/GetMove", {"observatoin": {}}),
        ("TableService/GetView", {"tableId": "none", "seatToken": "none"}),
        ("TableService/CreateTable", {"game": "hasp", "players": [{}]}),
    ],
)
def test_a_refusal_is_the_servers(local, server, method, given):
    refusals = []
    for call in (local, over_http(server)):
        with pytest.raises(RefusedError) as refused:
            call(method, **given)
        [error] = refused.value.args
        # A map has no order in binary, so only the kinds of the details are compared.
        refusals.append(error | {"details": [detail["type"] for detail in error["details"]]})
    assert refusals[0] == refusals[1]


def play_out(call, **table):
    keys = call("TableService/CreateTable", seed=5, **table)
    seat, events = {"tableId": keys["tableId"], "seatToken": keys["seatTokens"][0]}, []
    while not (events and events[-1]["view"].get("over")):
        news = call("TableService/PollEvents", after=len(events), waitMs=9000, **seat)
        events += news.get("events", [])
        view = events[-1]["view"]
        # Both seats move at the tip-off, and the order of their events would be a race.
        if (turn := view.get("turn")) and len(view["description"]["toMove"]) == 1:
            call(
                "TableService/PlayMove",
                move=view["description"]["legalMoves"][0],
                turn=turn,
                **seat,
            )
    bot = {"iterations": 100, "seed": 1}
    review = call("TableService/GetReview", bot=bot, **seat)
    return events, review, call("TableService/GetRecord", **seat)


def test_a_table_plays_as_the_servers_does(local, server):
    table = {"game": "basketball", "players": [{}, {"bot": {"iterations": 200}}]}
    assert play_out(local, **table) == play_out(over_http(server), **table)


def test_a_long_search_lets_other_calls_through_and_can_be_cancelled(local):
    def pace():
        return int(local("BotService/GetMove", observation=HASP, bot={"timeMs": 100})["iterations"])

    endless = {"observation": HASP, "bot": {"timeMs": 60_000}}
    calls = [local.begin("BotService/GetMove", endless) for _ in range(200)]
    assert pace() > 0
    assert not any(map(local.has_news, calls[:50]))
    for call in calls:
        local.cancel(call)
    # Had they gone on, the queue would have no room for as many again.
    endless["bot"]["timeMs"], began = 59_000, time.monotonic()
    calls = [local.begin("BotService/Analyze", endless | {"intervalMs": 10}) for _ in range(20)]
    assert all(next(local.answers(call))["candidates"] for call in calls)
    assert time.monotonic() < began + 30
    for call in calls:
        local.cancel(call)


def deal_dare(local, fault, opponent):
    rules = {"own": {"game": "dare", "options": {"fault": fault}}}
    keys = local("TableService/CreateTable", rules=rules, players=[{}, opponent])
    return [{"tableId": keys["tableId"], "seatToken": token} for token in keys["seatTokens"]]


def move(local, seat):
    view = local("TableService/GetView", **seat)["view"]
    card = view["description"]["legalMoves"][0]
    return local("TableService/PlayMove", move=card, turn=view["turn"], **seat)


@pytest.mark.parametrize(
    ("fault", "words"),
    [("native loop", "ran for 2 s"), ("die", "ended their worker")],
)
def test_rules_that_hang_or_die_cost_one_call(folder, fault, words):
    with local_engine(folder, games=[], load=UNRULY, rulesSeconds=2) as local:
        good, bad = deal_dare(local, "", {}), deal_dare(local, fault, {})
        events = local.answers(local.begin("TableService/WatchEvents", good[0]))
        move(local, good[0])
        assert [next(events)["event"]["sequence"] for _ in range(2)] == [1, 2]
        move(local, bad[0])
        with pytest.raises(RefusedError, match=f"failed_precondition.*the game's rules {words}"):
            move(local, bad[1])
        move(local, good[1])
        assert [answer["event"]["sequence"] for answer in events if answer] == [3]
        assert local("TableService/GetView", **bad[1])["view"]["turn"] == 1


def test_a_batch_whose_rules_die_is_answered(folder):
    with local_engine(folder, games=[], load=UNRULY) as local:
        seats = [deal_dare(local, fault, {})[0] for fault in ("", "die")]
        views = [local("TableService/GetView", **seat)["view"] for seat in seats]
        batch = {"observations": [view["description"]["observation"] for view in views]}
        last = local("BotService/GetMoves", bot={"iterations": 9}, **batch)["results"][-1]
        assert "ended their worker" in last["error"]["message"]


def test_a_bot_whose_rules_hang_stops_its_own_table_and_says_why(folder):
    with local_engine(folder, games=["hasp"], load=UNRULY, rulesSeconds=2) as local:
        seat = deal_dare(local, "loop", {"bot": {"name": "random"}})[0]
        move(local, seat)
        with pytest.raises(RefusedError, match="the game's rules ran for 2 s"):
            local("TableService/PollEvents", after=2, waitMs=60_000, **seat)
        assert local("BotService/GetMove", observation=HASP)["move"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"games": ["chess"]}, 'games: this engine has no "chess"'),
        ({"load": {"../gin.py": ""}}, "load: cannot read .* plain path"),
        (
            # As on a server, a game's neighbours do not hide the standard library.
            {"load": {"gin.py": "import colorsys\nimport numpy"}, "files": {"colorsys.py": "1/0"}},
            "gin.py:2: ModuleNotFoundError",
        ),
        (
            {"load": {"gin.py": "while True: pass"}, "rulesSeconds": 0.25},
            "a game's file ran for 2 s",
        ),
        ({"games": ["hasp"], "weights": {"hasp/four.weights": "junk"}}, "weights: .* no format"),
    ],
)
def test_an_engine_that_cannot_start_tells_each_call_why(folder, options, words):
    with local_engine(folder, **{"games": []} | options) as local:
        for _ in range(2):
            with pytest.raises(RefusedError, match=f"invalid_argument.*{words}"):
                local("BotService/ListGames")


def test_an_engine_says_so_where_its_webassembly_is_refused(folder):
    too_small = ["--wasm-max-table-size=100"]
    refusal = pytest.raises(RefusedError, match=r"unavailable.*the engine cannot start")
    with local_engine(folder, flags=too_small, games=["hasp"]) as local, refusal:
        local("BotService/ListGames")
