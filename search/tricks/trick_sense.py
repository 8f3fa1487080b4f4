"""What a rule player sees in a trick."""

from facedown.engine.game import members
from facedown.engine.tricks.notation import SUIT_WIDTH
from facedown.engine.tricks.view import TrickView

_SUIT = (1 << SUIT_WIDTH) - 1


def is_trump(view: TrickView, card: int) -> bool:
    return bool(view.position.trumps >> card & 1)


def power(view: TrickView, card: int) -> int:
    """Orders cards by how readily they take a trick."""
    return 100 + card if is_trump(view, card) else card % SUIT_WIDTH


def higher_cards_out(view: TrickView, card: int) -> int:
    """How many cards of the same suit, not played and not in this hand, beat the card."""
    suit = view.position.trumps if is_trump(view, card) else _SUIT << card - card % SUIT_WIDTH
    return len(members(suit & ~view.position.gone & ~view.hand & -(2 << card)))


def winning_cards(view: TrickView) -> list[int]:
    """The legal cards that would take the lead in this trick."""
    return [card for card in view.moves if view.position.beats >> card & 1]


def take_trick(view: TrickView) -> int | None:
    """The weakest card that should hold the trick, else the strongest that leads it for now."""
    winners = sorted(winning_cards(view), key=lambda card: power(view, card))
    if not winners:
        return None
    leading = view.position.in_trick == 0
    last = view.position.in_trick == view.position.game.seats - 1
    for card in winners:
        ruff = not leading and is_trump(view, card) and view.position.led != view.position.trumps
        if last or ruff or not higher_cards_out(view, card):
            return card
    return None if leading else winners[-1]


def duck_trick(view: TrickView) -> int:
    """The strongest card that loses; failing that, the one most likely to be overtaken."""
    winners = winning_cards(view)
    if losers := [card for card in view.moves if card not in winners]:
        return max(losers, key=lambda card: power(view, card))
    last = view.position.in_trick == view.position.game.seats - 1
    return (max if last else min)(winners, key=lambda card: power(view, card))
