"""What is allowed, but is seldom what the author meant."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from facedown.authoring.checking.faults import Fault, with_callers
from facedown.authoring.checking.peeking import Examiner
from facedown.authoring.checking.playthrough import Playthrough
from facedown.authoring.checking.source import Line, name_of, parsed
from facedown.authoring.rules.events import ANSWERED, LAID, MOVED, SHUFFLED

# All the seats may be asked before any card moves.
_EVENTS_BEFORE_A_MOVE = 80
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ClassDef)


def in_play(game: Playthrough, examiner: Examiner) -> Iterator[Fault]:
    if examiner.laid_out:
        yield Fault(
            f"Everyone knows what a pile starts with, so {examiner.laid_out!r} hides nothing",
            advice="To keep its cards hidden, make it empty and deal into it.",
        )
    log = game.log
    if not any(event.kind == SHUFFLED for event in log):
        blind = {e.first: e.text for e in log if e.kind == LAID and e.size > 1 and not e.second}
        for pile in [blind[e.first] for e in log if e.kind == MOVED and e.first in blind][:1]:
            problem = f"{pile!r} is never shuffled, so every seat knows which cards come from it"
            yield Fault(problem, advice="To hide their order, call its shuffle().")
    if (question := _face_down_but_named(game, examiner)) is not None:
        problem = "A card is played face down, but everyone saw it chosen"
        advice = "To keep it hidden, ask with secret=True."
        yield Fault(problem, with_callers(game.questions[question]), advice)


def _face_down_but_named(game: Playthrough, examiner: Examiner) -> int | None:
    """An open question whose answer names a card that its seat then moves out of sight."""
    log, everyone = game.log, (1 << game.setup.seats) - 1
    seen_by = [event.second for event in log if event.kind == LAID]
    for card in examiner.tracker.cards:
        named = re.compile(rf"(?<!\w){re.escape(card.name)}(?!\w)")
        for before, laid in pairwise(card.events):
            if log[laid].kind != MOVED or log[laid].seen == everyone:
                continue
            holders = seen_by[log[laid].first]
            for place in range(laid - 1, max(before, laid - _EVENTS_BEFORE_A_MOVE), -1):
                answer = log[place]
                is_holders = answer.kind == ANSWERED and holders >> answer.first & 1
                if is_holders and named.search(answer.text):
                    if not log[place - 1].second:
                        return place - 1
                    break
    return None


def in_source(file: str) -> Iterator[Fault]:
    """Slips that go wrong far from their line, or that never raise at all."""
    tree = parsed(file)
    askers, yielded = _askers(tree), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Yield | ast.YieldFrom | ast.Return) and node.value:
            yielded.add(name_of(node.value))
    for node in ast.walk(tree):
        is_lost = isinstance(node, ast.Assign) and name_of(node.targets[0]) not in yielded - {None}
        called = _called(getattr(node, "value", None))
        if called in askers and (is_lost or isinstance(node, ast.Expr | ast.Yield)):
            slip = f"{called} asks for moves, so call it with `yield from`"
        elif called == "ask" and (is_lost or isinstance(node, ast.Expr)):
            slip = "A question is put only when it is yielded: `yield table.ask(...)`"
        elif _called(node) == "ask" and (word := _lone_word(node)):
            slip = f"{word!r} offers each of its letters. For the one move, write [{word!r}]"
        elif isinstance(node, ast.keyword) and ast.unparse(node) in ("seen_by=True", "to=True"):
            slip = "True means seat 1. For every seat, write facedown.EVERYONE"
        else:
            continue
        yield Fault(slip, [(Line(file, getattr(node, "lineno", 1)), "")])


def _askers(tree: ast.Module) -> set[str]:
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    yields = {
        function: {
            _called(node.value)
            for node in _in_scope(function)
            if isinstance(node, ast.Yield | ast.YieldFrom)
        }
        for function in functions
    }
    askers: set[str] = set()
    while more := {f.name for f in functions if yields[f] & {"ask", *askers}} - askers:
        askers |= more
    return askers - {f.name for f in functions if not yields[f]}


def _in_scope(parent: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(parent):
        if not isinstance(node, _SCOPES):
            yield node
            yield from _in_scope(node)


def _called(node: ast.AST | None) -> str | None:
    return name_of(node.func) if isinstance(node, ast.Call) else None


def _lone_word(ask: ast.AST) -> str | None:
    match ask:
        case ast.Call(
            args=[_, ast.Constant(str(word)) | ast.BoolOp(values=[*_, ast.Constant(str(word))]), *_]
        ) if word.islower() and len(word) > 3 and list(word) != sorted(set(word)):
            return word
    return None
