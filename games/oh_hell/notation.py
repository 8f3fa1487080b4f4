"""Oh Hell's cards and moves."""

from facedown.engine.tricks.notation import SUIT_WIDTH, Notation

SUITS = "CDSH"
RANKS = "23456789TJQKA"
MOST_TRICKS = 17

NOTATION = Notation(
    cards={
        suit + rank: s * SUIT_WIDTH + r
        for s, suit in enumerate(SUITS)
        for r, rank in enumerate(RANKS)
    },
    calls={"bid": [str(tricks) for tricks in range(MOST_TRICKS + 1)]},
    card_hint="write a suit (C, D, S, H) and then a rank (2-9, T, J, Q, K, A), as in SA",
    move_hint="write bid:2 or play:SA",
    card_aliases={f"{suit}10": f"{suit}T" for suit in SUITS},
)
