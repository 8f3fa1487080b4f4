"""What the ways to and from OpenSpiel's trick games share."""

from collections.abc import Mapping, Sequence
from typing import Any

from facedown.engine.tricks.view import TrickView
from facedown.errors import FailedPreconditionError, InvalidArgumentError

EITHER = (False, True)


def read_parameters(game: Any, allowed: Mapping[str, Sequence[object]]) -> dict[str, Any]:
    """All of the game's, with the defaults. One that is not listed must have its default."""
    defaults = game.get_type().parameter_specification
    parameters: dict[str, Any] = defaults | game.get_parameters()
    for key, value in parameters.items():
        values = allowed[key] if key in allowed else [defaults[key]]
        if value not in values:
            wanted = f"from {values[0]} to {values[-1]}" if len(values) > 1 else values[0]
            raise InvalidArgumentError(f"must be {wanted}, not {value}", f"game.{key}")
    return parameters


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
