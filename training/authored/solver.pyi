from collections.abc import Iterable, Sequence

from facedown.authoring.learning.model import Model
from facedown.authoring.rules.options import Setup

_Entry = tuple[int, int, float, float]

def is_small(model: Model, setups: Sequence[Setup], by_standing: bool, seed: int) -> bool: ...

class Solver:
    def __init__(
        self, model: Model, entries: Iterable[_Entry], setups: Sequence[Setup], seed: int
    ) -> None: ...
    @property
    def made(self) -> int: ...
    def to_list(self) -> list[_Entry]: ...
    def run(self, seconds: float, decisions: float) -> None: ...
