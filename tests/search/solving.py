"""Endings of the plain games, solved slowly in every deal that fits."""

from copy import copy
from typing import NamedTuple

from facedown.search.tricks.deals import Deals
from tests.engine.playing import steps, view_of
from tests.engine.worlds import worlds_of


def after(state, move):
    state = copy(state)
    for name, value in vars(state).items():
        if isinstance(value, list | dict):
            nested = isinstance(value, list) and value and isinstance(value[0], list)
            setattr(state, name, list(map(copy, value)) if nested else copy(value))
    state.play(state.movers()[0], move)
    return state


def minimax(state, result, friends):
    if not state.movers():
        return result(state)
    values = [minimax(after(state, move), result, friends) for move in state.legal(state.turn)]
    return (max if state.turn in friends else min)(values)


class Ending(NamedTuple):
    position: object
    seat: int
    states: list
    """One for each deal that fits."""

    def worths(self, result, friends):
        """For each move, its result in each deal, when only `friends` play for the seat."""
        return {
            move: [minimax(after(state, move), result, friends) for state in self.states]
            for move in self.states[0].legal(self.seat)
        }


def is_open(view):
    """In Hasp, no side has the round already."""
    if view.game != "hasp":
        return True
    return 2 * max(view.position.points) <= sum(view.setup.values.values())


def late_choices(game, rules, seeds, cards):
    """The views of random one-round matches in which a seat with so many cards has a choice."""
    for seed in seeds:
        for match in steps(game, rules, seed):
            if match.over or match.round:
                break
            if 1 < len(match.legal_moves(match.turn)) <= cards:
                view = view_of(match.observation(match.turn))
                if view.phase == "play" and view.hand.bit_count() == cards:
                    yield view


def endings(game, rules, seeds, cards, most_deals):
    for view in filter(is_open, late_choices(game, rules, seeds, cards)):
        if view.info_set.sampler.deals <= most_deals:
            worlds = worlds_of(view)
            deals = [tuple(map(view.notation.names, deal)) for deal in Deals(view.info_set)]
            yield Ending(view.describe().observation, view.seat, list(map(worlds.state, deals)))


def outclassed(worths):
    """The moves that another equals or beats in every deal, and beats in some."""
    return {
        move
        for move, ours in worths.items()
        for theirs in worths.values()
        if theirs != ours and all(a >= b for a, b in zip(theirs, ours, strict=True))
    }
