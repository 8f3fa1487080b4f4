"""Hasp's cards and moves."""

from facedown.engine.tricks.notation import FIRST_CALL_PHASE, SUIT_WIDTH, Notation

# The orders here are those of rules.pxd.
SUITS = "YGBP"
PREDICTIONS = ("pass", "minor", "great", "all", "none")
NAMING, PREDICTING = FIRST_CALL_PHASE, FIRST_CALL_PHASE + 1
FIRST_CARDS = 3

NOTATION = Notation(
    cards={f"{suit}{n + 1}": s * SUIT_WIDTH + n for s, suit in enumerate(SUITS) for n in range(6)}
    | {f"V{n + 7}": len(SUITS) * SUIT_WIDTH + n for n in range(4)},
    calls={"trump": [*SUITS, "none"], "predict": PREDICTIONS},
    card_hint="write Y, G, B or P with 1-6, or V with 7-10, as in B5",
    move_hint="write trump:Y, G, B, P or none; predict:pass, minor, great, all or none; or play:B5",
)


def strength(card: str) -> int:
    return int(card[1:])
