"""From the states of OpenSpiel's `spades`, which is one round, to our observations.

Its history is the cards one a seat from seat 0, and then the moves. Seat 0 bids first.
"""

import pyspiel

from facedown.engine.tricks import twins
from facedown.engine.tricks.standard import RANKS
from facedown.errors import InvalidArgumentError
from facedown.games.spades.notation import TRICKS
from facedown.games.spades.options import Setup
from facedown.v1.game_pb2 import Observation
from facedown.v1.spades_pb2 import SpadesObservation, SpadesRules

CARDS = [suit + rank for suit in "CDHS" for rank in RANKS]
MOVES = [f"play:{card}" for card in CARDS] + [f"bid:{bid}" for bid in range(TRICKS + 1)]
"""By OpenSpiel's action number."""
ACTIONS = {move: action for action, move in enumerate(MOVES)}


def check_game(game: pyspiel.Game) -> None:
    """It has no parameters."""


def check_rules(rules: SpadesRules) -> None:
    raise InvalidArgumentError("OpenSpiel's bot cannot play spades: it has no way to deal it anew")


def to_observation(state: pyspiel.State, player: int) -> Observation:
    """What one player may see of a dealt state, as a match of one round."""
    twins.require_dealt(state, player)
    history = state.history()
    dealt, moves = history[: len(CARDS)], history[len(CARDS) :]
    return Observation(
        spades=SpadesObservation(
            rules=Setup.of(SpadesRules(rounds=1)).rules,
            seat=player,
            dealer=3,
            scores=[0, 0],
            bags=[0, 0],
            hand=sorted(CARDS[card] for card in dealt[player::4] if card not in moves),
            moves=[MOVES[action] for action in moves],
        )
    )
