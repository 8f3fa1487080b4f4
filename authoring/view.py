"""One seat's checked view of an own game: its log, and a deal that gives it."""

from functools import cached_property

from facedown.authoring.dealing.finder import Finder
from facedown.authoring.dealing.sampler import Sampler
from facedown.authoring.referee import winners_of
from facedown.authoring.rules import story
from facedown.authoring.rules.events import ANNOUNCED, ENDED, LogReader, seats_in
from facedown.authoring.rules.layout import Layout
from facedown.authoring.rules.options import Definition
from facedown.engine.checks import required_seat
from facedown.engine.spec import MATCH_OVER, View
from facedown.errors import InvalidArgumentError
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.own_pb2 import OwnObservation


class OwnView(View):
    def __init__(self, definition: Definition, message: OwnObservation) -> None:
        self.game = definition.id
        self.setup = definition.setup(message.rules)
        self.seat = required_seat(message, "seat", self.setup.seats)
        self.events = LogReader(self.seat, self.setup.seats, message.log).events
        self.layout = Layout(self.events)
        self._log = OwnObservation(log=message.log).log
        last = self.events[-1]
        self.phase, self.to_move = (
            (MATCH_OVER, ()) if last.kind == ENDED else ("play", (last.first,))
        )
        self.moves = dict(enumerate(sorted(last.text))) if self.seat in self.to_move else {}

    def verify(self) -> None:
        _ = self.finder

    @cached_property
    def finder(self) -> Finder:
        finder = Finder(self.setup, self.seat, self.events)
        while not finder.finished:
            finder.step()
        if finder.found:
            return finder
        if finder.error is not None:
            raise finder.error
        reason = f"no deal fits the log: the rules of {self.game} never lead to this event"
        raise InvalidArgumentError(reason, f"log[{finder.line}]")

    def sampler(self, seed: int) -> Sampler:
        return self.finder.sampler(+self.layout.unplaced, seed)

    def story(self) -> list[str]:
        return list(story.tell(self.events, self.seat, self.setup.seats))

    def value_of(self, reward: float) -> float:
        return min(max(reward, 0.0), 1.0)

    @property
    def value_span(self) -> float:
        return 1.0

    def announcements(self) -> list[str]:
        return [event.text for event in self.events if event.kind == ANNOUNCED]

    def private_cards(self) -> list[str]:
        private = (heap for heap in self.layout.heaps if heap.seen_by == 1 << self.seat)
        return [card for heap in private for card in heap.known]

    def fingerprint(self) -> str:
        return f"{len(self.events)}/{list(self.moves.values())}"

    def cost(self, move: int) -> float:
        return move

    def unseen(self) -> list[tuple[int, str]]:
        return list(enumerate(sorted(self.layout.unplaced.elements())))

    def places(self) -> list[str]:
        return [heap.name for heap in self.layout.heaps]

    def _fill(self, description: DescribeResponse) -> None:
        setup, details = self.setup, description.own
        scores = () if self.to_move else self.events[-1].text
        description.scores.extend(map(round, scores or [0] * setup.side_count))
        description.winners.extend(winners_of(setup.sides, scores))
        description.text = "\n".join(story.show(self.layout.heaps, self.seat))
        description.observation.own.CopyFrom(
            OwnObservation(rules=setup.rules, seat=self.seat, log=self._log)
        )
        details.sides.extend(setup.sides)
        details.scores.extend(scores)
        for heap in self.layout.heaps:
            pile = details.piles.add(name=heap.name, size=heap.size, seen_by=seats_in(heap.seen_by))
            if heap.seen_by >> self.seat & 1:
                pile.cards.extend(heap.known)
            else:
                pile.known.extend(sorted(heap.known))
