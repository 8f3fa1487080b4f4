"""What Oh Hell's policies practise: the usual size, and one of any size for each player count.

`policy` plays with trumps and the usual scoring, and `variants` plays everything else.
"""

from collections.abc import Iterator
from functools import partial
from random import Random

from facedown.games.oh_hell.options import Setup
from facedown.games.oh_hell.policy import OhHellPolicy
from facedown.games.oh_hell.rules import OhHell
from facedown.search.network import Network
from facedown.search.skills import Course, Drill, TrickDrill
from facedown.v1.oh_hell_pb2 import SCORING_EXACT, SCORING_PENALTY, SCORING_TRICKS, OhHellRules

# Each with or without trumps, and a scoring. Those with trumps are played more.
_VARIANTS = [(True, SCORING_EXACT), (True, SCORING_PENALTY)] * 4 + [
    (False, scoring) for scoring in (SCORING_TRICKS, SCORING_EXACT, SCORING_PENALTY)
]


def _games(usual: bool, rules: OhHellRules) -> list[OhHell]:
    """The rounds under these rules that one of the two networks plays."""
    setup = Setup.of(rules)
    return [game for game in map(setup.game_in, range(setup.most_rounds)) if game.is_usual == usual]


def _game(usual: bool, players: int, tricks: int, luck: Random) -> OhHell:
    if usual:
        return OhHell(players, tricks)
    trumps, scoring = luck.choice(_VARIANTS)
    return OhHell(players, tricks, luck.random() < 0.8, trumps and players * tricks < 52, scoring)


def _drills(
    usual: bool, network: Network, _gradient: Network, luck: Random, rules: OhHellRules | None
) -> Iterator[Drill]:
    if rules is not None:
        yield TrickDrill(OhHellPolicy(luck.choice(_games(usual, rules)), network), 240)
        return
    sizes = [(players, luck.randint(1, (52 - usual) // players)) for players in range(3, 8)]
    yield TrickDrill(OhHellPolicy(_game(usual, 4, 7, luck), network), 160)
    for players, tricks in sizes:
        # A long deal costs far more to play out.
        rounds = min(20, 1 + 4000 // (players * tricks**2) // 2)
        yield TrickDrill(OhHellPolicy(_game(usual, players, tricks, luck), network), rounds)


def _course(usual: bool, batches: int) -> Course:
    return Course(
        OhHellPolicy.rows(),
        OhHellPolicy.output_rows(),
        partial(_drills, usual),
        batches,
        serves=lambda rules: bool(_games(usual, rules)),
        usual_rules=None if usual else {"scoring": "exact"},
    )


COURSES = {"policy": _course(True, 9000), "variants": _course(False, 4000)}
