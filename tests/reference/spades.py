"""One round of Spades, with its house rules."""

from tests.reference.tricks import DECK, Tricks

ABOVE_THE_ACE = {"standard": [], "jokers": ["XL", "XB"], "jokers_deuce": ["S2", "XL", "XB"]}


def high_trumps(rules):
    return ABOVE_THE_ACE[rules.get("trumps", "standard").lower().removeprefix("trumps_")]


def deck(rules):
    if high_trumps(rules):
        return [card for card in DECK if card not in ("C2", "H2")] + ["XL", "XB"]
    return [card for card in DECK if card != "C2" or rules.get("players", 4) == 4]


class Spades(Tricks):
    trumps = "S"

    def __init__(self, rules, dealer, hands, number=0, before=None, bags=None):
        players = len(hands)
        self.partners = rules.get("partners", players == 4)
        self.teams = [[0, 2], [1, 3]] if self.partners else [[seat] for seat in range(players)]
        nothing = [0] * len(self.teams)
        super().__init__(rules, number, before or nothing, hands, (dealer + 1) % players)
        self.dealer = dealer
        self.order = [(dealer + step) % players for step in range(1, players + 1)]
        self.bags_before, self.bags = list(bags or nothing), list(bags or nothing)
        self.events = set()
        self.blind = set()
        self.to_ask = [
            seat
            for seat in self.order
            if rules.get("blindNil") and self.before[self.side(seat)] + 100 <= max(self.before)
        ]
        self.givers = []
        """The seats that have yet to pass, in turn."""
        self.parcel, self.parcels = [], 0
        self.passed, self.received = [[] for _ in hands], [[] for _ in hands]
        self.find_turn()

    def side(self, seat):
        return next(side for side, team in enumerate(self.teams) if seat in team)

    def partner(self, seat):
        return (seat + 2) % 4 if self.partners else None

    def suit(self, card):
        return "S" if card in ("XL", "XB") else card[0]

    def rank(self, card):
        high = high_trumps(self.rules)
        return 13 + high.index(card) if card in high else super().rank(card)

    def find_turn(self):
        to_bid = [seat for seat in self.order if seat not in self.bids]
        self.turn = (self.to_ask or to_bid or self.givers or self.order)[0]

    def legal(self, seat):
        hand = self.hands[seat]
        if self.to_ask:
            return ["blind:nil", "blind:no"]
        if seat not in self.bids:
            least, most = 0, self.size
            if self.partner(seat) in self.bids:
                least = self.rules.get("minimumContract", 0) - self.bids[self.partner(seat)]
                most = 13 - self.bids[self.partner(seat)]
            return [f"bid:{bid}" for bid in range(most + 1) if bid >= least]
        if self.givers:
            return [f"pass:{card}" for card in hand]
        cards = self.following(seat)
        if not self.trick and self.rules.get("spadesMustBreak", True):
            broken = any(self.suit(card) == "S" for card in self.played())
            cards = [card for card in hand if broken or self.suit(card) != "S"]
        return [f"play:{card}" for card in cards or hand]

    def play(self, seat, move):
        verb, word = move.split(":")
        if verb == "play":
            super().play(seat, move)
            return
        assert seat in self.movers()
        assert move in self.legal(seat)
        self.moves += [move] * (verb != "pass")
        {"blind": self.answer, "bid": self.bid, "pass": self.give}[verb](seat, word)
        self.find_turn()

    def answer(self, seat, word):
        self.to_ask.remove(seat)
        if word == "nil":
            self.bids[seat] = 0
            self.blind.add(seat)
            self.to_ask = [other for other in self.to_ask if other != self.partner(seat)]

    def bid(self, seat, word):
        self.bids[seat] = int(word)
        if len(self.bids) == self.players and self.rules.get("nilPass"):
            for nil in [other for other in self.order if self.bids[other] == 0]:
                self.givers += [nil, self.partner(nil)]

    def give(self, seat, card):
        self.hands[seat].remove(card)
        self.parcel.append(card)
        if len(self.parcel) == self.rules["nilPass"]:
            self.events |= {"passed back" for card in self.parcel if card in self.received[seat]}
            self.events |= {"two exchanges" for _ in self.passed[seat]}
            self.passed[seat] += sorted(self.parcel)
            self.received[self.partner(seat)] += sorted(self.parcel)
            self.hands[self.partner(seat)] += self.parcel
            self.givers, self.parcel, self.parcels = self.givers[1:], [], self.parcels + 1

    def gains(self):
        return [self.gain(side) for side in range(len(self.teams))]

    def gain(self, side):
        points = contract = tricks = bags = 0
        for seat in self.teams[side]:
            contract += self.bids[seat]
            if self.bids[seat] == 0:
                kind = "blind nil" if seat in self.blind else "nil"
                self.events.add(f"{kind} failed" if self.taken(seat) else f"{kind} made")
                value = self.rules.get("nilValue", 100) * (2 if seat in self.blind else 1)
                points += -value if self.taken(seat) else value
            if self.bids[seat] == 0 and not self.rules.get("nilTricksHelp", True):
                bags += self.taken(seat)
            else:
                tricks += self.taken(seat)
        if tricks < contract:
            points -= 10 * contract
        elif contract >= 10 and self.rules.get("tenForTwoHundred"):
            self.events.add("two hundred")
            points += 200
        else:
            points += 10 * contract
        for _ in range(bags + max(tricks - contract, 0)):
            points += 1
            self.bags[side] += 1
            if self.bags[side] == self.rules.get("bagLimit", 10):
                self.events.add("last bag")
                points -= self.rules.get("bagPenalty", 100)
                self.bags[side] = 0
        return points

    def winners(self):
        *others, high = sorted(self.scores)
        target, floor = self.rules.get("targetScore", 500), self.rules.get("floorScore", -200)
        out = high >= target or others[0] <= floor
        last = self.number + 1 == self.rules.get("rounds")
        if self.movers() or not (last or (out and high not in others)):
            return []
        return [seat for seat in range(self.players) if self.scores[self.side(seat)] == high]

    def observation(self, seat):
        seen = self.seen(seat) | {"dealer": self.dealer, "bags": self.bags_before}
        seen["passed"] = self.passed[seat] + sorted(self.parcel) * (seat == self.turn)
        seen["received"] = list(self.received[seat])
        if self.givers:
            seen["parcels"] = self.parcels
        if seat in self.to_ask:
            seen["hand"] = []
        return {"spades": seen}
