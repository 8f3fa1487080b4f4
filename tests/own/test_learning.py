"""A learned policy: what it reads, that it reads nothing more, and its file."""

import hashlib
import os
import random
import struct
import subprocess
import sys
import zlib

import pytest

import facedown
from facedown.authoring.learning.agent import Agent
from facedown.authoring.learning.glossary import find_owners, suits_and_ranks
from facedown.authoring.learning.model import Model
from facedown.engine.loading import load_file
from facedown.engine.registry import open_view
from tests.own.helpers import forget_games  # noqa: F401
from tests.own.training import FILES, practised, save


def positions(game, seed, most=150, **rules):
    match, dice = facedown.new_match(game, seed=seed, rules=rules), random.Random(seed)
    while not match.over and len(match.moves) < most:
        yield match
        match.play(dice.choice(match.legal_moves()))


def chances(model, observation):
    view = open_view(observation)
    return Agent(model, view.setup).weigh(view)


@pytest.mark.parametrize("game", FILES)
def test_a_run_of_the_rules_shows_the_policy_no_more_than_the_seat_s_log_does(game):
    """Training and playouts read runs, which have every card. Each must give the log's chances."""
    model, compared = practised(game, 3000), 0
    for match in (match for seed in range(8) for match in positions(game, seed, most=60)):
        view = open_view(match.observation(match.turn))
        if len(view.moves) == 1 or len(match.moves) % 5 > 1 or compared > 30:
            continue
        while view.look_for_deal():
            pass
        sampler, agent = view.sampler(compared), Agent(model, view.setup)
        from_log = Agent(model, view.setup).weigh(view)
        for _ in range(3):
            sampler.skip()
            run = sampler.reveal()
            # The moves come in another order, and so do the terms of the softmax's sum.
            from_run = {move: agent.chance_of(run, move) for move in from_log}
            assert from_run == pytest.approx(from_log, rel=1e-13)
        compared += len(set(from_log.values())) > 1
    assert compared >= 8


@pytest.mark.parametrize(
    ("cards", "card", "parts"),
    [
        ([suit + rank for suit in "SH" for rank in "9TJQ"], "HT", ("H", "T")),
        ([rank + suit for suit in "♠♥" for rank in ("9", "10", "J")], "10♥", ("♥", "10")),
        (
            [f"{n} of {suit}" for suit in ("cups", "rods") for n in (1, 2, 3)],
            "2 of rods",
            ("rods", "2"),
        ),
        (
            [f"{suit} {rank}" for suit in ("Grün", "Rot") for rank in ("7", "8", "König")],
            "Grün König",
            ("Grün", "König"),
        ),
        ([suit + rank for suit in ("方块", "红桃") for rank in "45J"], "方块J", ("方块", "J")),
        (["Guard", "Priest", "Baron"], "Baron", ("", "Baron")),
    ],
)
def test_a_card_s_suit_and_rank_are_read_from_its_name(cards, card, parts):
    assert suits_and_ranks(cards)[card] == parts


def test_a_pile_is_a_seat_s_only_if_its_number_follows_the_seats():
    tables = [(n, n, [*(f"hand {s + 1}" for s in range(n)), "row 0", "row 1"]) for n in (2, 3)]
    assert {stem: owner.first for stem, owner in find_owners(tables).items()} == {"hand #": 1}


def test_it_meets_cards_moves_piles_and_seats_that_it_never_practised():
    model = practised("whist", 3000)
    for game in ("barony", "climbing", "leduc", "fireworks"):
        load_file(FILES[game])
        for match in positions(game, 1, most=40):
            found = chances(model, match.observation(match.turn))
            assert set(found) == set(match.legal_moves())
            assert sum(found.values()) == pytest.approx(1)


def test_a_round_past_every_size_of_the_memory_is_learned_and_played(monkeypatch):
    monkeypatch.setattr("facedown.authoring.learning.survey._MOVES", 1)
    monkeypatch.setattr("facedown.training.authored.tuning.MOST_SIGHTS", 1)

    @facedown.game(seats=10)
    def sprawl(table):
        piles = [table.pile(f"p{n} x", [f"c{n} {k}" for k in range(9)], n % 10) for n in range(200)]
        for turn in range(12):
            for n in range(60):
                table.note(f"note {n} {'x' * n}", [turn, {"a": "c1 1"}, -1e9])
                table.announce(f"{'word ' * n} {n} 99999999999999")
            piles[turn].shuffle()
            piles[turn].move_all(piles[199])
            yield table.ask(turn % 10, [f"c{n % 200} {n // 200} to {n}" for n in range(1000)])
        return [table.roll(9) for _ in range(10)]

    model = practised("sprawl", 3)
    for match in positions("sprawl", 0):
        assert sum(chances(model, match.observation(match.turn)).values()) == pytest.approx(1)


