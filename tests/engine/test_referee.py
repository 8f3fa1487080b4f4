"""The referee and its luck."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest
from scipy.stats import binom, chisquare

import facedown
from facedown.engine.chance import Chance
from facedown.v1.game_pb2 import Rules
from facedown.v1.hasp_pb2 import HaspRules
from tests.engine.playing import VARIANTS, every_game, finished, steps


def play_out(match, choice):
    while not match.over:
        match.play(match.legal_moves()[choice])
    return match.record()


@every_game
def test_a_seed_fixes_the_deal_and_no_seed_draws_one(game):
    def deal(seed):
        return facedown.new_match(game, seed=seed).record()["chance"]

    assert deal(7) == deal(np.int64(7)) != deal(8)
    assert deal(None) != deal(None)


@every_game
def test_a_refused_move_changes_nothing_and_shows_no_card(game):
    tried = {move for _, move in finished(game, {}, seed=1).moves}
    for step, match in enumerate(steps(game, {}, seed=2)):
        if match.over or step > 40:
            break
        before, seat = match.record(), match.turn
        for move in sorted(tried - set(match.legal_moves()))[::5]:
            with pytest.raises(facedown.IllegalMoveError) as refusal:
                match.play(move)
            assert str(refusal.value) == f"move: {move} is not one of seat {seat}'s legal moves now"
        for other in set(range(match.seats)) - set(match.to_move):
            with pytest.raises(facedown.NotYourTurnError):
                match.play(match.legal_moves()[0], other)
        assert match.record() == before


@every_game
@pytest.mark.parametrize("move", ["", "pass", "play:", "x" * 10**6, None, 3, b"bid:1"], ids=type)
def test_a_malformed_move_is_not_an_illegal_one(game, move):
    with pytest.raises(facedown.InvalidArgumentError) as refusal:
        facedown.new_match(game, seed=1).play(move)
    assert (type(refusal.value), refusal.value.field) == (facedown.InvalidArgumentError, "move")


@every_game
def test_moves_are_read_as_typed_and_kept_canonical(game):
    original = finished(game, {}, seed=3)
    match = facedown.new_match(game, seed=3)
    for seat, move in original.moves:
        wide = "".join(chr(ord(letter) + 0xFEE0) for letter in move.swapcase())
        match.play(f" {wide}\n", np.int8(seat))
    assert match.record() == original.record()
    assert {type(seat) for seat, _ in match.moves} == {int}


@every_game
def test_a_finished_match_takes_no_move(game):
    match = finished(game, {}, seed=1)
    assert (match.to_move, bool(match.winners)) == ((), True)
    for call in (
        lambda: match.turn,
        match.legal_moves,
        lambda: match.play(match.moves[-1][1]),
        lambda: facedown.best_move(match.observation(0)),
    ):
        with pytest.raises(facedown.GameOverError):
            call()


@every_game
@pytest.mark.parametrize("seat", [-1, 7, True, 1.0, "0", None])
def test_a_seat_must_be_at_the_table(game, seat):
    with pytest.raises(facedown.InvalidArgumentError, match="seat: must be from 0 to"):
        facedown.new_match(game).observation(seat)


@every_game
def test_the_first_round_has_none_before_it(game):
    with pytest.raises(facedown.FailedPreconditionError):
        facedown.new_match(game).previous_round(0)


@every_game
def test_what_a_match_hands_out_is_a_copy(game):
    match = facedown.new_match(game, seed=1)
    match.play(match.legal_moves()[0])
    before = copy.deepcopy(match.record())
    for part in (match.scores, match.moves, *match.record()["chance"].values()):
        if isinstance(part, list):
            part.clear()
    getattr(match.rules, game).Clear()
    getattr(match.observation(0), game).rules.Clear()
    assert match.record() == before


@every_game
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_a_copy_plays_on_alone_with_the_same_luck(game, clone):
    match = facedown.new_match(game)
    match.play(match.legal_moves()[0])
    ending = play_out(clone(match), 0)
    assert len(match.moves) == 1
    assert play_out(match, 0) == ending


@every_game
def test_a_copy_at_any_move_shares_nothing_that_changes(game):
    def everything(match):
        return match.record(), [match.observation(seat) for seat in range(match.seats)]

    for match in steps(game, VARIANTS[game][0], 3):
        if len(match.moves) % 7 < 2:
            before, twin = everything(match), match.copy()
            assert everything(twin) == before
            replayed = pickle.loads(pickle.dumps(match))
            for _ in range(60):
                for each in (twin, replayed):
                    if not each.over:
                        each.play(each.legal_moves()[-1])
            assert everything(twin) == everything(replayed)
            assert everything(match) == before


def test_a_seat_opens_only_once():
    match = facedown.new_match("basketball", seed=1)
    move = match.legal_moves(1)[0]
    match.play(move, seat=1)
    assert match.to_move == (0,)
    with pytest.raises(facedown.NotYourTurnError):
        match.play(move, seat=1)


@pytest.mark.parametrize(
    "rules",
    [
        {"players": 3},
        {"Hasp": {"players": 3}},
        '{"hasp": {"players": 3}}',
        HaspRules(players=3),
        Rules(hasp={"players": 3}),
    ],
)
def test_rules_come_bare_or_wrapped(rules):
    complete = Rules(hasp={"players": 3, "target_score": 12, "tie": "TIE_NOBODY"})
    assert facedown.new_match(" HASP", rules=rules).rules == complete


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "bridge"}, "game: 'bridge' is not a game: choose hasp, basketball, oh_hell"),
        ({"game": None}, "game: None is not a game"),
        ({"seed": -1}, "seed: must be a whole number"),
        ({"seed": -(10**5000)}, "seed: must be a whole number"),
        ({"seed": True}, "seed: must be a whole number"),
        ({"rules": {"ohHell": {}}}, "rules: are those of another game"),
        ({"rules": Rules(basketball={})}, "rules: are those of another game"),
        ({"rules": {"player": 3}}, "rules.player: is not a known field: did you mean players"),
        ({"rules": {10**5000: 3}}, "rules: has the key a huge number"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(facedown.InvalidArgumentError, match=message):
        facedown.new_match(**{"game": "hasp"} | arguments)


def test_other_moves_do_not_change_later_deals():
    first, second = (play_out(facedown.new_match("hasp", seed=5), choice) for choice in (0, -1))
    shared = first["chance"].keys() & second["chance"].keys()
    assert first["moves"] != second["moves"]
    assert len(shared) > 3
    assert all(first["chance"][event] == second["chance"][event] for event in shared)
    assert first["chance"]["deal/0"] != first["chance"]["deal/1"]


def test_an_event_does_not_depend_on_those_before_it():
    busy = Chance(1)
    busy.shuffle("deal", "abcdef")
    busy.successes("throws/0", 3, 0.5)
    assert busy.shuffle("last-minute", "abcdefgh") == Chance(1).shuffle("last-minute", "abcdefgh")


def test_luck_is_fair():
    chances = [Chance(seed) for seed in range(6000)]
    orders = Counter("".join(chance.shuffle("deal", "abcd")) for chance in chances)
    picks = Counter(chance.pick("dealer", 7) for chance in chances)
    made = Counter(chance.successes("throws/0", 3, 0.6) for chance in chances)
    assert (len(orders), sorted(picks)) == (24, list(range(7)))
    assert chisquare(list(orders.values())).pvalue > 0.001
    assert chisquare(list(picks.values())).pvalue > 0.001
    assert chisquare([made[n] for n in range(4)], 6000 * binom.pmf(range(4), 3, 0.6)).pvalue > 0.001
