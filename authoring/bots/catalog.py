"""The bots of an author's game."""

from collections.abc import Iterator
from operator import add

from facedown.authoring.bots import tuning
from facedown.authoring.bots.workers import RaceWorker, TreeWorker
from facedown.authoring.rules.policy import Guesser
from facedown.authoring.view import AuthoredView
from facedown.search.bots import LEVELS
from facedown.search.skills import Searches
from facedown.v1.bot_service_pb2 import Belief, Place

_EVENTS_AT_A_TIME = 2000

SUMMARIES = {
    "greedy": "The author's policy.",
    **{
        name: f"Plays each move on the same deals, for {n} iterations."
        for name, n in LEVELS.items()
    },
    "expert": "The strongest. Plays each move on the same deals.",
}


def greedy(view: AuthoredView) -> int:
    assert view.advice is not None
    return view.advice


def find_beliefs(
    view: AuthoredView, seed: int, guesser: Guesser | None = None
) -> Iterator[list[Belief]]:
    """Yields every millisecond or so, with none until there are enough deals."""
    beliefs: list[Belief] = []
    while +view.layout.unplaced and view.look_for_deal():
        yield beliefs
    if not view.finder.found:
        return
    sampler, step = view.sampler(seed, guesser), 1 + _EVENTS_AT_A_TIME // len(view.live)
    for _ in range(2 * tuning.BURN_IN):
        sampler.skip()
        yield beliefs
    wanted = max(tuning.EVENTS_FOR_BELIEFS // len(view.live), tuning.FEWEST_BELIEF_DEALS)
    wanted, told = min(wanted, tuning.MOST_BELIEF_DEALS), 0
    counts = {card: [0] * len(view.layout.heaps) for card in +view.layout.unplaced}
    for deals in range(step, wanted + step, step):
        more = sampler.places(step)
        counts = {card: list(map(add, counts[card], more[card])) for card in counts}
        if deals > max(1.25 * told, tuning.ROUGHEST_BELIEF_DEALS) or deals >= wanted:
            beliefs, told = _as_beliefs(view, counts, deals), deals
        yield beliefs


def _as_beliefs(view: AuthoredView, counts: dict[str, list[int]], deals: int) -> list[Belief]:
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


SEARCHES = Searches(TreeWorker, find_beliefs, RaceWorker)
