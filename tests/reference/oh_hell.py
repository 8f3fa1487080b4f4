"""One deal of Oh Hell."""

RANKS = "23456789TJQKA"
DECK = [suit + rank for suit in "CDSH" for rank in RANKS]


class OhHell:
    def __init__(self, rules, dealer, hands, turned_up):
        self.rules = rules
        self.players = rules.get("players", 4)
        self.tricks = rules.get("tricks", 7)
        self.dealer = dealer
        self.hands = [list(hand) for hand in hands]
        self.turned_up = turned_up
        self.turn = (dealer + 1) % self.players
        self.moves = []
        self.bids = {}
        self.trick = []
        self.takers = []
        self.scores = [0] * self.players

    def movers(self):
        return [] if len(self.takers) == self.tricks else [self.turn]

    def legal(self, seat):
        if seat not in self.bids:
            bids = range(self.tricks + 1)
            if seat == self.dealer:
                bids = [bid for bid in bids if bid + sum(self.bids.values()) != self.tricks]
            return [f"bid:{bid}" for bid in bids]
        hand = self.hands[seat]
        if self.trick:
            hand = [card for card in hand if card[0] == self.trick[0][1][0]] or hand
        return [f"play:{card}" for card in hand]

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
        trumps = [play for play in self.trick if play[1][0] == self.turned_up[0]]
        led = [play for play in self.trick if play[1][0] == self.trick[0][1][0]]
        self.turn, _ = max(trumps or led, key=lambda play: RANKS.index(play[1][1]))
        self.takers.append(self.turn)
        self.trick = []
        self.scores[self.turn] += 1
        if len(self.takers) == self.tricks:
            for seat in range(self.players):
                self.scores[seat] += 10 if self.takers.count(seat) == self.bids[seat] else 0

    def winners(self):
        best = [seat for seat in range(self.players) if self.scores[seat] == max(self.scores)]
        return [] if self.movers() else best

    def observation(self, seat):
        view = {
            "rules": self.rules,
            "seat": seat,
            "dealer": self.dealer,
            "hand": list(self.hands[seat]),
            "turnedUp": self.turned_up,
            "moves": list(self.moves),
        }
        return {"ohHell": view}
