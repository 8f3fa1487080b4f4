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
MEND_EXCEPTION = (
    "End a round with `return`, and let its result say what happened. Catch the exception inside "
    "the round."
)
_MEND_ROUND = "Write `result = yield from table.round(function, argument)`."
_MEND_SCORES = (
    "table.score(side, points) adds to a score, and table.scores is a copy of all of them, to read."
)
_PLAIN = "Turn a set into sorted(...), and an object into a list or a dict of what matters."
MEND_MEMORY = "Look for a list or a text that grows in a loop which never ends."
# By a part of the error's own words.
_ADVICE = {
    "was never played": _MEND_ROUND,
    "the function itself": f"Do not call it: table.round does, with the table first. {_MEND_ROUND}",
    "rounds do not nest": "Call table.round only from the game's own function. Inside a round, "
    "call a part of it with plain `yield from part(table)`.",
    "may not touch": "Lay out the round's piles inside it. If cards carry over, return their "
    "names from one round, and give them to the next to lay out.",
    "was cleared when": "Return what the game needs of the pile, such as list(pile) or len(pile). "
    "Everyone sees a round's result.",
    "a round's result must": f"Everyone sees it, and it travels as JSON. {_PLAIN}",
    "a round's result may": "Return only what later rounds need. Points go to table.score.",
    "a note must": f"Write table.note(name, value, seat=None). {_PLAIN}",
    "a note's name": "Write table.note(name, value, seat=None), with the name first.",
    "the side must": "Write table.score(side, points). Sides count from 0, and with sides=, a "
    "seat's side is its entry in that list.",
    "a score must": f"{_MEND_SCORES} The game ends with `return table.scores`, or other numbers.",
    "attribute 'scores' of": _MEND_SCORES,
    "a prompt may": "Say only what is asked for. Facts of the game belong in table.note.",
    "not generator": "Write `yield from` before table.round(...), or a function that asks.",
    "cython_function_or_method' object": "This is a method of the table or a pile, to call. "
    + _MEND_SCORES,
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
    "pile.Pile' object": "A pile reads like a list, but only shuffle, deal, move and move_all "
    "change it, so that every seat's log is right. For a copy to work on, use list(pile).",
    "table.Table' object": "A table has seats, pile, roll, announce, ask, round, score, scores "
    "and note. Keep the rest of the game's state in the function's own variables.",
    "policy.PolicyObservation' object": "An observation has seat, seats, moves, options, scores, "
    "notes, announcements, history, log and pile(name).",
    "EOFError": "The rules cannot call input(). Ask a seat with `yield table.ask(seat, moves)`.",
    "MemoryError": MEND_MEMORY,
    "RecursionError": "Write the turns as a loop, and not as a function that calls itself.",
}
# For a `TypeError`, by a part of its line.
_CALLS = {
    ".round(": "table.round(function, a, b) calls function(table, a, b). Do not pass the table.",
    ".scores(": _MEND_SCORES,
    ".score(": "Write table.score(side, points, why=None).",
    ".note(": "Write table.note(name, value, seat=None). A policy reads it in observation.notes.",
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


class FaultFoundError(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


def with_callers(stack: Stack) -> list[tuple[Line, str]]:
    lines = list(dict.fromkeys(reversed(stack)))[: 1 + _MOST_CALLERS]
    return [(line, "called from here" if depth else "") for depth, line in enumerate(lines)]


def stack_of(source: Source, error: BaseException | None) -> Stack:
    frames = traceback.walk_tb(error.__traceback__ if error else None)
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
    if not advice and isinstance(error, TypeError) and stack:
        advice = next((text for words, text in _CALLS.items() if words in stack[-1].text), "")
    return Fault(problem, with_callers(stack), advice)


def endless(problem: str, stacks: Sequence[Stack], advice: str = MEND_ENDLESS) -> Fault:
    """`stacks` are from several moments after the game should have ended."""
    lines = with_callers(stacks[-1]) if stacks else []
    if loop := endless_loop(stacks):
        rest = [(line, remark or "it was stopped here") for line, remark in lines if line != loop]
        lines = [(loop, "this loop was still running"), *rest]
    return Fault(problem, lines, advice, is_endless=True)
