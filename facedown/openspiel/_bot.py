"""Our bots as a `pyspiel.Bot`."""

import pyspiel

from facedown._reading import read_message
from facedown.engine.registry import open_view
from facedown.openspiel._states import ACTIONS, check_game, to_observation
from facedown.search.bots import check_bot
from facedown.search.driver import think
from facedown.v1.bot_service_pb2 import Bot


class FacedownBot(pyspiel.Bot):  # type: ignore[misc]
    """Plays whichever seat is to move. The search gets that seat's observation and no more.

    The bot and its budget are as in `facedown.best_move`.
    """

    def __init__(
        self,
        game: pyspiel.Game,
        bot: str | None = None,
        *,
        iterations: int | None = None,
        time_ms: int | None = None,
        threads: int | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__()
        check_game(game)
        budget = {"iterations": iterations, "time_ms": time_ms, "threads": threads}
        self._bot = read_message({"name": bot, "seed": seed} | budget, Bot)
        check_bot(self._bot)

    def step(self, state: pyspiel.State) -> int:
        player = 0 if state.current_player() < 0 else state.current_player()
        return ACTIONS[think(open_view(to_observation(state, player)), self._bot).move]

    def step_with_policy(self, state: pyspiel.State) -> tuple[list[tuple[int, float]], int]:
        action = self.step(state)
        return [(action, 1.0)], action

    def restart(self) -> None:
        """There is nothing to forget: no move depends on an earlier call."""

    def restart_at(self, state: pyspiel.State) -> None:
        """See `restart`."""
