"""The version of a game's rules: a digest of all the author's code that is not surely harmless.

Harmless are comments, docstrings, layout, the `__main__` block, and a plain definition that no
counted code mentions, such as the policy. Python's version does not count.
"""

import ast
import hashlib
import inspect
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from pathlib import Path
from typing import Any

from facedown.authoring.rules.version_1 import captured, compiled_form
from facedown.base.source import imported, is_main_block, last_name, parse, with_imports

_FORM = 2
_PLAIN_DECORATORS = {"game", "policy", "features", "cache", "lru_cache"}
# Code that mentions one of these can reach any definition without naming it.
_REFLECTION = {"globals", "locals", "vars", "eval", "exec", "modules", "__dict__", "__globals__"}
_READERS = {"open", "read", "read_text", "read_bytes", "read_csv", "load", "environ", "getenv"}
_SETS = {"set", "frozenset"}
_Names = Mapping[str, Any]


def version_of(function: Any, declared: object, declarer: _Names) -> str:
    """`declarer` holds the globals of the module that made a game, or a policy, of the function."""
    function = inspect.unwrap(function)
    home, code = function.__globals__, function.__code__
    parts = [ascii(declared), *captured(function)]
    if "__file__" in home and (body := parse(code.co_filename).body):
        # A module that imports the game's file may use anything in it, so that then counts whole.
        met: dict[str, str] = {}
        counted = _counted(body, home.get("__package__"), code.co_firstlineno)
        parts += [*with_imports(counted, home.get("__package__"), met), *_values(counted, home)]
        if (file := declarer.get("__file__", code.co_filename)) != code.co_filename:
            package = declarer.get("__package__")
            parts += with_imports(_counted(parse(file).body, package, 0), package, met)
        parts += (data for file in (code.co_filename, *met) for data in _data_files(file))
    else:
        parts.append(compiled_form(code, home, {function.__name__}))
    return f"{_FORM}-{hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]}"


def _counted(body: list[ast.stmt], package: str | None, line: int) -> list[ast.stmt]:
    rules = next((part for part in body if 0 < line <= (part.end_lineno or 0)), None)
    if isinstance(rules, ast.FunctionDef):
        # Their arguments are among what is declared, and `version=` must not count.
        rules.decorator_list = [d for d in rules.decorator_list if last_name(d) != "game"]
    idle = {part: _defined(part, package) for part in body if part is not rules}
    counted = [part for part in body if idle.get(part) is None]
    # The loop meets what it adds, and so follows names as far as they lead.
    for user in counted:
        reflects = _REFLECTION & {*map(last_name, ast.walk(user))}
        mentioned = _mentions([user])
        for part, names in idle.items():
            if names and part not in counted and (reflects or names & mentioned):
                counted.append(part)
    return [part for part in body if part in counted]


def _mentions(code: Iterable[ast.stmt]) -> set[str]:
    return {node.id for part in code for node in ast.walk(part) if isinstance(node, ast.Name)}


def _defined(statement: ast.stmt, package: str | None) -> set[str] | None:
    """The names that a statement defines, if that is surely all that it does."""
    match statement:
        case ast.FunctionDef(name, arguments, _, decorators):
            plain = {*map(last_name, decorators)} <= _PLAIN_DECORATORS
            return {name} if plain and _is_pure(arguments) else None
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if _is_pure(statement):
            return {name}
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            names = {alias.asname or alias.name.partition(".")[0] for alias in aliases}
            return None if "*" in names or any(imported([statement], package)) else names
        case ast.Expr(ast.Constant() | ast.Call(ast.Attribute(attr="policy" | "features"))):
            return set()
    return set() if is_main_block(statement) else None


def _is_pure(tree: ast.AST) -> bool:
    return not any(isinstance(node, ast.Call | ast.NamedExpr) for node in ast.walk(tree))


def _values(code: list[ast.stmt], names: _Names) -> Iterator[str]:
    """The plain globals that its functions mention, if they may have come from outside the code."""
    nodes = [node for part in code for node in ast.walk(part)]
    words = {*map(last_name, nodes)}
    # A list that is made from a set has another order in each process.
    in_order = not (words & _SETS or any(isinstance(n, ast.Set | ast.SetComp) for n in nodes))
    functions = [part for part in code if isinstance(part, ast.FunctionDef | ast.ClassDef)]
    for name in sorted(_mentions(functions) & {*names} if words & _READERS else ()):
        if not name.startswith("__"):
            yield f"{name}={_plain(names[name], in_order)}"


def _plain(value: object, in_order: bool, depth: int = 8) -> str:
    if isinstance(value, dict | list | tuple | set | frozenset) and depth:
        items = value.items() if isinstance(value, dict) else value
        parts = [_plain(item, in_order, depth - 1) for item in items]
        return str(parts if in_order and not isinstance(value, Set) else sorted(parts))
    is_path = isinstance(value, str) and Path(value).is_absolute()
    return ascii(value) if isinstance(value, str | int | float) and not is_path else ""


def _data_files(file: str) -> Iterator[str]:
    """The files beside a module that it names as it makes a CONSTANT."""
    for part in parse(file).body:
        nodes = list(ast.walk(part)) if isinstance(part, ast.Assign | ast.With) else []
        stored = (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        if any(map(str.isupper, stored)) and _READERS & {*map(last_name, nodes)}:
            for name in sorted({last_name(n) for n in nodes if isinstance(n, ast.Constant)}):
                with suppress(OSError, ValueError):
                    yield " ".join(map(str, (Path(file).parent / name).read_bytes().split()))
