"""One seat's checked view of an author's game: its log, and the way to deals that give it."""

from functools import cached_property
from threading import Lock

from facedown.authoring.dealing.finder import Finder
from facedown.authoring.dealing.proof import refute
from facedown.authoring.dealing.sampler import Sampler
from facedown.authoring.referee import winners_of
from facedown.authoring.rules import story
from facedown.authoring.rules.events import (
    ANNOUNCED,
    ASKED,
    ENDED,
    SCORED,
    Event,
    as_json,
    seats_in,
)
from facedown.authoring.rules.layout import Layout
from facedown.authoring.rules.options import Definition
from facedown.authoring.rules.policy import Guesser, ask_policy
from facedown.authoring.rules.reader import LogReader
from facedown.authoring.rules.values import encode, spelled
from facedown.engine.checks import required_seat
from facedown.engine.registry import OWN
from facedown.engine.spec import MATCH_OVER, ROUND_OVER, View
from facedown.errors import InvalidArgumentError
from facedown.search.seeds import luck_of
from facedown.v1.bot_service_pb2 import DescribeResponse
from facedown.v1.own_pb2 import OwnObservation


class AuthoredView(View):
    def __init__(self, definition: Definition, message: OwnObservation) -> None:
        self.game, self.definition = definition.id, definition
        self.setup = setup = definition.setup(message.rules)
        self.values_are_scores = setup.plays_for_score
        self.seat = required_seat(message, "seat", setup.seats)
        reader = LogReader(self.seat, setup.seats, setup.side_count, message.log)
        self.events, self._places = reader.events, reader.live_places
        self.layout = Layout(self.events, setup.side_count)
        self.live = [self.events[place] for place in self._places]
        """The events that a run of the rules gives, where a finished round is one."""
        self._message = OwnObservation()
        self._message.CopyFrom(message)
        self._is_trusted, self._searching = True, Lock()
        last = self.events[-1]
        self.phase = {ASKED: "play", ENDED: MATCH_OVER}.get(last.kind, ROUND_OVER)
        self.to_move = (last.first,) if last.kind == ASKED else ()
        self.moves = dict(enumerate(sorted(last.text))) if self.seat in self.to_move else {}

    def verify(self) -> None:
        self._is_trusted = False
        if refutation := refute(self.setup, self.seat, self.live):
            raise self._refusal(*refutation)

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.setup, self.seat, self.live)

    def look_for_deal(self) -> bool:
        """Takes one short step, for any of a search's workers, and says whether more may help."""
        with self._searching:
            finder = self.finder
            finder.step()
        if finder.refuted and not self._is_trusted:
            raise self._refusal(finder.line, finder.instead()).within(OWN)
        return not finder.finished

    def sampler(self, seed: int, guesser: Guesser | None = None) -> Sampler:
        """It prefers deals in which the guesser moves as the others did."""
        return self.finder.sampler(+self.layout.unplaced, seed, guesser)

    @cached_property
    def advice(self) -> int | None:
        """The policy's move, if there is a policy."""
        policy = self.setup.policy
        return list(self.moves.values()).index(ask_policy(policy, self)) if policy else None

    def fallback(self, instinct: int | None) -> tuple[int, str]:
        finder = self.finder
        why = "the time ran out before a deal was played out"
        if finder.finished and not finder.found:
            why = "no deal was found that fits the log"
        elif not finder.found:
            why = "no deal that fits the log was found in time"
        if not finder.found and finder.effort:
            what = finder.error or self._what_came(finder.line, finder.instead())
            why += f". The best got as far as log[{self._places[finder.line]}], where {what}"
        if instinct is not None:
            return instinct, f"The move is the trained policy's, as {why}"
        if self.advice is not None:
            return self.advice, f"The move is the policy's, as {why}"
        return luck_of(self) % len(self.moves), f"The move is drawn by lot, as {why}"

    def _refusal(self, line: int, instead: Event | None) -> InvalidArgumentError:
        reason = f"no deal fits the log: here {self._what_came(line, instead)}"
        return InvalidArgumentError(reason, f"log[{self._places[line]}]")

    def _what_came(self, line: int, instead: Event | None) -> str:
        if instead is None:
            return f"the rules of {self.game} do not offer that move"
        return f"the rules of {self.game} give {as_json(instead, self.seat, self.live[:line])}"

    def story(self, since: View | None = None) -> list[str]:
        return list(story.tell(self.events, self.seat, self.setup.sides, self._first_news(since)))

    def value_of(self, reward: float) -> float:
        return reward if self.setup.plays_for_score else min(max(reward, 0.0), 1.0)

    @property
    def value_span(self) -> float:
        return 1.0

    def announcements(self, since: View | None = None) -> list[str]:
        news = self.events[self._first_news(since) :]
        return [
            event.text
            if event.kind == ANNOUNCED
            else next(story.tell([event], -1, self.setup.sides))
            for event in news
            if event.kind in (ANNOUNCED, SCORED)
        ]

    def _first_news(self, since: View | None) -> int:
        return story.first_news(self.events, since.events) if isinstance(since, AuthoredView) else 0

    def private_cards(self) -> list[str]:
        private = (heap for heap in self.layout.heaps if heap.seen_by == 1 << self.seat)
        return [card for heap in private for card in heap.known]

    def fingerprint(self) -> str:
        return f"{len(self.live)}/{list(self.moves.values())}"

    def cost(self, move: int) -> float:
        return move

    def unseen(self) -> list[tuple[int, str]]:
        return list(enumerate(sorted(self.layout.unplaced.elements())))

    def places(self) -> list[str]:
        return [heap.name for heap in self.layout.heaps]

    def _fill(self, description: DescribeResponse) -> None:
        setup, layout, details, last = self.setup, self.layout, description.own, self.events[-1]
        final = last.text if last.kind == ENDED else ()
        description.scores.extend(map(round, final or layout.scores))
        description.winners.extend(winners_of(setup, final))
        description.observation.own.CopyFrom(self._message)
        description.observation.own.rules.CopyFrom(setup.rules)
        details.sides.extend(setup.sides)
        details.scores.extend(final or (layout.scores if layout.keeps_score else ()))
        details.lowest_wins, details.plays_for_score = setup.lowest_wins, setup.plays_for_score
        details.prompt = last.prompt
        lines = story.show(layout, details.scores, last.prompt, self.seat, setup.sides)
        description.text = "\n".join(lines)
        for result, scores in layout.sheet:
            details.rounds.add(result="" if result is None else encode(result), scores=scores)
        for key, value in layout.notes.items():
            name, seat = key if isinstance(key, tuple) else (key, None)
            details.notes.add(name=name, seat=seat, value=encode(value), text=spelled(value))
        for heap in layout.heaps:
            pile = details.piles.add(name=heap.name, size=heap.size, seen_by=seats_in(heap.seen_by))
            if heap.seen_by >> self.seat & 1:
                pile.cards.extend(heap.known)
            else:
                pile.known.extend(sorted(heap.known))
