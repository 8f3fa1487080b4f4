"""Games that try the general board."""

import facedown

MARKUP = "<img src=x onerror=alert(1)>"
LONG = "A card with a rather long name, and Donaudampfschifffahrtsgesellschaft"


@facedown.game(
    seats=[2, 10],
    options={"level": 2, "loud": False, "motto": "hi", "prizes": [1, 2.5]},
)
def odd_texts(table, level, loud, motto, prizes):
    """Bid <b>in secret</b>, then
    discard.

    - <script>alert(1)</script>
    - That is all.
    """
    cards = [MARKUP, LONG, "constructor", "王様", "10H", "Q♠", "twin", "twin"]
    hands = [table.pile(f"hand {seat}", cards, seen_by=seat) for seat in range(table.seats)]
    heap = table.pile(MARKUP, seen_by=facedown.EVERYONE)
    stock = table.pile("__proto__", cards)
    stock.shuffle()
    stock.deal(table.pile(LONG))
    table.announce(f"{motto} {level} {loud} {list(prizes)} {MARKUP}")
    for seat in range(table.seats):
        yield table.ask(seat, ["deal", "bid: 1", LONG + "?", f"{MARKUP}!"], secret=True)
    for seat, hand in enumerate(hands):
        move = yield table.ask(seat, ["keep", *(f"discard {card}" for card in hand)])
        if move != "keep":
            hand.move(move.removeprefix("discard "), heap)
    return [table.roll(6) + 0.5 for _ in hands]


@facedown.game(seats=3, options={"hands": 3, "cards": 2}, goal="score", lowest_wins=True)
def fines(table, hands, cards):
    """Pay as little as you can."""
    if hands > 9:
        raise facedown.InvalidArgumentError(f"nine are enough {MARKUP}", "hands")
    for _ in range(hands):
        yield from table.round(hand_of_fines, cards)
        table.roll(6)
        table.pile("spare")
    return table.scores


def hand_of_fines(table, cards):
    deck = table.pile("deck", ["SA", "SK", "SQ", "HA", "HK", "HQ"])
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(3)]
    coins = [table.pile(f"purse {seat}", ["coin"], seen_by=seat) for seat in range(3)]
    bank = table.pile("bank", seen_by=facedown.EVERYONE)
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, cards)
    table.note("trumps", "S")
    for seat in (1, 2):
        coins[seat].move("coin", bank)
        table.note("paid", [1, MARKUP], seat=seat)
    move = yield table.ask(0, ["pay seat 1", "pay seat 2"], prompt="Pay seat 1 or seat 2")
    table.announce(f"Seat 0 passes the buck to seat {move[-1]}, and seat 0's turn is over")
    for hand in hands[1:]:
        hand.show()
    table.score(0, 10.125 if move == "pay seat 1" else 20.1, f"a debt to seat {move[-1]}")
    table.score(2, 0.1)
    for hand in hands:
        hand.move_all(deck)
