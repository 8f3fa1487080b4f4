"""What Hearts' policies practise: any round of a match, mostly under the usual options."""

from collections.abc import Iterator
from functools import partial
from random import Random

from facedown.engine.tricks.series import Standing
from facedown.games.hearts.levels import NETWORKS
from facedown.games.hearts.options import Setup
from facedown.games.hearts.policy import HeartsPolicy
from facedown.games.hearts.rules import Hearts
from facedown.search.network import Network
from facedown.search.skills import Course, Drill, TrickDrill
from facedown.v1.hearts_pb2 import HeartsRules

_ROUNDS = 128
# The queen, and the hearts in lots as tricks bring them.
_LOTS = (13, 4, 4, 2, 1, 1, 1)


def _some_rules(players: int, luck: Random) -> HeartsRules:
    return HeartsRules(
        players=players,
        jack_of_diamonds=luck.random() < 0.2,
        queen_breaks_hearts=luck.random() < 0.9,
        points_on_first_trick=luck.random() < 0.1,
        rounds=luck.choices([None, 1, 3], [16, 3, 1])[0],
    )


def _after_some_round(luck: Random, standing: Standing) -> Standing:
    gains = [0] * len(standing.scores)
    for points in _LOTS:
        gains[luck.randrange(len(gains))] += points
    return standing.plus(gains)


def _drills(
    players: int, network: Network, _gradient: Network, luck: Random, rules: HeartsRules | None
) -> Iterator[Drill]:
    setup = Setup.of(_some_rules(players, luck) if rules is None else rules)
    standing = luck.choice(setup.walk(partial(_after_some_round, luck)))
    pass_to, rounds_after = setup.game_in(standing.round).pass_to, setup.rounds_after(standing)
    game = Hearts(setup.options, pass_to, standing.scores, rounds_after)
    yield TrickDrill(HeartsPolicy(game, network), _ROUNDS)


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
        earlier_rows=HeartsPolicy.head_rows(),
        parent="" if usual else NETWORKS[4],
        serves=lambda rules: Setup.of(rules).players == players,
        usual_rules=None if usual else {"players": players},
    )


COURSES = {name: _course(players) for players, name in NETWORKS.items()}
