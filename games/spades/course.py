"""What Spades' policy practises: mostly the usual options."""

from collections.abc import Iterator
from random import Random

from facedown.games.spades.options import Setup
from facedown.games.spades.policy import SpadesPolicy
from facedown.search.network import Network
from facedown.search.skills import Course, Drill, TrickDrill
from facedown.v1.spades_pb2 import SpadesRules

# Otherwise a nil would be practised almost only on hopeless hands.
_BOLDNESS = 0.3


def _drills(
    network: Network, _gradient: Network, luck: Random, rules: SpadesRules | None
) -> Iterator[Drill]:
    if rules is None:
        rules = SpadesRules(
            nil_tricks_help=luck.random() < 0.85, spades_must_break=luck.random() < 0.85
        )
    yield TrickDrill(SpadesPolicy(Setup.of(rules).game, network), 96, boldness=_BOLDNESS)


COURSES = {"policy": Course(SpadesPolicy.rows(), SpadesPolicy.output_rows(), _drills, 4500)}
