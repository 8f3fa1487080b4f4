"""One game, whose luck and moves all follow from a seed."""

import inspect
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import CodeType
from typing import Any

from facedown.authoring.checking import faults
from facedown.authoring.checking.source import Line, Source, Stack
from facedown.authoring.rules.blame import TooLongError
from facedown.authoring.rules.events import ASKED, Event
from facedown.authoring.rules.options import Setup
from facedown.authoring.rules.policy import ask_policy
from facedown.authoring.rules.recording import Recording
from facedown.authoring.rules.story import tell
from facedown.engine.chance import Chance
from facedown.errors import RulesError

# A habit or a policy may go round in circles, and that is no fault of the rules.
_MOVES_BY_HABIT = 300
_STORY_LINES = 5


class Playthrough:
    """The seeds take turns at playing at random, by the policy, and by a habit.

    A habit prefers the same moves throughout, and so reaches corners that chance seldom does.
    """

    def __init__(self, source: Source, setup: Setup, seed: int, pulse: Callable[[], None]) -> None:
        self.source, self.setup, self.seed, self.pulse = source, setup, seed, pulse
        self.chance = Chance(seed)
        # Made in two steps, so that its log is at hand even if the rules fail at once.
        self._run = Recording.__new__(Recording, setup)  # type: ignore[call-arg]
        self._dice = random.Random(seed)
        self._liking: dict[str, float] = {}
        self._advice: list[tuple[int, str]] = []
        self._error: RulesError | None = None
        self._culprit: Any = setup.function
        self.questions: dict[int, Stack] = {}
        """Where the rules waited, by the question's place in the log."""

    @property
    def log(self) -> list[Event]:
        return self._run.log or []

    def play(self) -> None:
        for _ in self.steps():
            pass

    def steps(self) -> Iterator[bool]:
        """Yields True at each question."""
        run = self._run
        try:
            Recording.__init__(run, self.setup, self.chance)
            while run.scores is None:
                self.questions[len(run.log) - 1] = self.source.waiting_at(run.generator)
                self.pulse()
                yield True
                run.play(self._choose(run.log[-1].text))
        except RulesError as error:
            self._error = error

    def transcript(self) -> list[object]:
        """All that must be the same whenever this seed is played. It starts with the events."""
        events = [e._replace(text=sorted(set(e.text))) if e.kind == ASKED else e for e in self.log]
        return [*events, str(self._error), self._advice]

    def fault(self, returns: Mapping[CodeType, int] | None = None) -> faults.Fault | None:
        if self._error is None or (cause := self._error.__cause__) is None:
            return None
        is_rules = self._culprit is self.setup.function
        generator = self._run.generator if is_rules else None
        stack = faults.stack_of(self.source, cause) or self.source.waiting_at(generator)
        code = inspect.unwrap(self._culprit).__code__
        stack = stack or (Line(code.co_filename, (returns or {}).get(code, code.co_firstlineno)),)
        if isinstance(cause, TooLongError):
            late = [at for event, at in self.questions.items() if event > len(self.log) // 2]
            problem = f"The game never ends, or is past a limit: {cause}"
            return faults.endless(problem, [*dict.fromkeys(late), stack])
        fault = faults.raised("The rules" if is_rules else "The policy", cause, stack)
        fault.story = self.story(len(self.log))
        return fault

    def story(self, end: int) -> list[str]:
        return list(tell(self.log[:end], -1, self.setup.sides))[-_STORY_LINES:]

    def _choose(self, moves: Sequence[str]) -> str:
        moves = sorted(set(moves))
        style = self.seed % 3 if len(self.questions) < _MOVES_BY_HABIT else 0
        if style == 1 and self.setup.policy:
            self._culprit = self.setup.policy
            self._advice.append((len(self.log), ask_policy(self.setup.policy, self._run)))
            self._culprit = self.setup.function
            if self._dice.random() < 0.7:
                return self._advice[-1][1]
        if style == 2 and self._dice.random() < 0.8:
            return max(moves, key=lambda move: self._liking.setdefault(move, self._dice.random()))
        return self._dice.choice(moves)
