"""Basketball's certain results, against the plain rules on the attack before the last minute."""

from collections import Counter
from functools import cache
from itertools import product
from json import dumps, loads

import facedown
from facedown.search.driver import think
from facedown.v1 import bot_service_pb2 as pb
from tests.engine.playing import positions, view_of
from tests.engine.worlds import worlds_of
from tests.search.solving import after


class Throws:
    def __init__(self, made):
        self.made = made

    def free_throws(self, _seat, tries):
        return min(self.made, tries)

    def shuffled(self, cards):
        return cards


@cache
def first_attackers_chance(position):
    """In the last minute, which test_last_minute.py shows to be exact."""
    return (
        think(view_of(loads(position)), pb.Bot(iterations=1), value_forced=True).candidates[0].value
    )


def chances_after(states, block):
    """The defender's, for each card that may turn up and each count of free throws."""
    for state, made in product(states, range(4)):
        state.luck = Throws(made)
        then = after(state, block)
        yield first_attackers_chance(dumps(then.observation(then.attacker)))


def last_blocks_of_the_pile(seeds):
    for seed in seeds:
        for position in positions("basketball", {}, seed):
            seen = position["basketball"]
            if len(seen.get("discards", [])) == 29 and "target" in seen:
                for lead in (-7, -6, 2, 4, 6, 7):
                    scores = [80, 80]
                    scores[seen["seat"]] += lead
                    changes = {"scores": scores, "blockTokens": [seed % 3, seed // 3 % 3]}
                    yield {"basketball": seen | changes | {"substituted": False}}


def test_a_certain_win_is_taken_and_the_only_chance_is_kept():
    seen = Counter()
    for position in last_blocks_of_the_pile(range(9)):
        worlds = worlds_of(view_of(position))
        states = list(map(worlds.state, set(worlds.candidates())))
        chances = {b: set(chances_after(states, b)) for b in states[0].legal(worlds.seat)}
        wins = {block for block, found in chances.items() if found == {1}}
        chancy = {block for block, found in chances.items() if found != {0}}
        seen.update(wins=0 < len(wins) < len(chances), others=not wins)
        for bot in ("strong", "expert"):
            found = facedown.best_move(position, bot, iterations=2000, seed=1)
            assert found.move in (wins or chancy or chances), position
            if wins:
                assert {c.move for c in found.candidates if c.value == 1} == wins, position
        assert (found.stopped_by == pb.STOPPED_BY_PROOF) == bool(wins or not chancy), position
    assert min(seen.values()) >= 5
