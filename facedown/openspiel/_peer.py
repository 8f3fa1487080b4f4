"""OpenSpiel's C++ ISMCTS as a tournament entrant."""

import pyspiel

from facedown.engine.oh_hell.options import top_score
from facedown.engine.oh_hell.view import OhHellView
from facedown.errors import InvalidArgumentError
from facedown.openspiel._states import MOVES, sample_state
from facedown.v1.game_pb2 import Observation

# Its own default draws a move in proportion to the visits, which plays worse than either.
_FINAL_POLICIES = {
    "visits": pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
    "value": pyspiel.ISMCTSFinalPolicyType.MAX_VALUE,
}
_EXPLORATION_PER_POINT = 0.5
_FEWEST_SIMULATIONS = 2


class Peer:
    def __init__(
        self,
        game: str,
        *,
        iterations: int = _FEWEST_SIMULATIONS,
        time_ms: int | None = None,
        exploration: float | None = None,
        final: str = "visits",
    ) -> None:
        if game != OhHellView.game:
            raise InvalidArgumentError(f"OpenSpiel's bot plays {OhHellView.game} only")
        self._iterations = iterations
        self._seconds = time_ms / 1000 if time_ms else -1.0
        self._exploration = exploration
        self._final = _FINAL_POLICIES[final]

    def choose(self, observation: Observation, seed: int) -> str:
        """The bot deals the hidden cards afresh for each simulation, so it ignores our guess."""
        view = OhHellView(observation.oh_hell)
        state = sample_state(view, seed)
        exploration = self._exploration
        if exploration is None:
            exploration = _EXPLORATION_PER_POINT * top_score(view.rules)
        try:
            return MOVES[self._search(state, seed, exploration, self._seconds)]
        except pyspiel.SpielError:
            if self._seconds < 0:
                raise
            # A busy machine can take the whole budget from it before its first simulation.
            return MOVES[self._search(state, seed, exploration, self._seconds)]

    def _search(self, state: pyspiel.State, seed: int, exploration: float, seconds: float) -> int:
        # Its clock starts inside `step`, so rebuilding the state costs it nothing.
        bot = pyspiel.ISMCTSBot(
            seed % 2**31,
            pyspiel.RandomRolloutEvaluator(1, (seed + 2**30) % 2**31),
            exploration,
            self._iterations,
            final_policy_type=self._final,
            max_wall_clock_time=seconds,
        )
        return int(bot.step(state))
