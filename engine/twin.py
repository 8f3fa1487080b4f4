"""What a game that OpenSpiel also plays offers for going between the two."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from facedown.v1.game_pb2 import Observation


class Twin(Protocol):
    """A module in the game's folder. The game's id is also its name in OpenSpiel."""

    @property
    def MOVES(self) -> Sequence[str]:
        """By OpenSpiel's action number."""

    @property
    def ACTIONS(self) -> Mapping[str, int]: ...

    def check_game(self, game: Any) -> None:
        """Refuses parameters that our rules do not have."""

    def to_observation(self, state: Any, player: int) -> Observation: ...

    def sample_state(self, view: Any, seed: int) -> Any:
        """A state that the seat cannot tell from the true one."""
