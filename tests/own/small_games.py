"""A game of each kind, small enough that every way it can have gone can be listed."""

from itertools import combinations

import facedown
from facedown import EVERYONE


def deal(table, cards, size, seen_by=lambda seat: seat):
    deck = table.pile("deck", cards)
    hands = [table.pile(f"hand {seat}", seen_by=seen_by(seat)) for seat in range(table.seats)]
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, size)
    return deck, hands, table.pile("open", seen_by=EVERYONE)


@facedown.game(seats=3)
def small_tricks(table):
    """Following suit, and a card of the dealer's that is shown."""
    _, hands, played = deal(table, ["S1", "S2", "S3", "H1", "H2", "C1"], 2)
    hands[2].show(hands[2][-1])
    for _ in range(2):
        led = None
        for seat, hand in enumerate(hands):
            card = yield table.ask(seat, [card for card in hand if card[0] == led] or hand)
            led = led or card[0]
            hand.move(card, played)
    return [0, 0, 0]


@facedown.game(seats=2)
def small_eights(table):
    """Drawing when nothing fits, from discards that are shuffled again."""
    deck, hands, played = deal(table, ["S1", "S2", "H1", "H3", "C2", "C3"], 2)
    deck.deal(played)
    for turn in range(6):
        hand, top = hands[turn % 2], played[-1]
        if fitting := [card for card in hand if card[0] == top[0] or card[1] == top[1]]:
            hand.move((yield table.ask(turn % 2, fitting)), played)
            continue
        if not deck:
            for card in played[:-1]:
                played.move(card, deck)
            deck.shuffle()
        deck.deal(hand, min(len(deck), 1))
        yield table.ask(turn % 2, ["pass"])
    return [0, 0]


@facedown.game(seats=2)
def small_rummy(table):
    """Repeated cards, drawn and then discarded face down."""
    deck, hands, _ = deal(table, "AAABBC", 1)
    down = table.pile("down")
    for turn in range(4):
        hand = hands[turn % 2]
        deck.deal(hand)
        if hand[0] == hand[1]:
            table.announce("A pair")
        hand.move((yield table.ask(turn % 2, hand, secret=True)), down)
    return [0, 0]


@facedown.game(seats=3)
def small_fish(table):
    """Asking for a rank that one holds, and cards that change hands out of sight."""
    deck, hands, _ = deal(table, ["SA", "HA", "CA", "SK", "HK", "SQ"], 1)
    for turn in range(5):
        hand, other = hands[turn % 3], hands[(turn + 1) % 3]
        rank = (yield table.ask(turn % 3, [f"ask {card[1]}" for card in hand] or ["pass"]))[-1]
        caught = [card for card in other if card[1] == rank]
        for card in caught:
            other.move(card, hand)
        if deck and not caught:
            deck.deal(hand)
    return [0, 0, 0]


@facedown.game(seats=3)
def small_bids(table):
    """Simultaneous secret choices, of which only the winner is told."""
    hands = [table.pile(f"hand {seat}", "123", seen_by=seat) for seat in range(3)]
    spent = table.pile("spent")
    for _ in range(3):
        bids = []
        for seat, hand in enumerate(hands):
            bids.append((yield table.ask(seat, hand, secret=True)))
        for hand, bid in zip(hands, bids, strict=True):
            hand.move(bid, spent)
        table.announce(f"Seat {bids.index(max(bids))} wins")
    return [0, 0, 0]


@facedown.game(seats=2)
def small_cheat(table):
    """A bluff is shown only when doubted, and hands differ in how many plays they offer."""
    _, hands, played = deal(table, "AAKKQJ", 3)
    last, heap = table.pile("last"), table.pile("heap")
    for turn in range(3):
        hand = hands[turn % 2]
        plays = [" ".join(cards) for n in (1, 2) for cards in combinations(sorted(hand), n)]
        for card in (yield table.ask(turn % 2, plays, secret=True)).split():
            hand.move(card, last)
        doubts = (yield table.ask(1 - turn % 2, ["doubt", "accept", "trust"])) == "doubt"
        last.move_all(played if doubts else heap)
    return [0, 0]


@facedown.game(seats=2, sides=[0, 0])
def small_fireworks(table):
    """A hand that everyone sees but its owner."""
    deck, hands, played = deal(table, ["R1", "R1", "R2", "G1", "G2", "B2"], 2, lambda s: 1 - s)
    for turn in range(5):
        hand, other = hands[turn % 2], hands[1 - turn % 2]
        hints = [f"hint {part}" for card in other for part in card]
        plays = [f"play {place}" for place in range(len(hand))]
        verb, what = (yield table.ask(turn % 2, plays + hints)).split()
        if verb == "hint":
            table.announce(f"At {[place for place, card in enumerate(other) if what in card]}")
        else:
            hand.move(hand[int(what)], played)
            deck.deal(hand, min(len(deck), 1))
    return [0]


@facedown.game(seats=2)
def small_briscola(table):
    """Trumps turned up and drawn last, and a die that says who leads."""
    deck, hands, played = deal(table, ["S1", "S2", "S3", "H1", "H2", "H3"], 1)
    deck.show(deck[0])
    for _ in range(3):
        leader = table.roll(2) - 1
        for seat in (leader, 1 - leader):
            hands[seat].move((yield table.ask(seat, hands[seat])), played)
        for hand in hands:
            deck.deal(hand, min(len(deck), 1))
    return [0, 0]


@facedown.game(seats=2)
def small_passing(table):
    """Cards are passed at once, and a secret that names no card is half told."""
    _, hands, played = deal(table, ["S1", "S2", "H1", "H2", "C3"], 2)
    passed = []
    for seat, hand in enumerate(hands):
        passed.append((yield table.ask(seat, [f"pass {card}" for card in hand], secret=True))[5:])
    for seat, card in enumerate(passed):
        hands[seat].move(card, hands[1 - seat])
    for seat, hand in enumerate(hands):
        total = sum(int(card[1]) for card in hand)
        stake = yield table.ask(seat, [f"stake {n}" for n in range(total)], secret=True)
        table.announce("Bold" if int(stake[6:]) > 1 else "Shy")
    for seat, hand in enumerate(hands):
        hand.move((yield table.ask(seat, hand)), played)
    return [0, 0]
