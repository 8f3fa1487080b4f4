"""What basketball's value network practises: both layouts, and all free-throw rates."""

from collections.abc import Iterator
from functools import partial
from random import Random

from facedown.games.basketball.planner import NETWORK_ROWS, Planner
from facedown.games.basketball.practice import practise
from facedown.games.basketball.rules import Basketball
from facedown.search.network import Network
from facedown.search.skills import Course, Drill


def _drills(network: Network, gradient: Network, luck: Random) -> Iterator[Drill]:
    for columns, usual, games in ((False, True, 100), *[(c, False, 25) for c in (0, 0, 1, 1, 1)]):
        rates = [0.6 if usual or luck.random() < 0.2 else luck.uniform(0.01, 0.99) for _ in "ab"]
        planner = Planner(Basketball(bool(columns), *rates), network)
        yield partial(practise, planner, gradient, games=games)


COURSES = {"value": Course(NETWORK_ROWS, [0], _drills, 10_000, 0.002, 0.01, 0.2)}
