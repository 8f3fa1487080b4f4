"""Short runs of training in this process, counted in decisions so that they repeat."""

import math
from functools import cache

from facedown.engine.loading import load_file
from facedown.engine.registry import GAMES, complete_rules
from facedown.training.authored import lessons, tuning
from facedown.training.authored.lessons import Leg
from tests.support import REPOSITORY

LEARNED = REPOSITORY / "tests/own/learned_games.py"
FILES = {file.stem: file for file in sorted(REPOSITORY.glob("examples/games/*.py"))}
FILES |= dict.fromkeys(["kuhn", "leduc", "barony", "climbing"], LEARNED)
FILES |= dict.fromkeys(
    ["fireworks", "coup", "cheat", "passing", "long_fish", "sealed_bids", "old_maid"],
    LEARNED.with_name("large_games.py"),
)
_LEGS = 12


def practised(game, decisions, imitates=False):
    """The model. A game that is not in `FILES` must be registered."""
    if game in FILES:
        load_file(FILES[game])
    return _practised(game, GAMES[game].edition, decisions, imitates, tuning.LONGEST_MATCH)


@cache
def _practised(name, _edition, decisions, imitates, _rounds):
    game = GAMES[name]
    rules = [complete_rules(game, {})]
    pupil, legs = lessons.enrol(game, rules, 0, None), min(decisions, _LEGS)
    for number in range(legs):
        rate = tuning.RATE * min(2 - 2 * number / legs, 1) * bool(number)
        leg = Leg(number, math.inf, decisions / legs, rate, tuning.ENTROPY, imitates)
        pupil.merge([lessons.practise(game, rules, pupil, leg)], number / legs)
    return pupil.model()


def save(model, folder):
    file = folder / model.header.game / "bot.weights"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(model.to_bytes())
    return file
