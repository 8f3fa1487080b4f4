"""What the plain games with the usual deck share: following suit, and taking a trick."""

RANKS = "23456789TJQKA"
DECK = [suit + rank for suit in "CDSH" for rank in RANKS]


class Tricks:
    """One round. `before` is the scores that it starts from, and `number` counts from 0."""

    trumps = None

    def __init__(self, rules, number, before, hands, first):
        self.rules, self.number = rules, number
        self.before, self.scores = list(before), list(before)
        self.hands = [list(hand) for hand in hands]
        self.players = len(hands)
        self.size = len(hands[0])
        self.turn = first
        self.moves = []
        self.bids = {}
        self.trick = []
        self.won = [[] for _ in hands]

    def suit(self, card):
        return card[0]

    def rank(self, card):
        return RANKS.index(card[1])

    def taken(self, seat):
        return len(self.won[seat]) // self.players

    def finished(self):
        return sum(map(self.taken, range(self.players))) == self.size

    def movers(self):
        return [] if self.finished() else [self.turn]

    def played(self):
        return [move[5:] for move in self.moves if move.startswith("play:")]

    def following(self, seat):
        led = self.trick and self.suit(self.trick[0][1])
        return [card for card in self.hands[seat] if self.suit(card) == led]

    def play(self, seat, move):
        assert seat in self.movers()
        assert move in self.legal(seat)
        self.moves.append(move)
        self.turn = (seat + 1) % self.players
        verb, word = move.split(":")
        if verb == "bid":
            self.bids[seat] = int(word)
            return
        self.hands[seat].remove(word)
        self.trick.append((seat, word))
        if len(self.trick) == self.players:
            self.finish_trick()

    def finish_trick(self):
        trumps = [play for play in self.trick if self.suit(play[1]) == self.trumps]
        led = [play for play in self.trick if self.suit(play[1]) == self.suit(self.trick[0][1])]
        self.turn, _ = max(trumps or led, key=lambda play: self.rank(play[1]))
        self.won[self.turn] += [card for _, card in self.trick]
        self.trick = []
        if self.finished():
            self.score()

    def score(self):
        self.scores = [old + new for old, new in zip(self.before, self.gains(), strict=True)]

    def seen(self, seat):
        return {
            "rules": self.rules,
            "seat": seat,
            "round": self.number,
            "scores": self.before,
            "hand": list(self.hands[seat]),
            "moves": list(self.moves),
        }
