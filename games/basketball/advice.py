"""Follows basketball at a real table. The compiled rules work out what each attack comes to."""

from collections import Counter

from facedown.engine.checks import Vocabulary
from facedown.engine.follower import Dialogue, Follower, Question, read_numbers
from facedown.errors import InvalidArgumentError
from facedown.games.basketball.facts import Facts
from facedown.games.basketball.notation import (
    BLOCKS,
    CARDS,
    DECK,
    FACE_DOWN,
    FACE_UP,
    LAST_BITS,
    PILE_BITS,
    START_SCORE,
    START_TOKENS,
    TAKEN,
    kinds,
)
from facedown.games.basketball.position import CourtPosition, first_attacker
from facedown.games.basketball.view import BasketballView, public_position

_FACE_UP_SLOTS = [slot for slot, bit in enumerate(PILE_BITS) if FACE_UP >> bit & 1]
_MOST_THROWS = 1000


class BasketballFollower(Follower[BasketballView]):
    @property
    def cards(self) -> Vocabulary[int]:
        return CARDS

    def follow(self) -> Dialogue:
        yield from self._deal()
        yield from self._tip_off()
        while self.view.to_move:
            yield from self._attack()
        if len(set(self.known.scores)) == 1:
            made = yield Question("Free throws made in the shoot-out, by seat 0 and by seat 1")
            self.known.shoot_out.extend(read_numbers(made, 2, 0, _MOST_THROWS))
            self._look()

    def _deal(self) -> Dialogue:
        known = self.known
        known.hand.extend((yield from self._ask_cards("Your 3 cards", 3, DECK)))
        rest = (Counter(DECK) - Counter(known.hand)).elements()
        text = f"The {len(_FACE_UP_SLOTS)} face-up cards, from the longest row, left to right"
        face_up = yield from self._ask_cards(text, len(_FACE_UP_SLOTS), rest)
        by_slot = dict(zip(_FACE_UP_SLOTS, face_up, strict=True))
        known.pile.extend(by_slot.get(slot, FACE_DOWN) for slot in range(len(PILE_BITS)))
        known.scores.extend([START_SCORE] * 2)
        known.block_tokens.extend([START_TOKENS] * 2)
        self._look()

    def _tip_off(self) -> Dialogue:
        known = self.known
        move = yield self._move_question(known.seat, "open")
        self._require_own(move)
        ours = move.partition(":")[2]
        known.hand.remove(ours)
        text = f"Seat {1 - known.seat}'s tip-off card"
        [other] = yield from self._ask_cards(text, 1, self.view.facts.unseen)
        known.attack_cards.extend([other, ours] if known.seat else [ours, other])
        first = first_attacker(*kinds(known.attack_cards))
        if first is None:
            first = yield from self._ask_seat("The seat that won the toss")
        known.attacker = first
        self._look()

    def _attack(self) -> Dialogue:
        known = self.known
        verbs = ("attack", "sub") if self.view.position.may_substitute else ("attack",)
        verb, _, choice = (yield self._move_question(known.attacker, *verbs)).partition(":")
        if verb == "sub":
            self._substitute(choice)
            return
        slot, free = int(choice), self.view.describe().basketball.free_slots
        if slot not in free:
            raise InvalidArgumentError(f"slot {slot} is not free: choose {str(free)[1:-1]}")
        card, move = known.pile[slot], self.view.facts.bits[slot]
        if card == FACE_DOWN:
            known.target = slot
            self._look()
            block = yield self._move_question(1 - known.attacker, "block")
            move = BLOCKS.index(block.partition(":")[2])
            if not self.view.position.legal() >> move & 1:
                raise InvalidArgumentError(f"{block} takes more tokens than the seat has left")
            [card] = yield from self._ask_cards("The card turned over", 1, self.view.facts.unseen)
        facts = Facts(known)
        facts.pile[slot] = card
        position = public_position(facts)
        position.play(move)
        made = 0
        if position.throws:
            answer = yield Question(f"Free throws made (0-{position.throws})")
            [made] = read_numbers(answer, 1, 0, position.throws)
        position.throw(made)
        self._finish_attack(position, slot, card)

    def _substitute(self, card: str) -> None:
        known = self.known
        ours = known.attacker == known.seat
        taken_off = known.attack_cards[known.attacker]
        shown = known.own_known if ours else known.opponent_known
        if ours:
            self._require_own(f"sub:{card}")
            known.hand.remove(card)
            known.hand.append(taken_off)
        elif card not in shown and (len(shown) == 2 or card not in self.view.facts.unseen):
            raise InvalidArgumentError(f"seat {known.attacker} cannot be holding {card}")
        if card in shown:
            shown.remove(card)
        shown[:] = sorted([*shown, taken_off])
        known.attack_cards[known.attacker] = card
        known.substituted = True
        self._look()

    def _finish_attack(self, position: CourtPosition, slot: int, card: str) -> None:
        known = self.known
        known.discards.append(known.attack_cards[known.attacker])
        known.attack_cards[known.attacker] = card
        known.pile[slot] = TAKEN
        known.attacker = position.attacker
        known.scores[:] = position.scores
        known.block_tokens[:] = position.tokens
        known.substituted = False
        known.ClearField("target")
        if position.phase == "shuffle":
            known.pile[:] = [FACE_DOWN] * len(LAST_BITS)
            for field in ("hand", "own_known", "opponent_known"):
                known.ClearField(field)
        self._look()
