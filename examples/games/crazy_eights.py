"""Crazy Eights, a traditional game."""

import facedown

SUITS, RANKS = "CDSH", "23456789TJQKA"


@facedown.game(seats=[2, 3, 4, 5], options={"cards": 7, "reshuffles": 3})
def crazy_eights(table, cards, reshuffles):
    """Play a card of the same suit or rank as the last one. An eight goes on anything, and
    names the next suit. If you cannot play, draw a card, and your turn is over.

    When the stock runs out, the discards are shuffled into a new one. The first player with no
    cards wins. If the stock runs out too often, the fewest cards win.
    """
    stock = table.pile("stock", [suit + rank for suit in SUITS for rank in RANKS])
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(table.seats)]
    discards = table.pile("discards", seen_by=facedown.EVERYONE)
    stock.shuffle()
    for hand in hands:
        stock.deal(hand, cards)
    suit, rank = stock.deal(discards)[0]
    seat = 0
    while all(hands):
        hand = hands[seat]
        playable = [card for card in hand if card[0] == suit or card[1] in (rank, "8")]
        if playable:
            card = yield table.ask(seat, playable)
            hand.move(card, discards)
            suit, rank = card
            if rank == "8" and hand:
                suit = yield table.ask(seat, SUITS)
        else:
            if not stock and reshuffles:
                reshuffles -= 1
                for card in discards[:-1]:
                    discards.move(card, stock)
                stock.shuffle()
            if not stock:
                break
            stock.deal(hand)
        seat = (seat + 1) % table.seats
    return [-len(hand) for hand in hands]


@crazy_eights.policy
def longest_suit(observation):
    """Saves its eights, and stays in the suit that it has most of."""
    suits = [card[0] for card in observation.pile(f"hand {observation.seat}") if card[1] != "8"]
    return max(observation.moves, key=lambda move: (move[1:] != "8", suits.count(move[0])))
