"""One round of Hasp."""

SUITS = "YGBP"
POINTS = {1: 0, 2: 0, 3: 1, 4: 2, 5: 3, 6: 4, 7: 2, 8: 2, 9: 2, 10: 4}
RAISES = {"pass": 0, "minor": 1, "great": 1, "all": 2, "none": 2}
SHOWS = {"minor": ["V7", "V8"], "great": ["V9"]}


def strength(card):
    return int(card[1:])


def deck(players):
    lowest = {4: 1, 3: 2, 2: 3}[players]
    plain = [f"{suit}{number}" for suit in SUITS for number in range(lowest, 7)]
    return [*plain, "V7", "V8", "V9", "V10"]


class Hasp:
    """`hands` are in the order dealt: the first three cards are seen before trumps are named."""

    def __init__(self, rules, dealer, hands, turned_up=None, scores=None):
        self.rules = rules
        self.players = rules.get("players", 4)
        self.sides = 2 if self.players == 4 else self.players
        self.dealer = dealer
        self.hands = [list(hand) for hand in hands]
        self.turned_up = turned_up
        self.scores_before = list(scores or [0] * self.sides)
        self.scores = list(self.scores_before)
        self.trumps = None
        if turned_up:
            self.trumps = "none" if turned_up[0] == "V" else turned_up[0]
        self.turn = (dealer + 1) % self.players
        self.moves = []
        self.predictions = {}
        self.pot = 1
        self.trick = []
        self.takers = []
        self.points = [0] * self.sides
        self.ending = None

    def side(self, seat):
        return seat % self.sides

    def value(self, card):
        return self.rules.get("cardValues", {}).get(card, POINTS[strength(card)])

    def suit(self, card):
        return "trump" if card[0] in ("V", self.trumps) else card[0]

    def call(self):
        calls = [(seat, word) for seat, word in self.predictions.items() if word in ("all", "none")]
        return calls[0] if calls else None

    def movers(self):
        return [] if self.ending else [self.turn]

    def legal(self, seat):
        hand = self.hands[seat]
        if self.trumps is None:
            return [f"trump:{suit}" for suit in [*SUITS, "none"]]
        if seat not in self.predictions:
            words = ["pass"]
            words += [word for word, cards in SHOWS.items() if set(cards) <= set(hand)]
            words += [] if self.call() else ["all", "none"]
            return [f"predict:{word}" for word in words]
        if self.trick:
            led = self.suit(self.trick[0][1])
            following = [card for card in hand if self.suit(card) == led]
            trumps = [card for card in hand if self.suit(card) == "trump"]
            hand = following or trumps or hand
        return [f"play:{card}" for card in hand]

    def play(self, seat, move):
        assert seat in self.movers()
        assert move in self.legal(seat)
        self.moves.append(move)
        verb, word = move.split(":")
        if verb == "trump":
            self.trumps = word
        elif verb == "predict":
            self.predictions[seat] = word
            self.pot += RAISES[word]
        else:
            self.hands[seat].remove(word)
            self.trick.append((seat, word))
            self.turn = (seat + 1) % self.players
            if len(self.trick) == self.players:
                self.finish_trick()

    def finish_trick(self):
        trumps = [play for play in self.trick if self.suit(play[1]) == "trump"]
        led = [play for play in self.trick if self.suit(play[1]) == self.suit(self.trick[0][1])]
        taker, _ = max(trumps or led, key=lambda play: strength(play[1]))
        self.points[self.side(taker)] += sum(self.value(card) for _, card in self.trick)
        self.takers.append(taker)
        self.trick = []
        self.turn = taker

        if self.call():
            caller, word = self.call()
            took = self.side(taker) == self.side(caller)
            if took != (word == "all"):
                self.finish("call_broken", set(range(self.sides)) - {self.side(caller)})
            elif len(self.takers) == 7:
                self.finish("call_made", [self.side(caller)])
        elif len(self.takers) == 7:
            best = [side for side in range(self.sides) if self.points[side] == max(self.points)]
            if len(best) == 1:
                self.finish("points", best)
            elif self.rules.get("tie") == "TIE_DEFENDERS":
                self.finish("tie", [1 - self.side(self.dealer + 1)])
            else:
                self.finish("tie", [])

    def finish(self, ending, sides):
        self.ending = ending
        for side in sides:
            self.scores[side] += self.pot

    def winners(self):
        """The seats that have won the match."""
        top = max(self.scores)
        if top < self.rules.get("targetScore", 12) or self.scores.count(top) > 1:
            return []
        return [seat for seat in range(self.players) if self.scores[self.side(seat)] == top]

    def observation(self, seat):
        view = {
            "rules": self.rules,
            "seat": seat,
            "dealer": self.dealer,
            "scores": list(self.scores_before),
            "hand": self.hands[seat][: 3 if self.trumps is None else 7],
            "moves": list(self.moves),
        }
        if self.turned_up:
            view["turnedUp"] = self.turned_up
        return {"hasp": view}
