"""The PettingZoo environments."""

import random
import re
import runpy
import shutil
import subprocess
import sys

import numpy as np
import pytest

import facedown
from facedown.engine.loading import load_file
from facedown.engine.registry import BUILT_IN
from facedown.search.weights import Weights, read_weights
from tests.own.helpers import forget_games  # noqa: F401
from tests.support import REPOSITORY, require_module

require_module("pettingzoo")

from pettingzoo.test import api_test, seed_test  # noqa: E402

from facedown.pettingzoo import actions, encode, env, layout, moves  # noqa: E402

SHORT = {"hasp": {"targetScore": 3}, "hearts": {"rounds": 2}, "spades": {"rounds": 2}}
EXAMPLE = REPOSITORY / "examples/trained_agent.py"
PAGE = (REPOSITORY / "docs/frameworks.md").read_text(encoding="utf-8")
SHARED_PARTS = PAGE.partition("# The shared parts of trick games")[2].partition("\n#")[0]

every_game = pytest.mark.parametrize("game", BUILT_IN)


def episode(environment, seed):
    """Each step's agent, arrays, reward and info, under seeded random play."""
    luck, steps = random.Random(0), []
    environment.reset(seed=seed)
    for agent in environment.agent_iter():
        seen, reward, ended, cut, info = environment.last()
        steps.append((agent, seen, reward, info))
        environment.step(None if ended or cut else luck.choice(np.flatnonzero(seen["action_mask"])))
    return steps


# PettingZoo warns of these for every game with an action mask, but for its own.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.filterwarnings("error")
@every_game
@pytest.mark.parametrize("bots", [None, {0: "ismcts:iterations=10"}])
def test_pettingzoos_own_tests_pass(game, bots):
    api_test(env(game, SHORT.get(game), bots=bots), num_cycles=200)
    seed_test(lambda: env(game, SHORT.get(game), bots=bots), num_cycles=50)


@every_game
def test_an_episode_is_the_match_of_its_seed_as_each_seat_sees_it(game):
    match = facedown.new_match(game, seed=5, rules=SHORT.get(game))
    steps = episode(env(game, SHORT.get(game)), seed=5)
    record = steps[-1][3]["record"]
    for (agent, seen, reward, _), (seat, move) in zip(steps, record["moves"], strict=False):
        assert (agent, reward) == (f"player_{seat}", 0)
        assert np.array_equal(seen["observation"], encode(match.observation(seat))["observation"])
        legal = [moves(game)[action] for action in np.flatnonzero(seen["action_mask"])]
        assert sorted(legal) == match.legal_moves(seat)
        match.play(move, seat)
    assert match.record() == record
    rewards = {int(agent[-1]): reward for agent, _, reward, _ in steps[-match.seats :]}
    assert [s for s in sorted(rewards) if rewards[s] == max(rewards.values())] == match.winners


@every_game
@pytest.mark.parametrize("bots", [None, {1: "random"}])
def test_only_the_selected_agent_has_legal_actions(game, bots):
    environment = env(game, SHORT.get(game), bots=bots)
    environment.reset(seed=3)
    for selected in environment.agent_iter():
        masks = {agent: environment.observe(agent)["action_mask"] for agent in environment.agents}
        ended = environment.terminations[selected]
        assert [agent for agent in masks if masks[agent].any()] == ([] if ended else [selected])
        environment.step(None if ended else masks[selected].argmax())


@every_game
def test_the_arrays_tell_every_turn_from_every_other(game):
    arrays = [
        seen["observation"].tobytes() for _, seen, _, _ in episode(env(game, SHORT.get(game)), 1)
    ]
    assert len(set(arrays)) == len(arrays)


@every_game
def test_the_page_gives_every_part_in_order_with_the_sizes(game):
    parts = layout(game)
    size = max(part.stop for part in parts.values())
    row = re.search(
        rf"^\| `{game}` \| {len(moves(game))}:.*\| {size:,} \|(.*)\|$", PAGE, re.MULTILINE
    )
    shared = re.findall(r"^\| `(\w+)`", SHARED_PARTS, re.MULTILINE)
    own = re.findall(r"`(\w+)`", row[1])
    assert list(parts) == (shared if "shared" in row[1] else []) + own
    for name in own:
        assert re.search(rf"^\| `{name}` \|", PAGE, re.MULTILINE)


