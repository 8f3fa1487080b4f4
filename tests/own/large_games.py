"""Full-sized games of each kind, written in the many ways that authors might write them."""

from collections import Counter
from itertools import combinations

import facedown
from facedown import EVERYONE

RANKS = "23456789TJQKA"
DECK = [suit + rank for suit in "CDSH" for rank in RANKS]


def deal_hands(table, deck, size):
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(table.seats)]
    deck.shuffle()
    for _ in range(size):
        for hand in hands:
            deck.deal(hand)
    return hands


def play_trick(table, hands, leader, trumps, taken, must_trump=False):
    trick = table.pile("trick", seen_by=EVERYONE)
    for step in range(table.seats):
        seat = (leader + step) % table.seats
        allowed = [card for card in hands[seat] if trick and card[0] == trick[0][0]]
        if trick and must_trump and not allowed:
            allowed = [card for card in hands[seat] if card[0] == trumps]
        hands[seat].move((yield table.ask(seat, allowed or hands[seat])), trick)
    best = max(trick, key=lambda c: (c[0] == trumps, c[0] == trick[0][0], RANKS.index(c[1])))
    leader = (leader + trick.index(best)) % table.seats
    trick.move_all(taken)
    return leader


@facedown.game(seats=[4, 3, 5], options={"tricks": 7})
def plain_oh_hell(table, tricks):
    deck, taken = table.pile("stock", DECK), table.pile("taken")
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(table.seats)]
    trick = table.pile("trick", seen_by=EVERYONE)
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, tricks)
    trumps = deck.deal(table.pile("turned up", seen_by=EVERYONE))[0][0]
    bids = []
    for seat in range(table.seats):
        barred = tricks - sum(bids) if seat == table.seats - 1 else None
        bids.append(
            int((yield table.ask(seat, [str(n) for n in range(tricks + 1) if n != barred])))
        )
    leader, won = 0, [0] * table.seats
    for _ in range(tricks):
        led = None
        for step in range(table.seats):
            seat = (leader + step) % table.seats
            following = [card for card in hands[seat] if card[0] == led]
            card = yield table.ask(seat, following or hands[seat])
            hands[seat].move(card, trick)
            led = led or card[0]
        best = max(trick, key=lambda c: (c[0] == trumps, c[0] == led, RANKS.index(c[1])))
        leader = (leader + trick.index(best)) % table.seats
        won[leader] += 1
        trick.move_all(taken)
    return [count + 10 * (count == bid) for count, bid in zip(won, bids, strict=True)]


@facedown.game(seats=4)
def passing(table):
    """Three secret choices each, and then all the cards move at once. Two rounds, two decks."""
    won = [0] * 4
    for _ in range(2):
        deck, taken = table.pile("deck", DECK), table.pile("taken")
        hands = deal_hands(table, deck, 13)
        chosen = [[] for _ in hands]
        for seat, hand in enumerate(hands):
            for _ in range(3):
                left = [f"pass {card}" for card in hand if card not in chosen[seat]]
                chosen[seat].append((yield table.ask(seat, left, secret=True))[5:])
        for seat, cards in enumerate(chosen):
            for card in cards:
                hands[seat].move(card, hands[(seat + 1) % 4])
        leader = next(seat for seat, hand in enumerate(hands) if "C2" in hand)
        while hands[0]:
            leader = yield from play_trick(table, hands, leader, "S", taken, must_trump=True)
            won[leader] += 1
    return won


@facedown.game(seats=2)
def briscola(table):
    """The trump is turned up, lies under the deck, and is drawn last."""
    deck = table.pile(
        "deck", [f"{n} of {s}" for s in ("cups", "coins", "swords") for n in range(1, 11)]
    )
    hands = deal_hands(table, deck, 3)
    deck.show(deck[0])
    trumps, leader = deck[0].split()[-1], 0
    won = [table.pile(f"won {seat}") for seat in (0, 1)]
    trick = table.pile("trick", seen_by=EVERYONE)
    while hands[0]:
        for seat in (leader, 1 - leader):
            led = trick[0].split()[-1] if trick and not deck else "none"
            following = [card for card in hands[seat] if card.endswith(led)]
            hands[seat].move((yield table.ask(seat, following or hands[seat])), trick)
        (first, _, led), (second, _, suit) = (card.split() for card in trick)
        leader ^= int(second) > int(first) if suit == led else suit == trumps
        trick.move_all(won[leader])
        for seat in (leader, 1 - leader):
            if deck:
                deck.deal(hands[seat])
    return [sum(int(card.split()[0]) for card in pile) for pile in won]


