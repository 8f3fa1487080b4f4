"""OpenSpiel's C++ ISMCTS as a tournament entrant.

Its resampler only moves cards between the other hands of the state that it is given, and never
touches the cards out of play. Given the true state it would know which those are; given one guess
it would trust that guess in every simulation. So where cards are out of play it searches several
guesses, and they vote.
"""

import contextlib
from collections import Counter
from typing import cast

from facedown.base.extras import require_extra
from facedown.engine.registry import GAMES, complete_rules, open_view
from facedown.engine.twin import SearchedTwin
from facedown.search.seeds import derive
from facedown.v1.game_pb2 import Observation

require_extra("pyspiel", "openspiel")
import pyspiel  # noqa: E402

_EXPLORATION_PER_POINT = 0.3
# A search that is much shorter than this only tries each move once.
_FEWEST_SIMULATIONS, _FEWEST_MS = 25, 0.5


class Peer:
    def __init__(
        self,
        game: str,
        rules: object = None,
        *,
        iterations: int = 0,
        time_ms: int = 0,
        exploration: float | None = None,
        guesses: int | None = None,
    ) -> None:
        spec = GAMES[game]
        assert spec.twin
        self._twin = cast(SearchedTwin, spec.twin())
        self._twin.check_rules(complete_rules(spec, rules))
        affordable = time_ms / _FEWEST_MS if time_ms else iterations / _FEWEST_SIMULATIONS
        self._guesses = max(min(guesses or self._twin.GUESSES, int(affordable)), 1)
        self._iterations = iterations
        self._seconds = time_ms / 1000 / self._guesses
        self._exploration = exploration

    def choose(self, observation: Observation, seed: int) -> str:
        """The most visited move. The bot's own default, a draw weighted by visits, plays worse."""
        view = open_view(observation)
        exploration = self._exploration
        if exploration is None:
            exploration = _EXPLORATION_PER_POINT * self._twin.score_range(view)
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
            visits.update(dict(_policy(bot, self._twin.sample_state(view, luck))))
        moves = {self._twin.ACTIONS[move]: move for move in view.moves.values()}
        return moves[max(sorted(visits), key=visits.__getitem__)]


def _policy(bot: pyspiel.ISMCTSBot, state: pyspiel.State) -> list[tuple[int, float]]:
    # It fails if a busy machine takes its whole budget before it has tried a move.
    for _ in range(9):
        with contextlib.suppress(pyspiel.SpielError):
            return list(bot.get_policy(state))
    return list(bot.get_policy(state))
