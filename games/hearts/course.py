"""What Hearts' policy practises: each way of passing, mostly under the usual options."""

from collections.abc import Iterator
from random import Random

from facedown.games.hearts.options import PASSES, Setup
from facedown.games.hearts.policy import HeartsPolicy
from facedown.search.network import Network
from facedown.search.skills import Course, Drill, TrickDrill
from facedown.v1.hearts_pb2 import HeartsRules


def _some_rules(luck: Random) -> HeartsRules:
    return HeartsRules(
        jack_of_diamonds=luck.random() < 0.2,
        queen_breaks_hearts=luck.random() < 0.9,
        points_on_first_trick=luck.random() < 0.1,
    )


def _drills(
    network: Network, _gradient: Network, luck: Random, rules: HeartsRules | None
) -> Iterator[Drill]:
    setup = Setup.of(_some_rules(luck) if rules is None else rules)
    yield TrickDrill(HeartsPolicy(setup.game_in(luck.randrange(len(PASSES))), network), 96)


COURSES = {"policy": Course(HeartsPolicy.rows(), HeartsPolicy.output_rows(), _drills, 8000)}
