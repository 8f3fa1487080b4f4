"""The version of a game's rules: a digest of all the author's code that is not surely harmless.

Harmless are comments, docstrings, layout, the `__main__` block, and a plain definition that no
counted code mentions, such as the policy. Python's version does not count.
"""

import ast
import hashlib
import inspect
import linecache
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from facedown.authoring.rules.version_1 import captured, compiled_form

_FORM = 2
_PLAIN_DECORATORS = {"game", "policy", "cache", "lru_cache"}
# Code that mentions one of these can reach any definition without naming it.
_REFLECTION = {"globals", "locals", "vars", "eval", "exec", "modules", "__dict__", "__globals__"}
_Names = Mapping[str, Any]


def version_of(function: Any, declared: object, declarer: _Names) -> str:
    """`declarer` holds the globals of the module that made a game, or a policy, of the function."""
    function = inspect.unwrap(function)
    home, code = function.__globals__, function.__code__
    parts = [ascii(declared), *captured(function)]
    if "__file__" in home and (body := _parse(code.co_filename).body):
        met = {code.co_filename, declarer.get("__file__", "")}
        counted = _counted(body, home.get("__package__"), code.co_firstlineno)
        parts += [*_with_imports(counted, home.get("__package__"), met), *_values(counted, home)]
        if (file := declarer.get("__file__", code.co_filename)) != code.co_filename:
            package = declarer.get("__package__")
            parts += _with_imports(_counted(_parse(file).body, package, 0), package, met)
    else:
        parts.append(compiled_form(code, home, {function.__name__}))
    return f"{_FORM}-{hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]}"


def _with_imports(code: list[ast.stmt], package: str | None, met: set[str]) -> Iterator[str]:
    """The code, and the whole of each module of the author's that it may import."""
    yield _spelled(code)
    for file, its_package in _imported(code, package):
        if file not in met:
            met.add(file)
            body = [part for part in _parse(file).body if not _is_main_block(part)]
            yield from _with_imports(body, its_package, met)


def _parse(file: str) -> ast.Module:
    linecache.checkcache(file)
    with suppress(SyntaxError):
        return ast.parse("".join(linecache.getlines(file)))
    return ast.Module([], [])


def _counted(body: list[ast.stmt], package: str | None, line: int) -> list[ast.stmt]:
    rules = next((part for part in body if 0 < line <= (part.end_lineno or 0)), None)
    if isinstance(rules, ast.FunctionDef):
        # Their arguments are among what is declared, and `version=` must not count.
        rules.decorator_list = [d for d in rules.decorator_list if _last_name(d) != "game"]
    idle = {part: _defined(part, package) for part in body if part is not rules}
    counted = [part for part in body if idle.get(part) is None]
    # The loop meets what it adds, and so follows names as far as they lead.
    for user in counted:
        words = {_last_name(node) for node in ast.walk(user)}
        for part, names in idle.items():
            if names and part not in counted and (names | _REFLECTION) & words:
                counted.append(part)
    return [part for part in body if part in counted]


def _defined(statement: ast.stmt, package: str | None) -> set[str] | None:
    """The names that a statement defines, if that is surely all that it does."""
    match statement:
        case ast.FunctionDef(name, arguments, _, decorators):
            plain = {*map(_last_name, decorators)} <= _PLAIN_DECORATORS
            return {name} if plain and _is_pure(arguments) else None
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if _is_pure(statement):
            return {name}
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            names = {alias.asname or alias.name.partition(".")[0] for alias in aliases}
            return None if "*" in names or any(_imported([statement], package)) else names
        case ast.Expr(ast.Constant() | ast.Call(ast.Attribute(attr="policy"))):
            return set()
    return set() if _is_main_block(statement) else None


def _is_pure(tree: ast.AST) -> bool:
    return not any(isinstance(node, ast.Call | ast.NamedExpr) for node in ast.walk(tree))


def _is_main_block(statement: ast.stmt) -> bool:
    is_lone_if = isinstance(statement, ast.If) and not statement.orelse
    return is_lone_if and ast.unparse(statement).startswith("if __name__ == '__main__':")


def _last_name(node: ast.AST) -> str:
    match node:
        case ast.Call(called):
            return _last_name(called)
        case ast.Name(name) | ast.Attribute(_, name) | ast.Constant(str(name)):
            return name
    return ""


def _imported(code: Iterable[ast.stmt], package: str | None) -> Iterator[tuple[str, str]]:
    """The author's files that an import anywhere in the code may run, each with its package."""
    for node in (node for statement in code for node in ast.walk(statement)):
        match node:
            case ast.Import(aliases):
                modules = [alias.name for alias in aliases]
            case ast.ImportFrom(module, aliases, level):
                start = "." * level + (f"{module}." if module else "")
                modules = [start + alias.name for alias in aliases]
            case ast.Call(_, [ast.Constant(str(name)), *_]) if "import" in _last_name(node):
                modules = [name]
            case _:
                modules = []
        for module in modules:
            with suppress(ImportError, ValueError):
                yield from _files_of(resolve_name(module, package), package or "")


def _files_of(module: str, package: str) -> Iterator[tuple[str, str]]:
    """Of a module and the packages above it. None of them is run."""
    top, *inner = module.split(".")
    if top == "facedown" or top in sys.stdlib_module_names or not (spec := find_spec(top)):
        return
    root = Path(next(iter(spec.submodule_search_locations or ()), spec.origin or "-"))
    if {"site-packages", "dist-packages"} & {*root.parts} and top != package.partition(".")[0]:
        return
    for depth in range(len(inner) + 1):
        path, names = root.joinpath(*inner[:depth]), [top, *inner[:depth]]
        if (path / "__init__.py").is_file():
            yield str(path / "__init__.py"), ".".join(names)
        elif path.with_suffix(".py").is_file():
            yield str(path.with_suffix(".py")), ".".join(names[:-1])


def _spelled(node: Any) -> str:
    """`ast.dump` and `ast.unparse` write the same code differently in each version of Python."""
    match node:
        case list():
            return f"[{','.join(filter(None, map(_spelled, node)))}]"
        case ast.Expr(ast.Constant()):
            return ""
        case ast.JoinedStr(parts):
            return "f" + _spelled([part for part in parts if getattr(part, "value", 0) != ""])
        case ast.AST():
            fields = (f"{n}={_spelled(v)}" for n, v in ast.iter_fields(node) if v not in (None, []))
            return f"{type(node).__name__}({','.join(fields)})"
    return ascii(node)


def _values(code: list[ast.stmt], names: _Names) -> Iterator[str]:
    """The plain globals that its functions mention, which may have come from a data file."""
    functions = (part for part in code if isinstance(part, ast.FunctionDef | ast.ClassDef))
    for name in sorted({_last_name(node) for part in functions for node in ast.walk(part)}):
        if isinstance(names.get(name), dict | list | tuple | set | int | float):
            yield f"{name}={_unordered(names[name])}"


def _unordered(value: object, depth: int = 8) -> str:
    """A list that is made from a set has another order in each process."""
    if isinstance(value, dict | list | tuple | set) and depth:
        items = value.items() if isinstance(value, dict) else value
        return f"[{','.join(sorted(_unordered(item, depth - 1) for item in items))}]"
    return ascii(value) if isinstance(value, str | int | float) else ""
