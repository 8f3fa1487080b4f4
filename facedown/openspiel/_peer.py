"""OpenSpiel's C++ ISMCTS as a tournament entrant.

Its resampler only moves cards between the other hands of the state that it is given, and never
touches the cards out of play. Given the true state it would know which those are; given one guess
it would trust that guess in every simulation. So it searches several guesses, and they vote.
"""

import contextlib
from collections import Counter

import pyspiel

from facedown.engine.oh_hell.options import top_score
from facedown.engine.oh_hell.view import OhHellView
from facedown.errors import InvalidArgumentError
from facedown.openspiel._states import MOVES, sample_state
from facedown.search.seeds import derive
from facedown.v1.game_pb2 import Observation

_EXPLORATION_PER_POINT = 0.3
_DEFAULT_GUESSES = 32
# A search that is much shorter than this only tries each move once.
_FEWEST_SIMULATIONS, _FEWEST_MS = 25, 0.5


class Peer:
    def __init__(
        self,
        game: str,
        *,
        iterations: int = 0,
        time_ms: int = 0,
        exploration: float | None = None,
        guesses: int = _DEFAULT_GUESSES,
    ) -> None:
        if game != OhHellView.game:
            raise InvalidArgumentError(f"OpenSpiel's bot plays {OhHellView.game} only")
        affordable = time_ms / _FEWEST_MS if time_ms else iterations / _FEWEST_SIMULATIONS
        self._guesses = max(min(guesses, int(affordable)), 1)
        self._iterations = iterations
        self._seconds = time_ms / 1000 / self._guesses
        self._exploration = exploration

    def choose(self, observation: Observation, seed: int) -> str:
        """The most visited move. The bot's own default, a draw weighted by visits, plays worse."""
        view = OhHellView(observation.oh_hell)
        exploration = self._exploration
        if exploration is None:
            exploration = _EXPLORATION_PER_POINT * top_score(view.rules)
        visits: Counter[int] = Counter()
        for guess in range(self._guesses):
            luck = derive(seed, str(guess))
            # Its clock runs only inside the search, so rebuilding a state costs it nothing.
            bot = pyspiel.ISMCTSBot(
                luck % 2**31,
                pyspiel.RandomRolloutEvaluator(1, luck >> 33),
                exploration,
                (self._iterations + guess) // self._guesses,
                max_wall_clock_time=self._seconds or -1.0,
            )
            visits.update(dict(_policy(bot, sample_state(view, luck))))
        return MOVES[max(sorted(visits), key=visits.__getitem__)]


def _policy(bot: pyspiel.ISMCTSBot, state: pyspiel.State) -> list[tuple[int, float]]:
    # It fails if a busy machine takes its whole budget before it has tried a move.
    for _ in range(9):
        with contextlib.suppress(pyspiel.SpielError):
            return list(bot.get_policy(state))
    return list(bot.get_policy(state))
