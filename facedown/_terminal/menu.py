"""The legal moves as a menu, and the ways to type one."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from string import ascii_lowercase

from facedown.base.errors import IllegalMoveError, InvalidArgumentError
from facedown.base.text import fold, quote


class Menu:
    """Moves are numbered from 1. If some carry a number, as bid:2 does, the rest get letters."""

    def __init__(self, moves: Sequence[str], parse_move: Callable[[str], str]) -> None:
        self._parse_move = parse_move
        self._verbs = sorted({move.partition(":")[0] for move in moves})
        numbered = {int(tail): move for move in moves if (tail := move.split(":")[-1]).isdigit()}
        if numbered and len(moves) - len(numbered) <= len(ascii_lowercase):
            rest = [move for move in moves if move not in numbered.values()]
            self.choices = {str(number): move for number, move in sorted(numbered.items())}
            self.choices.update(zip(ascii_lowercase, rest, strict=False))
        else:
            self.choices = {str(number): move for number, move in enumerate(moves, 1)}

    def lines(self, width: int) -> list[str]:
        cells = [f"{key:>2}) {move}" for key, move in self.choices.items()]
        cell_width = max(map(len, cells)) + 2
        across = max(width // cell_width, 1)
        return [
            "".join(cell.ljust(cell_width) for cell in cells[start : start + across]).rstrip()
            for start in range(0, len(cells), across)
        ]

    def read(self, text: str) -> str:
        """Takes a key of the menu, or a move: play:B5, play b5 or b5. Empty takes a forced move."""
        legal = list(self.choices.values())
        typed = fold(text)
        if typed in self.choices:
            return self.choices[typed]
        if not typed and len(legal) == 1:
            return legal[0]
        spellings = [typed, re.sub(r"\s+", ":", text.strip(), count=1)]
        spellings += [f"{verb}:{typed}" for verb in self._verbs]
        meant = set()
        for spelling in spellings:
            with suppress(InvalidArgumentError):
                meant.add(self._parse_move(spelling))
        allowed = sorted(meant.intersection(legal))
        if len(allowed) == 1:
            return allowed[0]
        if allowed:
            raise InvalidArgumentError(f"{quote(text)} could be {' or '.join(allowed)}")
        if meant:
            raise IllegalMoveError(f"{min(meant)} is not legal now")
        raise InvalidArgumentError(f"{quote(text)} is not on the menu")
