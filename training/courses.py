"""What each network practises. The options vary, so that play stays good away from the defaults."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

from facedown.engine.basketball.rules import Basketball
from facedown.engine.hasp.notation import FIRST_CARDS, NOTATION, strength
from facedown.engine.hasp.options import Setup
from facedown.engine.oh_hell.rules import OhHell
from facedown.search.basketball.planner import NETWORK_ROWS, Planner
from facedown.search.basketball.practice import practise
from facedown.search.hasp.critic import HaspCritic
from facedown.search.hasp.policy import HaspPolicy
from facedown.search.network import Network
from facedown.search.oh_hell.policy import OhHellPolicy
from facedown.search.tricks.critic import Critic
from facedown.search.tricks.practice import Practice
from facedown.v1.hasp_pb2 import HaspRules

# Otherwise `all` and `none` would be practised almost only on hopeless hands.
_BOLDNESS = 0.4


@dataclass(frozen=True)
class Course:
    rows: int
    output_rows: list[int]
    practise: Callable[[Network, Network, Random, float], None]
    """Adds one batch's gradient. The last argument is the share of the training done."""
    batches: int
    rate: float = 0.005
    decay: float = 0.01
    output_size: float = 0.35
    critic_rows: int = 0
    """They follow the others, and are dropped after training."""


def _temperature(progress: float) -> float:
    """Starts warm, to try everything, and cools to a policy that is nearly greedy."""
    return float(0.06 * (0.012 / 0.06) ** min(1.5 * progress, 1))


def _other_card_values(luck: Random) -> dict[str, int]:
    """By strength, as a printed deck would have them, or card by card."""
    top, blanks = luck.choice([2, 5, 11, 20]), luck.choice([0, 0.3, 0.6])

    def value() -> int:
        return 0 if luck.random() < blanks else luck.randint(1, top)

    by_strength = {number: value() for number in range(1, 11)}
    regular = luck.random() < 0.7
    return {c: by_strength[strength(c)] if regular else value() for c in NOTATION.cards.meanings}


def _hasp(players: int, network: Network, gradient: Network, luck: Random, progress: float) -> None:
    for rounds, usual in ((480, True), (40, False), (40, False), (40, False)):
        values = {} if usual else _other_card_values(luck)
        if sum(v for card, v in values.items() if strength(card) > 4 - players) < 10:
            values = {}
        game = Setup(HaspRules(players=players, card_values=values)).game
        policy, first_cards = HaspPolicy(game, network), FIRST_CARDS * (players == 4)
        critic = HaspCritic(policy, gradient) if players == 4 else Critic()
        practice = Practice(policy, critic, gradient, first_cards, _BOLDNESS)
        practice.run(luck.getrandbits(64), rounds, _temperature(progress))


def _oh_hell(network: Network, gradient: Network, luck: Random, progress: float) -> None:
    tables = [(4, 7, 160)]
    for players in range(3, 8):
        tricks = luck.randint(1, 51 // players)
        # A long deal costs far more to play out.
        tables.append((players, tricks, min(20, 1 + 4000 // (players * tricks**2) // 2)))
    for players, tricks, rounds in tables:
        practice = Practice(OhHellPolicy(OhHell(players, tricks), network), Critic(), gradient)
        practice.run(luck.getrandbits(64), rounds, _temperature(progress))


def _basketball(network: Network, gradient: Network, luck: Random, _progress: float) -> None:
    for columns, usual, games in ((False, True, 100), *[(c, False, 25) for c in (0, 0, 1, 1, 1)]):
        rates = [0.6 if usual or luck.random() < 0.2 else luck.uniform(0.01, 0.99) for _ in "ab"]
        planner = Planner(Basketball(bool(columns), *rates), network)
        practise(planner, gradient, luck.getrandbits(64), games)


def _hasp_course(players: int, batches: int) -> Course:
    rows, outputs, practise = HaspPolicy.rows(), HaspPolicy.output_rows(), partial(_hasp, players)
    # At a smaller table the critic teaches no better than playouts.
    if players < 4:
        return Course(rows, outputs, practise, batches)
    outputs += HaspCritic.output_rows()
    return Course(rows, outputs, practise, batches, critic_rows=HaspCritic.rows())


COURSES = {
    "hasp/four": _hasp_course(4, 16_000),
    "oh_hell/policy": Course(OhHellPolicy.rows(), OhHellPolicy.output_rows(), _oh_hell, 5000),
    "basketball/value": Course(NETWORK_ROWS, [0], _basketball, 10_000, 0.002, 0.01, 0.2),
    "hasp/three": _hasp_course(3, 3500),
    "hasp/two": _hasp_course(2, 3500),
}
