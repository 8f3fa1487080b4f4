"""Positions of Hearts and Spades in which sense leaves no doubt, found in rule players' rounds.

Each kind is an endless, seeded stream.
"""

from itertools import count
from random import Random
from typing import NamedTuple

from google.protobuf.json_format import MessageToDict

import facedown
from facedown.engine.registry import GAMES, open_view
from facedown.engine.tricks.standard import suit_cards
from facedown.games.hearts.moon import suspect
from facedown.games.hearts.notation import SQ
from facedown.search.tricks.trick_sense import higher_cards_out, winning_cards
from tests.engine.dealing import hearts_match, play
from tests.reference.hearts import costs
from tests.reference.tricks import DECK, RANKS


class Situation(NamedTuple):
    position: dict
    right: set


class Choice:
    """A turn at which a seat may choose between cards."""

    def __init__(self, match, view):
        self.match, self.view, self.at = match, view, view.position
        self.seat, self.partner = view.seat, (view.seat + 2) % 4
        self.moves = set(view.moves.values())
        self.takers = {move for card, move in view.moves.items() if self.at.beats >> card & 1}
        self.ducks = self.moves - self.takers
        self.last = self.at.in_trick == 3
        self.tricks_left = view.hand.bit_count()

    def expect(self, right, **changes):
        seen = MessageToDict(self.view.describe().observation)[self.view.game]
        return Situation({self.view.game: seen | changes}, right)

    def points(self):
        return [seat.points for seat in self.view.describe().hearts.seats]

    def on_table(self):
        return [move[5:] for move in self.view.history[len(self.view.history) - self.at.in_trick :]]

    def clean_nils(self):
        return [seat for seat in range(4) if self.at.calls[seat] == self.at.taken[seat] == 0]

    def need(self, seat):
        contract, tricks = self.view.round_rules.progress(self.at, seat % 2)
        return contract - tricks


def by_rule(view):
    return view.moves[GAMES[view.game].greedy(view)]


def choices(match, player=by_rule):
    """Those of the match's first round."""
    while not (match.round or match.over):
        view = open_view(match.observation(match.turn))
        if view.phase == "play" and len(view.moves) > 1:
            yield Choice(match, view)
        match.play(player(view))


def rounds(game, player=by_rule):
    return (choices(facedown.new_match(game, seed=seed), player) for seed in count())


def one_a_round(plays, find):
    """So that no two are of one deal. `find` makes a situation of a choice, or None."""
    return filter(None, (next(filter(None, map(find, turns)), None) for turns in plays))


class Moon:
    """A deal that gives one seat the high cards but for a heart, and its way to take all."""

    def __init__(self, seed):
        luck, self.shooter = Random(seed), seed % 4
        hole = "H" + luck.choice("TJQKA")
        deck = sorted(DECK, key=lambda c: (c != hole) * (RANKS.index(c[1]) + luck.uniform(0, 5)))
        rest = luck.sample(deck[:39], 39)
        self.hands = [rest[:13], rest[13:26], rest[26:]]
        self.hands.insert(self.shooter, deck[39:])
        self.suits = luck.sample("CDSH", 4)

    def player(self, view):
        """The other seats play by rule, and notice nothing."""
        if view.seat != self.shooter:
            return by_rule(view)
        cards = [move[5:] for move in view.moves.values()]
        cards.sort(key=lambda card: (self.suits.index(card[0]), RANKS.index(card[1])))
        discards = view.position.in_trick and not view.position.led & view.hand
        return f"play:{min(cards, key=costs) if discards else cards[-1]}"

    def is_made(self, history=(), seat=None, bot=None):
        """After these moves, if `bot` takes that seat over."""
        match = play(hearts_match(self.hands), history)
        for _ in choices(match, lambda view: (bot if view.seat == seat else self.player)(view)):
            pass
        return sum(match.scores) > 26

    def first_chance(self):
        """The shooter has the queen and all other points, and the seat can take some for sure."""
        for choice in choices(hearts_match(self.hands), self.player):
            if choice.at.in_trick and choice.ducks and any(map(costs, choice.on_table())):
                points = choice.points()
                if sum(points) > points[self.shooter]:
                    break
                sure = any(not higher_cards_out(choice.view, c) for c in winning_cards(choice.view))
                if sum(points) > 13 and choice.at.winner == self.shooter and sure:
                    return choice
        return None


