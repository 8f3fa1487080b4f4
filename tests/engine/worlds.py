"""The true states behind an observation, as plain games: drawn by the engine, or all counted."""

from collections import Counter
from itertools import combinations, permutations

from google.protobuf.json_format import MessageToDict

from facedown.engine.chance import Chance
from facedown.games.basketball.notation import KINDS
from tests.reference import basketball, hasp, hearts, oh_hell, spades, tricks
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
        self.players = self.rules.get("players", 4)
        self.number, self.before = self.seen.get("round", 0), self.seen.get("scores")
        self.played = [[] for _ in range(self.players)]
        # Who played each card follows from the rules, whatever else they held.
        state = self.undealt()
        for move in self.seen.get("moves", []):
            verb, word = move.split(":")
            if verb == "moon":
                break
            state.hands[state.turn] = [word] if verb == "play" else ["V7", "V8", "V9"]
            self.played[state.turn] += [word] * (verb == "play")
            state.play(state.turn, move)
        gone = {self.seen.get("turnedUp"), *(card for cards in self.played for card in cards)}
        self.hidden = sorted(set(self.deck()) - gone - set(self.hand))

    @property
    def size(self):
        return len(self.deck()) // self.players

    def deck(self):
        return tricks.DECK

    def undealt(self):
        return self.dealt([["?"] * self.size] * self.players)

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
        assert list(map(len, hands)) == self.sizes()
        return self.replayed(hands)

    def sizes(self):
        """Of each seat's cards, with those that it has played."""
        return [self.size] * self.players

    def replayed(self, hands):
        state = self.dealt(hands)
        for move in self.seen.get("moves", []):
            state.play(state.movers()[0], move)
        return state

    def candidates(self):
        """Every way to fill the hands, whether or not the history allows it."""
        deals = [()]
        for seat, played in enumerate(self.played):
            own = self.hand if seat == self.seat else []
            size = self.sizes()[seat] - len(played) - len(own)
            deals = [
                (*deal, tuple(sorted([*own, *cards])))
                for deal in deals
                for cards in combinations(sorted(set(self.hidden).difference(*deal)), size)
            ]
        return deals


class HaspWorlds(TrickWorlds):
    size = 7

    def deck(self):
        return hasp.deck(self.players)

    def dealt(self, hands):
        seen = self.seen
        return hasp.Hasp(self.rules, seen["dealer"], hands, seen.get("turnedUp"), seen["scores"])


class OhHellWorlds(TrickWorlds):
    @property
    def size(self):
        return oh_hell.hand_sizes(self.rules)[self.number]

    def dealt(self, hands):
        dealer, turned_up = self.seen["dealer"], self.seen.get("turnedUp")
        return oh_hell.OhHell(self.rules, dealer, hands, turned_up, self.number, self.before)


class SpadesWorlds(TrickWorlds):
    """The seat's part of a deal still has the cards of a parcel that it has only begun."""

    def deck(self):
        return spades.deck(self.rules)

    def undealt(self):
        return self.dealt([["?"] * self.size] * self.players, {"nilPass": 0})

    def dealt(self, hands, changes=None):
        rules, dealer, bags = self.rules | (changes or {}), self.seen["dealer"], self.seen["bags"]
        return spades.Spades(rules, dealer, hands, self.number, self.before, bags)

    def calls(self):
        return [move for move in self.seen.get("moves", []) if not move.startswith("play:")]

    def givers(self):
        """The seat behind each parcel that has changed hands."""
        state = self.dealt([["?"] * self.size] * self.players)
        for move in self.calls():
            state.play(state.turn, move)
        return state.givers[: self.seen.get("parcels")]

    def sizes(self):
        sizes = super().sizes()
        for giver in self.givers():
            sizes[giver] -= self.rules["nilPass"]
            sizes[(giver + 2) % 4] += self.rules["nilPass"]
        return sizes

    def replayed(self, hands):
        """Undoes the parcels, last first. The other side's may have been any of the cards."""
        size, givers, passes = self.rules.get("nilPass"), self.givers(), []
        seen = {
            self.seat: self.seen.get("passed", []),
            self.seat ^ 2: self.seen.get("received", []),
        }
        for index, giver in reversed(list(enumerate(givers))):
            taker, earlier = hands[(giver + 2) % 4], givers[:index].count(giver)
            parcel = seen[giver][earlier * size :][:size] if giver in seen else taker[:size]
            for card in parcel:
                assert card in taker
                taker.remove(card)
            hands[giver] += parcel
            passes = parcel + passes
        passes += seen[self.seat][givers.count(self.seat) * (size or 0) :]
        state, calls = self.dealt(hands), self.calls()
        cards = self.seen.get("moves", [])[len(calls) :]
        for move in [*calls, *(f"pass:{card}" for card in passes), *cards]:
            state.play(state.turn, move)
        return state


class HeartsWorlds(TrickWorlds):
    """During the passing, the seat's part of a deal still has the cards that it has passed."""

    def deck(self):
        return hearts.deck(self.rules)

    def undealt(self):
        leader, first = self.seen.get("leader", 0), hearts.first_card(self.rules)
        hands = [[first if seat == leader else "?"] * self.size for seat in range(self.players)]
        return hearts.Hearts(self.rules | {"passing": False}, hands)

    def dealt(self, hands):
        passed, received = self.seen.get("passed", []), self.seen.get("received", [])
        offset, parcels = hearts.pass_offset(self.rules, self.number), {self.seat: passed}
        if received:
            # Any three cards of a hand may have come to it, so its first three go back.
            arrived, seats = [hand[:3] for hand in hands], range(self.players)
            arrived[self.seat], arrived[(self.seat + offset) % self.players] = received, passed
            assert all(set(cards) <= set(hand) for cards, hand in zip(arrived, hands, strict=True))
            parcels = {seat: arrived[(seat + offset) % self.players] for seat in seats}
            hands = [sorted({*hands[s], *parcels[s]} - {*arrived[s]}) for s in seats]
        state = hearts.Hearts(self.rules, hands, self.number, self.before)
        for seat, cards in parcels.items():
            for card in cards:
                state.play(seat, f"pass:{card}")
        assert state.leader == self.seen.get("leader", state.leader)
        return state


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


WORLDS = {
    "hasp": HaspWorlds,
    "basketball": CourtWorlds,
    "oh_hell": OhHellWorlds,
    "hearts": HeartsWorlds,
    "spades": SpadesWorlds,
}


def worlds_of(view):
    return WORLDS[view.game](view)


def fits(worlds, deal):
    try:
        worlds.state(deal)
    except AssertionError:
        return False
    return True
