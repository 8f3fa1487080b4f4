"""Games for training: two pokers with known solutions, and two that no setting was tuned on."""

import facedown
from facedown import EVERYONE


def bet(table, stakes, step, most_bets):
    """Returns the seat that folded, or None."""
    seat, bets, has_checked = 0, 0, False
    while True:
        moves = ["fold"] * (bets > 0) + ["call"] + ["raise"] * (bets < most_bets)
        move = yield table.ask(seat, moves)
        if move == "fold":
            return seat
        stakes[seat] = stakes[1 - seat] + step * (move == "raise")
        if move == "call" and (bets or has_checked):
            return None
        bets, has_checked, seat = bets + (move == "raise"), True, 1 - seat


def deal_one_each(table, cards):
    deck = table.pile("deck", cards)
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in (0, 1)]
    deck.shuffle()
    for hand in hands:
        deck.deal(hand)
    return deck, hands


def settle(stakes, loser):
    return [-stakes[0], stakes[0]] if loser == 0 else [stakes[1], -stakes[1]]


@facedown.game(seats=2, goal="score")
def kuhn(table):
    """Kuhn poker (Kuhn, 1950)."""
    _, hands = deal_one_each(table, list("JQK"))
    stakes = [1, 1]
    loser = yield from bet(table, stakes, step=1, most_bets=1)
    if loser is None:
        loser = int("JQK".index(hands[0][0]) > "JQK".index(hands[1][0]))
    return settle(stakes, loser)


@facedown.game(seats=2, goal="score")
def leduc(table):
    """Leduc hold'em (Southey and others, 2005)."""
    deck, hands = deal_one_each(table, [suit + rank for rank in "JQK" for suit in "SH"])
    shared, stakes = table.pile("shared", seen_by=EVERYONE), [1, 1]
    loser = yield from bet(table, stakes, step=2, most_bets=2)
    if loser is None:
        deck.deal(shared)
        loser = yield from bet(table, stakes, step=4, most_bets=2)
    if loser is None:
        powers = [(hand[0][1] == shared[0][1], "JQK".index(hand[0][1])) for hand in hands]
        if powers[0] == powers[1]:
            return [0, 0]
        loser = powers.index(min(powers))
    return settle(stakes, loser)


# Each card's cost, coins, points, cards to draw, and further actions.
WARES = {
    "penny": (0, 1, 0, 0, 0),
    "shilling": (3, 2, 0, 0, 0),
    "crown": (6, 3, 0, 0, 0),
    "hut": (2, 0, 1, 0, 0),
    "farm": (5, 0, 3, 0, 0),
    "manor": (8, 0, 6, 0, 0),
    "well": (3, 0, 0, 1, 2),
    "forge": (4, 0, 0, 3, 0),
    "school": (5, 0, 0, 2, 1),
}


@facedown.game(seats=[2, 3])
def barony(table):
    """A deck-builder. Play actions, and buy one card. It ends with the manors, or in 30 turns."""
    supply = {ware: table.pile(f"{ware} supply", [ware] * 8, seen_by=EVERYONE) for ware in WARES}
    seats = range(table.seats)
    decks = [table.pile(f"deck {seat}", ["penny"] * 7 + ["hut"] * 3) for seat in seats]
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in seats]
    used = [table.pile(f"discards {seat}", seen_by=EVERYONE) for seat in seats]
    played = [table.pile(f"in play {seat}", seen_by=EVERYONE) for seat in seats]

    def draw(seat, count):
        if len(decks[seat]) < count and used[seat]:
            count -= len(decks[seat].deal(hands[seat], len(decks[seat])))
            used[seat].move_all(decks[seat])
            decks[seat].shuffle()
        decks[seat].deal(hands[seat], min(count, len(decks[seat])))

    for seat in seats:
        decks[seat].shuffle()
        draw(seat, 5)
    for turn in range(30 * table.seats):
        seat, actions = turn % table.seats, 1
        hand = hands[seat]
        while actions:
            plays = [f"play {card}" for card in hand if WARES[card][3]]
            if (move := (yield table.ask(seat, [*plays, "shop"]))) == "shop":
                break
            hand.move(move[5:], played[seat])
            actions += WARES[move[5:]][4] - 1
            draw(seat, WARES[move[5:]][3])
        coins = sum(WARES[card][1] for card in hand)
        buys = [f"buy {ware}" for ware in WARES if supply[ware] and WARES[ware][0] <= coins]
        if (move := (yield table.ask(seat, [*buys, "pass"]))) != "pass":
            supply[move[4:]].deal(used[seat])
        for pile in (played[seat], hand):
            pile.move_all(used[seat])
        draw(seat, 5)
        if not supply["manor"]:
            break
    return [sum(WARES[card][2] for card in [*decks[s], *hands[s], *used[s]]) for s in seats]


@barony.policy
def money_first(observation):
    """Buys money, and points when the manors run low."""
    left = len(observation.pile("manor supply"))
    wishes = ["buy manor", *["buy farm"] * (left <= 4), *["buy hut"] * (left <= 2)]
    wishes += ["buy crown", "buy shilling", "pass", "shop"]
    return next(move for move in wishes if move in observation.moves)


CLIMB = [
    f"{rank} of {suit}" for rank in range(3, 14) for suit in ("cups", "coins", "swords", "rods")
]


@facedown.game(seats=[3, 4], lowest_wins=True, options={"limit": 15})
def climbing(table, limit):
    """Beat the last set with a higher one of its size. Cards left when a seat goes out count."""
    while max(table.scores) < limit:
        yield from table.round(climb, table.roll(table.seats) - 1)
    return table.scores


def height(move):
    return int(move.split()[0])


def climb(table, seat):
    deck, centre = table.pile("deck", CLIMB), table.pile("centre", seen_by=EVERYONE)
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(table.seats)]
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, 11)
    last, passes = [], 0
    while all(hands):
        ranks = {}
        for card in sorted(hands[seat]):
            ranks.setdefault(height(card), []).append(card)
        sets = [cards[:size] for cards in ranks.values() for size in range(1, len(cards) + 1)]
        if last:
            sets = [s for s in sets if len(s) == len(last) and height(s[0]) > height(last[0])]
        move = yield table.ask(seat, [", ".join(cards) for cards in sets] + ["pass"] * bool(last))
        if move == "pass":
            passes += 1
            last = last if passes < table.seats - 1 else []
        else:
            last, passes = move.split(", "), 0
            for card in last:
                hands[seat].move(card, centre)
        seat = (seat + 1) % table.seats
    for seat, hand in enumerate(hands):
        table.score(seat, len(hand))


@climbing.policy
def lowest_set(observation):
    """Plays its lowest cards, as many as it can, and keeps its sets whole."""
    held = [height(card) for card in observation.pile(f"hand {observation.seat}")]
    plays = [move for move in observation.moves if move != "pass"]
    return min(
        plays, key=lambda move: (held.count(height(move)) - move.count(" of "), height(move))
    )
