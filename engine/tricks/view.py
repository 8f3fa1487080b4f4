"""Checks a trick game's observation by replaying its moves as an onlooker."""

from abc import abstractmethod
from typing import Any, ClassVar

from facedown.base.errors import InvalidArgumentError
from facedown.engine.checks import required_seat
from facedown.engine.game import members
from facedown.engine.spec import View
from facedown.engine.tricks.notation import OVER, PLAYING, Notation
from facedown.engine.tricks.position import TrickGame, TrickInfoSet, TrickPosition
from facedown.v1.tricks_pb2 import Trick

_LONGEST_LIST = 64


class TrickView(View):
    notation: ClassVar[Notation]
    info_set: TrickInfoSet

    def __init__(self, message: Any, game: TrickGame, *, turns_up: bool) -> None:
        self.seat = required_seat(message, "seat", game.seats)
        dealer = required_seat(message, "dealer", game.seats)
        for field in ("hand", "moves"):
            if len(getattr(message, field)) > _LONGEST_LIST:
                raise InvalidArgumentError("is longer than any deal allows", field)
        self.turned_up = self._read_turned_up(message.turned_up, game, turns_up)
        self.position = TrickPosition(
            game, dealer, self.notation.cards.meanings.get(self.turned_up, -1)
        )
        self.history = self.notation.moves.canonical_list(message.moves, "moves")
        self._replay()
        self.hand = self._read_hand(message.hand)
        phase = self.position.phase
        self.to_move = () if phase == OVER else (self.position.seat,)
        self.phase = self.notation.phase_names.get(phase, "")
        self.moves = {}
        if self.seat in self.to_move:
            names = self.notation.move_names[phase]
            self.moves = {
                move: names[move] for move in members(self.position.legal_with(self.hand))
            }

    @abstractmethod
    def _why_not_call(self, move: str) -> str:
        """Explains why a move that is not a card cannot have been made."""

    def cards_held(self, seat: int) -> int:
        return self.position.held(seat)

    def fingerprint(self) -> str:
        return f"{self.hand}/{self.history}"

    def unseen(self) -> list[tuple[int, str]]:
        return [(card, self.notation.card_names[card]) for card in members(self.info_set.unseen)]

    def places(self) -> list[str]:
        return [*(f"seat:{seat}" for seat in range(self.position.game.seats)), "stock"]

    def tricks(self) -> tuple[list[Trick], Trick | None]:
        """The finished tricks, and the one in progress."""
        turned_up = self.notation.cards.meanings.get(self.turned_up, -1)
        position = TrickPosition(self.position.game, self.position.dealer, turned_up)
        tricks = [Trick(leader=position.seat)]
        for move in self.history:
            phase, number = self.notation.moves.meanings[move]
            position.witness(number)
            if phase == PLAYING:
                tricks[-1].cards.append(self.notation.card_names[number])
                tricks[-1].winner = position.winner
                if len(tricks[-1].cards) == position.game.seats:
                    tricks.append(Trick(leader=position.seat))
        return tricks[:-1], None if position.phase == OVER else tricks[-1]

    def _fill_shared(self, observation: Any, details: Any) -> list[str]:
        """Fills in the fields that all trick games have, and returns lines of text for them."""
        observation.seat = self.seat
        observation.dealer = self.position.dealer
        observation.hand.extend(self.notation.names(self.hand))
        observation.turned_up = self.turned_up
        observation.moves.extend(self.history)
        finished, current = self.tricks()
        details.tricks.extend(finished)
        lines = []
        if finished:
            lines.append(f"Last trick: {self._show(finished[-1])}; seat {finished[-1].winner} won")
        if current is not None:
            details.trick.CopyFrom(current)
            if current.cards:
                lines.append(f"Trick {len(finished) + 1}: {self._show(current)}")
        return [*lines, f"Seat {self.seat} holds: {' '.join(observation.hand) or 'nothing'}"]

    def _show(self, trick: Trick) -> str:
        seats = self.position.game.seats
        return ", ".join(
            f"{card} (seat {(trick.leader + i) % seats})" for i, card in enumerate(trick.cards)
        )

    def _open_info_set(self, game: TrickGame, floor: float = 0.0, span: float = 1.0) -> None:
        try:
            self.info_set = TrickInfoSet(game, self.position, self.seat, self.hand, floor, span)
        except ValueError:
            raise InvalidArgumentError(
                "no deal fits these moves and this hand: the unseen cards cannot fill the other "
                "hands, given the suits that those seats have shown they lack",
                "moves",
            ) from None

    def _read_turned_up(self, text: str, game: TrickGame, turns_up: bool) -> str:
        if turns_up != bool(text):
            reason = "is required: give the card that sets trumps"
            raise InvalidArgumentError(
                reason if turns_up else "must be left out: no card is turned up in this game",
                "turnedUp",
            )
        name = self.notation.cards.canonical(text, "turnedUp") if text else ""
        if name and not game.deck >> self.notation.cards.meanings[name] & 1:
            raise InvalidArgumentError(f"{name} is not used with {game.seats} players", "turnedUp")
        return name

    def _replay(self) -> None:
        position, meanings = self.position, self.notation.moves.meanings
        for index, move in enumerate(self.history):
            phase, number = meanings[move]
            if phase != position.phase or not position.witness(number):
                raise InvalidArgumentError(self._why_not(move, phase, number), f"moves[{index}]")

    def _why_not(self, move: str, phase: int, number: int) -> str:
        position = self.position
        if position.phase == OVER:
            return f"{move} comes after the end of the round"
        if phase != position.phase:
            due = self.notation.phase_names[position.phase]
            return f"seat {position.seat} has to make a '{due}:' move here, not {move}"
        if phase != PLAYING:
            return f"seat {position.seat} cannot make {move}: {self._why_not_call(move)}"
        return (
            f"seat {position.seat} cannot make {move}: {self._why_not_held(position.seat, number)}"
        )

    def _why_not_held(self, seat: int, card: int) -> str:
        """Empty if the seat may hold the card."""
        position, name = self.position, self.notation.card_names[card]
        if not position.game.deck >> card & 1:
            return f"{name} is not used with {position.game.seats} players"
        if position.gone >> card & 1:
            return f"{name} is {'turned up' if name == self.turned_up else 'already played'}"
        for other in range(position.game.seats):
            if other != seat and position.shown(other) >> card & 1:
                return f"seat {other} has shown {name}"
        if position.ruled_out(seat) >> card & 1:
            return f"seat {seat} would have had to play {name} or its like in an earlier trick"
        return ""

    def _read_hand(self, texts: Any) -> int:
        position, hand = self.position, 0
        barred = position.gone | position.ruled_out(self.seat)
        for other in range(position.game.seats):
            shown = position.shown(other)
            if conflict := shown & position.ruled_out(other):
                card = members(conflict)[0]
                reason = f"seat {other} has shown {self.notation.card_names[card]}, so "
                raise InvalidArgumentError(reason + self._why_not_held(other, card), "moves")
            if other != self.seat:
                barred |= shown
        for index, name in enumerate(self.notation.cards.canonical_list(texts, "hand")):
            card = self.notation.cards.meanings[name]
            if (hand | barred) >> card & 1:
                reason = self._why_not_held(self.seat, card) or f"{name} is listed twice"
                raise InvalidArgumentError(reason, f"hand[{index}]")
            hand |= 1 << card
        if len(texts) != (held := self.cards_held(self.seat)):
            reason = f"seat {self.seat} holds {held} cards after these moves, not {len(texts)}"
            raise InvalidArgumentError(reason, "hand")
        if missing := position.shown(self.seat) & ~hand:
            names = " and ".join(self.notation.names(missing))
            raise InvalidArgumentError(f"must hold {names}, which this seat has shown", "hand")
        return hand
