"""The most that a game may have. They hold for a match and for an observation alike.

A finished round counts as one event, and its piles and cards count no more.
"""

MAX_SEATS = 10
MAX_PILES = 1000
MAX_CARDS = 2000
MAX_PILE_CARDS = 1000
MAX_EVENTS = 20_000
MAX_CARD_STEPS = 30_000
"""Each card that is shuffled, moved or shown is one step."""
MAX_CHOICES = 1000
MAX_NAME = 100
"""Of a card, a pile or a move."""
MAX_TEXT = 1000
"""Of an announcement, a prompt, a note or the reason for a score."""
MAX_ROUNDS = 1000
MAX_RESULT = 1000
"""Characters, in a round's result as JSON."""
MAX_DIE = 1_000_000
MAX_SCORE = 10**9
