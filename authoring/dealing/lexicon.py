"""What the names of a game's cards have in common, and where its texts mention them.

Nothing here is trusted: it only suggests what to try when a deal does not fit.
"""

import re
from collections import Counter, defaultdict
from functools import lru_cache

_WORD = re.compile(r"\d+|[^\W\d_]+|[^\w\s]")
_MOST_TEXTS = 20_000
_INITIALLED = "club diamond heart spade jack queen king ace ten red green blue yellow white purple"
_NUMBERS = "zero one two three four five six seven eight nine"
_SHORT = {word: word[0] for word in _INITIALLED.split()}
_SHORT |= {word: str(number) for number, word in enumerate(_NUMBERS.split())}


class Lexicon:
    """A *face* is a card's name, which its copies share. A *family* is a set of faces.

    The first families are the faces one by one. The rest share a part, such as a suit or a rank.
    """

    def __init__(self, names: tuple[str, ...]) -> None:
        self.faces: dict[str, int] = {name: face for face, name in enumerate(names)}
        sharing: defaultdict[tuple[object, str], list[int]] = defaultdict(list)
        for name, face in self.faces.items():
            parts = {"first": name[0], "rest": name[1:], "most": name[:-1], "last": name[-1]}
            words = _WORD.findall(name)
            ends = [(place - len(words), word) for place, word in enumerate(words)]
            for key in (*parts.items(), *enumerate(words), *ends):
                sharing[key].append(face)
        numbers: dict[tuple[int, ...], int] = {(face,): face for face in range(len(names))}
        self._labelled: defaultdict[str, set[int]] = defaultdict(set)
        partitions: dict[object, list[int]] = {"face": list(range(len(names)))}
        self.partition_of = dict.fromkeys(range(len(names)), 0)
        for (part, label), faces in sharing.items():
            if len(faces) < min(len(names), 2 + 2 * len(names) / 3):
                family = numbers.setdefault(tuple(faces), len(numbers))
                self._labelled[label.casefold()].add(family)
                family_of = partitions.setdefault(part, [-1] * len(names))
                self.partition_of.setdefault(family, list(partitions).index(part))
                for face in faces:
                    family_of[face] = family
        self.partitions = list(partitions.values())
        """Each gives every face its family by one part of its name, or -1."""
        self.families = list(numbers)
        self.families_of: list[list[int]] = [[] for _ in names]
        members = bytearray(len(numbers) * len(names))
        for family, members_of in enumerate(self.families):
            for face in members_of:
                members[family * len(names) + face] = 1
                self.families_of[face].append(family)
        self.kinds = [
            min(kins[1:] or kins, key=lambda kin: len(self.families[kin]))
            for kins in self.families_of
        ]
        """By face: its smallest family of several, such as its rank, or else itself."""
        self.members = bytes(members)
        """By family and then face: 1 for a member."""
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        self._card = re.compile(rf"(?<![^\W_])(?:{longest_first})(?![^\W_])")
        self.neighbours = lru_cache(_MOST_TEXTS)(self._neighbours)
        self.names = names
        self.cards_in = lru_cache(_MOST_TEXTS)(self._cards_in)
        self.families_in = lru_cache(_MOST_TEXTS)(self._families_in)
        self.wording = lru_cache(_MOST_TEXTS)(self._wording)

    def _neighbours(self, face: int, family: int) -> list[str]:
        """The names most like a face, but in the family if it is not, and out of it if it is."""
        inside, kin = set(self.families[family]), set(self.families_of[face])
        likeness = {
            other: len(kin.intersection(families))
            for other, families in enumerate(self.families_of)
            if (other in inside) != (face in inside)
        }
        most = max(likeness.values(), default=0)
        return [self.names[other] for other, shared in likeness.items() if shared == most]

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
            for family in sorted(self._meanings(word))
        ) + tuple((face, -1) for face in faces)

    def _wording(self, text: str) -> tuple[str, ...]:
        """The words that stay when its cards, families and numbers are left out."""
        words = _WORD.findall(self.cards_in(text)[0].casefold())
        return tuple(w for w in words if w.isalpha() and not self._meanings(w))

    def _meanings(self, word: str) -> set[int]:
        labels = (form for form in spellings(word) if form in self._labelled)
        return self._labelled.get(next(labels, ""), set())


def spellings(word: str) -> list[str]:
    """How a word in lower case may stand in the name of a card: `spades` as `s`, say."""
    forms = [word, word.removesuffix("s"), word.removesuffix("es")]
    return [form for form in forms + [_SHORT.get(form, "") for form in forms] if form]


def numbers_in(text: str) -> list[int]:
    return [int(word) for word in re.findall(r"[0-9]{1,9}", text)]


def in_words(fact: tuple[object, object]) -> str:
    """A score or a note, as if it had been announced."""
    return f"{fact[0]} {fact[1]}"


@lru_cache(_MOST_TEXTS)
def distance(logged: str, got: str) -> float:
    """How far one text is from another: by their words, and by the size of their numbers."""
    ours, theirs = _WORD.findall(logged), _WORD.findall(got)
    apart = Counter(ours)
    apart.subtract(theirs)
    gaps = [
        abs(float(a) - float(b)) if a.isdecimal() and b.isdecimal() else 1
        for a, b in zip(ours, theirs, strict=False)
        if a != b and len(ours) == len(theirs)
    ]
    return 0.5 + sum(map(abs, apart.values())) / 2 + sum(1 - 4 / (gap + 4) for gap in gaps)


lexicon_of = lru_cache(maxsize=32)(Lexicon)
