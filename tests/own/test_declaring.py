"""`facedown.game`: seats, sides, options, scores, the policy, and how a game is found."""

import functools
import os
import subprocess
import sys

import numpy as np
import pytest

import facedown
from facedown.engine.loading import load_file
from tests.own.helpers import forget_games, log, play_out, start  # noqa: F401

TINY = """\
import facedown

@facedown.game(seats=2)
def {name}(table):
    return [int((yield table.ask(0, "12"))), 1]
"""


def echo(table, **options):
    """Say **go**.

    That is all.
    """
    table.announce(repr(sorted(options.items())))
    yield table.ask(0, ["go"])
    return list(range(table.seats))


def given(defaults, rules):
    facedown.game(2, options=defaults)(echo)
    return log(facedown.new_match("echo", rules=rules), 0)[0]["announced"]


def listed(name):
    return next(game for game in facedown.list_games().games if game.id == name)


def test_a_game_is_listed_under_its_name_with_its_docstring_options_and_bots():
    assert facedown.game(seats=[3, 2], options={"target": 5})(echo) is echo
    game = listed("echo")
    assert game.how_to_play == "Say **go**.\n\nThat is all."
    assert [option.name for option in game.options] == ["target", "players"]
    assert {"random", "ismcts", "beginner", "casual", "strong"} <= {bot.name for bot in game.bots}


def test_the_first_count_of_seats_is_the_default_and_players_chooses():
    match = start(echo, [3, 2, 5])
    assert (match.seats, match.sides) == (3, (0, 1, 2))
    assert play_out(facedown.new_match("echo", rules={"players": 5})).scores == [0, 1, 2, 3, 4]
    with pytest.raises(facedown.InvalidArgumentError, match=r"rules.players: must be 2 or 3 or 5"):
        facedown.new_match("echo", rules={"players": 4})


def test_a_function_may_take_players():
    def counted(table, players):
        yield table.ask(0, ["go"])
        return [players] * table.seats

    assert play_out(start(counted, range(2, 5))).scores == [2, 2]


@pytest.mark.parametrize(
    ("result", "scores", "winners"),
    [
        ([1, 2], [1, 2], [1, 3]),
        ((-1, -1), [-1, -1], [0, 1, 2, 3]),
        ([0.25, 0.125], [0.25, 0.125], [0, 2]),
        ({1: False, 0: True}, [1, 0], [0, 2]),
        (np.array([3, 4]), [3, 4], [1, 3]),
        (np.array([3, 4]) > 3, [0, 1], [1, 3]),
    ],
)
def test_the_highest_side_wins_and_a_tie_is_shared(result, scores, winners):
    def scored(table):
        yield table.ask(0, ["go"])
        return result

    match = play_out(start(scored, 4, sides=[0, 1, 0, 1]))
    assert (match.scores, match.winners) == (scores, winners)
    assert list(facedown.describe(match.observation(2)).winners) == winners


@pytest.mark.parametrize(
    "result", [None, 1, [1], [1, 2, 3, 4], "12", {1, 2}, ["1", "2"], [0, float("nan")], [0, 1e10]]
)
def test_anything_but_a_score_for_each_side_is_a_fault(result):
    def scored(table):
        yield table.ask(0, ["go"])
        return result

    with pytest.raises(facedown.FailedPreconditionError, match="score"):
        play_out(start(scored, 4, sides=[0, 1, 0, 1]))


@pytest.mark.parametrize("bot", ["ismcts"])
def test_a_bot_plays_to_win_and_not_for_points(bot):
    def gamble(table):
        if (yield table.ask(0, ["bold", "safe"])) == "safe":
            return [1, 0]
        return [100, 0] if table.roll(4) > 1 else [0, 1]

    observation = start(gamble, 2).observation(0)
    assert facedown.best_move(observation, bot=bot, iterations=200, seed=0).move == "safe"


def test_a_game_may_end_before_its_first_question():
    def walkover(table):
        return [0, 1]
        yield

    match = start(walkover, 2)
    assert (match.over, match.winners) == (True, [1])
    assert facedown.describe(match.observation(0)).winners == [1]


@pytest.mark.parametrize(
    ("default", "value", "read"),
    [
        (13, None, 13),
        (13, 7, 7),
        (13, "7", 7),
        (13, 7.0, 7),
        (0.5, 2, 2.0),
        (False, "True", True),
        ("S", "H", "H"),
        ("S", 8, "8"),
        ([1, 2], [3], [3]),
        ((1, 2), [3, 4], (3, 4)),
        (None, 3, 3),
        ({"b": 1}, {"c": "3", "a": 2}, {"b": 1, "a": 2, "c": 3}),
        ({}, {"b": [2], "a": {"d": 1, "c": 0.5}}, {"a": {"c": 0.5, "d": 1}, "b": [2]}),
        ({1: 10, 2: 20}, {"2": 5, "3": 30}, {1: 10, 2: 5, 3: 30}),
        ({1: 10, 2: 20}, None, {1: 10, 2: 20}),
        ([(1, "a")], None, [(1, "a")]),
        ({"z": 1.0, "a": 2.5}, None, {"z": 1.0, "a": 2.5}),
    ],
)
def test_an_option_comes_as_a_keyword_of_its_default_s_type(default, value, read):
    assert given({"hand_size": default}, {"handSize": value}) == repr([("hand_size", read)])


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"trick": 1}, "rules.trick: is not an option: did you mean tricks"),
        ({"tricks": 1.5}, "rules.tricks: must be a whole number"),
        ({"tricks": True}, "rules.tricks: must be a whole number"),
        ({"tricks": 1e300}, "rules.tricks: must be a whole number"),
        ({"players": 3}, "rules.players: must be 2"),
    ],
)
def test_a_bad_option_is_named(rules, words):
    with pytest.raises(facedown.InvalidArgumentError, match=words):
        given({"tricks": 13}, rules)


