"""One seat's checked view of Hearts."""

from collections.abc import Sequence

from facedown.base.phrases import phrase
from facedown.engine.checks import required_seat
from facedown.engine.game import members
from facedown.engine.tricks.notation import SUIT_WIDTH
from facedown.engine.tricks.position import TrickGame, TrickPosition
from facedown.engine.tricks.view import TrickView, joined
from facedown.errors import InvalidArgumentError
from facedown.games.hearts.notation import NOTATION
from facedown.games.hearts.options import Setup
from facedown.games.hearts.rules import CARDS_PASSED, Hearts
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.hearts_pb2 import HeartsDescription, HeartsObservation


class HeartsView(TrickView):
    """Once the cards have changed hands, it sees a round without passing and some placed cards."""

    game = "hearts"
    leader: int | None = None

    def __init__(self, message: HeartsObservation) -> None:
        self.setup = setup = Setup.of(message.rules)
        standing = setup.read(message)
        self.pass_to = setup.game_in(standing.round).pass_to
        self.passed = self._read_parcel(message.passed, "passed")
        self.received = self._read_parcel(message.received, "received")
        self.passing = bool(self.pass_to) and not self.received
        self._check_passing(message)
        to_pass, rounds_after = self.pass_to * self.passing, setup.rounds_after(standing)
        self.round_rules = game = Hearts(setup.options, to_pass, standing.scores, rounds_after)
        super().__init__(message, setup, standing, game)
        self._open_info_set(game, *game.value_scale(self.seat))

    @property
    def passes_to(self) -> int:
        return (self.seat + self.pass_to) % self.setup.players

    @property
    def receives_from(self) -> int:
        return (self.seat - self.pass_to) % self.setup.players

    def cards_held(self, seat: int) -> int:
        set_aside = self.passed.bit_count() if self.passing and seat == self.seat else 0
        return super().cards_held(seat) - set_aside

    def cost(self, move: int) -> float:
        """A low card is the one worth keeping."""
        return move if self.phase == "moon" else SUIT_WIDTH - move % SUIT_WIDTH

    def _read_parcel(self, texts: Sequence[str], field: str) -> int:
        if texts and not self.pass_to:
            raise InvalidArgumentError("must be left out: no cards are passed in this round", field)
        if len(texts) > CARDS_PASSED:
            reason = f"may list at most {CARDS_PASSED} cards, not {len(texts)}"
            raise InvalidArgumentError(reason, field)
        names = NOTATION.cards.canonical_list(texts, field)
        for index, name in enumerate(names):
            if name in names[:index]:
                raise InvalidArgumentError(f"{name} is listed twice", f"{field}[{index}]")
            if name not in self.setup.deck:
                reason = f"{name} is not used with {self.setup.players} players"
                raise InvalidArgumentError(reason, f"{field}[{index}]")
        return NOTATION.card_set(names)

    def _check_passing(self, message: HeartsObservation) -> None:
        if not (self.pass_to and (self.received or message.moves or message.HasField("leader"))):
            return
        for field in ("passed", "received"):
            if (given := len(getattr(message, field))) != CARDS_PASSED:
                raise InvalidArgumentError(
                    f"must list {CARDS_PASSED} cards once the passing is over, not {given}: "
                    f"round {message.round} passes {self.setup.direction(self.pass_to)}",
                    field,
                )
        if both := NOTATION.names(self.passed & self.received):
            reason = f"{both[0]} is also among the cards passed, and all pass at once"
            raise InvalidArgumentError(reason, "received")

    def _first_position(self, message: HeartsObservation, game: TrickGame) -> TrickPosition:
        if self.passing:
            position = TrickPosition(game, (self.seat - 1) % game.seats, -1)
            for card in members(self.passed):
                position.witness(card)
            return position
        self.leader = self._read_leader(message)
        first = self._others()[0] if self.leader is None else self.leader
        position = TrickPosition(game, (first - 1) % game.seats, -1)
        position.place_parcel(self.seat, self.pass_to, self.passed)
        position.place_parcel(self.receives_from, self.pass_to, self.received)
        if self.leader is not None:
            position.place(self.leader, NOTATION.card_set([self.setup.opener]))
        return position

    def _read_leader(self, message: HeartsObservation) -> int | None:
        """None if it is left out before the lead, and the seat cannot tell who has that card."""
        holder, opener = None, self.setup.opener
        if opener in NOTATION.names(self.passed | self.received):
            holder = self.passes_to if opener in NOTATION.names(self.passed) else self.seat
        if not (message.moves or message.HasField("leader")):
            holds = opener in NOTATION.cards.canonical_list(message.hand, "hand")
            return self.seat if holds and holder is None else holder
        leader = required_seat(message, "leader", self.setup.players)
        if holder not in (None, leader):
            reason = f"must be {holder}, as {opener} was passed to that seat"
            raise InvalidArgumentError(reason, "leader")
        if message.moves and self._read_typed(message.moves[0], "play", 0) != f"play:{opener}":
            reason = f"must be play:{opener}, which is always led first"
            raise InvalidArgumentError(reason, "moves[0]")
        return leader

    def _others(self) -> tuple[int, ...]:
        return tuple(seat for seat in range(self.setup.players) if seat != self.seat)

    def _movers(self) -> tuple[int, ...]:
        """No seat sees how far the others are with their passing."""
        if self.passing and self.passed.bit_count() < CARDS_PASSED:
            return tuple(range(self.setup.players))
        return self._others() if self.leader is None else super()._movers()

    def _how_placed(self, seat: int, name: str) -> str:
        if NOTATION.card_set([name]) & (self.passed | self.received):
            return f"{name} was passed to seat {seat}"
        return f"seat {seat} leads {name}"

    def _read_hand(self, texts: Sequence[str]) -> int:
        hand = super()._read_hand(texts)
        if kept := NOTATION.names(hand & self.passed):
            reason = f"lists {kept[0]}, which this seat has passed and so no longer holds"
            raise InvalidArgumentError(reason, "hand")
        return hand

    def _fill(self, description: DescribeResponse) -> None:
        observation, details = description.observation.hearts, description.hearts
        shared = self._fill_shared(description)
        observation.passed.extend(NOTATION.names(self.passed))
        observation.received.extend(NOTATION.names(self.received))
        if self.leader is None:
            details.ClearField("trick")
        else:
            observation.leader = self.leader
        details.direction = self.setup.direction(self.pass_to)
        details.hearts_broken = self.round_rules.is_broken(self.position)
        if self.pass_to:
            details.passes_to = self.passes_to
            details.receives_from = self.receives_from
            details.cards_to_pass = CARDS_PASSED - len(observation.passed)
        self._fill_seats(details)
        description.text = "\n".join(self._summary(details) + shared)

    def _fill_seats(self, details: HeartsDescription) -> None:
        game = self.round_rules
        for seat, tricks in enumerate(self.position.taken):
            won = [card for trick in details.tricks if trick.winner == seat for card in trick.cards]
            details.seats.add(
                cards_held=self.cards_held(seat),
                tricks=tricks,
                points=game.points(NOTATION.card_set(won)),
                taken=sorted(card for card in won if game.points(NOTATION.card_set([card]))),
            )
        if not self.to_move:
            gains, moon = game.result(self.position)
            details.result.gains.extend(gains)
            if moon is not None:
                details.result.moon = moon

    def _summary(self, details: HeartsDescription) -> list[str]:
        heading = phrase(
            "Hearts, round {round}. Match score {score}; the lowest wins when one reaches {target}",
            round=self.standing.round + 1,
            score=joined(self.after.scores),
            target=self.setup.target,
        )
        lines = [heading, self._passing_line()] if self.pass_to else [heading]
        if details.HasField("result"):
            result = details.result
            line = phrase("The round is over and scores {gains}", gains=joined(result.gains))
            moon = phrase(": seat {seat} shot the moon", seat=result.moon)
            lines.append(line + moon * result.HasField("moon"))
        elif self.phase == "moon":
            choosing = "Seat {seat} shot the moon, and adds 26 to the others or subtracts 26"
            lines.append(phrase(choosing, seat=self.position.seat))
        elif not self.passing:
            points = joined([seat.points for seat in details.seats])
            broken = "Hearts are broken" if details.hearts_broken else "Hearts are not broken"
            lines.append(phrase("Points this round: {points}. ", points=points) + phrase(broken))
        return lines

    def _passing_line(self) -> str:
        passed = phrase(
            "Passed {direction} to seat {seat}: {cards}",
            direction=phrase(self.setup.direction(self.pass_to)),
            seat=self.passes_to,
            cards=self._listed(self.passed) or phrase("nothing yet"),
        )
        received = phrase(". Received: {cards}", cards=self._listed(self.received))
        return passed + received * bool(self.received)