@facedown.game(seats=[4, 2, 3])
def long_fish(table):
    """Go Fish to the last book, with cards such as 10H that are laid down as they lie."""
    ranks = [*"23456789", "10", *"JQKA"]
    pond = table.pile("pond", [rank + suit for rank in ranks for suit in "CDSH"])
    hands = deal_hands(table, pond, 5)
    books, scores, seat = table.pile("books", seen_by=EVERYONE), [0] * table.seats, 0

    def lay_down(seat):
        for rank, count in Counter(card[:-1] for card in hands[seat]).items():
            if count == 4:
                for card in hands[seat]:
                    if card[:-1] == rank:
                        hands[seat].move(card, books)
                scores[seat] += 1

    for _ in range(150):
        hand = hands[seat]
        if not hand and pond:
            pond.deal(hand)
        others = [other for other in range(table.seats) if other != seat and hands[other]]
        if hand and others:
            move = yield table.ask(seat, [f"{o}:{card[:-1]}" for o in others for card in hand])
            other, rank = move.split(":")
            caught = [card for card in hands[int(other)] if card[:-1] == rank]
            for card in caught:
                hands[int(other)].move(card, hand)
            if not caught and pond:
                pond.deal(hand)
            lay_down(seat)
            if caught:
                continue
        seat = (seat + 1) % table.seats
    return scores


@facedown.game(seats=[3, 2])
def shedding(table):
    """Repeated cards, drawing until one fits, and reshuffling."""
    colours = ("red", "green", "blue", "yellow")
    deck = table.pile("deck", [f"{c}-{n}" for c in colours for n in range(7)] * 2 + ["wild"] * 4)
    hands = deal_hands(table, deck, 6)
    top, under = table.pile("top", seen_by=EVERYONE), table.pile("under")
    colour, number = "red", None
    for turn in range(200):
        seat = turn % table.seats
        hand = hands[seat]

        def fitting(hand=hand, colour=colour, number=number):
            return [c for c in hand if c == "wild" or c.startswith(colour) or c[-1] == number]

        while not fitting() and (deck or under):
            if not deck:
                under.move_all(deck)
                deck.shuffle()
            deck.deal(hand)
        card = yield table.ask(seat, [f"play {card}" for card in fitting()] or ["pass"])
        if card != "pass":
            top.move_all(under)
            hand.move(card[5:], top)
            if not hand:
                break
            colour, _, number = card[5:].partition("-")
            if colour == "wild":
                colour = yield table.ask(seat, colours)
    return [-len(hand) for hand in hands]


@facedown.game(seats=3)
def cheat(table):
    """Cards go down in secret, and are shown only when somebody doubts them."""
    deck = table.pile("deck", [suit + rank for suit in "CDSH" for rank in RANKS[:6]])
    hands = deal_hands(table, deck, 8)
    heap, last = table.pile("heap"), table.pile("last")
    for turn in range(40):
        seat, rank = turn % 3, RANKS[turn % 6]
        plays = [" ".join(c) for size in (1, 2) for c in combinations(sorted(hands[seat]), size)]
        for card in (yield table.ask(seat, plays, secret=True)).split():
            hands[seat].move(card, last)
        doubter = (seat + 1) % 3
        doubts = (yield table.ask(doubter, ["doubt", "accept"])) == "doubt"
        if doubts:
            last.show()
        taker = doubter if all(card[1] == rank for card in last) else seat
        last.move_all(heap)
        if doubts:
            heap.move_all(hands[taker])
        if not hands[seat]:
            break
    return [-len(hand) for hand in hands]


@facedown.game(seats=3)
def coup(table):
    """A claim is tested only when it is challenged, and a card that proves one is exchanged."""
    roles = ["duke", "captain", "assassin", "contessa", "envoy"]
    court, lost = table.pile("court", roles * 3), table.pile("lost", seen_by=EVERYONE)
    hands, coins = deal_hands(table, court, 2), [0] * 3
    for turn in range(30):
        seat, rival = turn % 3, (turn + 1) % 3
        claim = yield table.ask(seat, [f"claim {role}" for role in roles])
        if (yield table.ask(rival, ["allow", "let go", "trust", "challenge"])) != "challenge":
            coins[seat] += 1
            continue
        loser = seat
        if claim[6:] in hands[seat]:
            hands[seat].show(claim[6:])
            hands[seat].move(claim[6:], court)
            court.shuffle()
            court.deal(hands[seat])
            loser = rival
        hands[loser].move((yield table.ask(loser, hands[loser])), lost)
        if not hands[loser]:
            break
    return [count * bool(hand) for count, hand in zip(coins, hands, strict=True)]


@facedown.game(seats=2, sides=[0, 0], options={"places": "01234"})
def fireworks(table, places):
    """Each hand is seen by everyone but its owner, who plays by place and hears hints."""
    deck = table.pile("deck", [c + n for c in "RGBYW" for n in "1112233445"])
    hands = [table.pile(f"hand {seat}", seen_by=1 - seat) for seat in (0, 1)]
    gone, built = table.pile("gone", seen_by=EVERYONE), dict.fromkeys("RGBYW", 0)
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, 5)
    for turn in range(60):
        seat = turn % 2
        hand, other = hands[seat], hands[1 - seat]
        hints = [f"hint {part}" for card in other for part in card]
        verb, what = (yield table.ask(seat, [f"play {n}" for n in range(5)] + hints)).split()
        if verb == "hint":
            touched = [place for place, card in zip(places, other, strict=True) if what in card]
            table.announce(f"{what} at {' '.join(touched)}")
            continue
        card = hand[int(what)]
        hand.move(card, gone)
        built[card[0]] += int(card[1]) == built[card[0]] + 1
        if not deck:
            break
        deck.deal(hand)
    return [sum(built.values())]


