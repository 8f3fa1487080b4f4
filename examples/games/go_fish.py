"""Go Fish, a traditional game."""

import facedown

RANKS = "23456789TJQKA"


@facedown.game(seats=[3, 2, 4, 5])
def go_fish(table):
    """Ask another player for a rank that you hold, and get all their cards of it.

    If they have none, draw a card. You go again if you get what you asked for, either way.
    Four of a rank make a book. The game ends when a hand or the pond is empty, and whoever
    has the most books wins.
    """
    seats = range(table.seats)
    pond = table.pile("pond", [suit + rank for suit in "CDSH" for rank in RANKS])
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in seats]
    books = [table.pile(f"books {seat}", seen_by=facedown.EVERYONE) for seat in seats]
    pond.shuffle()
    for seat in seats:
        pond.deal(hands[seat], 7 if table.seats < 4 else 5)
        for rank in RANKS:
            lay_down(hands[seat], rank, books[seat])
    seat = 0
    while pond and all(hands):
        hand = hands[seat]
        ranks = {card[1] for card in hand}
        asks = [f"ask {other} for {rank}" for other in seats if other != seat for rank in ranks]
        _, other, _, rank = (yield table.ask(seat, asks)).split()
        caught = [card for card in hands[int(other)] if card[1] == rank]
        for card in caught:
            hands[int(other)].move(card, hand)
        if not caught:
            table.announce("Go fish")
            caught = pond.deal(hand)
            if caught[0][1] == rank:
                hand.show(caught[0])
        lay_down(hand, caught[0][1], books[seat])
        if caught[0][1] != rank:
            seat = (seat + 1) % table.seats
    return [len(pile) // 4 for pile in books]


def lay_down(hand, rank, books):
    cards = [card for card in hand if card[1] == rank]
    if len(cards) == 4:
        for card in sorted(cards):
            hand.move(card, books)


@go_fish.policy
def listen(observation):
    """Asks whoever last asked for one of its ranks, or else for the rank that it has most of."""
    hand = [card[1] for card in observation.pile(f"hand {observation.seat}")]
    holders = {move[-1]: str(seat) for seat, move in observation.history}
    asked = {move: turn for turn, (_, move) in enumerate(observation.history)}

    def promise(move):
        return holders.get(move[-1]) == move[4], hand.count(move[-1]), -asked.get(move, -1)

    return max(observation.moves, key=promise)
