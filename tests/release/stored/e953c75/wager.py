"""A user's games, as they were when the files beside this one were written."""

from wager_ranks import RANKS, rank

import facedown

STAKES = {"low": 1, "high": 2}


@facedown.game(seats=[2, 3], options={"rounds": 2})
def wager(table, rounds):
    """Name a stake, and play a card face down. The highest card wins the stake and a die."""
    seats = range(table.seats)
    deck = table.pile("deck", [suit + each for suit in "SH" for each in RANKS])
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in seats]
    played = table.pile("played", seen_by=facedown.EVERYONE)
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, rounds + 1)
    won = [0] * table.seats
    for number in range(rounds):
        stake = STAKES[(yield table.ask(number % table.seats, list(STAKES)))]
        cards = []
        for seat in seats:
            cards.append((yield table.ask(seat, hands[seat], secret=True)))
        for hand, card in zip(hands, cards, strict=True):
            hand.move(card, played)
        winner = cards.index(max(cards, key=rank))
        won[winner] += stake + table.roll(3)
        table.announce(f"Seat {winner} has {won[winner]}")
    return won


@wager.policy
def last(observation):
    return observation.moves[-1]


@facedown.game(seats=2, version="first edition")
def toss(table):
    """Call a coin."""
    call = yield table.ask(0, ["1", "2"])
    return [1, 0] if int(call) == table.roll(2) else [0, 1]
