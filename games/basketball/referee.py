"""The referee of basketball."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import count
from typing import Self

from facedown.engine.chance import Chance
from facedown.engine.spec import Referee, top_scorers
from facedown.games.basketball.notation import (
    DECK,
    FACE_DOWN,
    FACE_UP,
    FIRST_SUB,
    KINDS,
    PILE_ATTACKS,
    PILE_BITS,
    TAKEN,
    kinds,
    name_moves,
    slot_bits,
)
from facedown.games.basketball.options import game_for
from facedown.games.basketball.position import CourtPosition
from facedown.v1.basketball_pb2 import BasketballObservation, BasketballRules


@lru_cache(maxsize=1024)
def _by_name(moves: int, phase: str, done: int) -> Mapping[str, int]:
    return {name: move for move, name in name_moves(moves, phase, done).items()}


class BasketballReferee(Referee):
    """The deal gives three cards to seat 0, three to seat 1, and the rest to the slots in order."""

    sides = (0, 1)

    def __init__(self, rules: BasketballRules, chance: Chance) -> None:
        self._rules = rules
        self._chance = chance
        order = chance.shuffle("deal", DECK)
        pile = dict(zip(PILE_BITS, kinds(order[6:]), strict=True))
        self._position = CourtPosition(
            game_for(rules), pile, FACE_UP, [kinds(order[:3]), kinds(order[3:6])], 0
        )
        self._pile = [
            card if FACE_UP >> bit & 1 else FACE_DOWN
            for bit, card in zip(PILE_BITS, order[6:], strict=True)
        ]
        # The position learns of the tip-off only when both have chosen, so it leaks neither.
        self._openings: dict[int, int] = {}
        self._known: list[list[str]] = [[], []]
        self._discards: list[str] = []
        self._shoot_out: list[int] = []

    def copy(self, chance: Chance) -> Self:
        twin = object.__new__(type(self))
        twin._rules, twin._chance, twin._position = self._rules, chance, self._position.copy()
        twin._pile, twin._discards = self._pile[:], self._discards[:]
        twin._openings, twin._shoot_out = self._openings.copy(), self._shoot_out[:]
        twin._known = [known[:] for known in self._known]
        return twin

    def to_move(self) -> tuple[int, ...]:
        phase = self._position.phase
        if phase == "open":
            return tuple(seat for seat in self.sides if seat not in self._openings)
        return () if phase == "over" else (self._position.seat,)

    def legal_moves(self, seat: int) -> Mapping[str, int]:
        position = self._position
        opening = position.phase == "open"
        moves = (
            sum(1 << kind for kind in set(position.cards(seat))) if opening else position.legal()
        )
        return _by_name(moves, position.phase, position.done)

    def play(self, seat: int, move: int) -> None:
        position = self._position
        if position.phase == "open":
            self._open(seat, move)
            return
        attack_card = KINDS[position.cards(position.attacker)[0]]
        position.play(move)
        if move >= FIRST_SUB:
            if (brought_on := KINDS[move - FIRST_SUB]) in self._known[seat]:
                self._known[seat].remove(brought_on)
            self._known[seat].append(attack_card)
        elif position.phase == "throw":
            self._finish_attack(attack_card)

    def _open(self, seat: int, kind: int) -> None:
        self._openings[seat] = kind
        if len(self._openings) == 2:
            self._position.play(self._openings[0])
            self._position.play(self._openings[1])
            if self._position.phase == "toss":
                self._position.toss(self._chance.pick("tip-off", 2))

    def _finish_attack(self, attack_card: str) -> None:
        position = self._position
        self._discards.append(attack_card)
        self._pile[slot_bits(position.done).index(position.target)] = TAKEN
        throws = position.throws
        position.throw(
            self._throw(f"throws/{position.done}", position.attacker, throws) if throws else 0
        )
        if position.phase == "shuffle":
            hands = sorted(KINDS[kind] for seat in self.sides for kind in position.cards(seat)[1:])
            position.lay_out(kinds(self._chance.shuffle("last-minute", hands)))
            self._pile = [FACE_DOWN] * len(hands)
            self._known = [[], []]
        elif position.phase == "over" and position.scores[0] == position.scores[1]:
            self._shoot()

    def _throw(self, event: str, seat: int, throws: int) -> int:
        return self._chance.successes(event, throws, self._rules.free_throw[seat])

    def _shoot(self) -> None:
        made = [0, 0]
        for turn in count():
            for seat in self.sides:
                made[seat] += self._throw(f"shoot-out/{turn}/{seat}", seat, 1 if turn else 3)
            if made[0] != made[1]:
                break
        self._shoot_out = made

    def observe(self, seat: int, message: BasketballObservation) -> None:
        position = self._position
        message.rules.CopyFrom(self._rules)
        message.seat = seat
        message.pile.extend(self._pile)
        message.scores.extend(position.scores)
        message.block_tokens.extend(position.tokens)
        cards = [KINDS[kind] for kind in position.cards(seat)]
        if position.phase == "open":
            message.hand.extend(sorted(cards))
            return
        if position.done < PILE_ATTACKS:
            message.hand.extend(sorted(cards[1:]))
        message.attack_cards.extend(KINDS[position.cards(side)[0]] for side in self.sides)
        message.attacker = position.attacker
        if position.phase == "block":
            message.target = slot_bits(position.done).index(position.target)
        message.substituted = position.substituted
        message.own_known.extend(sorted(self._known[seat]))
        message.opponent_known.extend(sorted(self._known[1 - seat]))
        message.discards.extend(self._discards)
        message.shoot_out.extend(self._shoot_out)

    def scores(self) -> list[int]:
        return self._position.scores

    def winners(self) -> list[int]:
        return [] if self.to_move() else top_scorers(self._shoot_out or self.scores())
