"""What training teaches, and the bots that play with it."""

import io
import math
import random
from collections import Counter
from statistics import fmean

import pytest
from rich.console import Console

import facedown
from facedown._terminal.match import TerminalMatch
from facedown.arena.entrants import read_entrant
from facedown.arena.player import BuiltinPlayer
from facedown.authoring.view import AuthoredView
from facedown.engine.loading import load_file
from facedown.engine.registry import GAMES, complete_rules
from facedown.training.authored.gauge import gauge
from facedown.v1.bot_service_pb2 import Bot
from tests.own.helpers import forget_games  # noqa: F401
from tests.own.training import FILES, practised, save
from tests.server.helpers import serving, untimed
from tests.tables.seats import PERSON, over_grpc, sit

CARRIER = """\
import facedown


@facedown.game(seats=1, weights="carried")
def carrier(table):
    return [int((yield table.ask(0, ["1", "2", "3"]))) * table.roll(6)]
"""


def results(model, against_policy, deals):
    game = GAMES[model.header.game]
    setup = game.definition.setup(complete_rules(game, {}))
    return gauge(model, setup, setup.policy if against_policy else None, 1, math.inf, deals)


@pytest.fixture
def trained(tmp_path):
    """Trains a game, and gives the folder of its weights."""
    return lambda *course: save(practised(*course), tmp_path / "weights").parents[1]


@pytest.mark.parametrize("game", ["whist", "barony"])
def test_self_play_learns_to_beat_chance_from_the_rules_alone(game):
    assert fmean(results(practised(game, 1), False, 60)) < 0.65
    assert fmean(results(practised(game, 100_000), False, 60)) > 0.72


def test_imitation_soon_plays_about_as_well_as_the_policy():
    assert fmean(results(practised("barony", 20_000, True), True, 100)) > 0.35
    assert fmean(results(practised("barony", 1), True, 100)) < 0.05


def test_it_finds_a_reward_that_aimless_play_never_meets():
    @facedown.game(seats=1)
    def tightrope(table):
        for _ in range(25):
            if (yield table.ask(0, ["step", "jump", "dance"])) != "step":
                return [0]
        return [1]

    assert fmean(ours for ours, _ in results(practised("tightrope", 40_000), False, 20)) > 0.9


def test_the_author_s_features_teach_what_the_log_does_not_spell_out():
    def declare():
        @facedown.game(seats=1)
        def riddle(table):
            number = table.roll(1_000_000)
            move = yield table.ask(0, ["a", "b", "c", "d"], prompt=f"Which fits {number}?")
            return [int(move == "abcd"[number % 4])]

        return riddle

    def score():
        return fmean(ours for ours, _ in results(practised("riddle", 20_000), False, 200))

    riddle = declare()
    assert score() < 0.4
    riddle.features(lambda seen: {("fits", "abcd"[int(seen.prompt[11:-1]) % 4]): True})
    assert score() > 0.95


def answers(game, seed, moves, weights, times=300, **bot):
    """How often each move is made there, over many seeds."""
    match = facedown.new_match(game, seed=seed)
    for move in moves:
        match.play(move)
    seen = match.observation(match.turn)
    return Counter(
        facedown.best_move(seen, seed=n, weights=weights, **bot).move for n in range(times)
    )


def kuhn_deal(seat, card):
    def holds(seed):
        log = facedown.new_match("kuhn", seed=seed).observation(seat).own.log
        return any(list(event.moved.cards) == [card] for event in log)

    return next(filter(holds, range(100)))


@pytest.mark.parametrize("bot", [{"bot": "instinct"}, {"bot": "expert", "iterations": 60}])
def test_a_small_round_is_solved_and_the_search_keeps_its_bluffs(trained, bot):
    """The second player of Kuhn poker has only one equilibrium strategy."""
    weights = trained("kuhn", 150_000)

    def share(card, first, answer):
        return answers("kuhn", kuhn_deal(1, card), [first], weights, **bot)[answer] / 300

    assert share("J", "call", "raise") == pytest.approx(1 / 3, abs=0.1)
    assert share("Q", "raise", "call") == pytest.approx(1 / 3, abs=0.1)
    assert share("J", "raise", "fold") > 0.98 < share("K", "raise", "call")


