"""How playouts choose without a policy, in a game where random play hardly ever decides anything.

In Gin and its kin nobody goes out by chance, so every playout would be a draw. A playout may then
*collect*: of the cards on offer, it gives up one with the fewest of its rank, or of its suit.
"""

from collections import Counter
from collections.abc import Sequence

from facedown.authoring.bots import tuning
from facedown.authoring.dealing.lexicon import Lexicon


class Styles:
    """It keeps to a style while that decides playouts, and otherwise tries the next."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._cards_in = lexicon.cards_in
        kinds = {tuple(families) for families in lexicon.partitions if -1 not in families}
        shared = (families for families in kinds if len({*families}) < len(families))
        # The first style is plain chance. Small families are soonest complete.
        self._styles = [(), *sorted(shared, key=lambda families: (-len({*families}), families))]
        self._undecided = 0
        self.collects = False

    def note(self, decided: bool) -> None:
        self._undecided = 0 if decided else self._undecided + 1
        if self._undecided == tuning.UNDECIDED_PLAYOUTS:
            self._undecided, self._styles = 0, self._styles[1:] + self._styles[:1]
            self.collects = bool(self._styles[0])

    def loners(self, moves: Sequence[str]) -> tuple[str, ...]:
        """Of the moves that name a card, those whose family is rarest among them."""
        named = ((move, self._cards_in(move)[1]) for move in moves)
        family = {move: self._styles[0][faces[0]] for move, faces in named if faces}
        sizes = Counter(family.values())
        fewest = min(sizes.values(), default=0)
        return tuple(move for move in family if sizes[family[move]] == fewest)

    def names_a_card(self, move: str) -> bool:
        return bool(self._cards_in(move)[1])
