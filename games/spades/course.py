"""What Spades' policies practise: any round of a match, mostly under the usual options."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from facedown.engine.tricks.series import Standing
from facedown.games.spades.levels import network_for
from facedown.games.spades.options import Setup
from facedown.games.spades.policy import SpadesPolicy
from facedown.games.spades.tuning import pace
from facedown.search.network import Network
from facedown.search.skills import Course, Drill, TrickDrill
from facedown.v1.spades_pb2 import TRUMPS_JOKERS, TRUMPS_STANDARD, SpadesRules

# Otherwise a nil would be practised almost only on hopeless hands.
_BOLDNESS = 0.3
_ROUNDS = 192
_TABLES: dict[str, dict[str, Any]] = {
    "policy": {},
    "jokers": {"trumps": TRUMPS_JOKERS},
    "solo": {"partners": False},
    "three": {"players": 3},
    "exchange": {"nil_pass": 2},
}
_BATCHES = {"policy": 4500, "jokers": 500, "solo": 700, "three": 700, "exchange": 1500}


def _some_rules(name: str, luck: Random) -> SpadesRules:
    rules = SpadesRules(
        nil_tricks_help=luck.random() < 0.85,
        spades_must_break=luck.random() < 0.85,
        rounds=luck.choices([None, 1, 3], [15, 4, 1])[0],
        **_TABLES[name],
    )
    if name in ("solo", "exchange"):
        rules.trumps = TRUMPS_JOKERS if luck.random() < 0.2 else TRUMPS_STANDARD
    if name == "exchange":
        rules.nil_pass, rules.blind_nil = luck.choice([1, 2]), luck.random() < 0.3
    return rules


def _after_some_round(setup: Setup, luck: Random, standing: Standing) -> Standing:
    variance, rise = pace(setup.options)
    gains = [round(luck.gauss(0.9 * rise, variance**0.5)) for _ in standing.scores]
    limit = setup.options.bag_limit or 1
    bags = tuple((held + int(luck.expovariate(0.6))) % limit for held in standing.carried)
    return standing.plus(gains, bags)


def _drills(
    name: str, network: Network, _gradient: Network, luck: Random, rules: SpadesRules | None
) -> Iterator[Drill]:
    setup = Setup.of(_some_rules(name, luck) if rules is None else rules)
    standing = luck.choice(setup.walk(partial(_after_some_round, setup, luck)))
    yield TrickDrill(SpadesPolicy(setup.game_at(standing), network), _ROUNDS, boldness=_BOLDNESS)


def _course(name: str) -> Course:
    heads_end = SpadesPolicy.head_rows(exchanges=name == "exchange")
    return Course(
        SpadesPolicy.rows(),
        [row for row in SpadesPolicy.output_rows() if row < heads_end],
        partial(_drills, name),
        _BATCHES[name],
        decay=0.02,
        damping=0.02,
        grain=4,
        earlier_rows=heads_end,
        parent="" if name == "policy" else "policy",
        new_rows=range(SpadesPolicy.head_rows(exchanges=False), heads_end),
        serves=lambda rules: network_for(Setup.of(rules).options) == name,
        usual_rules=_TABLES[name],
    )


COURSES = {name: _course(name) for name in _TABLES}
