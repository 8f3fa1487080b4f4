from collections.abc import Sequence

from facedown.authoring.learning.keys import KeyMap
from facedown.authoring.learning.model import Model
from facedown.authoring.rules.options import Setup

class Practice:
    spread: float
    def __init__(
        self, model: Model, squares: object, setups: Sequence[Setup], seed: int
    ) -> None: ...
    def run(
        self, seconds: float, decisions: float, rate: float, entropy: float, guidance: float
    ) -> None: ...
    @property
    def unknown(self) -> KeyMap: ...
    @property
    def made(self) -> int: ...
    @property
    def episodes(self) -> int: ...
    @property
    def keeps_score(self) -> bool: ...
    @property
    def swings(self) -> list[float]: ...
