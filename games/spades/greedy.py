"""A rule player for Spades: bid the likely tricks, take them, mind any nil, and shun bags."""

from facedown.engine.game import members
from facedown.engine.tricks.notation import SUIT_WIDTH
from facedown.engine.tricks.standard import SUITS
from facedown.games.spades.notation import BLIND_NIL, LOOK, NIL
from facedown.games.spades.view import SpadesView
from facedown.search.tricks.trick_sense import duck_trick, power, take_trick, winning_cards

_TEN, _QUEEN, _ACE = 8, 10, 12
# A blind nil is worth its risk only this far behind a side that is this close to winning.
_HOPELESS_DEFICIT, _LAST_STRETCH = 200, 70


def greedy(view: SpadesView) -> int:
    if view.phase == "blind":
        return BLIND_NIL if _is_desperate(view) else LOOK
    if view.phase == "bid":
        return _bid(view)
    cheapest = min(view.moves, key=view.cost)
    if view.phase == "pass":
        return cheapest
    position, partner = view.position, view.partner
    winner = position.winner if position.in_trick else None
    if view.is_clean_nil(view.seat):
        return duck_trick(view)
    if view.is_clean_nil(partner) and (position.in_trick < 2 or winner == partner):
        return max(winning_cards(view), key=lambda card: power(view, card), default=cheapest)
    contract, tricks = view.progress()
    if tricks >= contract or view.is_clean_nil(winner):
        return duck_trick(view)
    taker = None if position.in_trick and winner == partner else take_trick(view)
    return cheapest if taker is None else taker


def _is_desperate(view: SpadesView) -> bool:
    setup, scores = view.setup, view.standing.scores
    is_ending = max(scores) >= setup.target - _LAST_STRETCH or not setup.rounds_after(view.standing)
    return is_ending and max(scores) - scores[setup.sides[view.seat]] >= _HOPELESS_DEFICIT


def _bid(view: SpadesView) -> int:
    trumps, seats = view.position.trumps, view.round_rules.seats
    by_power = sorted(members(view.hand), key=lambda card: power(view, card))
    kept = by_power[: len(by_power) - view.setup.options.nil_pass]
    may_bid_nil = NIL in view.moves and not view.is_clean_nil(view.partner)
    if may_bid_nil and _can_duck_all(_ranks_by_suit(kept, trumps)):
        return NIL
    suits = _ranks_by_suit(by_power, trumps)
    spades = suits.pop("S")
    expected = _honours(spades, _QUEEN) + max(len(spades) - trumps.bit_count() // seats, 0)
    expected += sum(_honours(ranks, _QUEEN + (seats == 4)) for ranks in suits.values())
    ruffs = sum(max(2 - len(ranks), 0) for ranks in suits.values())
    expected += min(ruffs, max(len(spades) - _honours(spades, _QUEEN), 0)) // 2
    return min(max(expected, 1, min(view.moves)), max(view.moves))


def _ranks_by_suit(cards: list[int], trumps: int) -> dict[str, list[int]]:
    """The highest trump counts as the ace of spades, whichever card it is."""
    suits: dict[str, list[int]] = {suit: [] for suit in SUITS}
    for card in cards:
        if trumps >> card & 1:
            suits["S"].append(_ACE - (trumps >> card + 1).bit_count())
        else:
            suits[SUITS[card // SUIT_WIDTH]].append(card % SUIT_WIDTH)
    return suits


def _honours(ranks: list[int], least: int) -> int:
    """High cards with enough others beside them to outlast the higher ones."""
    return sum(rank >= least and len(ranks) > _ACE - rank for rank in ranks)


def _can_duck_all(suits: dict[str, list[int]]) -> bool:
    low_spades = len(suits["S"]) <= 3 and max(suits["S"], default=0) <= _TEN
    return low_spades and all(
        rank <= 4 + 3 * place for ranks in suits.values() for place, rank in enumerate(ranks[:3])
    )