@facedown.game(seats=2)
def rummy(table):
    """Drawing and discarding. A set of three must go down, and the hands are shown at the end."""
    stock = table.pile("stock", DECK)
    hands = deal_hands(table, stock, 7)
    discards, melds = (table.pile(name, seen_by=EVERYONE) for name in ("discards", "melds"))
    stock.deal(discards)
    for turn in range(50):
        seat = turn % 2
        hand = hands[seat]
        if not stock:
            break
        {"stock": stock, "discards": discards}[(yield table.ask(seat, ["stock", "discards"]))].deal(
            hand
        )
        for rank in RANKS:
            if len(same := sorted(card for card in hand if card[1] == rank)) >= 3:
                for card in same:
                    hand.move(card, melds)
        if len(hand) < 3:
            break
        hand.move((yield table.ask(seat, hand)), discards)
    for hand in hands:
        hand.show()
    return [-sum(RANKS.index(card[1]) for card in hand) for hand in hands]


@facedown.game(seats=3)
def sealed_bids(table):
    """Simultaneous bids that are never shown: only the winner is told."""
    prizes = table.pile("prizes", [str(n) for n in range(1, 10)])
    hands = [table.pile(f"hand {seat}", prizes, seen_by=seat) for seat in range(3)]
    spent, won = table.pile("spent"), table.pile("won", seen_by=EVERYONE)
    prizes.shuffle()
    scores = [0] * 3
    while prizes:
        [prize] = prizes.deal(won)
        bids = []
        for seat in range(3):
            bids.append((yield table.ask(seat, hands[seat], secret=True)))
        for hand, bid in zip(hands, bids, strict=True):
            hand.move(bid, spent)
        if bids.count(max(bids)) == 1:
            table.announce(f"Seat {bids.index(max(bids))} wins")
            scores[bids.index(max(bids))] += int(prize)
    return scores


@facedown.game(seats=4)
def knockout(table):
    """Sixteen cards, with peeking, comparing, guessing and trading hands."""
    deck = table.pile("deck", "1111122334455678")
    hands = deal_hands(table, deck, 1)
    deck.deal(table.pile("aside"))
    played, limbo = table.pile("played", seen_by=EVERYONE), table.pile("limbo")
    seat = 0
    while deck and sum(map(bool, hands)) > 1:
        if hand := hands[seat]:
            deck.deal(hand)
            forced = "7" in hand and ("5" in hand or "6" in hand)
            card = yield table.ask(seat, "7" if forced else hand)
            hand.move(card, played)
            rivals = [str(other) for other in range(4) if other != seat and hands[other]]
            other = hands[int((yield table.ask(seat, rivals)))]
            if card == "1" and (yield table.ask(seat, "2345678")) == other[0]:
                other.move_all(played)
            elif card == "2":
                other.show(to=seat)
            elif card == "3" and hand[0] != other[0]:
                min(hand, other, key=lambda pile: pile[0]).move_all(played)
            elif card == "6":
                hand.move_all(limbo)
                other.move_all(hand)
                limbo.move_all(other)
        seat = (seat + 1) % 4
    return [int(hand[0]) if hand else 0 for hand in hands]


@facedown.game(seats=3)
def old_maid(table):
    """Cards are drawn blind from a neighbour, by their place, and pairs go down."""
    deck = table.pile("deck", [suit + rank for suit in "CDSH" for rank in RANKS[:8]] + ["JK"])
    hands, pairs = deal_hands(table, deck, 11), table.pile("pairs", seen_by=EVERYONE)
    for turn in range(90):
        hand, other = hands[turn % 3], hands[(turn + 1) % 3]
        if not (hand and other):
            break
        other.shuffle()
        place = yield table.ask(turn % 3, [f"take {n}" for n in range(len(other))])
        other.move(other[int(place[5:])], hand)
        for rank in RANKS:
            while len(same := [card for card in hand if card[1] == rank]) > 1:
                hand.move(same[0], pairs)
                hand.move(same[1], pairs)
    return [-len(hand) for hand in hands]


@facedown.game(seats=4)
def boasting(table):
    """Announcements that depend on a whole hand, a lowest card that is given away, and a die."""
    deck, taken = table.pile("deck", DECK), table.pile("taken")
    hands = deal_hands(table, deck, 8)
    for seat, hand in enumerate(hands):
        points = sum(max(RANKS.index(card[1]) - 8, 0) for card in hand)
        table.announce(f"Seat {seat} has {points} points")
    for seat, hand in enumerate(hands):
        hand.move(min(hand, key=lambda card: (RANKS.index(card[1]), card)), hands[seat - 1])
    leader, won = table.roll(4) - 1, [0] * 4
    while hands[0]:
        leader = yield from play_trick(table, hands, leader, None, taken)
        won[leader] += 1
    return won
