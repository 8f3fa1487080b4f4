"""Hearts as numbers, for agents that learn."""

from facedown.engine.arrays import Encoding, Parts, marks
from facedown.engine.tricks.arrays import TrickArrays
from facedown.games.hearts.notation import NOTATION
from facedown.games.hearts.view import HeartsView
from facedown.v1.hearts_pb2 import MOON_CHOOSE

_ALL_POINTS = 26
_MOONS = ("moon:add", "moon:subtract")


def _parts(view: HeartsView) -> Parts:
    arrays = TrickArrays(view)
    return arrays.parts | {
        "passes_to": marks(arrays.order, view.passes_to),
        "passed": arrays.bits(view.passed),
        "received": arrays.bits(view.received),
        "broken": [arrays.details.hearts_broken],
        "points": [seat.points / _ALL_POINTS for seat in arrays.seats],
        "scores": arrays.scores(2 * view.setup.target),
        "last_round": arrays.last_round(),
    }


ENCODING = Encoding(
    tuple(move for move in NOTATION.moves.meanings if move not in _MOONS),
    _parts,
    lambda rules: _MOONS if rules.moon == MOON_CHOOSE else (),
)
