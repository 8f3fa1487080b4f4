"""An author's game as arrays of fixed length, for other people's agents. A survey lays them out."""

import zlib
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from facedown.authoring.learning.survey import Survey
from facedown.authoring.rules import limits
from facedown.authoring.rules.events import ANSWERED
from facedown.authoring.rules.options import Definition
from facedown.authoring.rules.values import encode
from facedown.authoring.view import AuthoredView
from facedown.engine.arrays import Encoding, Parts, from_seat, marks
from facedown.v1.own_pb2 import OwnRules

_FEWEST_SPARES, _NOTE_PLACES, _MOVE_PLACES = 16, 64, 256


@lru_cache(maxsize=16)
def encoding_of(definition: Definition, rules: bytes) -> Encoding:
    survey = Survey([definition.setup(OwnRules.FromString(rules))], follows_policy=False)
    # A move that was seen only once shows that there are more to come.
    spares = limits.MAX_CHOICES if 1 in survey.moves.values() else _FEWEST_SPARES
    return Encoding(sorted(survey.moves), _parts_by(survey), spares=spares)


def _parts_by(survey: Survey) -> Callable[[AuthoredView], Parts]:
    glossary, cards = survey.glossary, survey.glossary.cards
    piles = sorted({glossary.pile(name) for name in survey.piles[0]})
    moves = {move: number % _MOVE_PLACES for number, move in enumerate(sorted(survey.moves))}

    def parts(view: AuthoredView) -> Parts:
        seats, sides, layout = view.setup.seats, view.setup.side_count, view.layout
        ours = view.setup.sides[view.seat]
        known: dict[tuple[str, int, bool], list[str]] = {pile: [] for pile in piles}
        sizes, tops = dict.fromkeys(piles, 0), dict.fromkeys(piles, "")
        for heap in layout.heaps:
            stem, owner, by_side = glossary.pile(heap.name)
            if owner >= 0:
                owner = (owner - ours) % sides if by_side else (owner - view.seat) % seats
            if (pile := (stem, owner, by_side)) in known:
                known[pile] += heap.known
                sizes[pile] += heap.size
                tops[pile] = heap.known[-1] if heap.known and heap.seen_by >> view.seat & 1 else ""
        copies = sum(map(Counter, known.values()), layout.unplaced)
        last = {event.first: event.text for event in view.live if event.kind == ANSWERED}
        return {
            "seat": marks(range(seats), view.seat),
            "cards": [known[p].count(card) / (copies[card] or 1) for p in piles for card in cards],
            "tops": [tops[pile] == card for pile in piles for card in cards],
            "sizes": [size / (sum(sizes.values()) or 1) for size in sizes.values()],
            "scores": [_squashed(layout.scores[side]) for side in from_seat(ours, sides)],
            "notes": _notes(view),
            "last_moves": [
                mark
                for seat in from_seat(view.seat, seats)
                for mark in marks(
                    range(min(len(moves), _MOVE_PLACES)), moves.get(last.get(seat, ""))
                )
            ],
        }

    return parts


def _notes(view: AuthoredView) -> list[float]:
    """Each note, and the prompt, adds to a place that a hash picks."""
    places = [0.0] * _NOTE_PLACES
    for key, value in (view.layout.notes | {"": view.live[-1].prompt}).items():
        name = (
            key if isinstance(key, str) else f"{key[0]}/{(key[1] - view.seat) % view.setup.seats}"
        )
        if isinstance(value, int | float):
            text, amount = name, _squashed(value)
        else:
            text, amount = f"{name}={encode(value)}", 1
        places[zlib.crc32(text.encode()) % _NOTE_PLACES] += amount
    return places


def _squashed(number: float) -> float:
    return number / (abs(number) + 10)
