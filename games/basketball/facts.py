"""Reads a basketball observation, and refuses one that no game could reach."""

from collections import Counter
from collections.abc import Sequence

from facedown.engine.checks import in_range, require_length, required_seat
from facedown.errors import InvalidArgumentError
from facedown.games.basketball.notation import (
    ALL_ATTACKS,
    CARDS,
    FACE_DOWN,
    FACE_UP,
    KINDS,
    PILE_ATTACKS,
    SLOTS,
    START_SCORE,
    START_TOKENS,
    TAKEN,
    kinds,
    slot_bits,
)
from facedown.games.basketball.options import complete_rules, game_for
from facedown.games.basketball.position import first_attacker
from facedown.v1.basketball_pb2 import BasketballObservation

_MOST_IN_AN_ATTACK = 4
_SHOOT_OUT_THROWS = 3


class Facts:
    """The fields of an observation, checked, canonical, and with their defaults."""

    def __init__(self, message: BasketballObservation) -> None:
        self.rules = complete_rules(message.rules)
        self.game = game_for(self.rules)
        self.seat = required_seat(message, "seat", 2)
        self.attack_cards = _read_cards(message.attack_cards, 2, "attackCards")
        self.opened = bool(self.attack_cards)
        self.discards = _read_cards(message.discards, ALL_ATTACKS, "discards")
        self.done = len(self.discards)
        self.hand = _read_cards(message.hand, 3, "hand")
        self.own_known = _read_cards(message.own_known, 2, "ownKnown")
        self.opponent_known = _read_cards(message.opponent_known, 2, "opponentKnown")
        self.substituted = message.substituted
        self._read_pile(message.pile)
        self.attacker = self._read_attacker(message)
        self.unseen = self._count_cards()
        self._check_hands()
        self.scores = self._read_scores(message.scores)
        self.tokens = self._read_tokens(message.block_tokens)
        self.target = self._read_target(message.target) if message.HasField("target") else None
        self._check_substitution()
        self._check_known_cards()
        self.shoot_out = self._read_shoot_out(message.shoot_out)

    @property
    def last_minute(self) -> bool:
        return self.done >= PILE_ATTACKS

    def _attacks_by(self, seat: int) -> int:
        return (self.done + (seat != self.attacker)) // 2

    def _read_pile(self, texts: Sequence[str]) -> None:
        self.bits = slot_bits(self.done)
        if len(texts) != len(self.bits):
            reason = f"must list {len(self.bits)} slots, not {len(texts)}"
            raise InvalidArgumentError(f"{reason}: it has 30 until 30 discards, then 4", "pile")
        self.pile = SLOTS.canonical_list(texts, "pile")
        self.face_up = 0 if self.last_minute else FACE_UP
        present = 0
        for slot, (bit, card) in enumerate(zip(self.bits, self.pile, strict=True)):
            if card == TAKEN:
                continue
            present |= 1 << bit
            if (card == FACE_DOWN) == bool(self.face_up >> bit & 1):
                reason = "up: give its card" if card == FACE_DOWN else "down: write ?"
                raise InvalidArgumentError(f"this slot lies face {reason}", f"pile[{slot}]")
        self.free = self.game.free_slots(present)
        for slot, (bit, card) in enumerate(zip(self.bits, self.pile, strict=True)):
            if card == TAKEN and not self.game.free_slots(present | 1 << bit) >> bit & 1:
                reason = "cannot have been taken while another card lies on it"
                raise InvalidArgumentError(reason, f"pile[{slot}]")
        attacks = self.pile.count(TAKEN) + PILE_ATTACKS * self.last_minute
        if attacks != self.done:
            reason = f"must list {attacks} cards, one for each card taken, not {self.done}"
            raise InvalidArgumentError(reason, "discards")

    def _read_attacker(self, message: BasketballObservation) -> int:
        if not self.opened:
            if self.done or message.HasField("attacker"):
                reason = "is required once the tip-off is over: give each seat's attack card"
                raise InvalidArgumentError(reason, "attackCards")
            return self.seat
        require_length(self.attack_cards, 2, "cards, one for each seat", "attackCards")
        attacker = required_seat(message, "attacker", 2)
        if self.done < 2:
            first = attacker ^ self.done
            played = list(self.attack_cards)
            played[first] = self.discards[0] if self.done else played[first]
            if first_attacker(*kinds(played)) == 1 - first:
                reason = f"must be {1 - attacker}: after {played[0]} against {played[1]} at the "
                raise InvalidArgumentError(f"{reason}tip-off, seat {1 - first} began", "attacker")
        return attacker

    def _count_cards(self) -> list[str]:
        seen: dict[str, int] = dict.fromkeys(KINDS, 0)
        for field, cards in (
            ("pile", self.pile),
            ("discards", self.discards),
            ("attackCards", self.attack_cards),
            ("hand", self.hand),
            ("opponentKnown", self.opponent_known),
        ):
            for index, card in enumerate(cards):
                if card in seen:
                    seen[card] += 1
                    if seen[card] > 2:
                        reason = f"is a third {card}, and the deck has two of each card"
                        raise InvalidArgumentError(reason, f"{field}[{index}]")
        return [card for card, copies in seen.items() for _ in range(2 - copies)]

    def _check_hands(self) -> None:
        if self.last_minute:
            require_length(self.hand, 0, "cards in the last minute", "hand")
        elif self.opened:
            require_length(self.hand, 2, "cards after the tip-off", "hand")
        else:
            require_length(self.hand, 3, "cards before the tip-off", "hand")

    def _check_known_cards(self) -> None:
        if self.own_known and Counter(self.own_known) - Counter(self.hand):
            raise InvalidArgumentError("must list only cards that are in the hand", "ownKnown")
        for seat, known, field in (
            (self.seat, self.own_known, "ownKnown"),
            (1 - self.seat, self.opponent_known, "opponentKnown"),
        ):
            chances = self._attacks_by(seat) - 1 + (self.substituted and seat == self.attacker)
            if known and self.last_minute:
                raise InvalidArgumentError("must be empty: the last minute has no hands", field)
            if len(known) > max(chances, 0):
                reason = f"lists more cards than seat {seat} can have substituted so far"
                raise InvalidArgumentError(reason, field)
            if known and self.scores[1 - seat] == START_SCORE:
                reason = f"must be empty: seat {seat} has never been behind, to substitute"
                raise InvalidArgumentError(reason, field)

    def _read_by_seat(self, given: Sequence[int], start: int, field: str) -> list[int]:
        if not given and self.done:
            raise InvalidArgumentError(
                "is required once there are discards: give it by seat", field
            )
        require_length(given or [start] * 2, 2, "numbers, one for each seat", field)
        return list(given) or [start] * 2

    def _read_scores(self, given: Sequence[int]) -> list[int]:
        scores = self._read_by_seat(given, START_SCORE, "scores")
        for seat, score in enumerate(scores):
            attacks = self._attacks_by(seat)
            most = START_SCORE + _MOST_IN_AN_ATTACK * attacks
            if not START_SCORE <= score <= most:
                reason = f"must be from {START_SCORE} to {most} after {attacks} attacks by the seat"
                raise InvalidArgumentError(f"{reason}, not {score}", f"scores[{seat}]")
        return scores

    def _read_tokens(self, given: Sequence[int]) -> list[int]:
        tokens = self._read_by_seat(given, START_TOKENS, "blockTokens")
        for seat, left in enumerate(tokens):
            in_range(left, 0, START_TOKENS, f"blockTokens[{seat}]")
            if left < START_TOKENS and not self._attacks_by(1 - seat):
                reason = f"must be {START_TOKENS}: the seat has not yet had an attack to block"
                raise InvalidArgumentError(reason, f"blockTokens[{seat}]")
        spenders = sum(left < START_TOKENS for left in tokens)
        blockable = sum(
            card == TAKEN and not FACE_UP >> bit & 1
            for bit, card in zip(self.bits, self.pile, strict=True)
        )
        if spenders > blockable and not self.last_minute:
            reason = "show more blocks than the face-down cards taken so far allow"
            raise InvalidArgumentError(reason, "blockTokens")
        return tokens

    def _read_target(self, target: int) -> int:
        if not self.opened:
            raise InvalidArgumentError("must be left out before the tip-off", "target")
        in_range(target, 0, len(self.pile) - 1, "target")
        if self.pile[target] != FACE_DOWN:
            state = "taken" if self.pile[target] == TAKEN else "face up"
            reason = f"slot {target} is {state}, and only a face-down card can be blocked"
            raise InvalidArgumentError(reason, "target")
        if not self.free >> self.bits[target] & 1:
            raise InvalidArgumentError(f"slot {target} is covered: give a free slot", "target")
        return target

    def _check_substitution(self) -> None:
        if not self.substituted:
            return
        behind = self.scores[self.attacker] < self.scores[1 - self.attacker]
        if not behind or not 2 <= self.done < PILE_ATTACKS:
            raise InvalidArgumentError(
                "must be false: only a seat that is behind may substitute, and neither on its "
                "first attack nor in the last minute",
                "substituted",
            )
        if self.attacker != self.seat and not self.opponent_known:
            reason = "must list the card that the attacker has just taken off"
            raise InvalidArgumentError(reason, "opponentKnown")

    def _read_shoot_out(self, made: Sequence[int]) -> list[int]:
        if not made:
            return []
        if self.done < ALL_ATTACKS or self.scores[0] != self.scores[1]:
            raise InvalidArgumentError("must be empty unless the game finished level", "shootOut")
        require_length(made, 2, "numbers, one for each seat", "shootOut")
        gap = abs(made[0] - made[1])
        if min(made) < 0 or gap == 0 or (max(made) > _SHOOT_OUT_THROWS and gap > 1):
            reason = "cannot arise: it is three throws each, then one each until one seat leads"
            raise InvalidArgumentError(reason, "shootOut")
        return list(made)


def _read_cards(texts: Sequence[str], most: int, field: str) -> list[str]:
    if len(texts) > most:
        raise InvalidArgumentError(f"can list at most {most} cards, not {len(texts)}", field)
    return CARDS.canonical_list(texts, field)
