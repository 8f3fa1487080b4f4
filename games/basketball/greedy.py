"""A rule player for basketball: the most expected points from the attack in hand."""

from collections import Counter
from collections.abc import Iterable

from facedown.games.basketball.notation import BLOCK_COSTS, CARDS, FACE_DOWN, FIRST_SUB, kinds
from facedown.games.basketball.view import BasketballView

# The points that a token should save to be worth spending, until the last minute.
_TOKEN_PRICE = 0.75
_ONE_COLOUR_AT_MOST = range(4)


def greedy(view: BasketballView) -> int:
    at = view.facts
    unseen = Counter(kinds(at.unseen))

    def points(attack: int, chosen: int, block: int) -> float:
        scored, throws = at.game.shot(attack, chosen, block)
        return scored + throws * at.rules.free_throw[at.attacker]

    def against_unseen(attack: int, block: int) -> float:
        total = sum(copies * points(attack, kind, block) for kind, copies in unseen.items())
        # Before the last attack on the pile, the seat may have seen every card.
        return total / max(unseen.total(), 1)

    def best_attack(attack: int, slots: Iterable[int]) -> tuple[float, int]:
        blind = min(against_unseen(attack, block) for block in _ONE_COLOUR_AT_MOST)
        cards = {bit: at.pile[at.bits.index(bit)] for bit in slots}
        return max(
            (blind if card == FACE_DOWN else points(attack, CARDS.meanings[card], 0), bit)
            for bit, card in cards.items()
        )

    free = [bit for bit in at.bits if at.free >> bit & 1]
    if view.phase == "open":
        return max(view.moves, key=lambda kind: (best_attack(kind, free)[0], kind % 6))
    attack = CARDS.meanings[at.attack_cards[at.attacker]]
    if view.phase == "block":
        price = 0.0 if at.last_minute else _TOKEN_PRICE
        return min(view.moves, key=lambda b: against_unseen(attack, b) + price * BLOCK_COSTS[b])
    expected, slot = best_attack(attack, free)
    subs = [
        (best_attack(move - FIRST_SUB, free)[0], move) for move in view.moves if move not in free
    ]
    return max(subs)[1] if subs and max(subs)[0] > expected else slot
