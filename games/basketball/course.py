"""What basketball's value network practises: both layouts, and all free-throw rates."""

from collections.abc import Iterator
from functools import partial
from random import Random

from facedown.games.basketball.options import game_for
from facedown.games.basketball.planner import NETWORK_ROWS, Planner
from facedown.games.basketball.practice import practise
from facedown.games.basketball.rules import Basketball
from facedown.search.network import Network
from facedown.search.skills import Course, CustomDrill, Drill
from facedown.v1.basketball_pb2 import BasketballRules


def _mixed_games(luck: Random) -> Iterator[tuple[Basketball, int]]:
    for columns, usual, games in ((False, True, 100), (False, False, 50), (True, False, 75)):
        rates = [0.6 if usual or luck.random() < 0.2 else luck.uniform(0.01, 0.99) for _ in "ab"]
        yield Basketball(columns, *rates), games


def _drills(
    network: Network, gradient: Network, luck: Random, rules: BasketballRules | None
) -> Iterator[Drill]:
    for game, games in _mixed_games(luck) if rules is None else [(game_for(rules), 225)]:
        yield CustomDrill(partial(practise, Planner(game, network), gradient), games)


COURSES = {"value": Course(NETWORK_ROWS, [0], _drills, 28_000, 0.002, 0.01, 0.2, earlier_rows=4600)}
