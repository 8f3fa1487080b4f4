"""The version of a game's rules: a digest of its function and of all in its file that it uses.

Comments, docstrings, layout, the policy and the rest of the file do not count.
"""

import ast
import hashlib
import inspect
import linecache
from types import CodeType
from typing import Any

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def version_of(function: Any, declared: object) -> str:
    code = inspect.unwrap(function).__code__
    linecache.checkcache(code.co_filename)
    try:
        module = ast.parse("".join(linecache.getlines(code.co_filename, function.__globals__)))
        text = _used_source(module, code)
    except (SyntaxError, StopIteration):
        text = _compiled_form(code)
    return hashlib.sha256(f"{declared!r}{text}".encode(errors="replace")).hexdigest()[:12]


def _used_source(module: ast.Module, code: CodeType) -> str:
    rules = next(
        node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef)
        and node.name == code.co_name
        and node.lineno >= code.co_firstlineno
    )
    rules.decorator_list = []
    used: list[ast.stmt] = [rules]
    # The loop meets what it adds, and so follows names as far as they lead.
    for user in used:
        names = {node.id for node in ast.walk(user) if isinstance(node, ast.Name)} - {rules.name}
        used += [part for part in module.body if part not in used and _shapes(part) & names]
    for node in ast.walk(module):
        if isinstance(node, _DEFINITIONS) and ast.get_docstring(node) is not None:
            del node.body[0]
    return "\n".join(sorted(map(ast.unparse, used)))


def _shapes(statement: ast.stmt) -> set[str]:
    """The names that a statement at the top of the file defines or changes."""
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    if isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test):
        return set()
    changed: list[ast.AST] = []
    for node in ast.walk(statement):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            changed.append(getattr(node, "value", node))
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            changed.append(getattr(node.value.func, "value", node))
    return {node.id for node in changed if isinstance(node, ast.Name)} - {"facedown"}


def _compiled_form(code: CodeType) -> str:
    """For a function that was typed at a prompt."""
    constants = [_compiled_form(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return repr((code.co_code, code.co_names, constants))
