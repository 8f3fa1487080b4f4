"""What is wrong with a game, or looks odd: where, and how to mend it."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field

from facedown.authoring.checking.source import Line, Source, Stack, endless_loop
from facedown.authoring.rules.blame import MisuseError
from facedown.errors import FacedownError

_LONGEST_DETAIL = 300
_MOST_CALLERS = 3
MEND_ENDLESS = (
    "Make sure that the loop's condition comes to fail, whatever the seats choose. If they can "
    "pass or draw for ever, count the turns, and score the game as it stands after the last."
)
MEND_MEMORY = "Look for a list or a text that grows in a loop which never ends."
# By a part of the error's own words.
_ADVICE = {
    "has no move": "Give the seat a move for this case, as in table.ask(seat, moves or ['pass']), "
    "or do not ask it.",
    "too few to deal": "Test the pile first, as in `if deck:`, and say what happens when it runs "
    "out: shuffle the discards into it, or end the game.",
    "so none at": "Test the pile first, as in `if pile:`. Its top card is pile[-1].",
    "that card is not in": "Name a card that is in the pile now. An answer is the whole text of "
    "the move, and pile.deal returns a list of cards.",
    "one for each side": "End every path through the function with `return scores`. Without "
    "sides=, each seat is a side of its own.",
    "must be a string": "Cards and moves are strings. Offer str(n), and read the answer back with "
    "int(move). pile.deal returns a list, so its first card is pile.deal(hand)[0].",
    "the seat must": "Seats count from 0. The next one is (seat + 1) % table.seats.",
    "yield": "Write `move = yield table.ask(seat, moves)`, and call a function that asks with "
    "`yield from`.",
    "observation's moves": "Return one of observation.moves on every path through the policy.",
    "run.Pile' object": "A pile reads like a list, but only shuffle, deal, move and move_all "
    "change it, so that every seat's log is right. For a copy to work on, use list(pile).",
    "table.Table' object": "A table has seats, pile, roll, announce, ask, round, score, scores "
    "and note. Keep the rest of the game's state in the function's own variables.",
    "policy.PolicyObservation' object": "An observation has seat, seats, moves, options, scores, "
    "notes, announcements, history, log and pile(name).",
    "EOFError": "The rules cannot call input(). Ask a seat with `yield table.ask(seat, moves)`.",
    "MemoryError": MEND_MEMORY,
    "RecursionError": "Write the turns as a loop, and not as a function that calls itself.",
}


@dataclass
class Fault:
    problem: str
    lines: list[tuple[Line, str]] = field(default_factory=list)
    """Each with a remark, which may be empty. The one most to blame is first."""
    advice: str = ""
    story: list[str] = field(default_factory=list)
    """The last things that happened, with every card face up."""
    is_luck: bool = False
    """Two runs differed, and the cause is still to be traced."""
    is_endless: bool = False


NO_DEAL = Fault(
    "The rules are sound, but a bot found no deal that fits what a seat saw, and could not move",
    advice="It helps to show the cards that a text or a score is worked out from, with "
    "pile.show(), and to name cards in texts as they are named in the piles.",
)


def with_callers(stack: Stack) -> list[tuple[Line, str]]:
    lines = list(dict.fromkeys(reversed(stack)))[: 1 + _MOST_CALLERS]
    return [(line, "called from here" if depth else "") for depth, line in enumerate(lines)]


def stack_of(source: Source, error: BaseException) -> Stack:
    frames = traceback.walk_tb(error.__traceback__)
    lines: list[tuple[str, int | None]] = [(f.f_code.co_filename, line) for f, line in frames]
    if isinstance(error, SyntaxError):
        lines.append((error.filename or "", error.lineno))
    return source.stack(lines)


def raised(who: str, error: BaseException, stack: Stack) -> Fault:
    detail = str(error.msg if isinstance(error, SyntaxError) else error)[:_LONGEST_DETAIL]
    if isinstance(error, MisuseError | FacedownError):
        problem = f"{who} failed: {detail}"
    else:
        problem = f"{who} raised {type(error).__name__}: {detail}".removesuffix(": ")
    advice = next((text for words, text in _ADVICE.items() if words in problem), "")
    return Fault(problem, with_callers(stack), advice)


def endless(problem: str, stacks: Sequence[Stack], advice: str = MEND_ENDLESS) -> Fault:
    """`stacks` are from several moments after the game should have ended."""
    lines = with_callers(stacks[-1]) if stacks else []
    if loop := endless_loop(stacks):
        rest = [(line, remark or "it was stopped here") for line, remark in lines if line != loop]
        lines = [(loop, "this loop was still running"), *rest]
    return Fault(problem, lines, advice, is_endless=True)
