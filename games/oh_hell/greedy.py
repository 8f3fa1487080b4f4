"""A rule player for Oh Hell: bid the likely tricks, take that many, and duck the rest."""

from facedown.engine.game import members
from facedown.games.oh_hell.view import OhHellView
from facedown.search.tricks.trick_sense import duck_trick, higher_cards_out, is_trump, take_trick


def greedy(view: OhHellView) -> int:
    if view.phase == "bid":
        expected = sum(_chance_of_trick(view, card) for card in members(view.hand))
        return min(view.moves, key=lambda bid: abs(bid - expected))
    # Past the bid the bonus is gone, and every trick is still a point.
    if view.position.taken[view.seat] == view.position.calls[view.seat]:
        return duck_trick(view)
    winner = take_trick(view)
    return min(view.moves, key=view.cost) if winner is None else winner


def _chance_of_trick(view: OhHellView, card: int) -> float:
    players, tricks = view.rules.players, view.rules.tricks
    held_by_others = (players - 1) * tricks / (51 - tricks)
    unbeaten = float((1 - held_by_others) ** higher_cards_out(view, card))
    return 0.35 + 0.65 * unbeaten if is_trump(view, card) else 0.75 * unbeaten
