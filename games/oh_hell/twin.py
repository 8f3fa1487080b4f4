"""Between our observations and the states of OpenSpiel's `oh_hell`.

Its history is the number of tricks, the dealer, the cards one a seat from seat 0, the turned-up
card, and then the moves.
"""

from collections.abc import Sequence
from functools import cache

import pyspiel

from facedown.engine.tricks import twins
from facedown.engine.tricks.standard import RANKS, SUITS
from facedown.errors import InvalidArgumentError
from facedown.games.oh_hell.notation import MOST_TRICKS
from facedown.games.oh_hell.options import Setup
from facedown.games.oh_hell.rules import BID_BONUS
from facedown.games.oh_hell.view import OhHellView
from facedown.v1.game_pb2 import Observation
from facedown.v1.oh_hell_pb2 import OhHellObservation, OhHellRules

CARDS = [suit + rank for rank in RANKS for suit in SUITS]
MOVES = [f"play:{card}" for card in CARDS] + [f"bid:{bid}" for bid in range(MOST_TRICKS + 1)]
"""By OpenSpiel's action number."""
ACTIONS = {move: action for action, move in enumerate(MOVES)}
GUESSES = 32
_PARAMETERS: dict[str, Sequence[object]] = {
    "players": range(3, 8),
    # The history has the number, whether it was fixed or, with -1, drawn.
    "num_tricks_fixed": range(-1, MOST_TRICKS + 1),
    "num_suits": [4],
    "num_cards_per_suit": [13],
    "off_bid_penalty": [False],
    "points_per_trick": [1],
}


@cache
def load_game(players: int, tricks: int) -> pyspiel.Game:
    return pyspiel.load_game("oh_hell", {"players": players, "num_tricks_fixed": tricks})


def check_game(game: pyspiel.Game) -> None:
    twins.read_parameters(game, _PARAMETERS)


def check_rules(rules: OhHellRules) -> None:
    setup = Setup.of(rules)
    if not (setup.hook and all(setup.game_in(n).is_usual for n in range(setup.most_rounds))):
        reason = "OpenSpiel's bot plays oh_hell only with the hook, trumps and the usual scoring"
        raise InvalidArgumentError(reason)


def score_range(view: OhHellView) -> int:
    return view.round_rules.tricks + BID_BONUS


def to_observation(state: pyspiel.State, player: int) -> Observation:
    """What one player may see of a dealt `oh_hell` state."""
    check_game(state.get_game())
    twins.require_dealt(state, player)
    players = state.num_players()
    tricks, dealer, *rest = state.history()
    dealt, (turned_up, *moves) = rest[: players * tricks], rest[players * tricks :]
    return Observation(
        oh_hell=OhHellObservation(
            rules=OhHellRules(players=players, tricks=tricks),
            seat=player,
            dealer=dealer,
            hand=sorted(CARDS[card] for card in dealt[player::players] if card not in moves),
            turned_up=CARDS[turned_up],
            moves=[MOVES[action] for action in moves],
        )
    )


def sample_state(view: OhHellView, seed: int) -> pyspiel.State:
    """A state that the seat cannot tell from the true one. The hidden cards are a fresh guess."""
    game = view.round_rules
    deal = [*twins.dealt_in_turn(twins.guess_hands(view, seed)), view.turned_up]
    moves = [*(f"play:{card}" for card in deal), *view.history]
    actions = [game.tricks, view.position.dealer, *(ACTIONS[move] for move in moves)]
    return twins.new_state(load_game(game.seats, game.tricks), actions)
