"""A trial match, for what it shows of the rules."""

from collections.abc import Callable

from facedown.authoring.rules.blame import TooLongError
from facedown.authoring.rules.events import Event
from facedown.authoring.rules.options import Setup
from facedown.authoring.rules.recording import Recording
from facedown.base.child import pulse
from facedown.engine.chance import Chance
from facedown.errors import RulesError


class TrialMatch:
    """It ends with the match, after so many moves, or at a limit of the table."""

    def __init__(
        self, setup: Setup, seed: int, choose: Callable[[Recording], str], most_moves: int
    ) -> None:
        self.log: list[Event] = []
        """Every event, those of finished rounds too."""
        self.moves = 0
        run = Recording(setup, Chance(seed), self)
        try:
            while run.scores is None and self.moves < most_moves:
                pulse()
                run.play(choose(run))
                self.moves += 1
        except RulesError as error:
            if not isinstance(error.__cause__, TooLongError):
                raise
        self.totals, self.scores = run.totals, run.scores
        run.close()

    def before_round(self) -> None:
        """With `log` and `after_round`, this makes it a `Recording`'s observer."""

    def after_round(self) -> None:
        pass
