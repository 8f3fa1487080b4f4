"""What the ways to and from OpenSpiel's trick games share."""

from collections.abc import Mapping
from typing import Any

from facedown.engine.tricks.view import TrickView
from facedown.errors import FailedPreconditionError, InvalidArgumentError


def require_parameters(game: Any, ours: Mapping[str, object]) -> None:
    parameters = game.get_parameters()
    for key, value in ours.items():
        if parameters.get(key, value) != value:
            raise InvalidArgumentError(f"must be {value}, not {parameters[key]}", f"game.{key}")


def require_dealt(state: Any, player: int) -> None:
    if state.is_chance_node():
        raise FailedPreconditionError("the cards are still being dealt")
    if player not in range(state.num_players()):
        reason = f"must be from 0 to {state.num_players() - 1}, not {player}"
        raise InvalidArgumentError(reason, "player")


def guess_hands(view: TrickView, seed: int) -> list[list[str]]:
    """Each seat's cards before the first lead, in a deal that fits the view."""
    hands = [view.notation.names(hand) for hand in view.info_set.sample_hands(seed, 1)[0]]
    finished, current = view.tricks()
    for trick in [*finished, *filter(None, [current])]:
        for turn, card in enumerate(trick.cards):
            hands[(trick.leader + turn) % len(hands)].append(card)
    return hands


def dealt_in_turn(hands: list[list[str]]) -> list[str]:
    """One card to each seat at a time, as OpenSpiel deals."""
    return [card for cards in zip(*hands, strict=True) for card in cards]


def new_state(game: Any, actions: list[int]) -> Any:
    state = game.new_initial_state()
    for action in actions:
        state.apply_action_with_legality_check(action)
    return state
