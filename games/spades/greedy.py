"""A rule player for Spades: bid the likely tricks, take them, mind any nil, and shun bags."""

from facedown.engine.tricks.notation import SUIT_WIDTH
from facedown.engine.tricks.standard import SUITS
from facedown.games.spades.notation import NIL
from facedown.games.spades.view import SpadesView
from facedown.search.tricks.trick_sense import duck_trick, power, take_trick, winning_cards

_TEN, _QUEEN, _ACE = 8, 10, 12


def greedy(view: SpadesView) -> int:
    if view.phase == "bid":
        return _bid(view)
    position, partner = view.position, (view.seat + 2) % 4
    nils = [s for s in range(4) if position.calls[s] == NIL and not position.taken[s]]
    winner = position.winner if position.in_trick else None
    if view.seat in nils:
        return duck_trick(view)
    cheapest = min(view.moves, key=view.cost)
    if partner in nils and (position.in_trick < 2 or winner == partner):
        return max(winning_cards(view), key=lambda card: power(view, card), default=cheapest)
    contract, tricks = view.round_rules.progress(position, view.seat % 2)
    if tricks >= contract or winner in nils:
        return duck_trick(view)
    taker = None if winner == partner else take_trick(view)
    return cheapest if taker is None else taker


def _bid(view: SpadesView) -> int:
    suits = {
        suit: [rank for rank in range(SUIT_WIDTH) if view.hand >> index * SUIT_WIDTH + rank & 1]
        for index, suit in enumerate(SUITS)
    }
    if view.position.calls[(view.seat + 2) % 4] != NIL and _can_duck_all(suits):
        return NIL
    spades = suits.pop("S")
    expected = _honours(spades, _QUEEN) + max(len(spades) - 3, 0)
    expected += sum(_honours(ranks, _QUEEN + 1) for ranks in suits.values())
    ruffs = sum(max(2 - len(ranks), 0) for ranks in suits.values())
    expected += min(ruffs, max(len(spades) - _honours(spades, _QUEEN), 0)) // 2
    return min(max(expected, 1), max(view.moves))


def _honours(ranks: list[int], least: int) -> int:
    """High cards with enough others beside them to outlast the higher ones."""
    return sum(rank >= least and len(ranks) > _ACE - rank for rank in ranks)


def _can_duck_all(suits: dict[str, list[int]]) -> bool:
    low_spades = len(suits["S"]) <= 3 and max(suits["S"], default=0) <= _TEN
    return low_spades and all(
        rank <= 4 + 3 * place for ranks in suits.values() for place, rank in enumerate(ranks[:3])
    )
