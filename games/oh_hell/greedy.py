"""A rule player for Oh Hell: bid the likely tricks, take that many, and duck the rest."""

from facedown.engine.game import members
from facedown.games.oh_hell.view import OhHellView
from facedown.search.tricks.trick_sense import duck_trick, higher_cards_out, is_trump, take_trick
from facedown.v1.oh_hell_pb2 import SCORING_PENALTY


def greedy(view: OhHellView) -> int:
    if view.phase == "bid":
        expected = sum(_chance_of_trick(view, card) for card in members(view.hand))
        return min(view.moves, key=lambda bid: abs(bid - expected))
    over = view.position.taken[view.seat] - view.position.calls[view.seat]
    # Past the bid the bonus is gone, and further tricks are welcome unless they are fined.
    if over == 0 or (over > 0 and view.round_rules.scoring == SCORING_PENALTY):
        return duck_trick(view)
    winner = take_trick(view)
    return min(view.moves, key=view.cost) if winner is None else winner


def _chance_of_trick(view: OhHellView, card: int) -> float:
    players, tricks = view.round_rules.seats, view.round_rules.tricks
    held_by_others = (players - 1) * tricks / (52 - view.round_rules.turns_up - tricks)
    unbeaten = float((1 - held_by_others) ** higher_cards_out(view, card))
    return 0.35 + 0.65 * unbeaten if is_trump(view, card) else 0.75 * unbeaten
