"""One seat's checked view of Spades."""

from collections.abc import Sequence

from facedown.base.phrases import phrase
from facedown.engine.tricks.notation import SUIT_WIDTH
from facedown.engine.tricks.position import TrickPosition
from facedown.engine.tricks.view import TrickView, bid_line, joined
from facedown.errors import InvalidArgumentError
from facedown.games.spades.exchange import Exchange, by_parcel
from facedown.games.spades.notation import EXCHANGING, NIL, TRICKS
from facedown.games.spades.options import Setup
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.spades_pb2 import SpadesDescription, SpadesObservation


class SpadesView(TrickView):
    game = "spades"

    def __init__(self, message: SpadesObservation) -> None:
        self.setup = setup = Setup.of(message.rules)
        standing = setup.read(message)
        self.round_rules = game = setup.game_at(standing)
        self.exchange = Exchange(message, setup)
        super().__init__(message, setup, standing, game)
        self.partner = setup.partner(self.seat)
        self._open_info_set(game)

    def cards_held(self, seat: int) -> int:
        set_aside = self.exchange.set_aside.bit_count() if seat == self.seat else 0
        return super().cards_held(seat) - set_aside

    def is_clean_nil(self, seat: int | None) -> bool:
        position = self.position
        return seat is not None and position.calls[seat] == NIL and not position.taken[seat]

    def progress(self) -> tuple[int, int]:
        """The contract of the seat's side, and the tricks that count towards it so far."""
        return self.round_rules.progress(self.position, self.setup.sides[self.seat])

    def cost(self, move: int) -> float:
        if self.phase == "blind":
            return move
        if self.phase == "bid":
            return self.round_rules.tricks + 1 if move == NIL else move
        strength = move if self.position.trumps >> move & 1 else move % SUIT_WIDTH
        # For a nil it is the low cards that are worth keeping.
        return -strength if self.phase == "pass" and self.is_clean_nil(self.seat) else strength

    def fingerprint(self) -> str:
        # Before it has a hand, only the round tells one deal from the next.
        return super().fingerprint() + ("" if self.hand else f"/{self.standing.round}")

    def _witness(self, position: TrickPosition, move: int) -> bool:
        if position.phase == EXCHANGING or not position.witness(move):
            return False
        if position.phase == EXCHANGING:
            self.exchange.replay(position, self.seat)
        return True

    def _replay(self) -> None:
        super()._replay()
        self.exchange.check(self.position)

    def _why_not(self, move: str, phase: int, number: int) -> str:
        if phase == EXCHANGING:
            return f"{move} is secret: list only this side's cards, in passed and received"
        if self.position.phase != EXCHANGING:
            return super()._why_not(move, phase, number)
        giver = self.position.seat
        field = {self.seat: "passed", self.seat ^ 2: "received"}.get(giver, "parcels")
        return f"{move} comes before seat {giver} has passed: {field} does not have that parcel"

    def _why_not_call(self, move: str) -> str:
        options, tricks = self.setup.options, self.round_rules.tricks
        bid = int(move.partition(":")[2])
        if bid > tricks:
            return f"a hand has only {tricks} cards"
        if bid + self.position.calls[self.position.seat ^ 2] < options.minimum_contract:
            return f"partners must bid at least {options.minimum_contract} together"
        return f"partners may not bid more than {TRICKS} together"

    def _why_unused(self, name: str) -> str:
        if self.setup.has_jokers:
            return f"{name} is not used with jokers"
        return super()._why_unused(name)

    def _how_placed(self, seat: int, name: str) -> str:
        return f"{name} was passed to seat {seat}"

    def _read_hand(self, texts: Sequence[str]) -> int:
        if self.round_rules.is_blindfolded(self.position, self.seat):
            if texts:
                reason = f"must be empty: seat {self.seat} is asked for a blind nil before it looks"
                raise InvalidArgumentError(reason, "hand")
            return 0
        hand = super()._read_hand(texts)
        if kept := self.notation.names(hand & self.exchange.set_aside):
            reason = f"lists {kept[0]}, which this seat has passed and so no longer holds"
            raise InvalidArgumentError(reason, "hand")
        return hand

    def _fill(self, description: DescribeResponse) -> None:
        position, game, details = self.position, self.round_rules, description.spades
        details.spades_broken = (
            bool(position.gone & position.trumps) or not self.setup.rules.spades_must_break
        )
        for seat, (bid, taken) in enumerate(zip(position.calls, position.taken, strict=True)):
            details.seats.add(
                side=self.setup.sides[seat],
                cards_held=self.cards_held(seat),
                bid=bid if bid >= 0 else None,
                tricks=taken,
                blind=seat in position.blind,
            )
        for side, bags in enumerate(self.standing.carried):
            contract, tricks = game.progress(position, side)
            details.sides.add(contract=contract, tricks=tricks, bags=self.after.carried[side])
            if not self.to_move:
                line = game.result(position, side, bags)
                details.result.gains.append(sum(line))
                details.result.sides.add(
                    contract_points=line[0], nil_points=line[1], bags=line[2], bag_penalty=line[3]
                )
        shared = self._fill_shared(description)
        if game.is_blindfolded(position, self.seat):
            shared = [phrase("Seat {seat} has not seen its cards", seat=self.seat)]
        lines = self._summary(details) + self._fill_exchange(description) + shared
        description.text = "\n".join(lines)

    def _fill_exchange(self, description: DescribeResponse) -> list[str]:
        """Returns its lines of text."""
        seen, size = description.observation.spades, self.setup.options.nil_pass
        seen.passed.extend(by_parcel(self.exchange.passed, size))
        seen.received.extend(by_parcel(self.exchange.received, size))
        lines = [
            phrase(line, seat=self.partner, cards=" ".join(cards))
            for line, cards in (
                ("Passed to seat {seat}: {cards}", seen.passed),
                ("Received from seat {seat}: {cards}", seen.received),
            )
            if cards
        ]
        if self.position.phase == EXCHANGING:
            seen.parcels, giver = self.position.parcels, self.position.seat
            lines.append(phrase("Seat {seat} passes to seat {to}", seat=giver, to=giver ^ 2))
            if giver == self.seat:
                description.spades.cards_to_pass = size - self.exchange.set_aside.bit_count()
        return lines

    def _summary(self, details: SpadesDescription) -> list[str]:
        lines = [
            phrase(
                "Spades, round {round}, dealt by seat {dealer}. "
                "Match score {score}, playing to {target}. Bags {bags}",
                round=self.standing.round + 1,
                dealer=self.position.dealer,
                score=joined(self.after.scores),
                target=self.setup.target,
                bags=joined(self.after.carried),
            )
        ]
        lines += [
            bid_line(number, seat.bid or phrase("blind nil" if seat.blind else "nil"), seat.tricks)
            for number, seat in enumerate(details.seats)
            if seat.HasField("bid")
        ]
        if details.HasField("result"):
            gains = joined(details.result.gains)
            lines.append(phrase("The round is over and scores {gains}", gains=gains))
        elif self.phase == "play" and not details.spades_broken:
            lines.append(phrase("Spades are not broken"))
        return lines
