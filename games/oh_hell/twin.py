"""Between our observations and the states of OpenSpiel's `oh_hell`.

Its history is the number of tricks, the dealer, the cards one a seat from seat 0, the turned-up
card, and then the moves.
"""

from functools import cache

import pyspiel

from facedown.base.errors import FailedPreconditionError, InvalidArgumentError
from facedown.games.oh_hell.notation import MOST_TRICKS, NOTATION, RANKS, SUITS
from facedown.games.oh_hell.view import OhHellView
from facedown.v1.game_pb2 import Observation
from facedown.v1.oh_hell_pb2 import OhHellObservation, OhHellRules

CARDS = [suit + rank for rank in RANKS for suit in SUITS]
MOVES = [f"play:{card}" for card in CARDS] + [f"bid:{bid}" for bid in range(MOST_TRICKS + 1)]
"""By OpenSpiel's action number."""
ACTIONS = {move: action for action, move in enumerate(MOVES)}
_OUR_RULES = {
    "num_suits": 4,
    "num_cards_per_suit": 13,
    "off_bid_penalty": False,
    "points_per_trick": 1,
}


@cache
def load_game(players: int, tricks: int) -> pyspiel.Game:
    return pyspiel.load_game("oh_hell", {"players": players, "num_tricks_fixed": tricks})


def check_game(game: pyspiel.Game) -> None:
    parameters = game.get_parameters()
    for key, ours in _OUR_RULES.items():
        if parameters.get(key, ours) != ours:
            raise InvalidArgumentError(f"must be {ours}, not {parameters[key]}", f"game.{key}")


def to_observation(state: pyspiel.State, player: int) -> Observation:
    """What one player may see of a dealt `oh_hell` state."""
    check_game(state.get_game())
    if state.is_chance_node():
        raise FailedPreconditionError("the cards are still being dealt")
    players = state.num_players()
    if player not in range(players):
        raise InvalidArgumentError(f"must be from 0 to {players - 1}, not {player}", "player")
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
    players, tricks = view.rules.players, view.rules.tricks
    hands = [NOTATION.names(hand) for hand in view.info_set.sample_hands(seed, 1)[0][:players]]
    finished, current = view.tricks()
    for trick in [*finished, *filter(None, [current])]:
        for turn, card in enumerate(trick.cards):
            hands[(trick.leader + turn) % players].append(card)
    deal = [card for cards in zip(*hands, strict=True) for card in cards]
    state = load_game(players, tricks).new_initial_state()
    for action in (
        tricks,
        view.position.dealer,
        *(ACTIONS[f"play:{card}"] for card in (*deal, view.turned_up)),
        *(ACTIONS[move] for move in view.history),
    ):
        state.apply_action_with_legality_check(action)
    return state
