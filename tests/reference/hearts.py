"""One round of Hearts, with its house rules."""

from tests.reference.tricks import DECK, Tricks

LEFT_OUT = {3: ["D2"], 4: [], 5: ["C2", "D2"]}


def deck(rules):
    return [card for card in DECK if card not in LEFT_OUT[rules.get("players", 4)]]


def first_card(rules):
    return "C3" if rules.get("players") == 5 else "C2"


def costs(card):
    return 13 if card == "SQ" else int(card[0] == "H")


def pass_offset(rules, number):
    players = rules.get("players", 4)
    left, right, across = 1, players - 1, 2
    turns = [left, right, across, 0] if players == 4 else [left, right, 0]
    return turns[number % len(turns)] if rules.get("passing", True) else 0


class Hearts(Tricks):
    def __init__(self, rules, hands, number=0, before=None):
        super().__init__(rules, number, before or [0] * len(hands), hands, None)
        self.offset = pass_offset(rules, number)
        self.passed, self.received = [[] for _ in hands], [[] for _ in hands]
        self.leader = self.moon = None
        self.way = rules.get("moon", "add").lower().removeprefix("moon_")
        if not self.offset:
            self.start_play()

    def start_play(self):
        [self.leader] = [s for s, hand in enumerate(self.hands) if first_card(self.rules) in hand]
        self.turn = self.leader

    def is_choosing(self):
        return self.moon is not None and self.way == "choose"

    def movers(self):
        if self.leader is None:
            return [seat for seat in range(self.players) if len(self.passed[seat]) < 3]
        if self.is_choosing():
            return [self.moon]
        return super().movers()

    def legal(self, seat):
        hand, played = self.hands[seat], self.played()
        if self.leader is None:
            return [f"pass:{card}" for card in hand]
        if self.is_choosing():
            return ["moon:add", "moon:subtract"]
        if not played:
            cards = [first_card(self.rules)]
        elif not self.trick:
            broken = any(card[0] == "H" for card in played) or (
                "SQ" in played and self.rules.get("queenBreaksHearts", True)
            )
            cards = [card for card in hand if broken or card[0] != "H"]
        else:
            cards = self.following(seat)
            if (
                not cards
                and len(played) < self.players
                and not self.rules.get("pointsOnFirstTrick")
            ):
                cards = [card for card in hand if not costs(card)]
        return [f"play:{card}" for card in cards or hand]

    def play(self, seat, move):
        if self.leader is not None and not self.is_choosing():
            super().play(seat, move)
            return
        assert seat in self.movers()
        assert move in self.legal(seat)
        if self.is_choosing():
            self.moves.append(move)
            self.way = move[5:]
            self.score()
            return
        self.hands[seat].remove(move[5:])
        self.passed[seat].append(move[5:])
        if not self.movers():
            for giver, cards in enumerate(self.passed):
                self.received[(giver + self.offset) % self.players] = cards
                self.hands[(giver + self.offset) % self.players] += cards
            self.start_play()

    def gains(self):
        points = [sum(map(costs, cards)) for cards in self.won]
        if 26 in points:
            self.moon = points.index(26)
            if self.is_choosing():
                return [0] * self.players
            own, others = (0, 26) if self.way == "add" else (-26, 0)
            points = [own if seat == self.moon else others for seat in range(self.players)]
        if self.rules.get("jackOfDiamonds"):
            points = [n - 10 * ("DJ" in won) for n, won in zip(points, self.won, strict=True)]
        return points

    def winners(self):
        reached = max(self.scores) >= self.rules.get("targetScore", 100)
        if self.movers() or not (reached or self.number + 1 == self.rules.get("rounds")):
            return []
        return [seat for seat in range(self.players) if self.scores[seat] == min(self.scores)]

    def observation(self, seat):
        passes = {"passed": sorted(self.passed[seat]), "received": sorted(self.received[seat])}
        return {"hearts": self.seen(seat) | passes | {"leader": self.leader}}
