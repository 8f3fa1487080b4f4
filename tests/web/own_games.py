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