@pytest.mark.parametrize(
    ("game", "rules", "actions", "length"),
    [
        ("hearts", {"players": 3, "moon": "choose"}, 106, 644),
        ("hearts", {"players": 5, "moon": "subtract"}, 104, 864),
        ("spades", {"partners": False, "bagLimit": 0}, 66, 706),
        ("spades", {"players": 3, "blindNil": True}, 128, 597),
        ("spades", {"trumps": "jokers_deuce", "blindNil": True, "nilPass": 2}, 128, 842),
    ],
)
def test_house_rules_add_actions_only_after_the_usual_ones(game, rules, actions, length):
    rules = rules | {"rounds": 2}
    names, match = moves(game, rules), facedown.new_match(game, seed=5, rules=rules)
    assert (len(set(names)), names[: len(moves(game))]) == (actions, moves(game))
    environment = env(game, rules)
    steps = episode(environment, seed=5)
    assert max(part.stop for part in layout(game, rules).values()) == length
    for (agent, seen, _, _), (seat, move) in zip(
        steps, steps[-1][3]["record"]["moves"], strict=False
    ):
        assert environment.observation_space(agent).contains(seen)
        legal = [names[action] for action in np.flatnonzero(seen["action_mask"])]
        assert sorted(legal) == match.legal_moves(seat)
        match.play(move, seat)
    assert match.over


def test_a_schedule_keeps_the_length_and_is_played_to_win():
    steps = episode(env("oh_hell", {"schedule": [1, 13], "scoring": "penalty"}), seed=1)
    assert {len(seen["observation"]) for _, seen, _, _ in steps} == {
        layout("oh_hell")["last_round"].stop
    }
    assert {reward for _, _, reward, _ in steps[-4:]} == {1, -1}


def test_the_arrays_show_nothing_of_another_seats_pass():
    def first_seen_by_seat_1(choice):
        environment = env("hearts")
        environment.reset(seed=1)
        while environment.agent_selection == "player_0":
            environment.step(np.flatnonzero(environment.last()[0]["action_mask"])[choice])
        return environment.last()[0]["observation"].tolist()

    assert first_seen_by_seat_1(0) == first_seen_by_seat_1(-1)


def test_the_parts_of_a_trick_game_count_seats_from_the_observer():
    played = ["bid:1", "bid:0", "bid:0", "play:C2", "play:H5", "play:CA", "play:D3"]
    rules = {"players": 3, "tricks": 2}
    seen = {"rules": rules, "seat": 1, "dealer": 2, "hand": ["SA"], "turnedUp": "S2"}
    array = encode({"ohHell": seen | {"moves": played}})["observation"]
    cards = [move[5:] for move in moves("oh_hell")[:52]]

    def part(name):
        return array[layout("oh_hell", rules)[name]]

    def named(name):
        return [[cards[i] for i in np.flatnonzero(row)] for row in part(name).reshape(-1, 52)]

    assert (named("hand"), named("trick"), named("turned_up")) == ([["SA"]], [["D3"]], [["S2"]])
    assert named("played") == [["H5"], ["CA", "D3"], ["C2"]]
    assert {card[0] for card in named("ruled_out")[0]} == {"C"}
    assert (part("when")[cards.index("C2")], part("when")[cards.index("D3")]) == (0.5, 1)
    assert part("bids").reshape(3, -1).argmax(axis=1).tolist() == [0, 0, 1]
    assert (part("to_move").tolist(), part("tricks").tolist()) == ([0, 0, 1], [0, 0.5, 0])


