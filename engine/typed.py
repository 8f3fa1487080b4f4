"""Reads moves as a person types them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from facedown.base.text import fold, quote
from facedown.errors import InvalidArgumentError


def read_move(text: str, parse_move: Callable[[str], str], due: Iterable[str]) -> str:
    """The canonical form of play:B5, of play b5, or of b5 if just one kind of move can take it.

    `due` gives the kinds of move that may come now, as verbs or as whole moves.
    """
    try:
        return parse_move(text)
    except InvalidArgumentError:
        verbs = {move.partition(":")[0] for move in due}
        meant = set()
        for spelling in (":".join(text.split(maxsplit=1)), *(f"{verb}:{text}" for verb in verbs)):
            with suppress(InvalidArgumentError):
                meant.add(parse_move(spelling))
        if len(meant) > 1:
            choices = " or ".join(sorted(meant))
            raise InvalidArgumentError(f"{quote(text)} could be {choices}", "move") from None
        if not meant:
            raise
        return meant.pop()


def words(text: str) -> list[str]:
    """Splits a line at spaces and commas, but not at those around a move's colon."""
    plain = re.sub(r"\s*:\s*", ":", unicodedata.normalize("NFKC", text))
    return re.findall(r"[^\s,;、]+", plain)


def first_move(typed: Sequence[str], verbs: Iterable[str]) -> tuple[str, list[str]]:
    """Of a line's words, those of its first move, as in `play b5`, and the rest."""
    length = 2 if fold(typed[0]) in verbs else 1
    return " ".join(typed[:length]), list(typed[length:])
