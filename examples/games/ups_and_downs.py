"""A cooperative game, after The Game by Steffen Benndorf (Nürnberger-Spielkarten-Verlag, 2015)."""

from functools import lru_cache

import facedown

CARDS = [str(number) for number in range(2, 100)]
DIRECTIONS = {"up A": 1, "up B": 1, "down A": -1, "down B": -1}
# Each move that plays a card, with that card and its row.
PLAYS = {f"{card} on {row}": (card, row) for card in CARDS for row in DIRECTIONS}


# Every seat is on side 0, so all share one score, and the bots play to raise it.
@facedown.game(seats=[2, 1, 3, 4, 5], sides=[0, 0, 0, 0, 0])
def ups_and_downs(table):
    """Together, play as many as you can of the cards from 2 to 99. Each one scores a point.

    Two rows go up from 1, and two go down from 100. A card must go on in its row's direction, or
    go back by exactly 10. Play two cards or more, and then fill your hand. Once the deck is empty,
    one card is enough. Do not tell each other your numbers.

    The game ends when somebody cannot play enough cards. 89 points are excellent, and 98 perfect.
    """
    deck = table.pile("deck", CARDS)
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(table.seats)]
    rows = {
        row: table.pile(row, ["1" if direction > 0 else "100"], seen_by=facedown.EVERYONE)
        for row, direction in DIRECTIONS.items()
    }
    hand_size = {1: 8, 2: 7}.get(table.seats, 6)
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, hand_size)

    seat = 0
    while any(hands):
        hand = hands[seat]
        if not (yield from take_turn(table, seat, hand, rows, owed=2 if deck else 1)):
            hand.show()
            table.announce(f"Seat {seat} cannot play")
            break
        if deck:
            deck.deal(hand, min(hand_size - len(hand), len(deck)))
        seat = (seat + 1) % table.seats
    return table.scores


def take_turn(table, seat, hand, rows, owed):
    """Asks for one card at a time. Returns whether the seat could play as many as it owed."""
    while hand:
        table.note("cards to play", owed or None)
        cards, moves = hand.copy(), []
        for row, pile in rows.items():
            plays = plays_on(row, pile[-1])
            moves += [plays[card] for card in cards if card in plays]
        if owed and not moves:
            return False
        if owed:
            move = yield table.ask(seat, moves, prompt="Play a card")
        else:
            move = yield table.ask(seat, [*moves, "done"], prompt="Play on, or end your turn")
        if move == "done":
            break
        card, row = PLAYS[move]
        hand.move(card, rows[row])
        table.score(0, 1)
        owed = max(owed - 1, 0)
    table.note("cards to play", None)
    return True


@lru_cache(maxsize=400)
def plays_on(row, top):
    """Each card that may go on this top card, with the move that puts it there."""
    steps = {card: (int(card) - int(top)) * DIRECTIONS[row] for card in CARDS}
    return {card: f"{card} on {row}" for card, step in steps.items() if step > 0 or step == -10}


@ups_and_downs.policy
def smallest_step(observation):
    """Skips as few numbers as it can, and plays on only while that skips one at most."""
    tops = {row: int(observation.pile(row)[-1]) for row in DIRECTIONS}

    def step(move):
        if move == "done":
            return 2.5
        card, row = PLAYS[move]
        return (int(card) - tops[row]) * DIRECTIONS[row]

    return min(observation.moves, key=step)
