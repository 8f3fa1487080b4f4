"""What must hold for any input at all. The property tests and the fuzzer both check it."""

from google.protobuf.message import DecodeError

import facedown
from facedown.base.reading import parse_json
from facedown.engine.match import restore
from facedown.search.bots import BOTS
from facedown.v1.game_pb2 import Observation
from facedown.v1.oh_hell_pb2 import SCORING_PENALTY
from tests.engine.playing import view_of
from tests.engine.worlds import worlds_of


def check_refusal(error):
    """One short line that is safe to print."""
    assert error.reason
    assert len(str(error)) < 400
    assert str(error).isprintable()


def check_observation(source, bots=BOTS):
    """A clear refusal, or a position that can arise and a legal move. Says which."""
    try:
        view = view_of(source)
    except facedown.InvalidArgumentError as error:
        check_refusal(error)
        return "refused"
    description = view.describe()
    assert facedown.describe(description.observation).observation == description.observation
    worlds = worlds_of(view)
    state = worlds.state(worlds.sample(1, 1)[0])
    try:
        legal = view.legal_moves()
    except facedown.FailedPreconditionError as error:
        check_refusal(error)
        return "no turn"
    assert view.seat in state.movers()
    assert legal == sorted(state.legal(view.seat))
    # A single deal of Oh Hell is valued by its score, which only a penalty makes negative.
    rules = description.observation.oh_hell.rules
    least = -1 if rules.scoring == SCORING_PENALTY and not rules.schedule else 0
    for bot in bots:
        answer = facedown.best_move(source, bot, iterations=40, seed=1, memory_mb=1)
        assert answer.move in legal
        assert sorted(candidate.move for candidate in answer.candidates) == legal
        assert all(least <= candidate.value <= 1 for candidate in answer.candidates)
    return "moved"


def check_binary(data, bots=BOTS):
    try:
        message = Observation.FromString(data)
    except DecodeError:
        return "refused"
    return check_observation(message, bots)


def check_record(source):
    """A clear refusal, or a match that every seat can look at and that records itself again."""
    try:
        match = restore(parse_json(source) if isinstance(source, bytes) else source)
    except facedown.InvalidArgumentError as error:
        check_refusal(error)
        return "refused"
    assert restore(match.record()).record() == match.record()
    for seat in range(match.seats):
        assert list(facedown.describe(match.observation(seat)).scores) == match.scores
    return "restored"
