"""What Hearts' policies practise: each way of passing, mostly under the usual options."""

from collections.abc import Iterator
from functools import partial
from random import Random

from facedown.games.hearts.levels import NETWORKS
from facedown.games.hearts.options import PASSES, Setup
from facedown.games.hearts.policy import HeartsPolicy
from facedown.search.network import Network
from facedown.search.skills import Course, Drill, TrickDrill
from facedown.v1.hearts_pb2 import HeartsRules


def _some_rules(players: int, luck: Random) -> HeartsRules:
    return HeartsRules(
        players=players,
        jack_of_diamonds=luck.random() < 0.2,
        queen_breaks_hearts=luck.random() < 0.9,
        points_on_first_trick=luck.random() < 0.1,
    )


def _drills(
    players: int, network: Network, _gradient: Network, luck: Random, rules: HeartsRules | None
) -> Iterator[Drill]:
    setup = Setup.of(_some_rules(players, luck) if rules is None else rules)
    game = setup.game_in(luck.randrange(len(PASSES[setup.players])))
    yield TrickDrill(HeartsPolicy(game, network), 96)


def _course(players: int) -> Course:
    usual = players == 4
    return Course(
        HeartsPolicy.rows(),
        HeartsPolicy.output_rows(),
        partial(_drills, players),
        8000 if usual else 500,
        decay=0.02,
        damping=0.02,
        grain=4,
        earlier_rows=HeartsPolicy.earlier_rows(),
        parent="" if usual else NETWORKS[4],
        serves=lambda rules: Setup.of(rules).players == players,
        usual_rules=None if usual else {"players": players},
    )


COURSES = {name: _course(players) for players, name in NETWORKS.items()}
