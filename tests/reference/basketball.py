"""One game of basketball."""

COLOURS = "RBW"
DECK = [f"{colour}{number}" for colour in COLOURS for number in range(1, 7)] * 2
ROWS = [range(8), range(8, 15), range(15, 21), range(21, 26), range(26, 30)]
FACE_UP = {slot for row in ROWS for slot in (row[1], row[-2])}
BLOCK_COSTS = {"none": 0, "R": 0, "B": 0, "W": 0, "RB": 1, "RW": 1, "BW": 1, "perfect": 2}


def number(card):
    return int(card[1])


def beats(mine, theirs):
    if {mine, theirs} == {1, 6}:
        return mine == 1
    return mine > theirs


def covering(slot, layout):
    """The slots that lie on this one."""
    depth = next(depth for depth, row in enumerate(ROWS) if slot in row)
    if layout == "LAYOUT_COLUMNS":
        return [slot + 1] if slot + 1 in ROWS[depth] else []
    place = ROWS[depth].index(slot)
    above = ROWS[depth + 1] if depth < 4 else []
    return [other for at, other in enumerate(above) if at in (place - 1, place)]


def shot(attack, defence, foul):
    """The points and the free throws of an attack that no block stopped."""
    if attack <= 2:
        if attack == defence or beats(attack, defence):
            return 3, 1 if foul else 0
        return 0, 3 if foul else 0
    if beats(attack, defence):
        return 2, 1 if foul else 0
    return 0, 2 if foul or attack == defence else 0


class Basketball:
    """`luck` has `coin()`, `free_throws(seat, tries)` and `shuffled(cards)`."""

    def __init__(self, rules, hands, pile, luck):
        self.rules = rules
        self.luck = luck
        self.hands = [list(hand) for hand in hands]
        self.pile = list(pile)
        self.openings = {}
        self.attack_cards = []
        self.attacker = None
        self.target = None
        self.substituted = False
        self.known = [[], []]
        self.discards = []
        self.scores = [60, 60]
        self.tokens = [2, 2]
        self.shoot_out = []
        self.winner = None

    def last_minute(self):
        return len(self.pile) == 4

    def face_up(self, slot):
        return slot in FACE_UP and not self.last_minute()

    def free_slots(self):
        present = [slot for slot, card in enumerate(self.pile) if card]
        if self.last_minute():
            return present
        layout = self.rules.get("layout")
        return [slot for slot in present if not set(covering(slot, layout)) & set(present)]

    def movers(self):
        if self.winner is not None:
            return []
        if not self.attack_cards:
            return [seat for seat in (0, 1) if seat not in self.openings]
        return [self.attacker if self.target is None else 1 - self.attacker]

    def legal(self, seat):
        cards = sorted(set(self.hands[seat]))
        if not self.attack_cards:
            return [f"open:{card}" for card in cards]
        if self.target is not None:
            blocks = [name for name, cost in BLOCK_COSTS.items() if cost <= self.tokens[seat]]
            return [f"block:{name}" for name in blocks]
        moves = [f"attack:{slot}" for slot in self.free_slots()]
        behind = self.scores[seat] < self.scores[1 - seat]
        if behind and len(self.discards) >= 2 and not self.substituted:
            moves += [f"sub:{card}" for card in cards]
        return moves

    def play(self, seat, move):
        assert seat in self.movers()
        assert move in self.legal(seat)
        verb, word = move.split(":")
        if verb == "open":
            self.openings[seat] = word
            if len(self.openings) == 2:
                self.tip_off()
        elif verb == "sub":
            self.substitute(seat, word)
        elif verb == "block":
            self.tokens[seat] -= BLOCK_COSTS[word]
            self.resolve(self.target, word)
        elif self.face_up(int(word)):
            self.resolve(int(word), "none")
        else:
            self.target = int(word)

    def tip_off(self):
        first, second = self.attack_cards = [self.openings[0], self.openings[1]]
        self.hands[0].remove(first)
        self.hands[1].remove(second)
        if first == second:
            self.attacker = self.luck.coin()
        elif number(first) == number(second):
            self.attacker = 0 if COLOURS.index(first[0]) < COLOURS.index(second[0]) else 1
        else:
            self.attacker = 0 if beats(number(first), number(second)) else 1

    def substitute(self, seat, card):
        old = self.attack_cards[seat]
        self.hands[seat].remove(card)
        self.hands[seat].append(old)
        # With twins in hand, the other player cannot tell that the one they knew has stayed.
        if card in self.known[seat]:
            self.known[seat].remove(card)
        self.known[seat].append(old)
        self.attack_cards[seat] = card
        self.substituted = True

    def resolve(self, slot, block):
        seat, card = self.attacker, self.pile[slot]
        stopped = block == "perfect" or (block != "none" and card[0] in block)
        if not stopped:
            points, throws = shot(number(self.attack_cards[seat]), number(card), block != "none")
            self.scores[seat] += points + self.luck.free_throws(seat, throws)
        self.discards.append(self.attack_cards[seat])
        self.attack_cards[seat] = card
        self.pile[slot] = None
        self.attacker, self.target, self.substituted = 1 - seat, None, False
        if any(self.pile):
            return
        if self.last_minute():
            self.finish()
        else:
            self.pile = self.luck.shuffled(self.hands[0] + self.hands[1])
            self.hands, self.known = [[], []], [[], []]

    def finish(self):
        tally = self.scores
        if tally[0] == tally[1]:
            tally = [self.luck.free_throws(seat, 3) for seat in (0, 1)]
            while tally[0] == tally[1]:
                tally = [tally[seat] + self.luck.free_throws(seat, 1) for seat in (0, 1)]
            self.shoot_out = tally
        self.winner = tally.index(max(tally))

    def winners(self):
        return [] if self.winner is None else [self.winner]

    def observation(self, seat):
        view = {
            "rules": self.rules,
            "seat": seat,
            "hand": list(self.hands[seat]),
            "pile": [
                "-" if card is None else card if self.face_up(slot) else "?"
                for slot, card in enumerate(self.pile)
            ],
            "attackCards": list(self.attack_cards),
            "attacker": self.attacker,
            "target": self.target,
            "substituted": self.substituted,
            "opponentKnown": list(self.known[1 - seat]),
            "ownKnown": list(self.known[seat]),
            "discards": list(self.discards),
            "scores": list(self.scores),
            "blockTokens": list(self.tokens),
            "shootOut": list(self.shoot_out),
        }
        return {"basketball": {key: value for key, value in view.items() if value is not None}}
