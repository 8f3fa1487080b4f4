"""Oh Hell as numbers, for agents that learn."""

from facedown.engine.arrays import Encoding, Parts
from facedown.engine.tricks.arrays import TrickArrays
from facedown.games.oh_hell.notation import MOST_TRICKS, NOTATION
from facedown.games.oh_hell.rules import BID_BONUS
from facedown.games.oh_hell.view import OhHellView


def _parts(view: OhHellView) -> Parts:
    arrays, sizes = TrickArrays(view), view.setup.sizes
    return arrays.parts | {
        "dealer": arrays.dealer(),
        "turned_up": arrays.cards([view.turned_up]),
        "bids": arrays.bids(MOST_TRICKS),
        "scores": arrays.scores(sum(sizes) + BID_BONUS * len(sizes)),
        "last_round": arrays.last_round(),
    }


ENCODING = Encoding(tuple(NOTATION.moves.meanings), _parts)
