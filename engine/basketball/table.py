"""The referee's table for basketball."""

from itertools import count

from facedown.engine.basketball.board import Board
from facedown.engine.basketball.notation import (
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
from facedown.engine.basketball.options import game_for
from facedown.engine.chance import Chance
from facedown.engine.spec import Table, top_scorers
from facedown.v1.basketball_pb2 import BasketballObservation, BasketballRules


class BasketballTable(Table):
    """The deal gives three cards to seat 0, three to seat 1, and the rest to the slots in order."""

    sides = (0, 1)

    def __init__(self, rules: BasketballRules, chance: Chance) -> None:
        self._rules = rules
        self._chance = chance
        order = chance.shuffle("deal", DECK)
        pile = dict(zip(PILE_BITS, kinds(order[6:]), strict=True))
        self._board = Board(
            game_for(rules), pile, FACE_UP, [kinds(order[:3]), kinds(order[3:6])], 0
        )
        self._pile = [
            card if FACE_UP >> bit & 1 else FACE_DOWN
            for bit, card in zip(PILE_BITS, order[6:], strict=True)
        ]
        # The board learns of the tip-off only when both have chosen, so it can give neither away.
        self._openings: dict[int, int] = {}
        self._known: list[list[str]] = [[], []]
        self._discards: list[str] = []
        self._shoot_out: list[int] = []

    def to_move(self) -> tuple[int, ...]:
        phase = self._board.phase
        if phase == "open":
            return tuple(seat for seat in self.sides if seat not in self._openings)
        return () if phase == "over" else (self._board.seat,)

    def legal_moves(self, seat: int) -> dict[str, int]:
        board = self._board
        opening = board.phase == "open"
        moves = sum(1 << kind for kind in set(board.cards(seat))) if opening else board.legal()
        return {name: move for move, name in name_moves(moves, board.phase, board.done).items()}

    def play(self, seat: int, move: int) -> None:
        board = self._board
        if board.phase == "open":
            self._open(seat, move)
            return
        attack_card = KINDS[board.cards(board.attacker)[0]]
        board.play(move)
        if move >= FIRST_SUB:
            if (brought_on := KINDS[move - FIRST_SUB]) in self._known[seat]:
                self._known[seat].remove(brought_on)
            self._known[seat].append(attack_card)
        elif board.phase == "throw":
            self._finish_attack(attack_card)

    def _open(self, seat: int, kind: int) -> None:
        self._openings[seat] = kind
        if len(self._openings) == 2:
            self._board.play(self._openings[0])
            self._board.play(self._openings[1])
            if self._board.phase == "toss":
                self._board.toss(self._chance.pick("tip-off", 2))

    def _finish_attack(self, attack_card: str) -> None:
        board = self._board
        self._discards.append(attack_card)
        self._pile[slot_bits(board.done).index(board.target)] = TAKEN
        throws = board.throws
        board.throw(self._throw(f"throws/{board.done}", board.attacker, throws) if throws else 0)
        if board.phase == "shuffle":
            hands = sorted(KINDS[kind] for seat in self.sides for kind in board.cards(seat)[1:])
            board.lay_out(kinds(self._chance.shuffle("last-minute", hands)))
            self._pile = [FACE_DOWN] * len(hands)
            self._known = [[], []]
        elif board.phase == "over" and board.scores[0] == board.scores[1]:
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
        board = self._board
        message.rules.CopyFrom(self._rules)
        message.seat = seat
        message.pile.extend(self._pile)
        message.scores.extend(board.scores)
        message.block_tokens.extend(board.tokens)
        cards = [KINDS[kind] for kind in board.cards(seat)]
        if board.phase == "open":
            message.hand.extend(sorted(cards))
            return
        if board.done < PILE_ATTACKS:
            message.hand.extend(sorted(cards[1:]))
        message.attack_cards.extend(KINDS[board.cards(side)[0]] for side in self.sides)
        message.attacker = board.attacker
        if board.phase == "block":
            message.target = slot_bits(board.done).index(board.target)
        message.substituted = board.substituted
        message.own_known.extend(sorted(self._known[seat]))
        message.opponent_known.extend(sorted(self._known[1 - seat]))
        message.discards.extend(self._discards)
        message.shoot_out.extend(self._shoot_out)

    def scores(self) -> list[int]:
        return self._board.scores

    def winners(self) -> list[int]:
        return [] if self.to_move() else top_scorers(self._shoot_out or self.scores())