def test_beliefs_follow_from_how_the_others_play(trained):
    weights, match = trained("kuhn", 150_000), facedown.new_match("kuhn", seed=kuhn_deal(0, "Q"))
    match.play("call")
    match.play("raise")

    def king(**given):
        answer = facedown.best_move(
            match.observation(0), iterations=9, seed=1, beliefs=True, **given
        )
        [belief] = [belief for belief in answer.beliefs if belief.card == "K"]
        return {place.name: place.chance for place in belief.places}["hand 1"]

    # A king always bets there, and a jack one time in three.
    assert (king(), king(weights=weights)) == pytest.approx((0.5, 0.75), abs=0.07)


def test_the_search_starts_from_instinct_and_mends_its_mistakes(trained):
    @facedown.game(seats=2)
    def trap(table):
        doors = [f"door {n}" for n in range(8)]
        way_out = doors[table.roll(1_000_000) % 8]
        return [1, 0] if (yield table.ask(0, doors)) == way_out else [0, 1]

    weights, wins = trained("trap", 2000), Counter()
    for seed in range(24):
        moves = {}
        for bot, iterations in (("instinct", 1), ("expert", 3), ("expert", 400)):
            match = facedown.new_match("trap", seed=seed)
            budget = {"iterations": iterations, "seed": seed, "weights": weights}
            moves[bot, iterations] = facedown.best_move(match.observation(0), bot, **budget).move
            match.play(moves[bot, iterations])
            wins[bot, iterations] += match.scores[0]
        assert moves["expert", 3] == moves["instinct", 1]
    assert wins["instinct", 1] < 10 < 24 == wins["expert", 400]


@pytest.mark.parametrize("level", ["casual", "strong"])
def test_a_level_does_not_take_a_secret_move_to_be_random(trained, level):
    @facedown.game(seats=2, goal="score")
    def ambush(table):
        """The first always hides in the cave. Against a random one, the second should stay."""
        table.roll(1_000_000)
        place = yield table.ask(0, ["cave", "hill", "wood", "lake"], secret=True)
        is_there = place == "cave"
        if (yield table.ask(1, ["stay", "raid"])) == "stay":
            return [is_there, 0]
        return [is_there, 1 if is_there else -3]

    made = answers("ambush", 0, ["hill"], trained("ambush", 30_000), bot=level, times=20)
    assert made["raid"] >= 18


def test_without_a_deal_the_trained_policy_moves(trained, monkeypatch):
    monkeypatch.setattr(AuthoredView, "look_for_deal", lambda _view: True)
    weights, match = trained("whist", 3000), facedown.new_match("whist", seed=1)
    seen = match.observation(match.turn)
    answer = facedown.best_move(seen, time_ms=1, seed=5, weights=weights)
    assert "trained policy" in answer.fallback
    assert answer.move == facedown.best_move(seen, "instinct", seed=5, weights=weights).move


@pytest.mark.parametrize("bot", ["instinct", "beginner", "expert"])
def test_each_bot_plays_a_whole_match_with_the_weights(trained, bot):
    weights, dice = trained("barony", 3000), random.Random(0)
    match = facedown.new_match("barony", seed=1)
    while not match.over:
        seen, seed = match.observation(match.turn), dice.getrandbits(32)
        answer = facedown.best_move(seen, bot, iterations=2, seed=seed, weights=weights)
        assert not answer.fallback
        match.play(answer.move)


def test_a_review_judges_by_the_weights(trained):
    weights, match = trained("kuhn", 150_000), facedown.new_match("kuhn", seed=kuhn_deal(0, "Q"))
    match.play("raise")
    match.play("fold")
    with_them, without = (
        facedown.review(match, seat=0, iterations=2000, seed=1, weights=given).moves[0].value
        for given in (weights, None)
    )
    # A jack folds, and a king calls. Without weights, the answer does not depend on the card.
    assert with_them == pytest.approx(-0.5, abs=0.2)
    assert without > -0.2
    with pytest.raises(facedown.InvalidArgumentError, match="instinct does not value moves"):
        facedown.review(match, "instinct", weights=weights)


