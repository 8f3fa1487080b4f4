"""Tells rules that cannot end from rules that aimless play does not end.

A game that does not end is played on in other manners. One ending is proof that it can.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import NamedTuple

from facedown.authoring.checking import faults
from facedown.authoring.checking.faults import Fault, FaultFoundError
from facedown.authoring.checking.players import OPENING, Manner, Plan
from facedown.authoring.checking.playthrough import Playthrough
from facedown.authoring.rules.events import ASKED, BEGAN, MOVED, ROLLED, SHUFFLED

_STANDSTILL = 2000
"""So many events."""
_FAR_LONGER = 10
"""A game or a round that is so many times as long as others has gone another way than they."""
_SHORT_GAMES, _OTHER_DEALS = 30, 2
_POLICIES = (Manner.LOOSE_POLICY, Manner.POLICY)
_MEND_LONG = (
    " If people do end it, give it a policy that plays as they do. If it is only long, play each "
    "hand with table.round: the limits count a finished round as one event."
)


class Unfinished(NamedTuple):
    fault: Fault
    """If no other manner ends it."""
    limit: str
    """The one that it passed, if it was not just stopped."""
    events: int
    moves: int
    stuck: range | None
    """The last moves, if the game had come to a standstill."""
    has_policy: bool


def unfinished(game: Playthrough) -> Unfinished | None:
    if not (game.limit or game.is_cut):
        return None
    since, moves = _standstill(game), list(game.questions)
    half = (len(game.log) + (since or 0)) // 2
    late = dict.fromkeys(at for event, at in game.questions.items() if event > half)
    problem = f"The game never ends, or is past a limit: {game.limit}"
    fault = faults.endless(problem, [*late, game.stopped_at()])
    fault.story = game.story(len(game.log))
    stuck = None if since is None else range(bisect_left(moves, since), len(moves))
    limit, has_policy = str(game.limit or ""), bool(game.setup.policy)
    return Unfinished(fault, limit, len(game.log), len(moves), stuck, has_policy)


def _standstill(game: Playthrough) -> int | None:
    """The place since which there was no luck, and either no card moved or no seat had a choice.

    Or the start of a round that is out of all proportion to those before it.
    """
    log, luck, move, choice = game.log, 0, 0, 0
    for place, event in enumerate(log):
        if event.kind in (ROLLED, BEGAN) or (event.kind == SHUFFLED and event.size > 1):
            luck = place
        elif event.kind == MOVED:
            move = place
        elif event.kind == ASKED and len(set(event.text)) > 1:
            choice = place
    if len(log) - (since := max(luck, min(move, choice))) > _STANDSTILL:
        return since
    longest = max(map(len, game.rounds), default=inf)
    is_long = game.open_round is not None and len(log) - game.open_round > _FAR_LONGER * longest
    return game.open_round if is_long and game.limit else None


class Finisher:
    """Plans the games of one case. A manner that has ended one is kept for the next."""

    def __init__(self, attempt: Callable[[Plan], Unfinished | None]) -> None:
        self._attempt = attempt
        self._usual = Plan(0)
        self._can_end = False
        self.events = 0
        """In the games that did not end."""
        self.note: Fault | None = None

    def plan(self, seed: int) -> Plan:
        return self._usual._replace(seed=seed)

    def finish(self, plan: Plan, first: Unfinished) -> Plan:
        """A plan by which the game ends, or else one to check as far as it goes.

        Raises `FaultFoundError` if the rules are to blame.
        """
        self.events += first.events
        manners = [manner for manner in Manner if first.has_policy or manner not in _POLICIES]
        found = self._break_out(plan, first, manners) or self._play_on(plan, manners)
        if not found:
            return self._give_up(plan, first, manners)
        if first.limit and not self.note:
            self.note = Fault(
                f"Aimless play can pass a limit: {first.limit}",
                first.fault.lines[:1],
                "Play with a purpose ends the game, so people are unlikely to meet it.",
            )
        return found

    def _try(self, plan: Plan) -> Unfinished | None:
        outcome = self._attempt(plan)
        self.events += outcome.events if outcome else 0
        self._can_end |= outcome is None
        return outcome

    def _break_out(self, plan: Plan, first: Unfinished, manners: list[Manner]) -> Plan | None:
        """From well inside a standstill. None if there is none, or if leaving it ends nothing."""
        if first.stuck is None:
            return None
        move = first.stuck.start + len(first.stuck) // 4
        for manner in manners:
            outcome = self._try(other := plan.then(move, manner))
            if outcome is None:
                return other
            if outcome.stuck is None or outcome.stuck.start > move:
                return None
        raise FaultFoundError(_tried(first.fault, "It comes to a standstill"))

    def _play_on(self, plan: Plan, manners: list[Manner]) -> Plan | None:
        for manner in manners:
            if (other := plan.then(OPENING, manner)) != plan and not self._try(other):
                self._usual = other
                return other
        return None

    def _give_up(self, plan: Plan, first: Unfinished, manners: list[Manner]) -> Plan:
        """No manner ended this game. Other games tell whether that is bad luck."""
        seeds = range(plan.seed + 1, plan.seed + 1 + _SHORT_GAMES)
        short = first.moves // _FAR_LONGER
        if any(not self._try(Plan(s, ((0, Manner.RANDOM),), most_moves=short)) for s in seeds):
            return self._to_the_limit(plan, "Other games end soon, unlike this one")
        others = (Plan(s, ((0, manner),)) for s in seeds[:_OTHER_DEALS] for manner in manners[1:])
        if self._can_end or not all(map(self._try, others)):
            self.note = Fault(
                f"The game of seed {plan.seed} went on for {first.moves:,} moves, and no manner of "
                "play that was tried could end it. Other games did end",
                first.fault.lines[:1],
                "See that the end can be reached from every position.",
            )
            return plan._replace(most_moves=2 * OPENING)
        return self._to_the_limit(plan.then(OPENING, manners[1]), "It goes on")

    def _to_the_limit(self, plan: Plan, how: str) -> Plan:
        plan = plan._replace(most_events=inf)
        if outcome := self._try(plan):
            raise FaultFoundError(_tried(outcome.fault, how))
        self._usual = plan
        return plan


def _tried(fault: Fault, how: str) -> Fault:
    problem = f"{fault.problem}. {how}, and no manner of play that was tried could end it"
    return replace(fault, problem=problem, advice=fault.advice + _MEND_LONG)
