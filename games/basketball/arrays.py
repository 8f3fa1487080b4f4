"""Basketball as numbers, for agents that learn."""

from facedown.engine.arrays import Encoding, Parts, from_seat, marks
from facedown.games.basketball.notation import (
    ALL_ATTACKS,
    BLOCKS,
    FACE_DOWN,
    KINDS,
    PILE_ATTACKS,
    START_TOKENS,
    TAKEN,
)
from facedown.games.basketball.view import BasketballView

_SLOTS = range(PILE_ATTACKS)
_WIDEST_LEAD = 2 * ALL_ATTACKS


def _copies(cards: list[str]) -> list[float]:
    return [count / 2 for count in marks(KINDS, *cards)]


def _parts(view: BasketballView) -> Parts:
    at = view.facts
    ours, other = order = from_seat(at.seat, 2)
    pile = at.pile + [TAKEN] * (len(_SLOTS) - len(at.pile))
    return {
        "hand": _copies(at.hand),
        "attack_cards": [x for s in order for x in marks(KINDS, *at.attack_cards[s : s + 1])],
        "known": _copies(at.own_known) + _copies(at.opponent_known),
        "discards": _copies(at.discards),
        "unseen": _copies(at.unseen),
        "pile": [x for card in pile for x in marks([*KINDS, FACE_DOWN], card)],
        "free": marks(_SLOTS, *(slot for slot, bit in enumerate(at.bits) if at.free >> bit & 1)),
        "target": marks(_SLOTS, at.target),
        "attacker": marks(order, at.attacker if at.opened else None),
        "substituted": [at.substituted],
        "tokens": [at.tokens[seat] / START_TOKENS for seat in order],
        "free_throw": [at.rules.free_throw[seat] for seat in order],
        "lead": [(at.scores[ours] - at.scores[other]) / _WIDEST_LEAD],
        "attacks_left": [1 - at.done / ALL_ATTACKS],
    }


_MOVES = (
    *(f"attack:{slot}" for slot in _SLOTS),
    *(f"{verb}:{card}" for verb in ("open", "sub") for card in KINDS),
    *(f"block:{block}" for block in BLOCKS),
)
ENCODING = Encoding(_MOVES, _parts)
