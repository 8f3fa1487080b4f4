"""Our bots as a `pyspiel.Bot`."""

import pyspiel

from facedown.base.reading import read_message
from facedown.engine.registry import GAMES, open_view
from facedown.engine.twin import Twin
from facedown.errors import InvalidArgumentError
from facedown.search.bots import check_bot
from facedown.search.driver import think
from facedown.v1.bot_service_pb2 import Bot
from facedown.v1.game_pb2 import Observation


def _twin_of(game: pyspiel.Game) -> Twin:
    name = game.get_type().short_name
    if twin := name in GAMES and GAMES[name].twin:
        return twin()
    shared = " or ".join(known.id for known in GAMES.values() if known.twin)
    raise InvalidArgumentError(f"must be {shared}, not {name}", "game")


def to_observation(state: pyspiel.State, player: int) -> Observation:
    """What one player may see of a dealt state."""
    return _twin_of(state.get_game()).to_observation(state, player)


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
        _twin_of(game).check_game(game)
        budget = {"iterations": iterations, "time_ms": time_ms, "threads": threads}
        self._bot = read_message({"name": bot, "seed": seed} | budget, Bot)
        self._is_random = check_bot(GAMES[game.get_type().short_name], self._bot).name == "random"

    def step(self, state: pyspiel.State) -> int:
        return self.step_with_policy(state)[1]

    def step_with_policy(self, state: pyspiel.State) -> tuple[list[tuple[int, float]], int]:
        """Each legal action's share of the search, and the best action, which is not drawn."""
        player = 0 if state.current_player() < 0 else state.current_player()
        answer = think(open_view(to_observation(state, player)), self._bot)
        actions = _twin_of(state.get_game()).ACTIONS
        weights = {actions[c.move]: c.visits or self._is_random for c in answer.candidates}
        # OpenSpiel's spades allows fewer leads than ours.
        weights = {action: weights[action] for action in weights if action in state.legal_actions()}
        best = next(iter(weights))
        weights[best] = weights[best] or 1
        total = sum(weights.values())
        return [(action, weights[action] / total) for action in sorted(weights)], best

    def provides_policy(self) -> bool:
        return True

    def get_policy(self, state: pyspiel.State) -> list[tuple[int, float]]:
        return self.step_with_policy(state)[0]

    def restart(self) -> None:
        """There is nothing to forget: no move depends on an earlier call."""

    def restart_at(self, state: pyspiel.State) -> None:
        """See `restart`."""
