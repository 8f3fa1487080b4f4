"""The author's files: which lines of a stack are theirs, and what the code around them says."""

import ast
import linecache
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

_HERE = Path(__file__).resolve()
_NOT_THEIRS = [
    *(Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")),
    *(_HERE.parents[2] / part for part in ("authoring", "base", "engine", "facedown", "search")),
]
_MOST_MAKERS = 4


class Line(NamedTuple):
    file: str
    number: int

    @property
    def text(self) -> str:
        return linecache.getline(self.file, self.number).strip()


Stack = tuple[Line, ...]
"""The author's lines only, with the innermost last."""


class Source:
    """A game's file, and the modules in its folder."""

    def __init__(self, file: str | Path) -> None:
        self.path = Path(file).resolve()
        self.owns = cache(self._owns)

    def _owns(self, file: str) -> bool:
        path = Path(file)
        is_near = path.is_relative_to(self.path.parent)
        return path == self.path or (is_near and not any(map(path.is_relative_to, _NOT_THEIRS)))

    def stack(self, lines: Iterable[tuple[str, int | None]]) -> Stack:
        return tuple(Line(file, number or 1) for file, number in lines if self.owns(file))

    def waiting_at(self, generator: Any) -> Stack:
        lines = []
        while frame := getattr(generator, "gi_frame", None):
            lines.append((frame.f_code.co_filename, frame.f_lineno))
            generator = generator.gi_yieldfrom
        return self.stack(lines)

    def frames(self) -> list[FrameType]:
        """The author's that are running now, with the innermost last."""
        running = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
        return [frame for frame in reversed(running) if self.owns(frame.f_code.co_filename)]

    def running_at(self) -> Stack:
        return self.stack((frame.f_code.co_filename, frame.f_lineno) for frame in self.frames())

    def namespaces(self) -> dict[str, dict[str, Any]]:
        """The globals of each file that this process has imported."""
        spaces = (getattr(module, "__dict__", {}) for module in list(sys.modules.values()))
        return {path: each for each in spaces if (path := each.get("__file__")) and self.owns(path)}

    def files(self) -> list[str]:
        return sorted({str(self.path), *self.namespaces()})


def uses_hashes(file: str) -> bool:
    return any(
        isinstance(node, ast.Set | ast.SetComp)
        or name_of(node) in ("set", "frozenset", "hash", "keys")
        for node in ast.walk(parsed(file))
    )


def endless_loop(stacks: Sequence[Stack]) -> Line | None:
    """The innermost loop that was running at all these moments, and a `while` for choice."""
    loops: list[tuple[bool, int, Line]] = []
    for depth, lines in enumerate(zip(*stacks, strict=False)):
        loops += [
            (isinstance(node, ast.While), depth, Line(lines[0].file, node.lineno))
            for node in ast.walk(parsed(lines[0].file))
            if isinstance(node, ast.While | ast.For) and all(_spans(node, line) for line in lines)
        ]
        if len(set(lines)) > 1:
            break
    return max(loops)[-1] if loops else None


def makers_of_choices(stack: Stack) -> list[Line]:
    """The nearest lines before a question that set the names in its moves or its prompt."""
    if not stack:
        return []
    question = stack[-1]
    around = [node for node in ast.walk(parsed(question.file)) if _spans(node, question)]
    functions = [node for node in around if isinstance(node, ast.FunctionDef)]
    asks = [node for node in around if isinstance(node, ast.Call) and name_of(node.func) == "ask"]
    if not (functions and asks):
        return []
    moves = [*asks[0].args[1:], *(keyword.value for keyword in asks[0].keywords)]
    wanted = {name_of(node) for part in moves for node in ast.walk(part)} - {None}
    numbers = set()
    for parent in ast.walk(functions[-1]):
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.stmt) and _sets(node) & wanted:
                numbers |= {node.lineno, parent.lineno if type(parent) is ast.If else node.lineno}
    earlier = sorted(number for number in numbers if number < question.number)
    return [Line(question.file, number) for number in earlier[-_MOST_MAKERS:]]


def _sets(statement: ast.stmt) -> set[str | None]:
    match statement:
        case ast.Assign(targets=targets):
            return {name_of(target) for target in targets}
        case ast.AugAssign(target=target):
            return {name_of(target)}
        case ast.Expr(ast.Call(ast.Attribute(target, "append" | "extend" | "add" | "remove"))):
            return {name_of(target)}
    return set()


@cache
def parsed(file: str) -> ast.Module:
    try:
        return ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _spans(node: Any, line: Line) -> bool:
    return hasattr(node, "lineno") and bool(node.lineno <= line.number <= node.end_lineno)


def name_of(node: ast.AST) -> str | None:
    return getattr(node, "id", None) or getattr(node, "attr", None)
