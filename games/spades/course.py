"""What Spades' policies practise: mostly the usual options, each at its own kind of table."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from facedown.games.spades.levels import network_for
from facedown.games.spades.options import Setup
from facedown.games.spades.policy import SpadesPolicy
from facedown.search.network import Network
from facedown.search.skills import Course, Drill, TrickDrill
from facedown.v1.spades_pb2 import TRUMPS_JOKERS, TRUMPS_STANDARD, SpadesRules

# Otherwise a nil would be practised almost only on hopeless hands.
_BOLDNESS = 0.3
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
        **_TABLES[name],
    )
    if name in ("solo", "exchange"):
        rules.trumps = TRUMPS_JOKERS if luck.random() < 0.2 else TRUMPS_STANDARD
    if name == "exchange":
        rules.nil_pass, rules.blind_nil = luck.choice([1, 2]), luck.random() < 0.3
    return rules


def _drills(
    name: str, network: Network, _gradient: Network, luck: Random, rules: SpadesRules | None
) -> Iterator[Drill]:
    setup = Setup.of(_some_rules(name, luck) if rules is None else rules)
    standing = setup.opening()
    if setup.options.blind_nil:
        # The first side leads by enough for the others to be asked.
        standing = standing._replace(scores=(100, *standing.scores[1:]))
    yield TrickDrill(SpadesPolicy(setup.game_at(standing), network), 96, boldness=_BOLDNESS)


def _course(name: str) -> Course:
    return Course(
        SpadesPolicy.rows(),
        SpadesPolicy.output_rows(),
        partial(_drills, name),
        _BATCHES[name],
        decay=0.02,
        damping=0.02,
        grain=4,
        earlier_rows=SpadesPolicy.earlier_rows(name == "exchange"),
        parent="" if name == "policy" else "policy",
        serves=lambda rules: network_for(Setup.of(rules).options) == name,
        usual_rules=_TABLES[name],
    )


COURSES = {name: _course(name) for name in _TABLES}
