"""The first form of the digest of a game's rules, by which older stored data names them.

It misses some edits, so it is only ever read. Nothing here may change what it gives.
"""

import ast
import hashlib
import inspect
import linecache
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]


def first_digest(function: Any, declared: object) -> str:
    function = inspect.unwrap(function)
    try:
        used = _used(_parse(function.__code__.co_filename, function.__globals__), function.__code__)
        parts = [*map(_spelled, used), *_neighbours(used, function.__globals__, set())]
    except (SyntaxError, StopIteration):
        parts = [compiled_form(function.__code__, function.__globals__, {function.__name__})]
    parts += captured(function)
    text = "\n".join([ascii(declared), *sorted(filter(None, parts))])
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def captured(function: FunctionType) -> Iterator[str]:
    """What a game that is made inside another function takes from there."""
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        # A name that is assigned further down has no value yet.
        with suppress(ValueError):
            if not callable(cell.cell_contents):
                yield f"{name}={compiled_form(cell.cell_contents, {}, set())}"


def _parse(file: str, names: dict[str, Any]) -> ast.Module:
    linecache.checkcache(file)
    return ast.parse("".join(linecache.getlines(file, names)))


def _used(module: ast.Module, code: CodeType) -> list[ast.stmt]:
    functions = (node for node in ast.walk(module) if isinstance(node, ast.FunctionDef))
    rules = next(
        node
        for node in sorted(functions, key=lambda node: node.lineno)
        if node.name == code.co_name and node.lineno >= code.co_firstlineno
    )
    rules.decorator_list = []
    shapes = {part: _shapes(part) for part in module.body}
    used: list[ast.stmt] = [rules]
    # The loop meets what it adds, and so follows names as far as they lead.
    for user in used:
        names = {node.id for node in ast.walk(user) if isinstance(node, ast.Name)} - {rules.name}
        used += [part for part in module.body if part not in used and shapes[part] & {*names, "*"}]
    return used


def _shapes(statement: ast.stmt) -> set[str]:
    """The names that a statement at the top of the file defines or changes."""
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    if isinstance(statement, _IMPORTS):
        return {alias.asname or alias.name.partition(".")[0] for alias in statement.names}
    if isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test):
        return set()
    changed: list[ast.AST] = []
    for node in ast.walk(statement):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            changed.append(getattr(node, "value", node))
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            changed.append(getattr(node.value.func, "value", node))
    return {node.id for node in changed if isinstance(node, ast.Name)} - {"facedown"}


def _neighbours(code: list[ast.stmt], names: Mapping[str, Any], met: set[str]) -> Iterator[str]:
    """The whole of each of the author's other modules that these statements import."""
    package = names.get("__package__") or ""
    for name in _imported(code, package):
        file = getattr(sys.modules.get(name), "__file__", None) or ""
        top = name.partition(".")[0]
        is_near = "__file__" in names and Path(file).is_relative_to(Path(names["__file__"]).parent)
        is_library = top == "facedown" or any(map(Path(file).is_relative_to, _LIBRARIES))
        is_theirs = top == package.partition(".")[0] or (is_near and not is_library)
        if is_theirs and file.endswith(".py") and file not in met:
            met.add(file)
            module = _parse(file, vars(sys.modules[name]))
            yield _spelled(module)
            yield from _neighbours(module.body, vars(sys.modules[name]), met)


def _imported(code: list[ast.stmt], package: str) -> Iterator[str]:
    for node in code:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            home = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield inner if (inner := f"{home}.{alias.name}") in sys.modules else home


def _spelled(node: Any) -> str:
    """`ast.dump` and `ast.unparse` write the same code differently in each version of Python."""
    if isinstance(node, list):
        return f"[{','.join(filter(None, map(_spelled, node)))}]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    is_remark = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_remark or isinstance(node, _IMPORTS) or getattr(node, "value", None) == "":
        return ""
    fields = [(name, value) for name, value in ast.iter_fields(node) if value not in (None, [])]
    return f"{type(node).__name__}({','.join(f'{n}={_spelled(v)}' for n, v in fields)})"


def compiled_form(thing: object, names: Mapping[str, Any], met: set[str]) -> str:
    """For a function that was typed at a prompt."""
    if isinstance(thing, FunctionType):
        thing = thing.__code__
    if isinstance(thing, CodeType):
        fresh = [name for name in thing.co_names if name in names and name not in met]
        met.update(fresh)
        thing = [thing.co_code, thing.co_names, thing.co_consts, [names[name] for name in fresh]]
    if isinstance(thing, dict):
        thing = list(thing.items())
    if isinstance(thing, list | tuple | set | frozenset):
        parts = [compiled_form(part, names, met) for part in thing]
        return str(parts if isinstance(thing, list | tuple) else sorted(parts))
    return ascii(thing) if isinstance(thing, str | bytes | int | float | None) else ""
