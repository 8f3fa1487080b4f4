"""What the deals of a trick game's match did to each side's winning chance."""

from collections.abc import Mapping
from typing import Any

from facedown.engine.chance import Chance
from facedown.engine.registry import GAMES, complete_rules
from facedown.engine.spec import GameSpec, Referee
from facedown.engine.tricks.view import TrickView
from facedown.search.bots import knowledge_of
from facedown.search.tricks.knowledge import TrickKnowledge
from facedown.search.tricks.rotations import deal_luck
from facedown.v1.game_pb2 import Observation

_PLAYOUTS = 8


def luck_of_rounds(record: Mapping[str, Any], first_cards: int | None = None) -> list[float]:
    """By side, for a game that deals `deal/ROUND` as `Round` does.

    `first_cards` is how many of its cards a seat has for a round's first move, if not all.
    """
    game = GAMES[record["game"]]
    referee = game.referee(complete_rules(game, record["rules"]), Chance(None, record["chance"]))
    rounds: list[list[float]] = []
    for seat, move in record["moves"]:
        if referee.round == len(rounds):
            order = record["chance"][f"deal/{referee.round}"]
            rounds.append(_luck_of_deal(game, referee, seat, order, first_cards))
        if (number := referee.number_of(seat, move)) is None:
            raise KeyError(move)
        referee.play(seat, number)
    return [sum(lucks) for lucks in zip(*rounds, strict=True)]


def _luck_of_deal(
    game: GameSpec, referee: Referee, mover: int, order: list[str], first_cards: int | None
) -> list[float]:
    view = _view(game, referee, mover)
    knowledge = knowledge_of(view, "expert")
    assert isinstance(knowledge, TrickKnowledge)
    size = view.position.game.tricks
    dealt = [order[start : start + size] for start in range(0, len(referee.sides) * size, size)]
    hands = [view.notation.card_set(hand) for hand in dealt]
    openings = [view.notation.card_set(hand[:first_cards]) for hand in dealt]
    # The playouts' own luck is the same in every match on this deal, so it cancels there too.
    rewards = deal_luck(view.info_set, knowledge.policy, hands, openings, referee.round, _PLAYOUTS)
    seats = [referee.sides.index(side) for side in sorted(set(referee.sides))]
    # A reward is a stretched winning chance. With two sides, both are stretched alike.
    views = {seat: _view(game, referee, seat) if len(seats) > 2 else view for seat in seats}
    return [views[seat].info_set.value_span * rewards[seat] for seat in seats]


def _view(game: GameSpec, referee: Referee, seat: int) -> TrickView:
    message = getattr(Observation(), game.id)
    referee.observe(seat, message)
    view = game.view(message)
    assert isinstance(view, TrickView)
    return view
