"""Each mutant of a real observation or record gives a sound answer or a clear refusal."""

import json
import random
import warnings
from collections import Counter

from google.protobuf.json_format import ParseDict, ParseError

from facedown.v1.game_pb2 import Observation
from tests.engine.playing import VARIANTS, every_game, finished, positions
from tests.fuzz.mutation import mutant
from tests.fuzz.promises import check_binary, check_observation, check_record


def mutants(game, count, seed):
    rng = random.Random(seed)
    real = [position for rules in VARIANTS[game] for position in positions(game, rules, seed)]
    return [mutant(rng.choice(real), rng) for _ in range(count)]


def message_from(data):
    # protobuf warns of a mutant's bool for a number. No warning of ours is hidden here.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        return ParseDict(data, Observation())


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2])):
        place = rng.randrange(len(data))
        nearby = bytes([data[place] ^ 1 << rng.randrange(3)])
        data[place : place + 1] = rng.choice([nearby, nearby, b"", rng.randbytes(2)])
    return bytes(data)


@every_game
def test_mutated_dicts(game):
    outcomes = Counter(check_observation(data) for data in mutants(game, 800, seed=1))
    assert outcomes["moved"] > 30
    assert outcomes["refused"] > 300
    assert outcomes["no turn"]


@every_game
def test_mutated_messages_which_skip_the_reader(game):
    outcomes = Counter()
    for data in mutants(game, 600, seed=2):
        try:
            message = message_from(data)
        except (ParseError, TypeError, OverflowError, SystemError):
            continue
        outcomes[check_binary(message.SerializeToString())] += 1
    assert outcomes["moved"] > 20
    assert outcomes["refused"] > 100


@every_game
def test_damaged_bytes(game):
    rng = random.Random(3)
    real = positions(game, VARIANTS[game][1], seed=3)
    outcomes = Counter()
    for data in rng.choices(real, k=400):
        outcomes[check_binary(damaged(message_from(data).SerializeToString(), rng))] += 1
        outcomes[check_observation(damaged(json.dumps(data).encode(), rng))] += 1
    assert outcomes["moved"] > 5
    assert outcomes["refused"] > 300


@every_game
def test_mutated_records(game):
    rng = random.Random(4)
    records = [finished(game, rules, seed=4).record() for rules in VARIANTS[game]]
    outcomes = Counter(check_record(mutant(rng.choice(records), rng)) for _ in range(300))
    assert outcomes["restored"] > 3
    assert outcomes["refused"] > 100
