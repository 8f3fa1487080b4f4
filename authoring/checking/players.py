"""How the seats of a trial game choose: aimlessly at first, and then as its plan says."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from enum import Enum, auto
from math import inf
from typing import NamedTuple

from facedown.authoring.checking.source import Stack

OPENING = 300
"""So many moves are aimless. A habit or a policy may go round in circles after that."""
LONG_MATCH = 20_000
"""The events after which a trial is stopped between rounds, unless it is known to need more."""
_NUMBER = re.compile(r"\d+")


class Manner(Enum):
    """All from `LOW_SETS` on take a move that is seldom offered, as people knock or go out."""

    RANDOM = auto()
    LOOSE_POLICY = auto()
    POLICY = auto()
    LOW_SETS = auto()
    FIRST = auto()
    HIGH_SETS = auto()
    LAST = auto()
    MODEST = auto()
    MIDDLING = auto()
    HABIT = auto()
    EAGER = auto()


class Plan(NamedTuple):
    """All the luck and the moves of one game follow from it."""

    seed: int
    legs: tuple[tuple[int, Manner], ...] = ((OPENING, Manner.RANDOM),)
    """From which move on each manner holds."""
    most_events: float = LONG_MATCH
    most_moves: float = inf

    def then(self, move: int, manner: Manner) -> "Plan":
        """The same game up to that move."""
        return self._replace(legs=(*(leg for leg in self.legs if leg[0] < move), (move, manner)))


def _by_text(move: str) -> str:
    return _NUMBER.sub(lambda number: number[0].zfill(9), move)


def _by_ending(move: str) -> str:
    return move[::-1]


class _Order(NamedTuple):
    key: Callable[[str], str]
    share: float
    """How far along that order the chosen move lies."""
    kind: int
    """Which of several kinds of move it mostly takes, as people keep to one way of drawing."""


# Always to part with the card at one end of an order is to collect a suit, or sets of a rank.
# A place in the middle makes a bid that can be met.
_ORDERS = {
    Manner.LOW_SETS: _Order(_by_ending, 1, kind=0),
    Manner.FIRST: _Order(_by_text, 0, kind=-1),
    Manner.HIGH_SETS: _Order(_by_ending, 0, kind=-1),
    Manner.LAST: _Order(_by_text, 1, kind=0),
    Manner.MODEST: _Order(_by_text, 0.2, kind=0),
    Manner.MIDDLING: _Order(_by_text, 0.5, kind=-1),
}


class Players:
    """In the opening, the seeds take turns at playing at random, by the policy, and by a habit.

    A habit prefers the same moves throughout, and so reaches corners that chance seldom does.
    """

    def __init__(self, plan: Plan, cards: Container[str]) -> None:
        self._plan, self._cards, self._moves = plan, cards, 0
        self._dice = random.Random(plan.seed)
        self._liking: dict[str, float] = {}
        self._offers: defaultdict[Stack, Counter[str]] = defaultdict(Counter)
        self._kinds: dict[str, str] = {}

    def choose(self, moves: Sequence[str], place: Stack, policy: Callable[[], str] | None) -> str:
        manners = [manner for since, manner in self._plan.legs if since <= self._moves]
        self._moves += 1
        style, dice = self._plan.seed % 3, self._dice
        if not manners:
            if style == 1 and policy:
                advice = policy()
                return advice if dice.random() < 0.7 else dice.choice(moves)
            return self._by_habit(moves) if style == 2 else dice.choice(moves)
        manner = manners[-1]
        if order := _ORDERS.get(manner):
            kinds = self._rarest_kinds(moves, place)
            moves = kinds[order.kind] if dice.random() < 0.9 else dice.choice(kinds)
            return sorted(moves, key=order.key)[round(order.share * (len(moves) - 1))]
        if manner in (Manner.HABIT, Manner.EAGER):
            moves = [move for kind in self._rarest_kinds(moves, place) for move in kind]
        if manner is Manner.HABIT:
            return self._by_habit(moves)
        is_led = manner is Manner.POLICY or (manner is Manner.LOOSE_POLICY and dice.random() < 0.95)
        return policy() if policy and is_led else dice.choice(moves)

    def _by_habit(self, moves: Sequence[str]) -> str:
        if self._dice.random() < 0.8:
            return max(moves, key=lambda move: self._liking.setdefault(move, self._dice.random()))
        return self._dice.choice(moves)

    def _rarest_kinds(self, moves: Sequence[str], place: Stack) -> list[list[str]]:
        """The moves of each kind that this line of the rules has offered least often."""
        kinds, offers = defaultdict[str, list[str]](list), self._offers[place]
        for move in moves:
            kinds[self._kind(move)].append(move)
        offers.update(kinds.keys())
        fewest = min(offers[kind] for kind in kinds)
        return [kinds[kind] for kind in kinds if offers[kind] == fewest]

    def _kind(self, move: str) -> str:
        """Its first word, unless that is a card or a number."""
        if move not in self._kinds:
            word = next(iter(move.split()), "")
            is_card = move in self._cards or word in self._cards
            self._kinds[move] = "" if is_card else _NUMBER.sub("", word)
        return self._kinds[move]
