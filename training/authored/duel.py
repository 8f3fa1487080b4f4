"""Two players on paired deals, in whole matches as users play them."""

import math
import time
from collections.abc import Callable, Iterable
from typing import Any

from facedown.authoring.declaring import AuthoredGame
from facedown.base.child import pulse
from facedown.engine.match import new_match
from facedown.engine.turns import turns
from facedown.training.authored.gauge import result_of
from facedown.v1.game_pb2 import Observation
from facedown.v1.own_pb2 import OwnRules

Player = Callable[[Observation], str]


def duel(
    game: AuthoredGame,
    rules: OwnRules,
    players: tuple[Player, Player],
    seeds: Iterable[int],
    seconds: float,
    grace: float = math.inf,
    clock: Callable[[], float] = time.monotonic,
) -> list[Any]:
    """Each deal's `result_of`, with the first player on the even sides and then on the odd.

    No deal begins after so many seconds, and one that takes more than the grace then is dropped.
    """
    setup, stop = game.definition.setup(rules), clock() + seconds
    results: list[Any] = []
    for seed in seeds:
        if clock() >= stop:
            break
        both = [new_match(game.id, seed=seed, rules=rules) for _ in range(2)]
        for odd, match in enumerate(both):
            for turn in turns(match):
                pulse()
                if clock() > stop + grace:
                    return results
                choose, moves = players[match.sides[turn.seat] % 2 != odd], turn.legal_moves()
                turn.play(choose(turn.observation()) if moves[1:] else moves[0])
        results.append(result_of(setup, [match.scores for match in both]))
    return results
