"""What the face-down cards and the free throws of a match did to each side's winning chance."""

from collections.abc import Mapping
from typing import Any

from facedown.base.reading import read_message
from facedown.engine.chance import Chance
from facedown.games.basketball.fortune import attack_luck, shoot_out_chance
from facedown.games.basketball.options import game_for
from facedown.games.basketball.planner import Planner
from facedown.games.basketball.referee import BasketballReferee
from facedown.search.weights import SHIPPED
from facedown.v1.basketball_pb2 import BasketballRules


def luck(record: Mapping[str, Any]) -> list[float]:
    """The first deal is left out: both lineups of a tournament get it, so it cancels."""
    rules = read_message(record["rules"], BasketballRules)
    planner = Planner(game_for(rules), SHIPPED.load("basketball", "value"))
    referee = BasketballReferee(rules, Chance(None, record["chance"]))
    total = 0.0
    for seat, name in record["moves"]:
        position, move = referee._position, referee.legal_moves(seat)[name]
        if position.phase != "open":
            made = record["chance"].get(f"throws/{position.done}", 0)
            total += attack_luck(planner, position, move, made)
        referee.play(seat, move)
    if len(set(referee.scores())) == 1 and (winners := referee.winners()):
        total += (winners == [0]) - shoot_out_chance(planner)
    return [total, -total]
