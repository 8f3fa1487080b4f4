"""A seat's log and its piles in plain English, for a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from facedown.authoring.rules.events import (
    ANNOUNCED,
    ANSWERED,
    LAID,
    MOVED,
    NOTED,
    ROLLED,
    SCORED,
    SHOWN,
    SHUFFLED,
    Event,
    seats_in,
)
from facedown.authoring.rules.layout import Heap
from facedown.authoring.rules.values import spelled

_MOST_KNOWN_CARDS = 8


def tell(events: Sequence[Event], seat: int, seats: int) -> Iterator[str]:
    piles: dict[int, str] = {}

    def who(other: int) -> str:
        return "you" if other == seat else f"seat {other}"

    for kind, first, second, size, cards, text, _, _ in events:
        which = _listed(cards) if cards else _count(size)
        if kind == LAID:
            piles[first] = text
        elif kind == SHUFFLED:
            yield _plain(f"{piles[first]} is shuffled")
        elif kind == MOVED:
            yield _plain(f"{which} from {piles[first]} to {piles[second]}")
        elif kind == SHOWN:
            viewers = [who(viewer) for viewer in seats_in(second)]
            to = "everyone" if len(viewers) == seats else " and ".join(viewers) or "nobody"
            yield _plain(f"{piles[first]} shows {which} to {to}")
        elif kind == ROLLED:
            yield f"A die of {first} shows {second}"
        elif kind == ANNOUNCED:
            yield _plain(text)
        elif kind == SCORED:
            yield _plain(f"Side {first} scores {text[0]}" + f" for {text[1]}" * bool(text[1]))
        elif kind == NOTED and text[1] is not None:
            yield _plain(text[0] + f" of {who(first)}" * (first >= 0) + f": {spelled(text[1])}")
        elif kind == ANSWERED:
            yield _plain(f"{who(first).capitalize()}: {text or 'a secret choice'}")


def show(heaps: Iterable[Heap], seat: int) -> Iterator[str]:
    for heap in heaps:
        if heap.seen_by >> seat & 1 and heap.size:
            yield _plain(f"{heap.name}: {_listed(heap.known)}")
        elif heap.size:
            few = 0 < len(heap.known) <= _MOST_KNOWN_CARDS
            known = f", among them {_listed(sorted(heap.known))}" if few else ""
            yield _plain(f"{heap.name}: {_count(heap.size)}{known}")


def _listed(cards: Sequence[str]) -> str:
    return (", " if any(" " in card for card in cards) else " ").join(cards)


def _count(cards: int) -> str:
    return "1 card" if cards == 1 else f"{cards} cards"


def _plain(line: str) -> str:
    """An author's text must not steer the terminal."""
    return line if line.isprintable() else "".join(c if c.isprintable() else " " for c in line)
