import numpy as np
from numpy.typing import NDArray

from facedown.search.network import Network

_Floats = NDArray[np.float32]

class Adam:
    def __init__(
        self,
        weights: _Floats,
        mean: _Floats,
        square: _Floats,
        uses: _Floats,
        gradients: list[Network],
    ) -> None: ...
    def step(self, first: int, end: int, rate: float, decay: float, epsilon: float) -> None: ...
