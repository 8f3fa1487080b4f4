"""Coverage-guided fuzzing of the observation and record readers. Run it through checked.sh.

An input's first byte chooses the reader: a JSON observation, a binary one, or a JSON record.
"""

import json
import random
import sys
from pathlib import Path

import atheris

# `include` takes whole packages, and the tests' own branches would only distract the fuzzer.
with atheris.instrument_imports(include=["facedown"], enable_loader_override=False):
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError

    from facedown import InvalidArgumentError
    from facedown.base.reading import read_message
    from facedown.engine.registry import GAMES
    from facedown.v1.game_pb2 import Observation
    from tests.engine.playing import SETUPS, steps
    from tests.fuzz.mutation import mutant
    from tests.fuzz.promises import check_binary, check_observation, check_record

    for game in GAMES:
        GAMES[game]

READERS = OBSERVATION, BINARY, RECORD = check_observation, check_binary, check_record


def tagged(reader, body):
    data = body if isinstance(body, bytes) else json.dumps(body, separators=(",", ":")).encode()
    return bytes([READERS.index(reader)]) + data


def run_one(data):
    if data:
        READERS[data[0] % len(READERS)](data[1:])


def mutate(data, max_size, seed):
    """Changing bytes seldom leaves a readable position, so half the changes are to fields."""
    rng = random.Random(seed)
    if data and rng.random() < 0.5:
        reader = READERS[data[0] % len(READERS)]
        try:
            if reader is BINARY:
                changed = mutant(MessageToDict(Observation.FromString(data[1:])), rng)
                changed = read_message(changed, Observation).SerializeToString()
            else:
                changed = mutant(json.loads(data[1:]), rng)
            return tagged(reader, changed)[:max_size]
        except (ValueError, IndexError, RecursionError, DecodeError, InvalidArgumentError):
            pass
    return atheris.Mutate(data, max_size)


def plant(corpus):
    """Real positions and records, from the first move to the last."""
    for index, (game, rules) in enumerate(SETUPS):
        for step, match in enumerate(steps(game, rules, index)):
            if step % 9 and not match.over:
                continue
            observation = match.observation(0 if match.over else match.turn)
            inputs = [
                tagged(OBSERVATION, MessageToDict(observation)),
                tagged(BINARY, observation.SerializeToString()),
            ]
            if match.over or step == 9:
                inputs.append(tagged(RECORD, match.record()))
            for data in inputs:
                (corpus / f"{game}-{index}-{step}-{data[0]}").write_bytes(data)


if __name__ == "__main__":
    if Path(sys.argv[1]).is_dir():
        plant(Path(sys.argv[1]))
    atheris.Setup(sys.argv, run_one, custom_mutator=mutate)
    atheris.Fuzz()
