"""Matches with chosen cards. Hands and moves may be written as text, with spaces between."""

from collections import Counter

from facedown.engine.chance import Chance
from facedown.engine.match import Match
from facedown.engine.registry import GAMES, complete_rules
from tests.reference import basketball, hasp, tricks


def words(text):
    return text.split() if isinstance(text, str) else list(text)


def rigged(game, rules, chance, seed=0):
    return Match(GAMES[game], complete_rules(GAMES[game], rules), Chance(seed, chance))


def play(match, moves):
    """A bare card is played."""
    for move in words(moves):
        match.play(move if ":" in move else f"play:{move}")
    return match


def stacked(deck, hands, turned_up):
    top = [card for hand in hands for card in words(hand)] + [turned_up] * bool(turned_up)
    return top + [card for card in deck if card not in top]


def hasp_match(hands, dealer=None, turned_up=None, rules=None):
    """By default seat 0 leads."""
    players = len(hands)
    chance = {
        "dealer": players - 1 if dealer is None else dealer,
        "deal/0": stacked(hasp.deck(players), hands, turned_up),
    }
    return rigged("hasp", {"players": players} | (rules or {}), chance)


def oh_hell_match(hands, turned_up, rules=None):
    """Seat 0 bids and leads first."""
    rules = {"players": len(hands), "tricks": len(words(hands[0]))} | (rules or {})
    chance = {"dealer": len(hands) - 1, "deal": stacked(tricks.DECK, hands, turned_up)}
    return rigged("oh_hell", rules, chance)


def whole_hands(hands):
    """A suit letter alone is the rest of that suit. Short hands fill up in the deck's order."""
    hands = [words(hand) for hand in hands]
    free = [card for card in tricks.DECK if not any(card in hand for hand in hands)]
    for hand in hands:
        for suit in [word for word in hand if word in "CDSH"]:
            hand.remove(suit)
            hand += [card for card in free if card[0] == suit]
            free = [card for card in free if card[0] != suit]
    for hand in hands:
        hand += [free.pop(0) for _ in range(13 - len(hand))]
    assert not free
    return [card for hand in hands for card in hand]


def hearts_match(hands, rules=None):
    """By default, without passing."""
    return rigged("hearts", {"passing": False} | (rules or {}), {"deal/0": whole_hands(hands)})


def spades_match(hands, rules=None):
    """Seat 0 bids and leads first."""
    return rigged("spades", rules, {"dealer": 3, "deal/0": whole_hands(hands)})


def basketball_match(hands, slots=None, rules=None, luck=None):
    """`slots` fixes some cards of the pile, and `luck` some events."""
    held, slots = [card for hand in hands for card in words(hand)], slots or {}
    rest = (Counter(basketball.DECK) - Counter([*held, *slots.values()])).elements()
    pile = [slots.get(slot) or next(rest) for slot in range(30)]
    return rigged("basketball", rules, {"deal": held + pile} | (luck or {}))
