"""What is allowed, but is seldom what the author meant."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from facedown.authoring.checking.faults import Fault, with_callers
from facedown.authoring.checking.peeking import Examiner
from facedown.authoring.checking.playthrough import Playthrough, stack_at
from facedown.authoring.checking.source import Line, name_of, parsed
from facedown.authoring.rules.events import ANSWERED, ENDED, LAID, MOVED, SCORED, SHUFFLED

# All the seats may be asked before any card moves.
_EVENTS_BEFORE_A_MOVE = 80
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ClassDef)


class Scoring(NamedTuple):
    """How one game kept its score."""

    rounds: int
    scored: bool
    agreement: float
    """Above 0 if the scores that it returned rise with those of `table.score`."""


def scoring_of(game: Playthrough) -> Scoring:
    final = game.log[-1].text if game.log[-1].kind == ENDED else ()
    pairs = list(zip(final, game.totals, strict=False))
    agreement = sum((a - c) * (b - d) for a, b in pairs for c, d in pairs)
    return Scoring(len(game.rounds), any(event.kind == SCORED for event in game.log), agreement)


def on_scoring(games: Sequence[Scoring]) -> Iterator[Fault]:
    if any(game.rounds > 1 for game in games) and not any(game.scored for game in games):
        yield Fault(
            "The game has rounds but never calls table.score, so a bot's playouts must run to "
            "the end of the match",
            advice="Give points with table.score(side, points), and they stop at the round's end.",
        )
    agreements = [game.agreement for game in games if game.agreement]
    if agreements and max(agreements) < 0:
        yield Fault(
            "The scores that the game returns run against those of table.score, which can "
            "mislead players and bots during the match",
            advice="If points are bad, declare lowest_wins=True and return table.scores.",
        )


def in_play(game: Playthrough, examiner: Examiner) -> Iterator[Fault]:
    if examiner.laid_out:
        yield Fault(
            f"Everyone knows what a pile starts with, so {examiner.laid_out!r} hides nothing",
            advice="To keep its cards hidden, make it empty and deal into it.",
        )
    log = game.log
    if not any(event.kind == SHUFFLED for event in log):
        sources = [laid for at, laid in examiner.tracker.origins.items() if log[at].kind == MOVED]
        for pile in [laid.text for laid in sources if laid.size > 1 and not laid.second][:1]:
            problem = f"{pile!r} is never shuffled, so every seat knows which cards come from it"
            yield Fault(problem, advice="To hide their order, call its shuffle().")
    if (question := _face_down_but_named(game, examiner)) is not None:
        problem = "A card is played face down, but everyone saw it chosen"
        advice = "To keep it hidden, ask with secret=True."
        yield Fault(problem, with_callers(game.questions[question]), advice)
    if not game.rounds and (shuffle := _new_deal(game, examiner)) is not None:
        yield Fault(
            "The game would gain from table.round: it shuffles all its cards for a new hand",
            with_callers(stack_at(game, shuffle)),
            "As it is, a bot replays every earlier hand, and plays on to the end of the match. "
            "Put one hand in a function, play it with `yield from table.round(function)`, and "
            "give points with table.score.",
        )


def _new_deal(game: Playthrough, examiner: Examiner) -> int | None:
    """A shuffle after some play: of all the cards gathered, or of a deck like an earlier one."""
    cards, decks, is_dealt, is_played = 0, dict[tuple[str, ...], int](), False, False
    for place, event in enumerate(game.log):
        if event.kind == LAID:
            cards += event.size
        elif event.kind == SHUFFLED and event.size > 1:
            laid = examiner.tracker.origins[place]
            deck = tuple(sorted(laid.cards or ()))
            is_new_deck = bool(deck) and decks.setdefault(deck, laid.first) != laid.first
            if is_played and (is_new_deck or event.size == cards):
                return place
        is_dealt |= event.kind == MOVED and bool(decks)
        is_played |= is_dealt and event.kind == ANSWERED
    return None


def _face_down_but_named(game: Playthrough, examiner: Examiner) -> int | None:
    """An open question whose answer names a card that its seat then moves out of sight."""
    log, everyone = game.log, (1 << game.setup.seats) - 1
    for card in examiner.tracker.cards:
        named = re.compile(rf"(?<!\w){re.escape(card.name)}(?!\w)")
        for before, laid in pairwise(card.events):
            if log[laid].kind != MOVED or log[laid].seen == everyone:
                continue
            holders = examiner.tracker.origins[laid].second
            for place in range(laid - 1, max(before, laid - _EVENTS_BEFORE_A_MOVE), -1):
                answer = log[place]
                # An answer before a card that moved in the open was about that card.
                if answer.kind == MOVED and answer.seen == everyone:
                    break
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
        elif _is_round(getattr(node, "value", None)) and (
            is_lost or isinstance(node, ast.Expr | ast.Yield)
        ):
            slip = "A round is played only with `yield from table.round(...)`"
        elif _changes_scores(node):
            slip = "table.scores is a copy, so this changes nothing. Call table.score(side, points)"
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
    while more := {f.name for f in functions if yields[f] & {"ask", "round", *askers}} - askers:
        askers |= more
    return askers - {f.name for f in functions if not yields[f]}


def _in_scope(parent: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(parent):
        if not isinstance(node, _SCOPES):
            yield node
            yield from _in_scope(node)


def _called(node: ast.AST | None) -> str | None:
    return name_of(node.func) if isinstance(node, ast.Call) else None


def _is_round(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "table.round"


def _changes_scores(node: ast.AST) -> bool:
    match node:
        case ast.Subscript(ast.Attribute(ast.Name("table"), "scores"), ctx=ast.Store()):
            return True
    return False


def _lone_word(ask: ast.AST) -> str | None:
    match ask:
        case ast.Call(
            args=[_, ast.Constant(str(word)) | ast.BoolOp(values=[*_, ast.Constant(str(word))]), *_]
        ) if word.islower() and len(word) > 3 and list(word) != sorted(set(word)):
            return word
    return None
