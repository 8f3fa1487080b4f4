"""A small poker, after Leduc hold'em (Southey and others, 2005), played for several hands."""

import facedown

RANKS = "JQK"
CARDS = [suit + rank for suit in "SH" for rank in RANKS]


@facedown.game(seats=2, options={"hands": 4}, goal="score")
def poker(table, hands):
    """The deck is two jacks, two queens and two kings. Each player antes 1 and gets a card.

    You bet in steps of 2. Then a card is turned up for both, and you bet in steps of 4. Each time
    there is one bet and one raise at most. A pair with the shared card wins, or else the higher
    card. Win as many chips as you can.
    """
    if not 1 <= hands <= 1000:
        raise facedown.InvalidArgumentError("play from 1 to 1,000 hands", "hands")
    for number in range(hands):
        yield from table.round(play_hand, number % 2)
    return table.scores


def play_hand(table, first):
    deck = table.pile("deck", CARDS)
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in (0, 1)]
    shared = table.pile("shared", seen_by=facedown.EVERYONE)
    deck.shuffle()
    for hand in hands:
        deck.deal(hand)
    stakes = [1, 1]
    table.note("pot", sum(stakes))

    loser, why = (yield from betting(table, first, stakes, step=2)), "a fold"
    if loser is None:
        deck.deal(shared)
        loser = yield from betting(table, first, stakes, step=4)
    if loser is None:
        for hand in hands:
            hand.show()
        ranks = [(hand[0][1] == shared[0][1], RANKS.index(hand[0][1])) for hand in hands]
        if ranks[0] == ranks[1]:
            table.announce("The pot is split")
            return
        loser, why = ranks.index(min(ranks)), "the showdown"
    table.score(1 - loser, stakes[loser], why)
    table.score(loser, -stakes[loser], why)


def betting(table, seat, stakes, step):
    """Raises the stakes until both players are content. Returns the seat that folded, or None."""
    bets, checked = 0, False
    while True:
        if bets == 0:
            moves, prompt = ["check", "bet"], f"Check, or bet {step}"
        elif bets == 1:
            moves, prompt = ["fold", "call", "raise"], f"Fold, call {step}, or raise by {step}"
        else:
            moves, prompt = ["fold", "call"], f"Fold, or call {step}"
        move = yield table.ask(seat, moves, prompt=prompt)
        table.note("to call", step if move in ("bet", "raise") else None)
        if move == "fold":
            return seat
        stakes[seat] = stakes[1 - seat]
        if move in ("bet", "raise"):
            stakes[seat] += step
            bets += 1
        table.note("pot", sum(stakes))
        if move == "call" or (move == "check" and checked):
            return None
        checked = move == "check"
        seat = 1 - seat


@poker.policy
def honest(observation):
    """Bets a pair or a king, calls with a queen, and gives up a jack."""
    rank = observation.pile(f"hand {observation.seat}")[0][1]
    if rank == "K" or any(card[1] == rank for card in observation.pile("shared")):
        wishes = ["raise", "bet", "call"]
    else:
        wishes = ["check", "call" if rank == "Q" else "fold"]
    return next(move for move in wishes if move in observation.moves)
