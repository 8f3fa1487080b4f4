"""One round of Oh Hell."""

from tests.reference.tricks import Tricks


def hand_sizes(rules):
    return rules.get("schedule") or [rules.get("tricks", 7)]


class OhHell(Tricks):
    def __init__(self, rules, dealer, hands, turned_up, number=0, before=None):
        super().__init__(
            rules, number, before or [0] * len(hands), hands, (dealer + 1) % len(hands)
        )
        self.dealer = dealer
        self.turned_up = turned_up
        self.trumps = turned_up and turned_up[0]
        self.scoring = rules.get("scoring", "tricks").removeprefix("SCORING_").lower()

    def legal(self, seat):
        if seat not in self.bids:
            bids = range(self.size + 1)
            if seat == self.dealer and self.rules.get("hook", True):
                bids = [bid for bid in bids if bid + sum(self.bids.values()) != self.size]
            return [f"bid:{bid}" for bid in bids]
        return [f"play:{card}" for card in self.following(seat) or self.hands[seat]]

    def finish_trick(self):
        super().finish_trick()
        if self.scoring == "tricks" and "schedule" not in self.rules and not self.finished():
            self.scores[self.turn] += 1

    def gains(self):
        for seat in range(self.players):
            bid, taken = self.bids[seat], self.taken(seat)
            missed = {"tricks": taken, "exact": 0, "penalty": -abs(bid - taken)}[self.scoring]
            yield bid + 10 if bid == taken else missed

    def winners(self):
        if self.movers() or self.number + 1 < len(hand_sizes(self.rules)):
            return []
        return [seat for seat in range(self.players) if self.scores[seat] == max(self.scores)]

    def observation(self, seat):
        view = self.seen(seat) | {"dealer": self.dealer, "turnedUp": self.turned_up}
        if "schedule" not in self.rules:
            del view["scores"]
        return {"ohHell": view}
