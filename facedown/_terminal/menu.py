"""The legal moves as a menu, and the ways to type one."""

import re
from collections.abc import Callable, Sequence
from string import ascii_lowercase

from facedown.base.phrases import phrase
from facedown.base.text import fold, quote
from facedown.engine.typed import first_move, read_move, words
from facedown.errors import IllegalMoveError, InvalidArgumentError


class Menu:
    """Moves are numbered from 1. If some carry a number, as bid:2 does, the rest get letters."""

    def __init__(self, moves: Sequence[str], parse_move: Callable[[str], str]) -> None:
        self._moves = moves
        self._parse_move = parse_move
        numbered = {
            int(found[1]): move
            for move in moves
            if (found := re.fullmatch(r"(?:.*:)?([0-9]{1,9})", move))
        }
        letters = [letter for letter in ascii_lowercase if letter not in map(fold, moves)]
        if numbered and len(moves) - len(numbered) <= len(letters):
            rest = [move for move in moves if move not in numbered.values()]
            self.choices = {str(number): move for number, move in sorted(numbered.items())}
            self.choices.update(zip(letters, rest, strict=False))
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

    def named(self, text: str) -> str | None:
        """The one move that is spelled so, but for case and spacing."""
        alike = [move for move in self._moves if fold(move) == fold(text)]
        return text if text in alike else alike[0] if len(alike) == 1 else None

    def read(self, text: str) -> str:
        """Takes a key of the menu, or a move: play:B5, play b5 or b5. Empty takes a forced move."""
        if move := self.named(text):
            return move
        typed = fold(text)
        if typed in self.choices:
            return self.choices[typed]
        if not typed and len(self._moves) == 1:
            return self._moves[0]
        try:
            move = read_move(text, self._parse_move, self._moves)
        except InvalidArgumentError:
            raise InvalidArgumentError(
                phrase("{text} is not on the menu", text=quote(text))
            ) from None
        if move not in self._moves:
            raise IllegalMoveError(phrase("{move} is not legal now", move=move))
        return move

    def read_several(self, text: str, most: int) -> list[str]:
        """Up to `most` different moves from one line, such as the three cards of a pass."""
        verbs = {move.partition(":")[0] for move in self._moves}
        typed, moves = words(text), []
        while typed:
            one, typed = first_move(typed, verbs)
            moves.append(self.read(one))
        if not 0 < len(set(moves)) == len(moves) <= most:
            raise InvalidArgumentError(phrase("choose up to {most} different moves", most=most))
        return moves
