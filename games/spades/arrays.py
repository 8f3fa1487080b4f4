"""Spades as numbers, for agents that learn."""

from facedown.engine.arrays import Encoding, Parts
from facedown.engine.tricks.arrays import TrickArrays
from facedown.engine.tricks.standard import CARDS
from facedown.games.spades.notation import NOTATIONS, TRICKS
from facedown.games.spades.options import USUAL
from facedown.games.spades.view import SpadesView
from facedown.v1.spades_pb2 import TRUMPS_JOKERS, SpadesRules

_MOVES = (*(f"play:{card}" for card in CARDS), *(f"bid:{bid}" for bid in range(TRICKS + 1)))
_MORE = tuple(move for move in NOTATIONS[TRUMPS_JOKERS].moves.meanings if move not in _MOVES)


def _parts(view: SpadesView) -> Parts:
    arrays, options = TrickArrays(view), view.setup.options
    parts = arrays.parts | {
        "dealer": arrays.dealer(),
        "bids": arrays.bids(view.round_rules.tricks),
        "broken": [arrays.details.spades_broken],
        "bags": arrays.by_side(view.after.carried, options.bag_limit or USUAL.bag_limit),
        "scores": arrays.scores(2 * max(view.setup.target, -view.setup.floor)),
        "last_round": arrays.last_round(),
    }
    if options.blind_nil:
        parts["blind"] = [seat.blind for seat in arrays.seats]
    if options.nil_pass:
        parts["passed"] = arrays.bits(view.notation.card_set({*view.exchange.passed}))
        parts["received"] = arrays.bits(view.notation.card_set({*view.exchange.received}))
    return parts


def _more_moves(rules: SpadesRules) -> tuple[str, ...]:
    """All of them or none, so that an action means the same under any house rules."""
    return _MORE if rules.players or rules.trumps or rules.blind_nil or rules.nil_pass else ()


ENCODING = Encoding(_MOVES, _parts, _more_moves)
