"""The bots of an own game."""

from collections.abc import Iterator
from operator import add
from typing import Any

from facedown.authoring.bots.playout import ask_policy
from facedown.authoring.bots.workers import RaceWorker, TreeWorker
from facedown.search.bots import LEVELS
from facedown.search.skills import Searches
from facedown.v1.bot_service_pb2 import Belief, Place

# Each deal is a replay of the log, so a long log gets fewer.
_EVENTS_FOR_BELIEFS = 400_000
_FEWEST_DEALS, _MOST_DEALS = 400, 6000
_STAGES = 40


SUMMARIES = {
    "greedy": "The author's policy.",
    **{
        name: f"Plays each move on the same deals, for {n} iterations."
        for name, n in LEVELS.items()
    },
    "expert": "The strongest. Plays each move on the same deals.",
}


def greedy(view: Any) -> int:
    run = view.sampler(0).reveal()
    try:
        return list(view.moves.values()).index(ask_policy(view.setup.policy, run))
    finally:
        run.close()


def _beliefs(view: Any, seed: int) -> Iterator[list[Belief]]:
    if not +view.layout.unplaced:
        return
    deals = min(max(_EVENTS_FOR_BELIEFS // len(view.events), _FEWEST_DEALS), _MOST_DEALS)
    sampler, step = view.sampler(seed), deals // _STAGES
    counts = {card: [0] * len(view.layout.heaps) for card in +view.layout.unplaced}
    for stage in range(1, _STAGES + 1):
        more = sampler.places(step)
        counts = {card: list(map(add, counts[card], more[card])) for card in counts}
        yield _as_beliefs(view, counts, stage * step)


def _as_beliefs(view: Any, counts: dict[str, list[int]], deals: int) -> list[Belief]:
    unplaced, heaps = +view.layout.unplaced, view.layout.heaps
    beliefs = []
    for card, copies in sorted(unplaced.items()):
        places = [
            Place(name=heap.name, chance=guessed / (copies * deals))
            for heap, count in zip(heaps, counts[card], strict=True)
            if count and (guessed := count - heap.known.count(card) * deals)
        ]
        beliefs += [Belief(card=card, places=places)] * copies
    return beliefs


SEARCHES = Searches(TreeWorker, _beliefs, RaceWorker)
