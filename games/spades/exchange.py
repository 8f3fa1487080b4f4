"""What one seat has seen of the cards that a nil and its partner pass to each other."""

from collections.abc import Sequence

from facedown.engine.tricks.position import TrickPosition
from facedown.errors import InvalidArgumentError
from facedown.games.spades.notation import EXCHANGING
from facedown.games.spades.options import Setup
from facedown.v1.spades_pb2 import SpadesObservation


def by_parcel(cards: Sequence[str], size: int) -> list[str]:
    """In canonical order: the parcels as they came, and each one sorted."""
    return [cards[i] for i in sorted(range(len(cards)), key=lambda i: (i // size, cards[i]))]


class Exchange:
    """Passes are not among an observation's moves. This puts them back in their place."""

    def __init__(self, message: SpadesObservation, setup: Setup) -> None:
        self._setup, self._size = setup, setup.options.nil_pass
        self._parcels = message.parcels if message.HasField("parcels") else None
        if not self._size and (message.passed or message.received or message.parcels):
            field = "passed" if message.passed else "received" if message.received else "parcels"
            raise InvalidArgumentError("must be left out: rules.nilPass is 0", field)
        self.passed = self._read(message.passed, "passed")
        self.received = self._read(message.received, "received")
        self.set_aside = 0
        """The cards of a parcel that the seat has begun."""
        self._made = {"passed": 0, "received": 0}

    def replay(self, position: TrickPosition, seat: int) -> None:
        """From the end of the bids, as far as the seat has seen. It places the cards it knows."""
        partner, notation = seat ^ 2, self._setup.notation
        holders: dict[str, int] = {}
        made = self._made = {"passed": 0, "received": 0}
        while position.phase == EXCHANGING:
            giver = position.seat
            if giver not in (seat, partner):
                if position.parcels == self._parcels:
                    break
                position.overlook()
                continue
            field, cards = ("passed", self.passed) if giver == seat else ("received", self.received)
            parcel = cards[made[field] :][: self._size]
            if giver == partner and len(parcel) < self._size:
                break
            for card in parcel:
                place = f"{field}[{made[field]}]"
                if holders.pop(card, giver) != giver:
                    raise InvalidArgumentError(f"seat {giver ^ 2} holds {card} by then", place)
                if not position.witness(notation.cards.meanings[card]):
                    raise InvalidArgumentError(f"{card} is listed twice", place)
                made[field] += 1
            if len(parcel) < self._size:
                self.set_aside = notation.card_set(parcel)
                break
            holders |= dict.fromkeys(parcel, giver ^ 2)
        for card, holder in holders.items():
            position.place(holder, notation.card_set([card]))

    def check(self, position: TrickPosition) -> None:
        """After all the moves: nothing may be left over."""
        for field, cards in (("passed", self.passed), ("received", self.received)):
            if len(cards) > self._made[field]:
                reason = (
                    f"can list only {self._made[field]} cards by now, not {len(cards)}: after "
                    f"the bids, a nil passes {self._size} and its partner passes {self._size} back"
                )
                raise InvalidArgumentError(reason, field)
        if self._parcels not in (None, position.parcels):
            reason = f"must be {position.parcels} after these bids and passes, not {self._parcels}"
            raise InvalidArgumentError(reason, "parcels")

    def _read(self, texts: Sequence[str], field: str) -> list[str]:
        if len(texts) > 2 * self._size:
            reason = f"may list at most {2 * self._size} cards, not {len(texts)}"
            raise InvalidArgumentError(reason, field)
        cards = self._setup.notation.cards.canonical_list(texts, field)
        for index, card in enumerate(cards):
            if card not in self._setup.deck:
                raise InvalidArgumentError(f"{card} is not used with jokers", f"{field}[{index}]")
        return cards
