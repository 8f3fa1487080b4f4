"""What Hasp's policies practise: mostly the usual card values, and some others."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random

from facedown.games.hasp.levels import POLICIES
from facedown.games.hasp.notation import FIRST_CARDS, NOTATION, strength
from facedown.games.hasp.options import Setup
from facedown.games.hasp.policy import HaspPolicy
from facedown.search.network import Network
from facedown.search.skills import Course, Drill, TrickDrill
from facedown.v1.hasp_pb2 import HaspRules

# By players: the rounds in a batch, and the share of the calls that are bold. Without those, `all`
# and `none` would be practised only on hopeless hands, and never found to pay.
_BATCHES = {4: (2400, 0.3), 3: (600, 0.6), 2: (600, 0.6)}


def _other_card_values(luck: Random) -> dict[str, int]:
    """By strength, as a printed deck would have them, or card by card."""
    top, blanks = luck.choice([2, 5, 11, 20]), luck.choice([0, 0.3, 0.6])

    def value() -> int:
        return 0 if luck.random() < blanks else luck.randint(1, top)

    by_strength = {number: value() for number in range(1, 11)}
    regular = luck.random() < 0.7
    return {c: by_strength[strength(c)] if regular else value() for c in NOTATION.cards.meanings}


def _mixed_rules(players: int, rounds: int, luck: Random) -> Iterator[tuple[HaspRules, int]]:
    yield HaspRules(players=players), rounds * 4 // 5
    values = _other_card_values(luck)
    if sum(v for card, v in values.items() if strength(card) > 4 - players) < 10:
        values = {}
    yield HaspRules(players=players, card_values=values), rounds // 5


def _drills(
    players: int, network: Network, _gradient: Network, luck: Random, rules: HaspRules | None
) -> Iterator[Drill]:
    rounds, boldness = _BATCHES[players]
    mix = _mixed_rules(players, rounds, luck) if rules is None else [(rules, rounds)]
    for options, share in mix:
        policy = POLICIES[players](Setup(options).game, network)
        yield TrickDrill(policy, share, FIRST_CARDS * (players == 4), boldness)


def _course(players: int, batches: int, grain: int) -> Course:
    return Course(
        POLICIES[players].rows(),
        POLICIES[players].output_rows(),
        partial(_drills, players),
        batches,
        grain=grain,
        serves=lambda rules: rules.players == players,
        usual_rules={"players": players},
    )


COURSES = {
    "four": replace(_course(4, 9000, 4), decay=0.04, damping=0.05, earlier_rows=HaspPolicy.rows()),
    "three": _course(3, 7000, 8),
    "two": _course(2, 7000, 8),
}
