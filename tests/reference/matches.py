"""Whole matches of the plain games, dealt from a stream of luck as the record format names it."""

from itertools import count

from tests.reference import basketball, hasp, hearts, oh_hell, spades, tricks


def hands_from(order, players, size):
    return [order[seat * size : (seat + 1) * size] for seat in range(players)]


def hasp_rounds(rules, chance):
    players, scores = rules.get("players", 4), None
    first_dealer = chance.pick("dealer", players)
    for number in count():
        order = chance.shuffle(f"deal/{number}", sorted(hasp.deck(players)))
        turned_up = order[7 * players] if players < 4 else None
        dealer = (first_dealer + number) % players
        state = hasp.Hasp(rules, dealer, hands_from(order, players, 7), turned_up, scores)
        yield state
        scores = state.scores


def oh_hell_rounds(rules, chance):
    players, scores = rules.get("players", 4), None
    first_dealer = chance.pick("dealer", players)
    for number, size in enumerate(oh_hell.hand_sizes(rules)):
        event = f"deal/{number}" if "schedule" in rules else "deal"
        order = chance.shuffle(event, sorted(tricks.DECK))
        turned_up = None if rules.get("noTrumps") or players * size == 52 else order[players * size]
        dealer, hands = (first_dealer + number) % players, hands_from(order, players, size)
        state = oh_hell.OhHell(rules, dealer, hands, turned_up, number, scores)
        yield state
        scores = state.scores


def all_dealt(rules, deck, chance, number):
    players = rules.get("players", 4)
    return hands_from(chance.shuffle(f"deal/{number}", sorted(deck)), players, len(deck) // players)


def hearts_rounds(rules, chance):
    scores = None
    for number in count():
        hands = all_dealt(rules, hearts.deck(rules), chance, number)
        state = hearts.Hearts(rules, hands, number, scores)
        yield state
        scores = state.scores


def spades_rounds(rules, chance):
    players = rules.get("players", 4)
    first_dealer, scores, bags = chance.pick("dealer", players), None, None
    for number in count():
        dealer = (first_dealer + number) % players
        hands = all_dealt(rules, spades.deck(rules), chance, number)
        state = spades.Spades(rules, dealer, hands, number, scores, bags)
        yield state
        scores, bags = state.scores, state.bags


class CourtLuck:
    def __init__(self, rules, chance):
        self.chance = chance
        self.rates = rules.get("freeThrow", [0.6, 0.6])
        self.shoot_out_turns = [count(), count()]
        self.state = None

    def coin(self):
        return self.chance.pick("tip-off", 2)

    def shuffled(self, cards):
        return self.chance.shuffle("last-minute", sorted(cards))

    def free_throws(self, seat, tries):
        event = f"throws/{len(self.state.discards)}"
        if not any(self.state.pile):
            event = f"shoot-out/{next(self.shoot_out_turns[seat])}/{seat}"
        return self.chance.successes(event, tries, self.rates[seat]) if tries else 0


def new_court(rules, hands, pile, chance):
    luck = CourtLuck(rules, chance)
    luck.state = basketball.Basketball(rules, hands, pile, luck)
    return luck.state


def basketball_rounds(rules, chance):
    order = chance.shuffle("deal", sorted(basketball.DECK))
    yield new_court(rules, hands_from(order, 2, 3), order[6:], chance)


ROUNDS = {
    "hasp": hasp_rounds,
    "basketball": basketball_rounds,
    "oh_hell": oh_hell_rounds,
    "hearts": hearts_rounds,
    "spades": spades_rounds,
}


class PlainMatch:
    """`state` is the round on the table, and `previous` the one before it."""

    def __init__(self, game, rules, chance):
        self._rounds = ROUNDS[game](rules, chance)
        self.previous, self.state = None, next(self._rounds)

    def play(self, seat, move):
        self.state.play(seat, move)
        if not self.state.movers() and not self.state.winners():
            self.previous, self.state = self.state, next(self._rounds)
