"""A rule player for Hearts: pass and discard what is dangerous, lead low, and duck."""

from functools import partial

from facedown.engine.tricks.notation import SUIT_WIDTH
from facedown.engine.tricks.standard import suit_cards
from facedown.games.hearts.notation import ADD, DJ, SQ, SUBTRACT
from facedown.games.hearts.view import HeartsView
from facedown.search.tricks.trick_sense import duck_trick, higher_cards_out, winning_cards

_HEARTS, _SPADES = suit_cards("H"), suit_cards("S")
_MOON = 26


def greedy(view: HeartsView) -> int:
    if view.phase == "moon":
        return _moon(view)
    position, danger = view.position, partial(_danger, view)
    if view.passing or (position.in_trick and not position.led & view.hand):
        return max(view.moves, key=danger)
    if not position.in_trick:
        return min(view.moves, key=lambda card: danger(card) - higher_cards_out(view, card) / 20)
    winners = winning_cards(view)
    if SQ in view.moves and SQ not in winners:
        return SQ
    if DJ in winners and _wants_jack(view) and not higher_cards_out(view, DJ):
        return DJ
    card = duck_trick(view)
    return max(set(view.moves) - {SQ}, default=SQ) if card == SQ else card


def _moon(view: HeartsView) -> int:
    """Brings the end of the match nearer only if that leaves it in the lead."""
    scores = view.standing.scores
    rivals = [score for seat, score in enumerate(scores) if seat != view.seat]
    return ADD if scores[view.seat] < min(rivals) + _MOON else SUBTRACT


def _wants_jack(view: HeartsView) -> bool:
    return bool(view.setup.rules.jack_of_diamonds)


def _danger(view: HeartsView, card: int) -> float:
    """How much the seat would like to be rid of the card."""
    if card == DJ and _wants_jack(view):
        return 0.5
    if _SPADES >> card & 1 and not view.position.gone >> SQ & 1:
        # Low spades guard against the queen.
        return 40 if card == SQ else 20 + card % SUIT_WIDTH if card > SQ else card % SUIT_WIDTH / 3
    return card % SUIT_WIDTH + 2 * (_HEARTS >> card & 1)