def test_instinct_needs_weights_and_the_weights_must_be_this_game_s(trained):
    weights = trained("kuhn", 3000)
    seen = facedown.new_match("leduc").observation(0)
    with pytest.raises(facedown.InvalidArgumentError, match="needs weights for leduc"):
        facedown.best_move(seen, "instinct")
    with pytest.raises(facedown.InvalidArgumentError, match="none for leduc, only for kuhn"):
        facedown.best_move(seen, weights=weights)
    kuhn = facedown.new_match("kuhn").observation(0)
    assert facedown.best_move(kuhn, "instinct", weights=weights / "kuhn/bot.weights").move
    (weights / "kuhn").rename(weights / "leduc")
    with pytest.raises(facedown.InvalidArgumentError, match="trained on the game 'kuhn'"):
        facedown.best_move(seen, weights=weights)


def test_a_server_s_workers_and_tables_play_with_the_weights(trained, tmp_path):
    weights, flags = trained("whist", 3000), ["--load", FILES["whist"], "--cores", "1"]
    seen = facedown.new_match("whist", seed=1).observation(0)
    with (
        serving(tmp_path / "data", *flags, "--weights", weights) as server,
        facedown.Client(server.address) as client,
    ):
        for bot in ("instinct", "expert"):
            budget = {"iterations": 40, "seed": 3}
            here = facedown.best_move(seen, bot, weights=weights, **budget)
            assert untimed(client.best_move(seen, bot, **budget)) == untimed(here)
        assert "instinct" in [bot.name for bot in client.list_games().games[-1].bots]
        players = [PERSON, *[{"bot": {"name": "instinct"}}] * 3]
        rules = {"own": {"options": {"target": 1}}}
        assert sit(over_grpc(server.address), "whist", players, rules=rules)[0].play_out().over


@pytest.fixture
def carried(tmp_path):
    """Loads the game that carries its weights, and gives their file."""
    file = tmp_path / "carrier.py"
    file.write_text(CARRIER)
    load_file(file)
    return save(practised("carrier", 3000), tmp_path / "carried")


@pytest.mark.parametrize("flags", [[], ["--weights", "none"]])
def test_a_server_keeps_to_the_carried_weights_that_it_began_with(tmp_path, carried, flags):
    file = tmp_path / "carrier.py"
    seen, budget = (
        facedown.new_match("carrier", seed=1).observation(0),
        {"iterations": 9, "seed": 3},
    )
    here = facedown.best_move(seen, weights=flags[1] if flags else None, **budget)
    with (
        serving(tmp_path / "data", "--load", file, "--cores", "1", *flags) as server,
        facedown.Client(server.address) as client,
    ):
        carried.write_bytes(b"as good as those of other rules")
        assert untimed(client.best_move(seen, **budget)) == untimed(here)


def test_a_terminal_match_keeps_to_the_carried_weights_that_it_began_with(carried):
    match = facedown.new_match("carrier", seed=1)
    screen, typed = io.StringIO(), iter(["hint", "3"])
    terminal = TerminalMatch(
        match, 0, Bot(), console=Console(file=screen), ask=lambda _: next(typed)
    )
    carried.write_bytes(b"as good as those of other rules")
    assert terminal.play()


def test_a_tournament_s_process_refuses_weights_that_have_changed(carried):
    entrant = read_entrant("instinct", carried.parent).with_weights(carried.parents[1])
    BuiltinPlayer(entrant)
    save(practised("carrier", 1), carried.parents[1])
    with pytest.raises(facedown.InvalidArgumentError, match="changed during the tournament"):
        BuiltinPlayer(entrant)


def test_a_server_refuses_weights_of_other_rules_before_it_listens(trained, tmp_path, start_server):
    weights, edited = trained("whist", 3000), tmp_path / "whist.py"
    edited.write_text(FILES["whist"].read_text().replace("(1, 2, 3)", "(3, 2, 1)"))
    load_file(edited)
    with pytest.raises(facedown.InvalidArgumentError, match="trained on other rules"):
        start_server(weights=weights)


@pytest.mark.parametrize("game", ["hasp", "basketball", "oh_hell", "hearts", "spades"])
def test_a_built_in_game_s_instinct_beats_chance_without_a_search(game, tmp_path):
    rules = {"hearts": {"rounds": 2}, "spades": {"rounds": 2}}.get(game)
    played = facedown.run_tournament(
        game, ["instinct", "random"], rules=rules, deals=20, seed=0, jobs=1, out=tmp_path
    )
    assert played["pairs"][0]["ahead"]["low"] > 0.5
