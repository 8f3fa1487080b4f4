"""A rule player for Hasp: take tricks cheaply, feed points to a partner, and keep any call."""

from facedown.engine.game import members
from facedown.games.hasp.notation import NOTATION, PREDICTIONS, SUITS, strength
from facedown.games.hasp.view import HaspView
from facedown.search.tricks.trick_sense import duck_trick, is_trump, take_trick

_PASS, _MINOR, _GREAT, _ALL, _NONE = range(len(PREDICTIONS))


def greedy(view: HaspView) -> int:
    if view.phase == "trump":
        return _name_trumps(view)
    return _predict(view) if view.phase == "predict" else _play(view)


def _name_trumps(view: HaspView) -> int:
    hand = NOTATION.names(view.hand)
    weights = [sum(6 + strength(card) for card in hand if card[0] == suit) for suit in SUITS]
    return weights.index(max(weights)) if any(weights) else len(SUITS)


def _predict(view: HaspView) -> int:
    """Raises the pot only with more than a fair share of the trumps."""
    trumps = view.position.trumps & view.position.game.deck
    strong = len(members(view.hand & trumps)) * view.setup.players > len(members(trumps))
    shows = [call for call in (_GREAT, _MINOR) if call in view.moves]
    return shows[0] if strong and shows else _PASS


def _play(view: HaspView) -> int:
    position, sides = view.position, view.setup.sides
    ours = [seat for seat, side in enumerate(sides) if side == sides[view.seat]]
    calls = {call: seat for seat, call in enumerate(position.calls)}
    # Under `none`, the callers must lose every trick, and the others try to make them take one.
    if _NONE in calls:
        return duck_trick(view)
    cheapest = min(view.moves, key=view.cost)
    if position.in_trick and position.winner in ours:
        if _ALL in calls or position.in_trick < len(sides) - 1:
            return cheapest
        plain = [card for card in view.moves if not is_trump(view, card)]
        return max(plain, key=view.cost) if plain else cheapest
    winner = take_trick(view)
    return cheapest if winner is None else winner
