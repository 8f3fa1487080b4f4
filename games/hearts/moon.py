"""How far another seat seems to be going for the moon.

The policy shoots only from hands that will succeed, so inference takes a bolder player's high
cards for random play. The bots therefore also reckon with a hand that is as strong as it is played.
"""

from facedown.engine.tricks.standard import RANKS
from facedown.games.hearts.view import HeartsView

# The odds before any sign, and what each sign multiplies them by.
_USUAL_ODDS, _POINTS_TAKEN, _HIGH_POINTS_LED = 0.03, 3, 4
_LEAST_CHANCE, _MOST_CHANCE = 0.15, 0.75


def suspect(view: HeartsView) -> tuple[int, float] | None:
    """The seat that has all the points so far, and the chance that it holds the high cards."""
    finished, current = view.tricks()
    tricks = [trick for trick in [*finished, current] if trick and any(map(_costs, trick.cards))]
    takers = {trick.winner for trick in tricks if trick is not current}
    takers = takers or {trick.winner for trick in tricks}
    if len(takers) != 1 or view.seat in takers:
        return None
    [seat], odds = takers, _USUAL_ODDS
    for trick in tricks:
        lead = trick.cards[0]
        bold = trick.leader == seat and _costs(lead) and RANKS.index(lead[1]) >= RANKS.index("T")
        odds *= _POINTS_TAKEN ** (trick.winner == seat) * _HIGH_POINTS_LED**bold
    chance = odds / (1 + odds)
    return (seat, min(chance, _MOST_CHANCE)) if chance >= _LEAST_CHANCE else None


def _costs(card: str) -> bool:
    return card[0] == "H" or card == "SQ"
