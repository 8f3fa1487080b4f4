"""Hasp as numbers, for agents that learn."""

from facedown.engine.arrays import Encoding, Parts, marks
from facedown.engine.tricks.arrays import TrickArrays
from facedown.games.hasp.notation import NOTATION, PREDICTIONS
from facedown.games.hasp.view import HaspView

_TOP_POT, _TOP_VALUE = 5, 20


def _parts(view: HaspView) -> Parts:
    setup = view.setup
    arrays = TrickArrays(view)
    return arrays.parts | {
        "dealer": arrays.dealer(),
        "turned_up": arrays.cards([view.turned_up]),
        "predictions": [x for seat in arrays.seats for x in marks(PREDICTIONS, seat.prediction)],
        "shown": [x for seat in arrays.seats for x in arrays.cards(seat.shown)],
        "values": [setup.values.get(card, 0) / _TOP_VALUE for card in NOTATION.cards.meanings],
        "pot": [arrays.details.pot / _TOP_POT],
        "points": arrays.by_side(arrays.details.points, sum(setup.values.values())),
        "scores": arrays.scores(2 * setup.target),
    }


ENCODING = Encoding(tuple(NOTATION.moves.meanings), _parts)
