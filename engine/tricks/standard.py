"""The usual deck of 52 cards."""

from collections.abc import Mapping

from facedown.engine.tricks.notation import SUIT_WIDTH, Calls, Notation

SUITS = "CDSH"
RANKS = "23456789TJQKA"
CARDS = [suit + rank for suit in SUITS for rank in RANKS]
"""By their number in compiled code."""
NUMBERS = {card: number for number, card in enumerate(CARDS)}
DECK = sorted(CARDS)
"""In the order that a shuffle starts from."""

_SIGNS = {"C": "♣♧", "D": "♦♢", "S": "♠♤", "H": "♥♡"}
_AS_EMOJI = "\N{VARIATION SELECTOR-16}"
# People also write the ten as 10, the suit as its sign, and the rank first.
_ALIASES = {
    alias: suit + rank
    for suit, rank in map(tuple, CARDS)
    for sign in (suit, *_SIGNS[suit], _SIGNS[suit][0] + _AS_EMOJI)
    for typed in {rank, rank.replace("T", "10")}
    for alias in (sign + typed, typed + sign)
}


def suit_cards(suit: str) -> int:
    return (1 << SUIT_WIDTH) - 1 << SUITS.index(suit) * SUIT_WIDTH


def standard_notation(
    calls: Calls, move_hint: str, cards: Mapping[str, int] = NUMBERS, **call_aliases: str
) -> Notation:
    hint = "write a suit (C, D, S, H) and then a rank (2-9, T, J, Q, K, A), as in SA"
    return Notation(
        cards=cards,
        calls=calls,
        card_hint=", or ".join([hint, *(card for card in cards if card not in NUMBERS)]),
        move_hint=move_hint,
        card_aliases=_ALIASES,
        call_aliases=call_aliases,
    )
