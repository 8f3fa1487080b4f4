"""One round of Hearts."""

from tests.reference.tricks import Tricks

LEFT, ACROSS, RIGHT = 1, 2, 3


def costs(card):
    return 13 if card == "SQ" else int(card[0] == "H")


def pass_offset(rules, number):
    return [LEFT, RIGHT, ACROSS, 0][number % 4] if rules.get("passing", True) else 0


class Hearts(Tricks):
    def __init__(self, rules, hands, number=0, before=None):
        super().__init__(rules, number, before or [0] * 4, hands, None)
        self.offset = pass_offset(rules, number)
        self.passed, self.received = [[], [], [], []], [[], [], [], []]
        self.leader = self.moon = None
        if not self.offset:
            self.start_play()

    def start_play(self):
        [self.leader] = [seat for seat in range(4) if "C2" in self.hands[seat]]
        self.turn = self.leader

    def movers(self):
        if self.leader is None:
            return [seat for seat in range(4) if len(self.passed[seat]) < 3]
        return super().movers()

    def legal(self, seat):
        hand, played = self.hands[seat], self.played()
        if self.leader is None:
            return [f"pass:{card}" for card in hand]
        if not played:
            cards = ["C2"]
        elif not self.trick:
            broken = any(card[0] == "H" for card in played) or (
                "SQ" in played and self.rules.get("queenBreaksHearts", True)
            )
            cards = [card for card in hand if broken or card[0] != "H"]
        else:
            cards = self.following(seat)
            if not cards and len(played) < 4 and not self.rules.get("pointsOnFirstTrick"):
                cards = [card for card in hand if not costs(card)]
        return [f"play:{card}" for card in cards or hand]

    def play(self, seat, move):
        if self.leader is not None:
            super().play(seat, move)
            return
        assert seat in self.movers()
        assert move in self.legal(seat)
        self.hands[seat].remove(move[5:])
        self.passed[seat].append(move[5:])
        if not self.movers():
            for giver, cards in enumerate(self.passed):
                self.received[(giver + self.offset) % 4] = cards
                self.hands[(giver + self.offset) % 4] += cards
            self.start_play()

    def gains(self):
        points = [sum(map(costs, cards)) for cards in self.won]
        if 26 in points:
            self.moon = points.index(26)
            points = [0 if seat == self.moon else 26 for seat in range(4)]
        if self.rules.get("jackOfDiamonds"):
            points = [points[seat] - 10 * ("DJ" in self.won[seat]) for seat in range(4)]
        return points

    def winners(self):
        reached = max(self.scores) >= self.rules.get("targetScore", 100)
        if self.movers() or not (reached or self.number + 1 == self.rules.get("rounds")):
            return []
        return [seat for seat in range(4) if self.scores[seat] == min(self.scores)]

    def observation(self, seat):
        passes = {"passed": sorted(self.passed[seat]), "received": sorted(self.received[seat])}
        return {"hearts": self.seen(seat) | passes | {"leader": self.leader}}
