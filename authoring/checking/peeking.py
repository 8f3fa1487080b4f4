"""Finds choices and prompts that give a hidden thing away.

It plays a game again with unseen cards in other places, or with another secret answer. A seat that
has seen no difference must be asked the same question. So an alarm is never false.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice, pairwise
from typing import NamedTuple

from facedown.authoring.checking.faults import Fault, with_callers
from facedown.authoring.checking.luck import CallWatch
from facedown.authoring.checking.playthrough import Playthrough, Rerun
from facedown.authoring.checking.source import Stack, makers_of_choices
from facedown.authoring.checking.tracking import Tracker
from facedown.authoring.rules.events import ASKED, LAID, Event
from facedown.engine.chance import Chance

_FEWEST_TWINS, _MOST_TWINS, _MOST_LISTED = 8, 40, 6
# A swap of two seldom shows to the seat, and a new deal of all is likeliest to change its choices.
_CARDS_TO_MOVE = (2, 2, 3, 6, 1000, 1000)
_EVERY_SEAT = -1
_MEND_PROMPT = (
    "A seat sees its prompt, so it would give the hidden thing away. Make it only from what the "
    "seat has seen. If it should see those cards, call pile.show(to=seat) first."
)
_MEND_PEEK = (
    "A seat sees its choices, so they would give the hidden thing away. Make them only from what "
    "it has seen. If it should see those cards, give their pile seen_by=seat, or call "
    "pile.show(to=seat) first. If not, offer the move anyway and settle afterwards whether it "
    "works, or let the seat pick a card by its place."
)


class Change(NamedTuple):
    """How a twin differs from the game."""

    event: int
    """A shuffle, or a question whose answer is secret."""
    places: Sequence[int] = ()
    """In the shuffled pile. Each gets the card of the one before it."""
    answer: str = ""


class Examiner:
    """What it tries follows from the game's seed alone."""

    def __init__(self, game: Playthrough) -> None:
        self._game, self.tracker = game, Tracker(game.log)
        self._dice = random.Random(game.seed)
        self.twins = 0
        self.laid_out: str | None = None
        """A pile that is not open to all, but whose first cards tell of a hidden shuffle."""

    def examine(self) -> Fault | None:
        for change in filter(None, map(self._change_before, self._questions())):
            self.twins += 1
            twin, leak = self._play(change)
            if leak is not None:
                return self._explain(*self._simplest(change, twin, leak))
            if twin.error and not twin.limit:
                # Only a watched run knows the line of a wrong `return`.
                watch = CallWatch(self._game.source)
                with watch:
                    twin, _ = self._play(change)
                return twin.fault(watch.returns)
        return None

    def _questions(self) -> Iterator[int]:
        """From each place in the code in turn, however seldom it asks."""
        by_place: defaultdict[Stack, list[int]] = defaultdict(list)
        for event, stack in self._game.questions.items():
            by_place[stack].append(event)
        places = self._dice.sample(list(by_place.values()), len(by_place))
        game, dice = self._game, self._dice
        count = min(_FEWEST_TWINS + len(places) + len(game.rounds), _MOST_TWINS)
        for events in islice(cycle(places), count):
            if chosen := game.round_of(dice.choice(events)):
                events = [event for event in events if event in chosen]
            # Early ones most: once a thing has leaked, the seat knows it.
            yield events[int(len(events) * dice.random() ** 2)]

    def _change_before(self, question: int) -> Change | None:
        log, dice = self._game.log, self._dice
        seat, live = log[question].first, self._game.live_before(question)
        secrets = [
            event
            for event in live
            if log[event].kind == ASKED and log[event].second and log[event].first != seat
        ]
        shuffles = [event for event in live if event in self.tracker.shuffles]
        for events in dice.sample([secrets, shuffles], 2):
            while events:
                event = events.pop(-1 - int(len(events) * dice.random() ** 3))
                if log[event].kind == ASKED:
                    if others := sorted(set(log[event].text) - {log[event + 1].text}):
                        return Change(event, answer=dice.choice(others))
                elif len(places := self.tracker.unseen(event, seat, question)) > 1:
                    count = min(dice.choice(_CARDS_TO_MOVE), len(places))
                    return Change(event, dice.sample(places, count))
        return None

    def _play(self, change: Change) -> tuple[Playthrough, int | None]:
        """The twin, as far as some seat takes it for the game; and the question that leaks."""
        log = self._game.log
        twin = _Twin(self._game, change)
        # All that leaves a round is seen by everyone.
        end = min((self._game.round_of(change.event) or range(len(log))).stop, len(log))
        alike, compared = (1 << twin.setup.seats) - 1, change.event
        for _ in twin.steps():
            for place in range(compared, min(len(twin.log), end)):
                ours, theirs = log[place], twin.log[place]
                if ours == theirs:
                    continue
                noticing = _seats_that_notice(ours, theirs)
                if ours.kind == ASKED and noticing != _EVERY_SEAT and alike & noticing:
                    return twin, place
                if ours[:4] == theirs[:4] and ours.kind == LAID and alike & ~ours.second:
                    self.laid_out = ours.text
                alike &= ~noticing
            compared = max(len(twin.log), compared)
            if not alike or compared >= end:
                break
        return twin, None

    def _simplest(
        self, change: Change, twin: Playthrough, leak: int
    ) -> tuple[Change, Playthrough, int]:
        for pair in pairwise([*change.places, *change.places[:1]]):
            swap = Change(change.event, pair)
            other, found = self._play(swap)
            if found is not None:
                return swap, other, found
        return change, twin, leak

    def _explain(self, change: Change, twin: Playthrough, leak: int) -> Fault:
        log, stack = self._game.log, self._game.questions[leak]
        seat, offered, other = log[leak].first, set(log[leak].text), set(twin.log[leak].text)
        cause, hidden = log[change.event], "a card"
        if change.answer:
            hidden, answer = "another seat's secret", log[change.event + 1].text
            supposing = f"seat {cause.first} had chosen {change.answer!r} in place of {answer!r}"
        elif len(change.places) == 2:
            one, two = (self.tracker.describe(change.event, at, leak) for at in change.places)
            supposing = f"{one} and {two} had changed places"
        else:
            supposing = "the cards that it has not seen lay otherwise"
        effects = [
            f"{verb} {_listed(moves)}"
            for verb, moves in (("lose", offered - other), ("gain", other - offered))
            if moves
        ]
        what, depend, advice = "choices", "depend", _MEND_PEEK
        if not effects:
            what, depend, advice = "prompt", "depends", _MEND_PROMPT
            effects = [f"be {twin.log[leak].prompt!r} in place of {log[leak].prompt!r}"]
        problem = (
            f"The {what} of seat {seat} {depend} on {hidden} that it has not seen. If {supposing}, "
            f"the game would look the same to it, but its {what} would {' and '.join(effects)}"
        )
        makers = [(line, f"goes into the {what}") for line in makers_of_choices(stack)]
        return Fault(problem, with_callers(stack) + makers, advice, self._game.story(leak))


