"""Go Fish, a traditional game."""

import facedown

RANKS = {
    "2": "twos", "3": "threes", "4": "fours", "5": "fives", "6": "sixes", "7": "sevens",
    "8": "eights", "9": "nines", "T": "tens", "J": "jacks", "Q": "queens", "K": "kings",
    "A": "aces",
}  # fmt: skip
CARDS = [suit + rank for suit in "CDSH" for rank in RANKS]
# Each move, and the seat and the rank that it asks for.
ASKS = {f"ask seat {seat} for {RANKS[rank]}": (seat, rank) for seat in range(5) for rank in RANKS}


@facedown.game(seats=[3, 2, 4, 5])
def go_fish(table):
    """Ask another player for a rank that you hold, and get all their cards of it.

    If they have none, draw a card. You go again if you get what you asked for, either way.
    Four of a rank make a book, which scores a point. The game ends when a hand or the pond is
    empty, and whoever has the most books wins.
    """
    seats = range(table.seats)
    pond = table.pile("pond", CARDS)
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in seats]
    laid_down = table.pile("laid down", seen_by=facedown.EVERYONE)

    def lay_down_book(seat, rank):
        cards = [card for card in hands[seat] if card[1] == rank]
        if len(cards) == 4:
            for card in sorted(cards):
                hands[seat].move(card, laid_down)
            table.score(seat, 1, f"a book of {RANKS[rank]}")

    pond.shuffle()
    for seat in seats:
        pond.deal(hands[seat], 7 if table.seats < 4 else 5)
        for rank in RANKS:
            lay_down_book(seat, rank)

    seat = 0
    while pond and all(hands):
        hand = hands[seat]
        ranks = {RANKS[card[1]] for card in hand}
        asks = [f"ask seat {n} for {rank}" for n in seats if n != seat for rank in ranks]
        other, rank = ASKS[(yield table.ask(seat, asks, prompt="Ask for a rank that you hold"))]
        caught = [card for card in hands[other] if card[1] == rank]
        for card in caught:
            hands[other].move(card, hand)
        if not caught:
            table.announce("Go fish")
            caught = pond.deal(hand)
            if caught[0][1] == rank:
                hand.show(caught[0])
        lay_down_book(seat, caught[0][1])
        if caught[0][1] != rank:
            seat = (seat + 1) % table.seats
    return table.scores


@go_fish.policy
def listen(observation):
    """Asks whoever last asked for one of its ranks, or else asks the least recent question."""
    held = [card[1] for card in observation.pile(f"hand {observation.seat}")]
    history = observation.history
    holders = {ASKS[move][1]: seat for seat, move in history}
    last_asked = {move: turn for turn, (_, move) in enumerate(history)}

    def promise(move):
        other, rank = ASKS[move]
        return holders.get(rank) == other, -last_asked.get(move, -1), held.count(rank)

    return max(observation.moves, key=promise)
