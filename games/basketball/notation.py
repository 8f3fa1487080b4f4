"""Basketball's cards, slots and moves. The numbers are those of court.pxd."""

from facedown.engine.checks import Vocabulary
from facedown.engine.game import members

COLOURS = "RBW"
KINDS = [f"{colour}{number}" for colour in COLOURS for number in range(1, 7)]
DECK = sorted(KINDS * 2)
BLOCKS = ("none", "R", "B", "W", "RB", "RW", "BW", "perfect")
BLOCK_COSTS = (0, 0, 0, 0, 1, 1, 1, 2)
FACE_DOWN, TAKEN = "?", "-"
FIRST_SUB = 40
PILE_ATTACKS, ALL_ATTACKS = 30, 34
START_SCORE, START_TOKENS = 60, 2

_ROWS = (8, 7, 6, 5, 4)
# The bit of each slot, in the pile and in the last minute.
PILE_BITS = [9 * row + column for row, length in enumerate(_ROWS) for column in range(length)]
LAST_BITS = [0, 2, 4, 6]
FACE_UP = sum(1 << 9 * row + 1 | 1 << 9 * row + length - 2 for row, length in enumerate(_ROWS))

_CARD_HINT = "write R, B or W with 1-6, as in R5"
CARDS = Vocabulary({name: kind for kind, name in enumerate(KINDS)}, f"a card: {_CARD_HINT}")
SLOTS = Vocabulary(
    dict.fromkeys([*KINDS, FACE_DOWN, TAKEN]),
    f"a slot: write ? if face down, - if taken, or the card ({_CARD_HINT})",
    # Japanese keyboards give these for the minus key.
    {"ー": TAKEN, "−": TAKEN},
)
_MOVES = Vocabulary(
    dict.fromkeys(
        [f"{verb}:{card}" for verb in ("open", "sub") for card in KINDS]
        + [f"attack:{slot}" for slot in range(PILE_ATTACKS)]
        + [f"block:{block}" for block in BLOCKS]
    ),
    "a move: write open:R5, sub:R5, attack:26, or block:none, R, B, W, RB, RW, BW or perfect",
    {f"block:{block[::-1]}": f"block:{block}" for block in BLOCKS if len(block) == 2},
)

_SUBS = {FIRST_SUB + kind: f"sub:{name}" for kind, name in enumerate(KINDS)}
_MOVE_NAMES = {
    "open": {kind: f"open:{name}" for kind, name in enumerate(KINDS)},
    "attack": {bit: f"attack:{slot}" for slot, bit in enumerate(PILE_BITS)} | _SUBS,
    "block": {block: f"block:{name}" for block, name in enumerate(BLOCKS)},
}
_LAST_ATTACKS = {bit: f"attack:{slot}" for slot, bit in enumerate(LAST_BITS)}


def slot_bits(done: int) -> list[int]:
    """The bit of each slot after so many attacks."""
    return PILE_BITS if done < PILE_ATTACKS else LAST_BITS


def name_moves(moves: int, phase: str, done: int) -> dict[int, str]:
    names = _LAST_ATTACKS if phase == "attack" and done >= PILE_ATTACKS else _MOVE_NAMES[phase]
    return {move: names[move] for move in members(moves)}


def kinds(cards: list[str]) -> list[int]:
    return [CARDS.meanings[card] for card in cards]


def parse_move(text: str) -> str:
    return _MOVES.canonical(text, "move")
