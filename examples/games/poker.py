"""A small poker, after Leduc hold'em (Southey and others, 2005), played for several hands."""

import facedown

RANKS = "JQK"


@facedown.game(seats=2, options={"hands": 4})
def poker(table, hands):
    """The deck is two jacks, two queens and two kings. Each player antes 1 and gets a card.

    You bet in steps of 2. Then a card is turned up for both, and you bet in steps of 4. A round
    has one bet and one raise at most. A pair with the shared card wins, or else the higher card.
    Whoever has won more chips after the last hand wins.
    """
    deck = table.pile("deck", [suit + rank for suit in "SH" for rank in RANKS])
    held = [table.pile(f"hand {seat}", seen_by=seat) for seat in (0, 1)]
    shared = table.pile("shared", seen_by=facedown.EVERYONE)
    chips = 0
    for number in range(hands):
        deck.shuffle()
        for hand in held:
            deck.deal(hand)
        stakes = [1, 1]
        loser = yield from betting(table, number % 2, stakes, 2)
        if loser is None:
            deck.deal(shared)
            loser = yield from betting(table, number % 2, stakes, 4)
        if loser is None:
            for hand in held:
                hand.show()
            ranks = [(hand[0][1] == shared[0][1], RANKS.index(hand[0][1])) for hand in held]
            loser = None if ranks[0] == ranks[1] else ranks.index(min(ranks))
        if loser is not None:
            chips += stakes[1] if loser else -stakes[0]
        table.announce(f"Chips after {number + 1} of {hands} hands: {chips:+} to {-chips:+}")
        for pile in (*held, shared):
            pile.move_all(deck)
    return [chips, -chips]


def betting(table, seat, stakes, step):
    """One round. It returns the seat that folded, or None."""
    bets, checked = 0, False
    while True:
        moves = ["fold", "call", "raise"][: 4 - bets] if bets else ["check", "bet"]
        move = yield table.ask(seat, moves)
        if move == "fold":
            return seat
        stakes[seat] = stakes[1 - seat]
        if move == "call" or (move == "check" and checked):
            return None
        checked = move == "check"
        if not checked:
            stakes[seat] += step
            bets += 1
        seat = 1 - seat


@poker.policy
def honest(observation):
    """Bets a pair or a king, calls with a queen, and gives up a jack."""
    rank = observation.pile(f"hand {observation.seat}")[0][1]
    strong = rank == "K" or any(card[1] == rank for card in observation.pile("shared"))
    wishes = ["raise", "bet"] * strong + ["check"] + ["call"] * (strong or rank == "Q") + ["fold"]
    return next(move for move in wishes if move in observation.moves)
