"""The moves that look wrong at first sight. No bot plays one unless it finds a clear gain.

A short search is noisy, and in a match that is all but decided every move has the same value.
Neither may overrule what any player sees at once.
"""

from typing import NamedTuple

from facedown.engine.game import members
from facedown.engine.tricks.view import TrickView
from facedown.search.tricks.knowledge import TrickKnowledge
from facedown.search.tricks.trick_sense import is_trump
from facedown.search.tricks.tuning import BLUNDER, THRIFT


class Leeway(NamedTuple):
    """How far a move may stray before it is doubted. The first three are in the policy's logits."""

    call: float
    """Anything but a card that is played."""
    lead: float
    follow: float
    waste: float = 1 / 6
    """The share of the deck, by cost, between a card and a much dearer one. Any trump is dearer."""


def raise_doubts(view: TrickView, knowledge: TrickKnowledge, leeway: Leeway) -> None:
    """Tells the knowledge which of the legal moves look wrong."""
    logits = dict(zip(sorted(view.moves), knowledge.logits(), strict=True))
    follows = view.phase == "play" and view.position.in_trick
    gap = leeway.follow if follows else leeway.lead if view.phase == "play" else leeway.call
    hopeless = _hopeless(knowledge, logits, gap) if view.phase == "bid" else set()
    logits = {move: logit for move, logit in logits.items() if move not in hopeless}
    natural = logits
    if follows:
        # With cards forgotten, the policy is in a position that it never practised.
        recalling_all = dict(zip(sorted(view.moves), knowledge.logits(forgets=False), strict=True))
        natural = {move: logits[move] for move in _near_the_best(recalling_all, max(gap, BLUNDER))}
    natural = _near_the_best(natural, gap)
    doubted = logits.keys() - natural.keys()
    if follows and len(natural) > 1:
        doubted |= _wasteful(view, natural, leeway.waste)
    knowledge.doubt(sum(1 << move for move in doubted), sum(1 << move for move in hopeless))


def _near_the_best(logits: dict[int, float], gap: float) -> dict[int, float]:
    least = max(logits.values()) - gap
    return {move: logit for move, logit in logits.items() if logit >= least}


def _hopeless(knowledge: TrickKnowledge, logits: dict[int, float], gap: float) -> set[int]:
    """Of the bids that would be considered, those that cannot be kept, unless none can."""
    hopeless, top = set(), None
    for bid in sorted(logits, key=logits.__getitem__, reverse=True):
        if top is not None and logits[bid] < top - gap:
            break
        if not knowledge.can_keep(bid):
            hopeless.add(bid)
        elif top is None:
            top = logits[bid]
    return set() if top is None else hopeless


def _wasteful(view: TrickView, logits: dict[int, float], waste: float) -> set[int]:
    """Cards that leave the trick with the same side as a much cheaper one, and are no better."""
    position, sides = view.position, view.series.sides
    is_ours = sides[position.winner] == sides[view.seat]
    costs = sorted(map(view.cost, members(position.game.deck)))
    price = {
        card: costs.index(view.cost(card)) / len(costs) + is_trump(view, card) for card in logits
    }
    holds = {card: is_ours or position.beats >> card & 1 for card in logits}
    return {
        card
        for card in logits
        for other in logits
        if holds[card] == holds[other]
        and price[card] - price[other] >= waste
        and logits[card] - logits[other] < THRIFT
    }
