"""Oh Hell's options."""

from facedown.engine.checks import option
from facedown.games.oh_hell.rules import BID_BONUS
from facedown.v1.oh_hell_pb2 import OhHellRules

OPTIONS = {
    "players": "The number of players, 3-7.",
    "tricks": "The cards in each hand, from 1 to 51 divided by the players.",
}


def complete_rules(rules: OhHellRules) -> OhHellRules:
    players = option(rules, "players", 4, 3, 7, "rules.players")
    tricks = option(rules, "tricks", 7, 1, 51 // players, "rules.tricks")
    return OhHellRules(players=players, tricks=tricks)


def top_score(rules: OhHellRules) -> int:
    return rules.tricks + BID_BONUS