class _Twin(Rerun):
    """Keeps to the moves of a game as closely as the change allows."""

    def __init__(self, game: Playthrough, change: Change) -> None:
        super().__init__(game, skips=game.rounds_before(change.event))
        self._change, self._dice = change, random.Random(game.seed)
        self.chance = _Redealt(self, change)
        self._stand_ins: Mapping[str, str] = {}
        if change.places:
            cards = [(game.log[change.event].cards or ())[place] for place in change.places]
            self._stand_ins = dict(zip(cards, cards[-1:] + cards[:-1], strict=True))
        elif change.answer:
            self._stand_ins = {change.answer: game.log[change.event + 1].text}

    def _choose(self, moves: Sequence[str]) -> str:
        event = len(self.log) - 1
        if event == self._change.event:
            return self._change.answer
        question, answer = self.game.log[event : event + 2]
        if answer.text in moves:
            return str(answer.text)
        if (stand_in := self._stand_ins.get(answer.text, "")) in moves:
            return stand_in
        new = sorted(set(moves) - set(question.text))
        return self._dice.choice(new or sorted(moves))


class _Redealt(Chance):
    """A seed shuffles by place, so a card that is moved keeps its new part in later shuffles."""

    def __init__(self, twin: Playthrough, change: Change) -> None:
        super().__init__(twin.seed)
        self._twin, self._change = twin, change

    def shuffle(self, event: str, cards: Sequence[str]) -> list[str]:
        order, places = super().shuffle(event, cards), self._change.places
        if places and len(self._twin.log) == self._change.event:
            for place, card in [(to, order[places[i - 1]]) for i, to in enumerate(places)]:
                order[place] = card
        return order


def _seats_that_notice(ours: Event, theirs: Event) -> int:
    if ours[:4] != theirs[:4]:
        return _EVERY_SEAT
    if ours.kind == ASKED and set(ours.text) == set(theirs.text):
        return ours.seen * (ours.prompt != theirs.prompt)
    return ours.seen


def _listed(moves: set[str]) -> str:
    more = len(moves) - _MOST_LISTED
    return ", ".join(map(repr, sorted(moves)[:_MOST_LISTED])) + f" ({more} more)" * (more > 0)
