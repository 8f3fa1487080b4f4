"""What the names of a game's cards have in common, and where its texts mention them.

Nothing here is trusted: it only suggests what to try when a deal does not fit.
"""

import re
from collections import defaultdict
from functools import lru_cache

_WORD = re.compile(r"\d+|[^\W\d_]+|[^\w\s]")
_MOST_TEXTS = 20_000


class Lexicon:
    """A *face* is a card's name, which its copies share. A *family* is a set of faces.

    The first families are the faces one by one. The rest share a part, such as a suit or a rank.
    """

    def __init__(self, names: tuple[str, ...]) -> None:
        self.faces = {name: face for face, name in enumerate(names)}
        sharing: defaultdict[tuple[object, str], list[int]] = defaultdict(list)
        for name, face in self.faces.items():
            parts = {"first": name[0], "rest": name[1:], "most": name[:-1], "last": name[-1]}
            words = _WORD.findall(name)
            ends = [(place - len(words), word) for place, word in enumerate(words)]
            for key in (*parts.items(), *enumerate(words), *ends):
                sharing[key].append(face)
        numbers: dict[tuple[int, ...], int] = {(face,): face for face in range(len(names))}
        self._labelled: defaultdict[str, set[int]] = defaultdict(set)
        for (_, label), faces in sharing.items():
            if len(faces) < len(names):
                self._labelled[label.casefold()].add(numbers.setdefault(tuple(faces), len(numbers)))
        self.families = list(numbers)
        self.families_of: list[list[int]] = [[] for _ in names]
        members = bytearray(len(numbers) * len(names))
        for family, members_of in enumerate(self.families):
            for face in members_of:
                members[family * len(names) + face] = 1
                self.families_of[face].append(family)
        self.members = bytes(members)
        """By family and then face: 1 for a member."""
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        self._card = re.compile(rf"(?<![^\W_])(?:{longest_first})(?![^\W_])")
        self.cards_in = lru_cache(_MOST_TEXTS)(self._cards_in)
        self.families_in = lru_cache(_MOST_TEXTS)(self._families_in)

    def _cards_in(self, text: str) -> tuple[str, tuple[int, ...]]:
        """The text with blanks for the cards that it names, and their faces."""
        return self._card.sub("\0", text), tuple(self.faces[n] for n in self._card.findall(text))

    def _families_in(self, text: str) -> tuple[tuple[int, int], ...]:
        """Each family that a word stands for, with that word's place from the end."""
        rest, faces = self.cards_in(text)
        words = reversed(_WORD.findall(rest.casefold()))
        return tuple(
            (family, place)
            for place, word in enumerate(words)
            for family in sorted(
                self._labelled.get(word) or self._labelled.get(word.removesuffix("s"), set())
            )
        ) + tuple((face, -1) for face in faces)


lexicon_of = lru_cache(maxsize=32)(Lexicon)
