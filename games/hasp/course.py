"""What Hasp's policies practise: mostly the usual card values, and some others."""

from collections.abc import Iterator
from functools import partial
from random import Random

from facedown.games.hasp.critic import HaspCritic
from facedown.games.hasp.notation import FIRST_CARDS, NOTATION, strength
from facedown.games.hasp.options import Setup
from facedown.games.hasp.policy import HaspPolicy
from facedown.search.network import Network
from facedown.search.skills import Course, Drill, TrickDrill
from facedown.search.tricks.critic import Critic
from facedown.v1.hasp_pb2 import HaspRules

# Otherwise `all` and `none` would be practised almost only on hopeless hands.
_BOLDNESS = 0.4


def _other_card_values(luck: Random) -> dict[str, int]:
    """By strength, as a printed deck would have them, or card by card."""
    top, blanks = luck.choice([2, 5, 11, 20]), luck.choice([0, 0.3, 0.6])

    def value() -> int:
        return 0 if luck.random() < blanks else luck.randint(1, top)

    by_strength = {number: value() for number in range(1, 11)}
    regular = luck.random() < 0.7
    return {c: by_strength[strength(c)] if regular else value() for c in NOTATION.cards.meanings}


def _mixed_rules(players: int, luck: Random) -> Iterator[tuple[HaspRules, int]]:
    yield HaspRules(players=players), 480
    values = _other_card_values(luck)
    if sum(v for card, v in values.items() if strength(card) > 4 - players) < 10:
        values = {}
    yield HaspRules(players=players, card_values=values), 120


def _drills(
    players: int, network: Network, gradient: Network, luck: Random, rules: HaspRules | None
) -> Iterator[Drill]:
    for options, rounds in _mixed_rules(players, luck) if rules is None else [(rules, 600)]:
        policy = HaspPolicy(Setup(options).game, network)
        critic = HaspCritic(policy, gradient) if players == 4 else Critic()
        yield TrickDrill(policy, rounds, critic, FIRST_CARDS * (players == 4), _BOLDNESS)


def _course(players: int, batches: int) -> Course:
    # With fewer than four players the critic teaches no better than playouts.
    has_critic = players == 4
    return Course(
        HaspPolicy.rows(),
        HaspPolicy.output_rows() + HaspCritic.output_rows() * has_critic,
        partial(_drills, players),
        batches,
        critic_rows=HaspCritic.rows() * has_critic,
        serves=lambda rules: rules.players == players,
        usual_rules={"players": players},
    )


COURSES = {"four": _course(4, 16_000), "three": _course(3, 3500), "two": _course(2, 3500)}
