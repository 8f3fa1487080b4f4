"""Checks a trick game's observation by replaying its moves as an onlooker."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from operator import or_
from typing import Any

from facedown.base.phrases import phrase
from facedown.engine.checks import required_seat
from facedown.engine.game import members
from facedown.engine.spec import MATCH_OVER, ROUND_OVER, View
from facedown.engine.tricks.notation import OVER, PLAYING
from facedown.engine.tricks.position import TrickGame, TrickInfoSet, TrickPosition
from facedown.engine.tricks.series import Series, Standing
from facedown.engine.typed import read_move
from facedown.errors import InvalidArgumentError
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.tricks_pb2 import Trick

_LONGEST_LIST = 64


class TrickView(View):
    """A subclass ends its own set-up with `_open_info_set`."""

    info_set: TrickInfoSet
    turned_up = ""

    def __init__(self, message: Any, series: Series, standing: Standing, game: TrickGame) -> None:
        self.series, self.standing, self.notation = series, standing, series.notation
        self.seat = required_seat(message, "seat", game.seats)
        for field in ("hand", "moves"):
            if len(getattr(message, field)) > _LONGEST_LIST:
                raise InvalidArgumentError("is longer than any deal allows", field)
        self._start = self._first_position(message, game)
        self.position = position = self._start.copy()
        self.history: list[str] = list(message.moves)
        self._replay()
        self.hand = self._read_hand(message.hand)
        self.after = standing
        """The standing with this round counted, if it is over."""
        if position.phase == OVER and not series.winners(standing):
            self.after = series.after(standing, position)
        self.winners = series.winners(self.after)
        self.moves = {}
        if self.winners or position.phase == OVER:
            self.phase, self.to_move = MATCH_OVER if self.winners else ROUND_OVER, ()
            return
        self.phase, self.to_move = self.notation.phase_names[position.phase], self._movers()
        if self.seat in self.to_move:
            names = self.notation.move_names[position.phase]
            self.moves = {move: names[move] for move in members(position.legal_with(self.hand))}

    def cards_held(self, seat: int) -> int:
        return self.position.held(seat)

    def menu(self) -> list[str]:
        return sorted(self.legal_moves(), key=lambda move: self._place(move.partition(":")[2]))

    def fingerprint(self) -> str:
        return f"{self.hand}/{self.history}"

    def unseen(self) -> list[tuple[int, str]]:
        return [(card, self.notation.card_names[card]) for card in members(self.info_set.unseen)]

    def places(self) -> list[str]:
        return [*(f"seat:{seat}" for seat in range(self.position.game.seats)), "stock"]

    def tricks(self) -> tuple[list[Trick], Trick | None]:
        """The finished tricks, and the one in progress."""
        position = self._start.copy()
        tricks = [Trick(leader=(position.dealer + 1) % position.game.seats)]
        for move in self.history:
            phase, number = self.notation.moves.meanings[move]
            self._witness(position, number)
            if phase == PLAYING:
                tricks[-1].cards.append(self.notation.card_names[number])
                tricks[-1].winner = position.winner
                if len(tricks[-1].cards) == position.game.seats:
                    tricks.append(Trick(leader=position.seat))
        is_played_out = position.phase == OVER or len(tricks) > position.game.tricks
        return tricks[:-1], None if is_played_out else tricks[-1]

    def _witness(self, position: TrickPosition, move: int) -> bool:
        """Makes one of the observation's moves, and any secret ones that follow from it."""
        return position.witness(move)

    def _movers(self) -> tuple[int, ...]:
        return (self.position.seat,)

    def _fill_shared(self, description: DescribeResponse) -> list[str]:
        """Fills in the fields that all trick games have, and returns lines of text for them."""
        observation = getattr(description.observation, self.game)
        details = getattr(description, self.game)
        self.series.write(self.standing, observation)
        observation.seat = self.seat
        if self.series.has_dealer:
            observation.dealer = self.position.dealer
        if self.turned_up:
            observation.turned_up = self.turned_up
        observation.hand.extend(self.notation.names(self.hand))
        observation.moves.extend(self.history)
        description.scores.extend(
            self.series.during(self.standing, self.position) if self.to_move else self.after.scores
        )
        description.winners.extend(self.winners)
        finished, current = self.tricks()
        details.tricks.extend(finished)
        lines = []
        if finished:
            cards, winner = self._show(finished[-1]), finished[-1].winner
            lines.append(phrase("Last trick: {cards}; seat {seat} won", cards=cards, seat=winner))
        if current is not None:
            details.trick.CopyFrom(current)
            if current.cards:
                number, cards = len(finished) + 1, self._show(current)
                lines.append(phrase("Trick {number}: {cards}", number=number, cards=cards))
        hand = self._listed(self.hand) or phrase("nothing")
        return [*lines, phrase("Seat {seat} holds: {cards}", seat=self.seat, cards=hand)]

    def _listed(self, cards: int) -> str:
        """By suit, and in a suit from low to high."""
        return " ".join(sorted(self.notation.names(cards), key=self._place))

    def _place(self, word: str) -> tuple[str, int]:
        number = self.notation.cards.meanings.get(word)
        return (word, 0) if number is None else (word[0], number)

    def _show(self, trick: Trick) -> str:
        seats = self.position.game.seats
        return ", ".join(
            phrase("{what} (seat {seat})", what=card, seat=(trick.leader + i) % seats)
            for i, card in enumerate(trick.cards)
        )

    def _open_info_set(self, game: TrickGame, floor: float = 0.0, span: float = 1.0) -> None:
        try:
            self.info_set = TrickInfoSet(game, self.position, self.seat, self.hand, floor, span)
        except ValueError:
            reason = f"no deal fits these moves and this hand: {self._why_no_deal()}"
            raise InvalidArgumentError(reason, "moves") from None

    def _why_no_deal(self) -> str:
        """Names the fewest seats that cannot be dealt. By Hall's theorem there are such seats."""
        position = self.position
        others = [seat for seat in range(position.game.seats) if seat != self.seat]
        unseen = ~reduce(or_, map(position.shown, others), position.gone | self.hand)
        for seats in (
            group for size in range(len(others)) for group in combinations(others, size + 1)
        ):
            need = sum(position.held(seat) - position.shown(seat).bit_count() for seat in seats)
            allowed = reduce(or_, (position.game.deck & ~position.ruled_out(s) for s in seats))
            if need > (room := (unseen & allowed).bit_count()):
                who = " and ".join(f"seat {seat}" for seat in seats)
                barred = members(unseen & position.game.deck & ~allowed)
                proofs = {self._move_that_denies(seat, card) for seat in seats for card in barred}
                after = f" after {', '.join(sorted(proofs))}" if proofs else ""
                return f"{who} must hold {need} of the unseen cards, but only {room} fit{after}"
        return "the unseen cards cannot fill the other hands"

    def _move_that_denies(self, seat: int, card: int) -> str:
        """The first move to show that the seat lacks the card."""
        position = self._start.copy()
        for move in self.history:
            self._witness(position, self.notation.moves.meanings[move][1])
            if position.ruled_out(seat) >> card & 1:
                break
        return move.partition(":")[2]

    def _first_position(self, message: Any, game: TrickGame) -> TrickPosition:
        """The round before the first of the observation's moves."""
        dealer = required_seat(message, "dealer", game.seats)
        text = getattr(message, "turned_up", "")
        if game.turns_up != bool(text):
            reason = "is required: give the card that sets trumps"
            raise InvalidArgumentError(
                reason if game.turns_up else "must be left out: no card is turned up in this game",
                "turnedUp",
            )
        if not text:
            return TrickPosition(game, dealer, -1)
        self.turned_up = name = self.notation.cards.canonical(text, "turnedUp")
        if not game.deck >> self.notation.cards.meanings[name] & 1:
            raise InvalidArgumentError(f"{name} is not used with {game.seats} players", "turnedUp")
        return TrickPosition(game, dealer, self.notation.cards.meanings[name])

    def _replay(self) -> None:
        position, meanings, history = self.position, self.notation.moves.meanings, self.history
        for index, move in enumerate(history):
            if move not in meanings:
                due = self.notation.phase_names.get(position.phase, "play")
                move = history[index] = self._read_typed(move, due, index)
            phase, number = meanings[move]
            if phase != position.phase or not self._witness(position, number):
                raise InvalidArgumentError(self._why_not(move, phase, number), f"moves[{index}]")

    def _read_typed(self, text: str, due: str, index: int) -> str:
        try:
            return read_move(text, self.notation.parse_move, [due])
        except InvalidArgumentError as error:
            raise InvalidArgumentError(error.reason, f"moves[{index}]") from None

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

    def _why_not_call(self, move: str) -> str:
        """Explains why a move that is not a card cannot have been made."""
        return "the rules do not allow it"

    def _how_placed(self, seat: int, name: str) -> str:
        """Explains how it is known that the seat holds the card."""
        return f"seat {seat} has shown {name}"

    def _why_unused(self, name: str) -> str:
        return f"{name} is not used with {self.position.game.seats} players"

    def _why_not_held(self, seat: int, card: int) -> str:
        """Empty if the seat may hold the card."""
        position, name = self.position, self.notation.card_names[card]
        if not position.game.deck >> card & 1:
            return self._why_unused(name)
        if position.gone >> card & 1:
            return f"{name} is {'turned up' if name == self.turned_up else 'already played'}"
        for other in range(position.game.seats):
            if other != seat and position.shown(other) >> card & 1:
                return self._how_placed(other, name)
        if position.ruled_out(seat) >> card & 1:
            played = self._move_that_denies(seat, card)
            return f"seat {seat} would have had to play {name} or its like in place of {played}"
        return ""

    def _read_hand(self, texts: Any) -> int:
        position, hand = self.position, 0
        barred = position.gone | position.ruled_out(self.seat)
        for other in range(position.game.seats):
            shown = position.shown(other)
            if conflict := shown & position.ruled_out(other):
                card = members(conflict)[0]
                reason = f"{self._how_placed(other, self.notation.card_names[card])}, so "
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
        if missing := self.notation.names(position.shown(self.seat) & ~hand):
            reason = f"must hold {' and '.join(missing)}: {self._how_placed(self.seat, missing[0])}"
            raise InvalidArgumentError(reason, "hand")
        return hand


def joined(numbers: Sequence[int]) -> str:
    """Scores for a line of text. Some may be negative, so no dash parts them."""
    return ", ".join(map(str, numbers))


def bid_line(seat: int, bid: object, tricks: int) -> str:
    return phrase("Seat {seat} bid {bid} and has taken {tricks}", seat=seat, bid=bid, tricks=tricks)
