"""A log that is nearly right reaches compiled code. It gets a legal move, or a clear refusal."""

import random
from collections import Counter
from pathlib import Path

from google.protobuf.json_format import MessageToDict

import facedown
from facedown.engine.loading import load_file
from tests.fuzz.mutation import mutant
from tests.fuzz.promises import check_refusal
from tests.own.helpers import forget_games, some_way_in  # noqa: F401


def changed(observation, rng):
    """One event is changed, dropped, repeated or moved."""
    log = list(observation["own"]["log"])
    place, other = rng.randrange(len(log)), rng.randrange(len(log))
    match rng.randrange(6):
        case 0:
            del log[place]
        case 1:
            log.insert(other, log[place])
        case 2:
            log.insert(other, log.pop(place))
        case 3:
            log[place] = rng.choice([event for event in log if event.keys() == log[place].keys()])
        case _:
            log[place] = mutant(log[place], rng)
    return {"own": observation["own"] | {"log": log}}


def test_mutated_logs():
    rng, outcomes = random.Random(0), Counter()
    for game in load_file(Path(__file__).with_name("styles.py")):
        match = some_way_in(game.id)
        real = MessageToDict(match.observation(match.turn))
        for _ in range(30):
            observation = changed(real, rng)
            try:
                answer = facedown.best_move(observation, iterations=4, seed=0)
            except facedown.InvalidArgumentError as error:
                check_refusal(error)
                outcomes["no deal" if "no deal" in error.reason else "malformed"] += 1
            else:
                assert answer.move in facedown.legal_moves(observation)
                outcomes["moved"] += 1
    assert min(outcomes[name] for name in ("no deal", "malformed", "moved")) > 10