def test_a_bot_plays_its_seat_and_a_seed_fixes_the_later_episodes():
    def records():
        environment = env("oh_hell", bots={0: "greedy", 2: "beginner", 3: "random"})
        assert environment.possible_agents == ["player_1"]
        return [episode(environment, seed)[-1][3]["record"] for seed in (7, None)]

    first, second = records()
    assert [first, second] == records()
    assert first["chance"] != second["chance"]
    match = facedown.new_match("oh_hell", seed=7)
    for seat, move in first["moves"]:
        if seat == 0:
            assert move == facedown.best_move(match.observation(0), "greedy").move
        match.play(move)


def test_a_bot_plays_with_the_weights_that_it_names(tmp_path, monkeypatch):
    (tmp_path / "hasp").mkdir()
    shutil.copy(REPOSITORY / "games/hasp/four.weights", tmp_path / "hasp")
    used, load = set(), Weights.load
    monkeypatch.setattr(Weights, "load", lambda self, *names: used.add(self) or load(self, *names))
    episode(env("hasp", {"targetScore": 1}, bots={1: f"beginner:weights={tmp_path}"}), 1)
    assert used == {read_weights(tmp_path)}


@pytest.mark.parametrize("action", [-1, 10**6, 1.5, None, "bid:1", 0])
def test_a_wrong_action_is_refused_and_changes_nothing(action):
    environment = env("oh_hell", render_mode="ansi")
    environment.reset(seed=1)
    before = environment.render()
    with pytest.raises(facedown.InvalidArgumentError):
        environment.step(action)
    assert environment.render() == before


@pytest.mark.parametrize(
    ("bots", "why"),
    [
        ({2: "greedy"}, "not a seat"),
        ({0: "oracle"}, r"bots\[0\]: 'oracle' is not a bot"),
        ({0: "grpc://127.0.0.1:1"}, "built-in"),
        ({0: "random", 1: "random"}, "leave a seat"),
    ],
)
def test_wrong_bots_are_refused(bots, why):
    with pytest.raises(facedown.InvalidArgumentError, match=why):
        env("basketball", bots=bots)


def test_the_pages_example(capsys):
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    assert re.fullmatch(r"-?1\.0 \[\d+, \d+\]\n", capsys.readouterr().out)


def test_the_example_learns():
    example = runpy.run_path(str(EXAMPLE))
    game = env(example["GAME"], example["RULES"], bots={1: "random", 2: "random"})

    def points(weights, seed):
        game.reset(seed=seed)
        while not game.terminations["player_0"]:
            game.step(example["chances"](weights, game.observe("player_0")).argmax())
        return game.infos["player_0"]["scores"][0]

    before, after = example["train"](0), example["train"](300)
    assert sum(points(after, seed) - points(before, seed) for seed in range(1000, 1200)) > 0


def test_the_example_enters_a_tournament(tmp_path):
    out = subprocess.check_output([sys.executable, EXAMPLE, "3"], cwd=tmp_path, text=True)
    assert re.search(r"agent: [\d.]+ points a deal, 0 forfeits", out)


@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "file", sorted(REPOSITORY.glob("examples/games/*.py")), ids=lambda f: f.stem
)
def test_pettingzoos_own_tests_pass_on_the_examples(file):
    load_file(file)
    api_test(env(file.stem), num_cycles=60)
    if len(facedown.new_match(file.stem).sides) > 1:
        seed_test(lambda: env(file.stem, bots={1: "greedy"}), num_cycles=20)


def test_a_move_that_the_survey_never_met_takes_a_spare_action():
    @facedown.game(seats=1)
    def guess(table):
        number = table.roll(1_000_000)
        move = yield table.ask(0, ["pass", f"say {number}", f"say {number}0"])
        return [len(move)]

    environment = env("guess")
    environment.reset(seed=987_654)
    legal = actions(facedown.new_match("guess", seed=987_654).observation(0))
    assert list(np.flatnonzero(environment.last()[0]["action_mask"])) == sorted(legal)
    assert max(legal) == len(moves("guess")) + 1
    with pytest.raises(facedown.IllegalMoveError, match="stands for no move"):
        environment.step(max(legal) + 1)
    environment.step(max(legal))
    assert environment.last()[4]["scores"] == [len(legal[max(legal)])]
