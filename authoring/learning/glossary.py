"""What the names of a game's cards and piles stand for, as far as their spelling tells.

Training compiles it from a survey of the game, and the weights keep it. A wrong guess costs
strength and nothing else: each card, pile and move is also known by its whole name.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

_PART = re.compile(r"[+-]?\d{1,9}|[^\W\d_]+|[^\w\s:,/_-]")
_DIGITS = re.compile(r"[0-9]{1,9}")
_NAMESAKE = re.compile(r" #\d+$")
_PIPS = {"a": 1, "ace": 1} | dict.fromkeys(["t", "j", "q", "k", "jack", "queen", "king"], 10)


class Owner(NamedTuple):
    """How the numbers in the names of a set of piles, such as `hand 0`, say whose they are."""

    place: int
    """Which of a name's numbers."""
    first: int
    """The number of seat 0, or of side 0."""
    by_side: bool


@dataclass(frozen=True)
class Glossary:
    cards: tuple[str, ...] = ()
    """In the order in which they were first laid out, which is most often that of their ranks."""
    piles: tuple[str, ...] = ()
    """Those that are nobody's."""
    owners: Mapping[str, Owner] = field(default_factory=dict)
    """By the name without its numbers."""
    by_place: bool = False
    """Moves name the cards of a hand by their places in it."""

    def pile(self, name: str) -> tuple[str, int, bool]:
        """The name without its owner; the owner, or -1; and whether that is a side."""
        name = _NAMESAKE.sub("", name)
        owner, numbers = self.owners.get(stem_of(name)), list(_DIGITS.finditer(name))
        if owner is None or owner.place >= len(numbers):
            return name, -1, False
        found = numbers[owner.place]
        stem = f"{name[: found.start()]}#{name[found.end() :]}"
        return stem, int(found[0]) - owner.first, owner.by_side


def stem_of(pile: str) -> str:
    return _DIGITS.sub("#", _NAMESAKE.sub("", pile))


def find_owners(tables: Iterable[tuple[int, int, Iterable[str]]]) -> dict[str, Owner]:
    """Takes the seats, the sides and the piles' names under each of a game's setups."""
    fitting: dict[str, list[Owner]] = {}
    for seats, sides, piles in tables:
        numbered: dict[str, list[list[int]]] = {}
        for pile in piles:
            numbers = _DIGITS.findall(_NAMESAKE.sub("", pile))
            numbered.setdefault(stem_of(pile), []).append(list(map(int, numbers)))
        for stem, names in numbered.items():
            fits = [
                Owner(place, first, by_side)
                for by_side, count in ((False, seats), (True, sides))
                for place, numbers in enumerate(zip(*names, strict=False))
                for first in (0, 1)
                if set(numbers) == set(range(first, first + count))
            ]
            fitting[stem] = [owner for owner in fitting.get(stem, fits) if owner in fits]
    return {stem: owners[0] for stem, owners in fitting.items() if owners}


def suits_and_ranks(cards: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Cards with names of one word, such as `Guard`, are all of the suit ""."""
    parts = {card: _parts(card) for card in cards}
    [(length, _)] = Counter(map(len, parts.values())).most_common(1) or [(0, 0)]
    usual = [words for words in parts.values() if len(words) == length]
    labels = [{words[place] for words in usual} for place in range(length)]
    varied = [place for place in range(length) if 1 < len(labels[place]) < len(usual)]
    if len(varied) < 2:
        return {card: ("", card) for card in cards}
    rank = max(varied, key=lambda place: (sum(map(_is_number, labels[place])), len(labels[place])))
    suit = min((place for place in varied if place != rank), key=lambda place: len(labels[place]))
    return {
        card: (words[suit], words[rank]) if len(words) == length else ("", card)
        for card, words in parts.items()
    }


def in_order(ranks: Iterable[str]) -> list[str]:
    """As they first came, unless all are numbers."""
    listed = list(dict.fromkeys(ranks))
    return sorted(listed, key=int) if all(map(_is_number, listed)) else listed


def pips_of(rank: str) -> int:
    """What it adds to a count, in the games that have one."""
    return max(min(int(rank), 99), 0) if _is_number(rank) else _PIPS.get(rank.casefold(), 0)


def _parts(card: str) -> list[str]:
    words = [word for part in _PART.findall(card) for word in _split_by_case(part)]
    return list(card) if words == [card] and len(card) == 2 and not _is_number(card) else words


def _split_by_case(letters: str) -> list[str]:
    """Such as `RedFive`, and a Latin letter beside a script that has no case."""
    words = [letters[0]]
    for before, letter in pairwise(letters):
        is_cased = [each.isupper() or each.islower() for each in (before, letter)]
        if (before.islower() and letter.isupper()) or is_cased[0] != is_cased[1]:
            words.append("")
        words[-1] += letter
    return words


def _is_number(word: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,9}", word))
