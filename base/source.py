"""Reads a user's code, and follows its imports to the user's other modules. Nothing is run.

`folders` are searched before `sys.path`. Installed packages are not the user's, except the one
that the code itself is in.
"""

import ast
import linecache
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any


def with_imports(
    code: list[ast.stmt], package: str | None, met: dict[str, str], folders: Sequence[str] = ()
) -> Iterator[str]:
    """The code, and the whole of each module of the author's that it may import.

    `met` holds the files that are left out, and gains those that are read, with their packages.
    """
    yield _spelled(code)
    for file, its_package in imported(code, package, folders):
        if file not in met:
            met[file] = its_package
            body = [part for part in parse(file).body if not is_main_block(part)]
            yield from with_imports(body, its_package, met, folders)


def parse(file: str) -> ast.Module:
    linecache.checkcache(file)
    with suppress(SyntaxError):
        return ast.parse("".join(linecache.getlines(file)))
    return ast.Module([], [])


def is_main_block(statement: ast.stmt) -> bool:
    is_lone_if = isinstance(statement, ast.If) and not statement.orelse
    return is_lone_if and ast.unparse(statement).startswith("if __name__ == '__main__':")


def last_name(node: ast.AST) -> str:
    match node:
        case ast.Call(called):
            return last_name(called)
        case ast.Name(name) | ast.Attribute(_, name) | ast.Constant(str(name)):
            return name
    return ""


def imported(
    code: Iterable[ast.stmt], package: str | None, folders: Sequence[str] = ()
) -> Iterator[tuple[str, str]]:
    """The author's files that an import anywhere in the code may run, each with its package."""
    for node in (node for statement in code for node in ast.walk(statement)):
        match node:
            case ast.Import(aliases):
                modules = [alias.name for alias in aliases]
            case ast.ImportFrom(module, aliases, level):
                start = "." * level + (f"{module}." if module else "")
                modules = [start + alias.name for alias in aliases]
            case ast.Call(_, [ast.Constant(str(name)), *_]) if "import" in last_name(node):
                modules = [name]
            case _:
                modules = []
        for module in modules:
            with suppress(ImportError, ValueError):
                yield from _files_of(resolve_name(module, package), package or "", folders)


def _files_of(module: str, package: str, folders: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Of a module and the packages above it. None of them is run."""
    top, *inner = module.split(".")
    if top == "facedown" or top in sys.stdlib_module_names:
        return
    nearby = PathFinder.find_spec(top, [*folders, *sys.path]) if folders else None
    if not (spec := nearby or find_spec(top)):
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
