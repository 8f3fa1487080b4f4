"""One seat's checked view of basketball."""

from collections.abc import Sequence

from facedown.base.phrases import phrase
from facedown.engine.spec import MATCH_OVER, View, top_scorers
from facedown.games.basketball.facts import Facts
from facedown.games.basketball.notation import (
    ALL_ATTACKS,
    CARDS,
    FIRST_SUB,
    TAKEN,
    kinds,
    name_moves,
)
from facedown.games.basketball.position import CourtInfoSet, CourtPosition
from facedown.v1.basketball_pb2 import LAYOUT_PYRAMID, BasketballObservation
from facedown.v1.bot_service_pb2 import DescribeResponse

_STAND_IN = 0


class BasketballView(View):
    game = "basketball"
    info_set: CourtInfoSet

    def __init__(self, message: BasketballObservation) -> None:
        self.facts = at = Facts(message)
        self.seat = at.seat
        self.position = position = public_position(at)
        self.info_set = CourtInfoSet(position, at.seat, kinds(at.unseen))
        self.moves = {}
        if position.phase == "over":
            self.phase, self.to_move = MATCH_OVER, ()
            return
        self.phase = position.phase
        self.to_move = (position.seat,) if at.opened else (0, 1)
        if position.seat == at.seat:
            self.moves = name_moves(position.legal(), self.phase, at.done)

    def fingerprint(self) -> str:
        at = self.facts
        return f"{at.pile}/{sorted(at.hand)}/{at.attack_cards}/{at.target}"

    def cost(self, move: int) -> float:
        if self.phase == "attack":
            return move >= FIRST_SUB
        # Blocks are numbered by their tokens. At the tip-off, the high cards are worth showing.
        return move if self.phase == "block" else -(move % 6)

    def unseen(self) -> list[tuple[int, str]]:
        return [(CARDS.meanings[card], card) for card in self.facts.unseen]

    def places(self) -> list[str]:
        return ["seat:0", "seat:1", "pile"]

    def _fill(self, description: DescribeResponse) -> None:
        at = self.facts
        description.scores.extend(at.scores)
        final = at.shoot_out or at.scores
        if not self.to_move and final[0] != final[1]:
            description.winners.extend(top_scorers(final))
        description.observation.basketball.CopyFrom(
            BasketballObservation(
                rules=at.rules,
                seat=at.seat,
                hand=sorted(at.hand),
                pile=at.pile,
                attack_cards=at.attack_cards,
                attacker=at.attacker if at.opened else None,
                target=at.target,
                substituted=at.substituted,
                opponent_known=sorted(at.opponent_known),
                own_known=sorted(at.own_known),
                discards=at.discards,
                scores=at.scores,
                block_tokens=at.tokens,
                shoot_out=at.shoot_out,
            )
        )
        details = description.basketball
        details.free_slots.extend(slot for slot, bit in enumerate(at.bits) if at.free >> bit & 1)
        details.last_minute = at.last_minute
        details.attacks_left = ALL_ATTACKS - at.done
        details.can_substitute = self.position.may_substitute
        details.block_tokens.extend(at.tokens)
        details.unseen.extend(sorted(at.unseen))
        description.text = "\n".join([*self._scoreboard(), *self._pile_rows(), *self._hands()])

    def _scoreboard(self) -> list[str]:
        at = self.facts
        lines = [
            phrase(
                "Basketball. Score {score}, block tokens {tokens}, {attacks} attacks left",
                score=_pair(at.scores),
                tokens=_pair(at.tokens),
                attacks=ALL_ATTACKS - at.done,
            )
        ]
        if not at.opened:
            lines.append(phrase("Tip-off: both seats choose an attack card"))
        elif self.to_move:
            lines.append(
                phrase(
                    "Seat {seat} attacks{aim} with {card}; seat {other} has {answer}",
                    seat=at.attacker,
                    aim="" if at.target is None else phrase(" at slot {slot}", slot=at.target),
                    card=at.attack_cards[at.attacker],
                    other=1 - at.attacker,
                    answer=at.attack_cards[1 - at.attacker],
                )
            )
        elif at.shoot_out:
            lines.append(phrase("Shoot-out: {score}", score=_pair(at.shoot_out)))
        return lines

    def _pile_rows(self) -> list[str]:
        at = self.facts
        rows: dict[int, str] = {}
        for slot, (bit, card) in enumerate(zip(at.bits, at.pile, strict=True)):
            cell = f"[{slot}:{card}]" if at.free >> bit & 1 else "." if card == TAKEN else card
            indent = "    " * (bit // 9) if at.rules.layout == LAYOUT_PYRAMID else ""
            rows[bit // 9] = rows.get(bit // 9, indent) + cell.center(8)
        return [row.rstrip() for row in rows.values()] if self.to_move else []

    def _hands(self) -> list[str]:
        at = self.facts
        hands = [
            ("Seat {seat} holds: {cards}", at.seat, sorted(at.hand)),
            ("Seat {seat} is known to hold: {cards}", 1 - at.seat, at.opponent_known),
        ]
        return [phrase(text, seat=seat, cards=" ".join(held)) for text, seat, held in hands if held]


def _pair(numbers: Sequence[int]) -> str:
    return f"{numbers[0]}-{numbers[1]}"


def public_position(at: Facts) -> CourtPosition:
    """The position with a stand-in for each card that the seat cannot see."""
    cards = [kinds(at.attack_cards[seat : seat + 1]) for seat in range(2)]
    cards[at.seat] += sorted(kinds(at.hand))
    cards[1 - at.seat] += sorted(kinds(at.opponent_known))
    return CourtPosition(
        at.game,
        pile={
            bit: CARDS.meanings.get(card, _STAND_IN)
            for bit, card in zip(at.bits, at.pile, strict=True)
            if card != TAKEN
        },
        face_up=at.face_up,
        cards=[held + [_STAND_IN] * (3 - len(held)) for held in cards],
        attacker=at.attacker,
        opened=at.opened,
        done=at.done,
        scores=at.scores,
        tokens=at.tokens,
        substituted=at.substituted,
        target=-1 if at.target is None else at.bits[at.target],
    )
