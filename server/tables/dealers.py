"""The dealers that a worker keeps, so that it need not replay a match for each call.

They are only a cache: any worker can serve any table, and its death loses nothing.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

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


class _Cache:
    def __init__(self) -> None:
        self._kept: dict[_Key, tuple[Dealer, int]] = {}
        """With their sizes. The last used is last."""
        self._bytes = 0

    def get(self, key: _Key) -> Dealer | None:
        return self._kept[key][0] if key in self._kept else None

    def drop(self, key: _Key) -> None:
        self._bytes -= self._kept.pop(key, (None, 0))[1]

    def keep(self, key: _Key, dealer: Dealer) -> None:
        size = dealer.size
        while self._kept and self._bytes + size > _BYTES_KEPT:
            self.drop(next(iter(self._kept)))
        self._kept[key] = dealer, size
        self._bytes += size


_cache = _Cache()


def with_dealer(
    setup: Setup, excerpt: Excerpt, method: Callable[..., _Result], *arguments: object
) -> _Result | Behind:
    """Calls a method of a dealer that stands at the excerpt's end. One that fails is dropped."""
    key = setup.key, None, 0
    dealer = _cache.get(key)
    if dealer and dealer.needs_from < excerpt.start:
        return Behind(dealer.needs_from)
    _cache.drop(key)
    if not (dealer and dealer.leads_to(excerpt)):
        if excerpt.start:
            return Behind(0)
        dealer = Dealer(setup, excerpt)
    dealer.follow(excerpt)
    try:
        result = method(dealer, *arguments)
    except (InvalidArgumentError, GameOverError, NotYourTurnError):
        _cache.keep(key, dealer)
        raise
    _cache.keep(key, dealer)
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
    _cache.drop(key)
    descriptions = dealer.describe(excerpt, seat, sequences)
    _cache.keep(key, dealer)
    return descriptions
