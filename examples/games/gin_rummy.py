"""Gin Rummy, which is credited to Elwood T. Baker and his son C. Graham Baker (1909)."""

from functools import lru_cache
from itertools import combinations

import facedown

SUITS, RANKS = "CDSH", "A23456789TJQK"
CARDS = [suit + rank for suit in SUITS for rank in RANKS]
POINTS = {card: min(RANKS.index(card[1]) + 1, 10) for card in CARDS}
KNOCK_LIMIT, GIN_BONUS, UNDERCUT_BONUS = 10, 25, 25

RUNS = [
    frozenset(suit + rank for rank in RANKS[start:end])
    for suit in SUITS
    for start in range(13)
    for end in range(start + 3, 14)
]
SETS = [
    frozenset(suit + rank for suit in suits)
    for rank in RANKS
    for size in (3, 4)
    for suits in combinations(SUITS, size)
]
MELDS = {*RUNS, *SETS}
# Each meld is filed under just one of its cards, so that a hand's melds are quick to find.
MELDS_UNDER = {card: [meld for meld in RUNS + SETS if min(meld) == card] for card in CARDS}


@facedown.game(seats=2, options={"target": 100})
def gin_rummy(table, target):
    """Make melds of your ten cards: three or four of a rank, or a run of three or more in a suit.
    Aces are low. The rest is deadwood: 1 for an ace, 10 for a picture, or else its number.

    Draw from the stock or take the top discard, then discard another card. With 10 or less in
    deadwood you may knock. Your opponent lays off cards on your melds, and you score the difference
    in deadwood. But if theirs is no more than yours, they score the difference and 25 for the
    undercut. No deadwood is gin: it scores 25 more, and nothing can be laid off.

    Nobody scores when the stock is down to two cards. The first player to 100 wins.
    """
    if target < 1:
        raise facedown.InvalidArgumentError("play to 1 point or more", "target")
    dealer = 1
    while max(table.scores) < target:
        yield from table.round(play_hand, dealer)
        dealer = 1 - dealer
    return table.scores


def play_hand(table, dealer):
    stock = table.pile("stock", CARDS)
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in (0, 1)]
    discards = table.pile("discards", seen_by=facedown.EVERYONE)
    stock.shuffle()
    for hand in hands:
        stock.deal(hand, 10)
    stock.deal(discards)

    # Each may take the first upcard. If both pass, the non-dealer must draw.
    for seat in (1 - dealer, dealer):
        move = yield table.ask(seat, [f"take {discards[-1]}", "pass"], prompt="Take the upcard?")
        if move != "pass":
            break
    else:
        seat, move = 1 - dealer, "draw"

    while True:
        hand = hands[seat]
        [card] = (stock if move == "draw" else discards).deal(hand)
        if (yield from discard(table, seat, hand, discards, None if move == "draw" else card)):
            showdown(table, seat, hands)
            return
        if len(stock) == 2:
            table.announce("The stock has run out, and nobody scores")
            return
        seat = 1 - seat
        move = yield table.ask(seat, ["draw", f"take {discards[-1]}"], prompt="Draw or take a card")


def discard(table, seat, hand, discards, taken):
    """Asks for any card but the one just taken. Returns whether the seat knocked.

    It is all one question: a second one, put only when a knock is allowed, would give that away.
    """
    cards = [card for card in hand if card != taken]
    left = deadwood_after_discard(frozenset(hand))
    knocks = {f"knock with {card}": card for card in cards if left[card] <= KNOCK_LIMIT}
    prompt = "Discard, or knock" if knocks else "Discard a card"
    move = yield table.ask(seat, [*cards, *knocks], prompt=prompt)
    hand.move(knocks.get(move, move), discards)
    return move in knocks


def showdown(table, knocker, hands):
    """Melds and lays off for both players, as well as can be done, and scores the hand."""
    defender = 1 - knocker
    for hand in hands:
        hand.show()
    melds, deadwood = best_arrangement(frozenset(hands[knocker]))
    open_melds = melds if deadwood else ()  # Nothing is laid off on gin.
    ours = points(deadwood)
    theirs = min(
        points(lay_off(rest, open_melds)) for _, rest in arrangements(frozenset(hands[defender]))
    )
    table.note("deadwood", ours, seat=knocker)
    table.note("deadwood", theirs, seat=defender)
    if ours == 0:
        table.score(knocker, theirs + GIN_BONUS, "gin")
    elif ours < theirs:
        table.score(knocker, theirs - ours, "a knock")
    else:
        table.score(defender, ours - theirs + UNDERCUT_BONUS, "an undercut")


def lay_off(cards, melds):
    """The cards that remain when all that fit have been added to the melds."""
    # Runs come first, because a card that is added to a run may make room for another.
    for meld in sorted(melds, key=lambda meld: meld in SETS):
        while fitting := {card for card in cards if meld | {card} in MELDS}:
            meld, cards = meld | fitting, cards - fitting
    return cards


def points(cards):
    return sum(map(POINTS.get, cards))


# The bots meet the same hands again and again, so these remember their answers.
@lru_cache(maxsize=4096)
def arrangements(hand):
    """Every way to meld some of a frozenset of cards, as pairs of the melds and the deadwood."""
    found = [((), hand)]
    for meld in [meld for card in sorted(hand) for meld in MELDS_UNDER[card] if meld <= hand]:
        found += [((*melds, meld), rest - meld) for melds, rest in found if meld <= rest]
    return found


@lru_cache(maxsize=4096)
def best_arrangement(hand):
    return min(arrangements(hand), key=lambda way: (points(way[1]), len(way[0])))


@lru_cache(maxsize=4096)
def deadwood_after_discard(hand):
    """For each card, the least deadwood that the other cards can come to."""
    least = {}
    for _, rest in arrangements(hand):
        total = points(rest)
        for card in rest:
            if card not in least or total - POINTS[card] < least[card]:
                least[card] = total - POINTS[card]
    return least


@gin_rummy.policy
def knock_early(observation):
    """Takes only a card that melds, throws high and lonely cards, and knocks as soon as it can."""
    hand, moves = frozenset(observation.pile(f"hand {observation.seat}")), observation.moves
    _, deadwood = best_arrangement(hand)
    if len(hand) == 10:
        top = observation.pile("discards")[-1]
        if points(best_arrangement(hand | {top})[1]) <= points(deadwood):
            return f"take {top}"
        return "draw" if "draw" in moves else "pass"
    if knocks := [move for move in moves if move.startswith("knock")]:
        return min(knocks, key=lambda move: deadwood_after_discard(hand)[move[-2:]])
    return max(
        [card for card in moves if card in deadwood] or moves,
        key=lambda card: POINTS[card] - 4 * len(partners(card) & deadwood),
    )


@lru_cache(maxsize=len(CARDS))
def partners(card):
    """The cards that would be two thirds of a meld with this one."""
    return {other for meld in MELDS if len(meld) == 3 and card in meld for other in meld} - {card}
