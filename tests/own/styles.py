"""Sound games in unusual styles. Each leans on something that an author might take for granted."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

import facedown
from facedown import EVERYONE


@facedown.game(seats=[3, 2], options={"hand_size": 3, "bonus": 0.5})
def drafting(table, hand_size, bonus):
    """Everyone picks a dish at once, and the hands go round. Piles are made at every turn."""
    seats = range(table.seats)
    deck = table.pile("山札", ["🍣 nigiri"] * 5 + ["tempura, fried"] * 4 + ['"maki" <b>'] * 3)
    deck.shuffle()
    hands = [table.pile(f"hand {seat}", seen_by=[seat]) for seat in seats]
    plates = {seat: table.pile(f"plate {seat}", seen_by=set(seats)) for seat in seats}
    for hand in hands:
        deck.deal(to=hand, count=hand_size)
    while hands[0] != []:
        picks = {}
        for seat in seats:
            picks[seat] = yield table.ask(seat=seat, moves=hands[seat], secret=True)
        passed = [table.pile("hand", seen_by=seat) for seat in seats]
        for seat, pick in picks.items():
            hands[seat].move(pick, plates[seat])
        for seat in seats:
            hands[seat].move_all(passed[seat - 1])
        hands = passed
    return {seat: max(Counter(plate).values()) + bonus * seat for seat, plate in plates.items()}


class Disc(StrEnum):
    ROSE = "rose"
    SKULL = "skull"


@dataclass
class Gambler:
    seat: int
    hand: object
    mat: object
    wins: int = 0

    def lay(self, table):
        self.hand.move((yield table.ask(self.seat, self.hand, secret=True)), self.mat)


@facedown.game(seats=3)
def skulls(table):
    """Nothing is shuffled: all that is hidden is what the others chose to lay down."""
    gamblers = [
        Gambler(
            seat,
            table.pile(f"hand {seat}", [Disc.ROSE] * 3 + [Disc.SKULL], seat),
            table.pile(f"mat {seat}", seen_by=seat),
        )
        for seat in range(3)
    ]
    for bidder in gamblers:
        for gambler in gamblers * 2:
            yield from gambler.lay(table)
        bid = int((yield table.ask(bidder.seat, map(str, range(1, 5)))))
        order = [bidder, *(other for other in gamblers if other is not bidder)]
        discs = [(other.mat, place) for other in order for place in (-1, -2)]
        for mat, place in discs[:bid]:
            mat.show(mat[place])
            if mat[place] == Disc.SKULL:
                break
        else:
            bidder.wins += bid
        for gambler in gamblers:
            gambler.mat.move_all(gambler.hand)
    return tuple(gambler.wins for gambler in gamblers)


@facedown.game(seats=2)
def golf(table):
    """Each card lies in a pile of its own, which its owner sees only by a look."""
    stock = table.pile("stock", (f"{rank}{suit}" for rank in range(7, 11) for suit in "♠♥♦♣"))
    waste = table.pile("waste", seen_by=EVERYONE)
    stock.shuffle()
    grids = [[table.pile(f"{seat}/{n}", seen_by=None) for n in range(3)] for seat in (0, 1)]
    for seat, grid in enumerate(grids):
        for spot in grid:
            stock.deal(spot)
        grid[0].show(to=seat)
    seat = False
    for _ in range(14):
        drawn = table.pile("drawn", seen_by=int(seat))
        try:
            stock.deal(drawn)
        except Exception:
            waste.move_all(stock)
            stock.shuffle()
            stock.deal(drawn)
        question = table.ask(seat, [f"discard {drawn[0]}", "0", "1", "2"])
        move = yield question
        if move.isdigit():
            grids[seat][int(move)].deal(waste)
        drawn.deal(grids[seat][int(move)] if move.isdigit() else waste)
        seat = not seat
    return [-sum(int(spot[0][:-1]) for spot in grid) for grid in grids]


@facedown.game(seats=2)
def liars_dice(table):
    """A hidden die is a shuffled pile of its faces."""
    cups = [table.pile(f"cup {seat}", seen_by=seat) for seat in range(2)]
    for cup in cups * 2:
        die = table.pile("die", "123456")
        die.shuffle()
        die.deal(cup)
    bids = [f"{count} x {face}" for count in range(1, 5) for face in "123456"]

    def bidding(seat, last):
        move = yield table.ask(seat, bids[last + 1 :] + ["Liar!"] * (last >= 0))
        if move != "Liar!":
            return (yield from bidding(1 - seat, bids.index(move)))
        return seat, bids[last]

    doubter, bid = yield from bidding(table.roll(2) - 1, -1)
    shown = cups[0] + cups[1]
    table.announce(f"The dice were {shown}")
    is_true = shown.count(bid[-1]) >= int(bid[0])
    return [(seat == doubter) != is_true for seat in range(2)]


@facedown.game(seats=[1, 3])
def pontoon(table):
    """Against the house, whose second card is a secret. Totals are told, and not the cards."""
    values = dict(zip("A23456789", range(1, 10), strict=True))
    shoe = table.pile("shoe", list(values) * 8)
    shoe.shuffle()
    house, chips = table.pile("house"), []
    house.show(shoe.deal(house, 2)[0])
    for seat in range(table.seats):
        hand = table.pile(f"hand {seat}", seen_by=seat)
        shoe.deal(hand, 2)
        while (total := sum(map(values.get, hand))) <= 21:
            if (yield table.ask(seat, {"hit": 1, "stand": 0})) == "stand":
                break
            shoe.deal(hand)
        else:
            table.announce(f"Seat {seat} is bust with {total}")
        chips.append(total * (total <= 21))
    while (total := sum(map(values.get, house))) < 15:
        shoe.deal(house)
    return [(mine > total % 22) - (mine < total % 22) for mine in chips]


@facedown.game(seats=2)
def pairs(table):
    """Memory: cards are turned up by their place, and turned down again."""
    grid = table.pile("grid", ["Ace", "ace", " ace", "0", "None"] * 2)
    won = [table.pile(f"won {seat}", seen_by=EVERYONE) for seat in (0, 1)]
    grid.shuffle()
    for turn in range(16):
        seat, places = turn % 2, []
        while grid and len(places) < 2:
            left = (str(place) for place in range(len(grid)) if place not in places)
            places.append(int((yield table.ask(seat, left))))
            grid.show(grid[places[-1]])
        if places and grid[places[0]] == grid[places[1]]:
            for place in sorted(places, reverse=True):
                grid.move(grid[place], won[seat])
    return map(len, won)


@facedown.game(seats=2)
def scrying(table):
    """Look at the top of the deck and bury a card; or look at the other hand and steal from it."""
    deck = table.pile("deck", [f"{colour} {n}" for colour in ("red", "blue") for n in range(1, 9)])
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in (0, 1)]
    limbo = table.pile("limbo")
    deck.shuffle()
    for seat in (0, 1) * 4:
        other = hands[1 - seat]
        match (yield table.ask(seat, ["scry", "draw"] + ["steal"] * bool(other))):
            case "scry":
                for card in deck[-3:]:
                    deck.show(card, to=seat)
                deck.move((yield table.ask(seat, deck[-3:], secret=True)), limbo)
                deck.move_all(limbo)
                limbo.move_all(deck)
            case "steal":
                other.show(to=(seat,))
                other.move((yield table.ask(seat, other)), hands[seat])
        deck.deal(hands[seat])
    return [sum(int(card[-1]) for card in hand) for hand in hands]


@facedown.game(seats=[4, 5], sides={4: [0, 1, 0, 1]})
def traitor(table):
    """Roles are dealt, the votes are secret, and only their count is told."""
    roles = table.pile("roles", ["spy"] * 2 + ["loyal"] * (table.seats - 2))
    roles.shuffle()
    cards = [table.pile(f"role {seat}", seen_by=seat) for seat in range(table.seats)]
    spies = [seat for seat, card in enumerate(cards) if roles.deal(card) == ["spy"]]
    failed = 0
    for leader in range(3):
        votes = []
        for seat in range(leader, leader + 2):
            allowed = ["help", "harm"] if seat in spies else ["help"]
            votes.append((yield table.ask(seat, allowed, secret=True)))
        table.announce(f"{votes.count('harm')} against")
        failed += "harm" in votes
    scores = [int((seat in spies) == (failed > 1)) for seat in range(table.seats)]
    return scores if table.seats == 5 else [scores[0] + scores[2], scores[1] + scores[3]]


@facedown.game(seats=2)
def marriage(table):
    """The trump lies open, may be exchanged for the jack, and is drawn last. Marriages score."""
    talon = table.pile("talon", [rank + "_" + suit for suit in "chds" for rank in "JQKTA"])
    hands = [table.pile(f"p{seat}", seen_by=seat) for seat in (0, 1)]
    face_up, trick = (table.pile(name, seen_by=EVERYONE) for name in ("trump", "trick"))
    out, points, leader = table.pile("out"), [0, 0], 0
    talon.shuffle()
    for hand in hands * 2:
        talon.deal(hand, 2)
    trumps = talon.deal(face_up)[0][-1]
    while hands[0]:
        hand, jack = hands[leader], f"J_{trumps}"
        if face_up and jack in hand and (yield table.ask(leader, ["swap", "keep"])) == "swap":
            face_up.deal(hand)
            hand.move(jack, face_up)
        led = yield table.ask(leader, hand)
        hand.move(led, trick)
        if led[0] == "Q" and f"K{led[1:]}" in hand:
            hand.show(f"K{led[1:]}")
            points[leader] += 20
        hand, height = hands[1 - leader], "JQKTA".index
        same = [card for card in hand if card[-1] == led[-1]]
        higher = [card for card in same if height(card[0]) > height(led[0])]
        strict = higher or same or [card for card in hand if card[-1] == trumps] or hand
        reply = yield table.ask(1 - leader, hand if face_up else strict)
        hand.move(reply, trick)
        leader ^= reply in higher or reply[-1] == trumps != led[-1]
        points[leader] += sum(2 + height(card[0]) for card in trick)
        trick.move_all(out)
        for seat in (leader, 1 - leader):
            if source := talon or face_up:
                source.deal(hands[seat])
    return points


@facedown.game(seats=2)
def building(table):
    """Each seat has a deck of its own, which it adds to and shuffles again and again."""
    market = {name: table.pile(name, [name] * 8, EVERYONE) for name in ("Silver", "Gold", "Estate")}
    costs, coins = {"Silver": 2, "Estate": 3, "Gold": 4}, {"Copper": 1, "Silver": 2, "Gold": 3}
    decks = [table.pile("deck") for _ in range(2)]
    hands = [table.pile("hand", seen_by=seat) for seat in range(2)]
    discards = [table.pile("discard", ["Copper"] * 4 + ["Estate"] * 2) for _ in range(2)]
    for turn in range(14):
        seat = turn % 2
        for _ in range(3):
            if len(decks[seat]) == 0:
                discards[seat].move_all(decks[seat])
                discards[seat].shuffle()
                decks[seat].shuffle()
            decks[seat].deal(hands[seat])
        money = sum(coins.get(card, 0) for card in hands[seat])
        buys = [f"buy {name}" for name, pile in market.items() if pile and costs[name] <= money]
        if (move := (yield table.ask(seat, [*buys, "pass"]))) != "pass":
            market[move[4:]].deal(discards[seat])
        hands[seat].move_all(discards[seat])
    return [[*decks[seat], *discards[seat]].count("Estate") for seat in range(2)]


@facedown.game(seats=3)
def forehead(table):
    """Everyone sees your card but you. You may name any card that you do not see."""
    names = [str(n) for n in range(1, 7)]
    deck = table.pile("deck", names)
    heads = [table.pile(f"head {s}", seen_by=(o for o in range(3) if o != s)) for s in range(3)]
    deck.shuffle()
    for head in heads:
        deck.deal(head)
    for seat in range(3):
        others = {heads[other][0] for other in range(3) if other != seat}
        if (yield table.ask(seat, set(names) - others)) == heads[seat][0]:
            return [other == seat for other in range(3)]
    return [0, 0, 0]