def moons_to_stop():
    """Each with the history up to a chance that the rule player missed, and its seat."""
    for moon in map(Moon, count()):
        if (chance := moon.first_chance()) and moon.is_made():
            yield moon, chance.view.history, chance.seat


def can_shed_the_queen(choice):
    """She goes to another seat for sure, and no moon is in sight."""
    if not (choice.at.in_trick and "play:SQ" in choice.ducks):
        return False
    return not suspect(choice.view)


def queens_to_shed():
    """She has at most one guard, and the others have spades to lead through it."""

    def find(choice):
        hand, spades = choice.view.hand, suit_cards("S")
        guards, out = hand & spades & ~(-1 << SQ), spades & ~(hand | choice.at.gone)
        in_danger = guards.bit_count() <= 1 and out.bit_count() >= 5
        return in_danger and can_shed_the_queen(choice) and choice.expect({"play:SQ"})

    return one_a_round(rounds("hearts"), find)


def queens_that_end_the_match(wins):
    """The taker would pass 100, with this seat far ahead of the others or out of reach of one."""

    def find(choice):
        if not (choice.last and can_shed_the_queen(choice)):
            return None
        taker, points = choice.at.winner, choice.points()
        total = 87 - sum(map(costs, choice.on_table()))
        scores = [total - points[seat] if seat == taker else 45 for seat in range(4)]
        scores[choice.seat] = 15 if wins else 72
        right = {"play:SQ"} if wins else choice.moves - {"play:SQ"}
        return choice.tricks_left > 4 and choice.expect(right, scores=scores)

    return one_a_round(rounds("hearts"), find)


def with_more_nils(view):
    """Rule players bid nil too seldom, and too safely, for one to be in danger often."""
    move = by_rule(view)
    first_nil = 0 not in view.position.calls and not view.hand >> SQ & 7
    return "bid:0" if move == "bid:1" and first_nil else move


def nils_to_cover():
    def find(choice):
        in_danger = choice.at.in_trick and choice.clean_nils() == [choice.at.winner]
        if in_danger and choice.at.winner == choice.partner and choice.takers and choice.ducks:
            return choice.expect(choice.takers)
        return None

    return one_a_round(rounds("spades", with_more_nils), find)


def nils_to_break():
    def find(choice):
        in_danger = choice.last and choice.clean_nils() == [choice.at.winner]
        if in_danger and choice.at.winner != choice.partner and choice.takers and choice.ducks:
            return choice.expect(choice.ducks)
        return None

    return one_a_round(rounds("spades", with_more_nils), find)


def aces_of_spades():
    """With the lowest of other cards, from any seat, at any score."""
    for luck in map(Random, count()):
        hand = luck.sample([card for card in DECK if card[1] in "23456"], 12)
        bids = [f"bid:{luck.randint(1, 6)}" for _ in range(luck.randrange(4))]
        seen = {"seat": len(bids), "dealer": 3, "moves": bids, "hand": [*hand, "SA"]}
        seen["scores"] = [luck.randrange(-190, 500) for _ in range(2)]
        yield Situation({"spades": seen}, {f"bid:{bid}" for bid in range(1, 14)})


def partners_sure_tricks():
    """The seat is last, may trump or throw a card away, and its side still needs tricks."""

    def find(choice):
        trumps = {move for move in choice.moves if move.startswith("play:S")}
        theirs = choice.last and choice.at.winner == choice.partner and not choice.clean_nils()
        if theirs and trumps == choice.takers != set() and choice.ducks:
            short = choice.need(choice.seat) - 1 > len(trumps)
            return short and choice.expect(choice.ducks)
        return None

    return one_a_round(rounds("spades"), find)


def tenth_bags():
    """Both contracts are made exactly or better, and the seat may take a trick or leave it."""

    def find(choice):
        made = choice.need(choice.seat) == 0 >= choice.need(choice.seat + 1)
        if not (made and choice.last and choice.takers and choice.ducks) or 0 in choice.at.calls:
            return None
        bags = [9 * (side == choice.seat % 2) for side in (0, 1)]
        return choice.at.winner != choice.partner and choice.expect(choice.ducks, bags=bags)

    return one_a_round(rounds("spades"), find)