def test_the_rules_may_change_an_option_that_is_a_list():
    def greedy_rules(table, stakes):
        return [int((yield table.ask(0, [str(stakes.pop())])))]

    match = start(greedy_rules, 1, options={"stakes": [1, 2]})
    assert play_out(match.copy()).scores == play_out(match).scores == [2]


@pytest.mark.parametrize(
    ("declare", "words"),
    [
        (lambda: facedown.game(echo), "write @facedown.game.seats=2."),
        (lambda: facedown.game(0)(echo), "seats: must be a count from 1 to 10"),
        (lambda: facedown.game([2, 11])(echo), "seats: must be a count from 1 to 10"),
        (lambda: facedown.game(4, [[0, 2], [1, 3]])(echo), "sides: must give each of 4 seats"),
        (lambda: facedown.game(2, [1, 2])(echo), "counting from 0"),
        (lambda: facedown.game(2, options=["tricks"])(echo), "options: must be names and defaults"),
        (lambda: facedown.game(2, options={"a b": 1})(echo), "cannot name an option"),
        (lambda: facedown.game(2, options={"a": {1}})(echo), "options.a: must be a number"),
        (lambda: facedown.game(2, options={"table": 1})(echo), "each option as a keyword"),
        (lambda: facedown.game(2)(listed), "must ask for moves"),
        (lambda: facedown.game(2)(functools.partial(echo)), "must be a function, not partial"),
    ],
)
def test_a_bad_declaration_is_refused_at_once(declare, words):
    with pytest.raises(facedown.InvalidArgumentError, match=words):
        declare()


def test_a_game_may_have_a_decorator_of_its_author_s():
    @functools.wraps(echo)
    def wrapped(table):
        return echo(table)

    assert play_out(start(wrapped, 2)).scores == [0, 1]


def test_a_policy_sees_only_its_seat_s_observation_and_plays_as_greedy():
    def peek(table, size):
        deck = table.pile("deck", "abcd")
        deck.shuffle()
        for seat in range(2):
            deck.deal(table.pile(f"hand {seat}", seen_by=seat), size)
        return [0, "abcd".index((yield table.ask(1, "dcba")))]

    match, sights = start(peek, 2, options={"size": 2}), []
    assert "greedy" not in [bot.name for bot in listed("peek").bots]

    @peek.policy
    def first_held(observation):
        piles = [observation.pile(f"hand {seat}") for seat in range(observation.seats)]
        sights.append((observation.seat, observation.moves, observation.options, piles))
        sights.append(list(observation.log))
        return piles[1][0]

    move = facedown.best_move(match.observation(1), bot="greedy").move
    held = log(match, 1)[-2]["moved"]["cards"]
    assert move == held[0]
    assert sights[0] == (1, list("abcd"), {"size": 2}, [[None, None], held])
    assert sights[1] == list(match.observation(1).own.log)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_loads_however_it_was_saved(tmp_path, encoding, newline):
    file = tmp_path / "mon jeu.py"
    file.write_text(TINY.format(name="écarté"), encoding, newline=newline)
    assert [game.id for game in load_file(file)] == ["écarté"]
    assert play_out(facedown.new_match("écarté")).over


def test_a_built_in_name_is_refused(tmp_path):
    (tmp_path / "mine.py").write_text(TINY.format(name="OhHell"))
    with pytest.raises(facedown.InvalidArgumentError, match=r"mine\.py:3: OhHell is a built-in"):
        load_file(tmp_path / "mine.py")


def test_load_may_repeat(run, tmp_path):
    files = [tmp_path / "one.py", tmp_path / "two.py"]
    for file in files:
        file.write_text(TINY.format(name=file.stem))
    for file in files:
        done = run("play", file.stem, "--load", files[0], "--load", files[1], stdin=b"2\n")
        assert done.code == 0, done.err


def test_an_installed_package_offers_games_through_its_entry_point(tmp_path):
    (tmp_path / "parlour.py").write_text(TINY.format(name="offered"))
    (about := tmp_path / "parlour-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: parlour\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[facedown.games]\nparlour = parlour\n")
    code = "import facedown; print(facedown.new_match('offered').legal_moves())"
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"['1', '2']\n"
