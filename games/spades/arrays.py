"""Spades as numbers, for agents that learn."""

from facedown.engine.arrays import Encoding, Parts
from facedown.engine.tricks.arrays import TrickArrays
from facedown.games.spades.notation import NOTATION, TRICKS
from facedown.games.spades.view import SpadesView

_BAGS_TO_A_PENALTY = 10


def _parts(view: SpadesView) -> Parts:
    arrays = TrickArrays(view)
    return arrays.parts | {
        "dealer": arrays.dealer(),
        "bids": arrays.bids(TRICKS),
        "broken": [arrays.details.spades_broken],
        "bags": arrays.by_side(view.after.carried, _BAGS_TO_A_PENALTY),
        "scores": arrays.scores(2 * max(view.setup.target, -view.setup.floor)),
        "last_round": arrays.last_round(),
    }


ENCODING = Encoding(tuple(NOTATION.moves.meanings), _parts)
