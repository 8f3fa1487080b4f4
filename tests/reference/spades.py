"""One round of Spades."""

from tests.reference.tricks import Tricks


class Spades(Tricks):
    trumps = "S"

    def __init__(self, rules, dealer, hands, number=0, before=None, bags=None):
        super().__init__(rules, number, before or [0, 0], hands, (dealer + 1) % 4)
        self.dealer = dealer
        self.bags_before, self.bags = list(bags or [0, 0]), list(bags or [0, 0])
        self.events = set()

    def legal(self, seat):
        hand = self.hands[seat]
        if seat not in self.bids:
            partners = self.bids.get((seat + 2) % 4, 0)
            return [f"bid:{bid}" for bid in range(14) if bid + partners <= 13]
        cards = self.following(seat)
        if not self.trick and self.rules.get("spadesMustBreak", True):
            broken = any(card[0] == "S" for card in self.played())
            cards = [card for card in hand if broken or card[0] != "S"]
        return [f"play:{card}" for card in cards or hand]

    def gains(self):
        return [self.gain(side) for side in (0, 1)]

    def gain(self, side):
        points = contract = tricks = bags = 0
        for seat in (side, side + 2):
            contract += self.bids[seat]
            if self.bids[seat] == 0:
                self.events.add("nil failed" if self.taken(seat) else "nil made")
                points += -100 if self.taken(seat) else 100
            if self.bids[seat] == 0 and not self.rules.get("nilTricksHelp", True):
                bags += self.taken(seat)
            else:
                tricks += self.taken(seat)
        if tricks >= contract:
            points += 10 * contract
            bags += tricks - contract
        else:
            points -= 10 * contract
        for _ in range(bags):
            points += 1
            self.bags[side] += 1
            if self.bags[side] == 10:
                self.events.add("tenth bag")
                points -= 100
                self.bags[side] = 0
        return points

    def winners(self):
        high, low = max(self.scores), min(self.scores)
        out = high >= self.rules.get("targetScore", 500) or low <= self.rules.get(
            "floorScore", -200
        )
        last = self.number + 1 == self.rules.get("rounds")
        if self.movers() or not (last or (out and high != low)):
            return []
        return [seat for seat in range(4) if self.scores[seat % 2] == high]

    def observation(self, seat):
        return {"spades": self.seen(seat) | {"dealer": self.dealer, "bags": self.bags_before}}
