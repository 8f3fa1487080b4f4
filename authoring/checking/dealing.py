"""Tries a bot in the positions of a game: whether it finds a deal, and whether its search fails."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from facedown.authoring.checking import faults
from facedown.authoring.checking.faults import Fault
from facedown.authoring.checking.playthrough import Playthrough, stack_at
from facedown.authoring.checking.source import Stack
from facedown.authoring.rules.events import write_log
from facedown.authoring.rules.policy import read_features
from facedown.authoring.view import AuthoredView
from facedown.engine.registry import open_view
from facedown.errors import InvalidArgumentError, RulesError
from facedown.search.driver import think
from facedown.search.weights import UNTRAINED
from facedown.v1.bot_service_pb2 import Bot
from facedown.v1.game_pb2 import Observation
from facedown.v1.own_pb2 import OwnObservation

_EFFORT = 200_000
"""About what a finder gets through in a bot's usual time. Counted, so all machines agree."""
_ITERATIONS = 8


class Tally(NamedTuple):
    positions: int
    misses: list[Stack]
    """For each position without a deal, the lines that gave what no deal could explain."""


def ask_a_bot(game: Playthrough, positions: int, searches: bool) -> Tally | Fault:
    choices = [event for event in game.questions if len(set(game.log[event].text)) > 1]
    # Evenly through the game, and at other moments in the next.
    shares = [(number + (game.seed * 0.618 + 0.5) % 1) / positions for number in range(positions)]
    events = sorted({choices[int(len(choices) * share)] for share in shares if choices})
    misses = []
    for event in events:
        seat, live = game.log[event].first, game.live_before(event + 1)
        seen = OwnObservation(rules=game.setup.rules, seat=seat)
        write_log([game.log[place] for place in live], seat, seen)
        try:
            view = cast(AuthoredView, open_view(Observation(own=seen)))
            if describe := view.setup.features:
                read_features(describe, view)
            while view.look_for_deal() and view.finder.effort < _EFFORT:
                game.pulse()
            if not view.finder.found:
                misses.append(stack_at(game, live[min(view.finder.line, len(live) - 1)]))
            elif searches and event == events[game.seed % len(events)]:
                # The rules are checked before they are trained on, and after each edit.
                think(view, Bot(iterations=_ITERATIONS, seed=game.seed % 2**32), weights=UNTRAINED)
        except InvalidArgumentError:
            misses.append(game.questions[event])
        except RulesError as error:
            cause = error.__cause__ or error
            stack = faults.stack_of(game.source, cause)
            return faults.raised("In a bot's search, the game", cause, stack)
    return Tally(len(events), misses)


def notes(tallies: Sequence[Tally]) -> Iterator[Fault]:
    if misses := [stack[-1:] for tally in tallies for stack in tally.misses]:
        positions = sum(tally.positions for tally in tallies)
        yield Fault(
            f"In {len(misses)} of {positions} positions, a bot found no deal that fits what its "
            "seat saw, with the effort of a usual move. It then moves without a search: by the "
            "policy, or by lot if there is none",
            [(line, "no deal got past this") for line in max(misses, key=misses.count)],
            "It helps to play each hand with table.round, to show the cards that a text or a "
            "score is worked out from, with pile.show(), and to name cards in texts as they are "
            "named in the piles.",
        )
