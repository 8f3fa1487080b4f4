"""A bot as a Python function: `facedown tournament hasp examples/function_bot.py:play greedy`."""

import facedown
from facedown.v1.game_pb2 import Observation


def play(observation: Observation) -> str:
    """Leaves every call to `greedy`, and searches for its cards."""
    if facedown.describe(observation).phase == "play":
        return facedown.best_move(observation, "ismcts", iterations=1000, seed=1).move
    return facedown.best_move(observation, "greedy").move
