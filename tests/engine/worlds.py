"""The true states behind an observation, as plain games: drawn by the engine, or all counted."""

from collections import Counter
from itertools import combinations, permutations

from google.protobuf.json_format import MessageToDict

from facedown.engine.chance import Chance
from facedown.games.basketball.notation import KINDS
from tests.reference import basketball, hasp, oh_hell
from tests.reference.matches import new_court


class Worlds:
    """A deal is a hashable placing of the cards. `state` asserts that it fits the observation."""

    def __init__(self, view):
        self.view = view
        [self.seen] = MessageToDict(view.describe().observation).values()
        self.seat, self.rules = self.seen["seat"], self.seen["rules"]
        self.hand = self.seen.get("hand", [])


class TrickWorlds(Worlds):
    def __init__(self, view):
        super().__init__(view)
        self.players = self.rules["players"]
        self.played = [[] for _ in range(self.players)]
        # Who played each card follows from the rules, whatever else they held.
        state = self.dealt([[]] * self.players)
        for move in self.seen.get("moves", []):
            verb, word = move.split(":")
            state.hands[state.turn] = [word] if verb == "play" else ["V7", "V8", "V9"]
            self.played[state.turn] += [word] * (verb == "play")
            state.play(state.turn, move)
        gone = {self.seen.get("turnedUp"), *(card for cards in self.played for card in cards)}
        self.hidden = sorted(set(self.deck()) - gone - set(self.hand))

    def sample(self, seed, count):
        deals = self.view.info_set.sample_hands(seed, count)
        named = {deal: tuple(tuple(self.view.notation.names(h)) for h in deal) for deal in {*deals}}
        return [named[deal] for deal in deals]

    def state(self, deal, seed=0):
        held = [card for hand in deal for card in hand]
        assert len(held) == len(set(held))
        assert set(self.hand) <= set(deal[self.seat])
        assert set(held) <= {*self.hidden, *self.hand}
        hands = [[*hand, *played] for hand, played in zip(deal, self.played, strict=True)]
        assert {len(hand) for hand in hands} == {self.rules.get("tricks", 7)}
        state = self.dealt(hands)
        for move in self.seen.get("moves", []):
            state.play(state.turn, move)
        return state

    def candidates(self):
        """Every way to fill the hands, whether or not the history allows it."""
        deals = [()]
        for seat, played in enumerate(self.played):
            own = self.hand if seat == self.seat else []
            size = self.rules.get("tricks", 7) - len(played) - len(own)
            deals = [
                (*deal, tuple(sorted([*own, *cards])))
                for deal in deals
                for cards in combinations(sorted(set(self.hidden).difference(*deal)), size)
            ]
        return deals


class HaspWorlds(TrickWorlds):
    def deck(self):
        return hasp.deck(self.players)

    def dealt(self, hands):
        seen = self.seen
        return hasp.Hasp(self.rules, seen["dealer"], hands, seen.get("turnedUp"), seen["scores"])


class OhHellWorlds(TrickWorlds):
    def deck(self):
        return oh_hell.DECK

    def dealt(self, hands):
        return oh_hell.OhHell(self.rules, self.seen["dealer"], hands, self.seen["turnedUp"])


class CourtWorlds(Worlds):
    """A deal is the other hand, and the cards left in the pile."""

    def __init__(self, view):
        super().__init__(view)
        seen = self.seen
        self.attack_cards = seen.get("attackCards", [])
        self.known = seen.get("opponentKnown", [])
        self.placed = [*self.hand, *self.attack_cards, *seen.get("discards", [])]
        visible = Counter([*self.placed, *self.known, *seen["pile"]])
        self.hidden = sorted((Counter(basketball.DECK) - visible).elements())

    def sample(self, seed, count):
        first = 1 if self.attack_cards else 0
        return [
            (
                tuple(sorted(KINDS[kind] for kind in cards[first : first + len(self.hand)])),
                tuple(KINDS[kind] for _, kind in sorted(pile.items())),
            )
            for cards, pile in self.view.info_set.sample_deals(seed, count)
        ]

    def state(self, deal, seed=0):
        seen, (other, left) = self.seen, deal
        assert sorted([*other, *left, *self.placed]) == sorted(basketball.DECK)
        assert not Counter(self.known) - Counter(other)
        cards = iter(left)
        pile = [None if slot == "-" else next(cards) for slot in seen["pile"]]
        hands = [self.hand, other] if self.seat == 0 else [other, self.hand]
        state = new_court(self.rules, hands, pile, Chance(seed))
        assert state.observation(self.seat)["basketball"]["pile"] == seen["pile"]
        state.attack_cards, state.discards = list(self.attack_cards), list(seen.get("discards", []))
        state.attacker, state.target = seen.get("attacker"), seen.get("target")
        state.substituted = seen.get("substituted", False)
        state.scores, state.tokens = list(seen["scores"]), list(seen["blockTokens"])
        return state

    def candidates(self):
        deals = []
        for order in map(iter, permutations(self.hidden)):
            pile = [next(order) if s == "?" else s for s in self.seen["pile"] if s != "-"]
            deals.append((tuple(sorted([*self.known, *order])), tuple(pile)))
        return deals


def worlds_of(view):
    return {"hasp": HaspWorlds, "basketball": CourtWorlds, "oh_hell": OhHellWorlds}[view.game](view)


def fits(worlds, deal):
    try:
        worlds.state(deal)
    except AssertionError:
        return False
    return True
