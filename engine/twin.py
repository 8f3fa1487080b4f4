"""What a game that OpenSpiel also plays offers for going between the two."""

from collections.abc import Mapping
from typing import Any, Protocol

from facedown.v1.game_pb2 import Observation


class Twin(Protocol):
    """A module in the game's folder. The game's id is also its name in OpenSpiel."""

    @property
    def ACTIONS(self) -> Mapping[str, int]:
        """OpenSpiel's number for each of our moves."""

    def check_game(self, game: Any) -> None:
        """Refuses parameters that our rules do not have."""

    def to_observation(self, state: Any, player: int) -> Observation: ...

    def check_rules(self, rules: Any) -> None:
        """Refuses our options under which OpenSpiel's search cannot play."""


class SearchedTwin(Twin, Protocol):
    """One that accepts some rules also gives that search what it needs."""

    @property
    def GUESSES(self) -> int:
        """How many states it should search: one, if it can deal all the unseen cards anew."""

    def score_range(self, view: Any) -> int:
        """How far apart the least and the most of a round's returns are."""

    def sample_state(self, view: Any, seed: int) -> Any:
        """A state that the seat cannot tell from the true one."""
