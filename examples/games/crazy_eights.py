"""Crazy Eights, a traditional game."""

import facedown

SUITS = {"C": "clubs", "D": "diamonds", "S": "spades", "H": "hearts"}
RANKS = "23456789TJQKA"
CARDS = [suit + rank for suit in SUITS for rank in RANKS]
POINTS = dict(zip(RANKS, [2, 3, 4, 5, 6, 7, 50, 9, 10, 10, 10, 10, 1], strict=True))


@facedown.game(seats=[2, 3, 4, 5], options={"cards": 7, "reshuffles": 3, "target": 100})
def crazy_eights(table, cards, reshuffles, target):
    """Play a card of the same suit or rank as the last one. An eight goes on anything, and
    calls the next suit. If you cannot play, draw a card, and your turn is over.

    Whoever runs out of cards scores those that the others hold: 50 for an eight, 10 for a picture,
    1 for an ace, and its number for any other. The first player to 100 wins.

    When the stock runs out, the discards are shuffled into a new one. If that happens too often,
    the hand is blocked: whoever holds the fewest points scores what the others hold beyond that.
    """
    most = (len(CARDS) - 1) // table.seats
    if not 1 <= cards <= most:
        raise facedown.InvalidArgumentError(
            f"{table.seats} players can be dealt from 1 to {most} cards each", "cards"
        )
    if reshuffles < 0:
        raise facedown.InvalidArgumentError("allow 0 reshuffles or more", "reshuffles")
    if target < 1:
        raise facedown.InvalidArgumentError("play to 1 point or more", "target")
    first = 0
    while max(table.scores) < target:
        yield from table.round(play_hand, first, cards, reshuffles)
        first = (first + 1) % table.seats
    return table.scores


def play_hand(table, seat, cards, reshuffles):
    stock = table.pile("stock", CARDS)
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(table.seats)]
    discards = table.pile("discards", seen_by=facedown.EVERYONE)
    stock.shuffle()
    for hand in hands:
        stock.deal(hand, cards)
    [top] = stock.deal(discards)
    suit = SUITS[top[0]]

    while all(hands):
        hand = hands[seat]
        playable = [card for card in hand if SUITS[card[0]] == suit or card[1] in (top[1], "8")]
        if playable:
            top = yield table.ask(seat, playable, prompt="Play a card")
            hand.move(top, discards)
            suit = SUITS[top[0]]
            table.note("called suit", None)
            if top[1] == "8" and hand:
                suit = yield table.ask(seat, SUITS.values(), prompt="Call a suit")
                table.note("called suit", suit)
        else:
            if not stock and reshuffles:
                reshuffles -= 1
                for card in discards[:-1]:
                    discards.move(card, stock)
                stock.shuffle()
            if not stock:
                table.announce("The hand is blocked")
                break
            stock.deal(hand)
        seat = (seat + 1) % table.seats

    for hand in hands:
        hand.show()
    held = [sum(POINTS[card[1]] for card in hand) for hand in hands]
    winners = [seat for seat, points in enumerate(held) if points == min(held)]
    for seat in winners:
        table.score(seat, sum(points - min(held) for points in held) // len(winners), "cards left")


@crazy_eights.policy
def longest_suit(observation):
    """Saves its eights, stays in the suit that it has most of, and sheds its dearest card."""
    hand = observation.pile(f"hand {observation.seat}")
    suits = [SUITS[card[0]] for card in hand if card[1] != "8"]
    if "clubs" in observation.moves:
        return max(observation.moves, key=suits.count)
    return max(
        observation.moves,
        key=lambda card: (card[1] != "8", suits.count(SUITS[card[0]]), POINTS[card[1]]),
    )
