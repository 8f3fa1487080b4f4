"""Small games of one's own, and an entrant for them."""

import os

import facedown


@facedown.game(seats=2, options={"fault": "", "always": False})
def duel(table, fault, always):
    """Each plays one of two cards, and scores a tenth of it. A die says when it goes wrong."""
    deck = table.pile("deck", list("123456"))
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(2)]
    shown = table.pile("shown", seen_by=facedown.EVERYONE)
    deck.shuffle()
    fails = table.roll(4) == 1 or always
    for hand in hands:
        deck.deal(hand, 2)
    for seat, hand in enumerate(hands):
        hand.move((yield table.ask(seat, hand)), shown)
    if fails and fault == "raises":
        raise KeyError(hands[0][0])
    if fails and fault == "exits":
        os._exit(3)
    if fails and fault == "eats":
        bytearray(4 << 30)
    while fails and fault == "loops": pass  # fmt: skip  # noqa: E701
    return [int(card) / 10 for card in shown]


@facedown.game(seats=2, sides=[0, 0])
def together(table):
    """Both name a number, and score the sum."""
    first = yield table.ask(0, ["0", "1", "<b>2</b>"])
    second = yield table.ask(1, ["0", "1"])
    return [len(first) + int(second)]


def highest(observation):
    return facedown.legal_moves(observation)[-1]


def lowest(observation):
    return facedown.legal_moves(observation)[0]


@facedown.game(seats=2, sides=[0, 0], lowest_wins=True)
def frugal(table):
    """Together, they keep the sum low."""
    first = yield table.ask(0, ["1", "5"])
    second = yield table.ask(1, ["0", "2"])
    return [int(first) + int(second)]


@facedown.game(seats=2, lowest_wins=True)
def golf(table):
    """Each names its own score."""
    first = yield table.ask(0, ["1", "5"])
    second = yield table.ask(1, ["1", "5"])
    return [int(first), int(second)]
