"""The dealers that a worker keeps, so that it need not replay a match for each call.

They are only a cache: any worker can serve any table, and its death loses nothing.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from cachetools import LRUCache

from facedown.errors import GameOverError, InvalidArgumentError, NotYourTurnError
from facedown.server.tables.dealer import Dealer, Setup
from facedown.server.tables.ledger import Excerpt
from facedown.v1.bot_service_pb2 import DescribeResponse

_Result = TypeVar("_Result")
_Key = tuple[str, int | None, int]
"""The table, the seat that the dealer describes it for, and which of that seat's dealers it is."""

_BYTES_KEPT = 128 << 20
# One keeps up with the match, while the other serves a page that reads it from the start.
_READERS_A_SEAT = 2


class Behind(NamedTuple):
    """In place of an answer: the worker needs an excerpt that starts earlier."""

    start: int


def _new_cache() -> LRUCache[_Key, Dealer]:
    return LRUCache(_BYTES_KEPT, lambda dealer: min(dealer.size, _BYTES_KEPT))


_cache = _new_cache()


def with_dealer(
    setup: Setup, excerpt: Excerpt, method: Callable[..., _Result], *arguments: object
) -> _Result | Behind:
    """Calls a method of a dealer that stands at the excerpt's end. One that fails is dropped."""
    key = setup.key, None, 0
    dealer = _cache.get(key)
    if dealer and dealer.needs_from < excerpt.start:
        return Behind(dealer.needs_from)
    _cache.pop(key, None)
    if not (dealer and dealer.leads_to(excerpt)):
        if excerpt.start:
            return Behind(0)
        dealer = Dealer(setup, excerpt)
    dealer.follow(excerpt)
    try:
        result = method(dealer, *arguments)
    except (InvalidArgumentError, GameOverError, NotYourTurnError):
        _cache[key] = dealer
        raise
    _cache[key] = dealer
    return result


def describe_events(
    setup: Setup, excerpt: Excerpt, seat: int, sequences: range
) -> list[DescribeResponse] | Behind:
    """With a dealer that goes only as far as the seat has read, and so knows only stored moves."""
    keys = [(setup.key, seat, number) for number in range(_READERS_A_SEAT)]
    readers = {key: reader for key in keys if (reader := _cache.get(key))}
    reached = {key: readers[key].moves if key in readers else -1 for key in keys}
    if able := [key for key, reader in readers.items() if reader.can_describe(sequences)]:
        key = max(able, key=reached.__getitem__)
        if (dealer := readers[key]).moves < excerpt.start:
            return Behind(dealer.moves)
    elif excerpt.start:
        return Behind(0)
    else:
        key = min(keys, key=reached.__getitem__)
        dealer = Dealer(setup._replace(watched=(seat,)), excerpt, sequences[0])
    _cache.pop(key, None)
    descriptions = dealer.describe(excerpt, seat, sequences)
    _cache[key] = dealer
    return descriptions
