"""One game, whose luck and moves all follow from a plan, and the ways to play it again."""

import inspect
from bisect import bisect_right
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from operator import attrgetter
from types import CodeType
from typing import Any

from facedown.authoring.checking import faults
from facedown.authoring.checking.players import Plan, Players
from facedown.authoring.checking.source import Line, Source, Stack
from facedown.authoring.rules.blame import TooLongError
from facedown.authoring.rules.events import ASKED, LAID, Event
from facedown.authoring.rules.options import Setup
from facedown.authoring.rules.policy import ask_policy
from facedown.authoring.rules.recording import Recording
from facedown.authoring.rules.story import tell
from facedown.engine.chance import Chance
from facedown.errors import InvalidArgumentError, RulesError

_STORY_LINES = 5


class Playthrough:
    """Unlike a match, it keeps the events of finished rounds, so a place in its log is for good."""

    def __init__(self, source: Source, setup: Setup, plan: Plan, pulse: Callable[[], None]) -> None:
        self.source, self.setup, self.plan, self.pulse = source, setup, plan, pulse
        self.seed, self.chance = plan.seed, Chance(plan.seed)
        self.log: list[Event] = []
        self.questions: dict[int, Stack] = {}
        """Where the rules waited, by the question's place in the log."""
        self.rounds: list[range] = []
        """The places of each that has finished."""
        self.open_round: int | None = None
        """The place at which it began."""
        self.is_cut = False
        """It was stopped for its length, though it had passed no limit."""
        self.error: RulesError | InvalidArgumentError | None = None
        # Made in two steps, so that it is at hand even if the rules fail at once.
        self._run = Recording.__new__(Recording, setup)  # type: ignore[call-arg]
        self._cards: set[str] = set()
        self._players = Players(plan, self._cards)
        self._answered, self._is_long = 0, False
        self._advice: list[tuple[int, str]] = []
        self._culprit: Any = setup.function

    @property
    def totals(self) -> list[float]:
        return self._run.totals

    @property
    def cause(self) -> BaseException | None:
        """What the author's code raised."""
        return (self.error.__cause__ or self.error.__context__) if self.error else None

    @property
    def limit(self) -> TooLongError | None:
        return self.cause if isinstance(self.cause, TooLongError) else None

    def play(self) -> None:
        for _ in self.steps():
            pass

    def steps(self) -> Iterator[bool]:
        """Yields True at each question."""
        run = self._run
        try:
            Recording.__init__(run, self.setup, self.chance, self)
            while run.scores is None:
                self.questions[len(self.log) - 1] = self.source.waiting_at(run.generator)
                self.pulse()
                yield True
                if self._is_long or len(self.questions) > self.plan.most_moves:
                    self.is_cut = True
                    return
                run.play(self._choose(self.log[-1].text))
        except (RulesError, InvalidArgumentError) as error:
            self.error = error

    def before_round(self) -> tuple[Any, Any] | None:
        self.pulse()
        self.open_round = len(self.log)
        self._is_long = len(self.log) > self.plan.most_events
        return None

    def after_round(self) -> None:
        assert self.open_round is not None
        self.rounds.append(range(self.open_round, len(self.log) + 1))
        self.open_round = None

    def rounds_before(self, place: int) -> range:
        """The numbers of those that had finished."""
        return range(bisect_right(self.rounds, place, key=attrgetter("stop")))

    def round_of(self, place: int) -> range | None:
        for places in self.rounds[len(self.rounds_before(place)) :][:1]:
            return places if place in places else None
        is_inside = self.open_round is not None and place >= self.open_round
        return range(self.open_round or 0, len(self.log)) if is_inside else None

    def live_before(self, end: int) -> list[int]:
        """The places that a seat's log still has by then."""
        live, start = list[int](), 0
        for number in self.rounds_before(end):
            live += range(start, self.rounds[number].start)
            start = self.rounds[number][-1]
        return [*live, *range(start, end)]

    def transcript(self) -> list[object]:
        """All that must be the same whenever this plan is played. It starts with the events."""
        return [*map(comparable, self.log), str(self.error), self._advice]

    def stopped_at(self) -> Stack:
        generator = self._run.generator if self._culprit is self.setup.function else None
        return faults.stack_of(self.source, self.cause) or self.source.waiting_at(generator)

    def fault(self, returns: Mapping[CodeType, int] | None = None) -> faults.Fault | None:
        """What was raised. Whether a limit is a fault takes more than one game to tell."""
        if self.cause is None or self.limit:
            return None
        code = inspect.unwrap(self._culprit).__code__
        last_line = Line(code.co_filename, (returns or {}).get(code, code.co_firstlineno))
        who = "The rules" if self._culprit is self.setup.function else "The policy"
        fault = faults.raised(who, self.cause, self.stopped_at() or (last_line,))
        fault.story = self.story(len(self.log))
        return fault

    def story(self, end: int) -> list[str]:
        return list(tell(self.log[:end], -1, self.setup.sides))[-_STORY_LINES:]

    def _choose(self, moves: Sequence[str]) -> str:
        for event in self.log[self._answered :]:
            if event.kind == LAID:
                self._cards.update(event.cards or ())
        self._answered = len(self.log)
        policy = self._ask_policy if self.setup.policy else None
        return self._players.choose(sorted(set(moves)), self.questions[len(self.log) - 1], policy)

    def _ask_policy(self) -> str:
        assert self.setup.policy
        self._culprit = self.setup.policy
        self._advice.append((len(self.log), ask_policy(self.setup.policy, self._run)))
        self._culprit = self.setup.function
        return self._advice[-1][1]


class Rerun(Playthrough):
    """A game again, with its moves. A round that it `skips` is given, and fills the same places."""

    def __init__(self, game: Playthrough, skips: Container[int] = ()) -> None:
        super().__init__(game.source, game.setup, game.plan, game.pulse)
        self.game, self._skips = game, skips

    def follow(self, end: int | None = None) -> int | None:
        """Plays up to that place, or to the first that differs from the game, which it returns."""
        theirs, compared = self.game.log, 0
        end = len(theirs) if end is None else end
        steps, goes_on = self.steps(), True
        while goes_on and compared < end:
            goes_on = next(steps, False)
            for place in range(compared, min(len(self.log), end)):
                ours = self.log[place]
                if ours != theirs[place] and comparable(ours) != comparable(theirs[place]):
                    return place
            compared = len(self.log)
        return compared if compared < end else None

    def before_round(self) -> tuple[Any, Any] | None:
        super().before_round()
        number, rounds = len(self.rounds), self.game.rounds
        if number >= len(rounds) or number not in self._skips:
            return None
        *events, finished = self.game.log[rounds[number].start : rounds[number].stop]
        self.log += events
        Playthrough.after_round(self)
        return finished.text  # type: ignore[no-any-return]

    def _choose(self, moves: Sequence[str]) -> str:
        return str(self.game.log[len(self.log)].text)


def comparable(event: Event) -> Event:
    """A seat is told its choices in order, however the rules list them."""
    return event._replace(text=sorted(set(event.text))) if event.kind == ASKED else event


def stack_at(game: Playthrough, place: int) -> Stack:
    """The lines that gave an event. An answer has those of its question."""
    for question in {place, place - 1} & game.questions.keys():
        return game.questions[question]
    stacks: list[Stack] = [()]

    class Log(list[Event]):
        def append(self, event: Event) -> None:
            if len(self) == place:
                stacks.append(game.source.running_at())
            super().append(event)

    rerun = Rerun(game)
    rerun.log = Log()
    rerun.follow(place + 1)
    return stacks[-1]
