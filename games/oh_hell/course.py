"""What Oh Hell's policy practises: the usual deal, and one of any size for each player count."""

from collections.abc import Iterator
from random import Random

from facedown.games.oh_hell.policy import OhHellPolicy
from facedown.games.oh_hell.rules import OhHell
from facedown.search.network import Network
from facedown.search.skills import Course, Drill, TrickDrill
from facedown.v1.oh_hell_pb2 import OhHellRules


def _drills(
    network: Network, _gradient: Network, luck: Random, rules: OhHellRules | None
) -> Iterator[Drill]:
    if rules is not None:
        yield TrickDrill(OhHellPolicy(OhHell(rules.players, rules.tricks), network), 240)
        return
    sizes = [(players, luck.randint(1, 51 // players)) for players in range(3, 8)]
    yield TrickDrill(OhHellPolicy(OhHell(4, 7), network), 160)
    for players, tricks in sizes:
        # A long deal costs far more to play out.
        rounds = min(20, 1 + 4000 // (players * tricks**2) // 2)
        yield TrickDrill(OhHellPolicy(OhHell(players, tricks), network), rounds)


COURSES = {"policy": Course(OhHellPolicy.rows(), OhHellPolicy.output_rows(), _drills, 5000)}