def test_the_file_gives_nearly_the_chances_that_were_learned():
    model = practised("whist", 3000)
    read = Model.from_bytes(model.to_bytes())
    for match in positions("whist", 2, most=30):
        seen = match.observation(match.turn)
        assert chances(read, seen) == pytest.approx(chances(model, seen), abs=0.01)


def recompressed(change):
    return lambda file: file[:8] + zlib.compress(change(zlib.decompress(file[8:])))


DAMAGE = {
    "empty": (lambda file: b"", "no format"),
    "later": (lambda file: file[:4] + struct.pack("<I", 2) + file[8:], "no format"),
    "cut": (lambda file: file[:-9], "damaged"),
    "flipped": (lambda file: file[:99] + bytes([file[99] ^ 1]) + file[100:], "damaged"),
    "line ends": (lambda file: file.replace(b"\n", b"\r\n"), "damaged"),
    "short of a row": (recompressed(lambda data: data[:-68]), "damaged"),
    "no header": (recompressed(lambda data: b"[]" + data[data.index(b"\n") :]), "damaged"),
    "bomb": (recompressed(lambda data: data + bytes(40 << 20)), "damaged"),
    "other features": (
        recompressed(lambda data: data.replace(b'"features": 1}', b'"features": 9}')),
        "another release",
    ),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_file_is_refused_with_the_cause(kind, tmp_path):
    change, cause = DAMAGE[kind]
    file = save(practised("whist", 3000), tmp_path)
    file.write_bytes(change(file.read_bytes()))
    with pytest.raises(facedown.InvalidArgumentError, match=f"weights: those of whist .*{cause}"):
        facedown.best_move(facedown.new_match("whist").observation(0), weights=tmp_path)


def test_weights_that_are_not_numbers_never_reach_the_network():
    model = practised("whist", 3000)
    data = zlib.decompress(model.to_bytes()[8:])
    first = data.index(b"\n") + 1 + 4 * len(model.features)
    data = data[:first] + struct.pack("<f", float("nan")) + data[first + 4 :]
    with pytest.raises(ValueError, match="damaged"):
        Model.from_bytes(model.to_bytes()[:8] + zlib.compress(data))


def test_the_features_are_those_that_stored_weights_were_trained_on(monkeypatch):
    """If this changes, raise `model.FEATURES`, and keep the stored weights playing as they did."""
    monkeypatch.setattr("facedown.training.authored.tuning.LONGEST_MATCH", 1)
    monkeypatch.setattr("facedown.training.authored.tuning.MOST_SIGHTS", 1)
    found = {}
    for game in ("whist", "barony", "climbing", "fireworks", "coup", "long_fish"):
        # A first round is played by lot, and only counts the features that it meets.
        keys = sorted(practised(game, 1).features)
        found[game] = hashlib.sha256(repr(keys).encode()).hexdigest()[:8]
    assert found == {
        "whist": "64ab5271",
        "barony": "05946980",
        "climbing": "300f4b50",
        "fireworks": "7bd630bc",
        "coup": "38b5ba61",
        "long_fish": "8abeb06a",
    }


ANSWERS = """
import sys, facedown
from facedown.engine.loading import load_file
load_file(sys.argv[1])
match = facedown.new_match("whist", seed=3)
for _ in range(8):
    seen = match.observation(match.turn)
    answer = facedown.best_move(seen, iterations=40, seed=1, weights=sys.argv[2])
    print([(each.move, each.value.hex()) for each in answer.candidates])
    match.play(answer.move)
"""


def test_one_seed_gives_one_answer_without_vector_instructions_and_without_numpy(tmp_path):
    save(practised("whist", 3000), tmp_path)
    command = [sys.executable, "-c", f"{ANSWERS}assert 'numpy' not in sys.modules"]
    usual, portable = (
        subprocess.check_output([*command, FILES["whist"], tmp_path], env=os.environ | extra)
        for extra in ({"PYTHONHASHSEED": "1"}, {"FACEDOWN_PORTABLE": "1", "PYTHONHASHSEED": "2"})
    )
    assert usual == portable
    assert usual.count(b"0x1.") > 8
