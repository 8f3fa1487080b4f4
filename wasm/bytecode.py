"""Prepares modules for a browser. The toolchain's Python runs this, as its bytecode is Pyodide's.

It reads and writes a marshalled dict of files. Its argument is the form: "bytecode", or without
docstrings "bare bytecode" or "bare source".
"""

import ast
import marshal
import sys
from importlib.util import MAGIC_NUMBER


def prepare(name: str, source: bytes, form: str) -> tuple[str, bytes]:
    if not name.endswith(".py"):
        return name, source
    if form == "bare source":
        return name, _without_docstrings(source)
    # Pyodide reads its own docstrings.
    is_bare = form == "bare bytecode" and not name.startswith(("pyodide", "_pyodide"))
    code = compile(source, name, "exec", optimize=2 if is_bare else 0, dont_inherit=True)
    return f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _without_docstrings(source: bytes) -> bytes:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            node.body[0] = ast.Expr(ast.Constant(""))
    return ast.unparse(tree).encode()


if __name__ == "__main__":
    files = marshal.loads(sys.stdin.buffer.read())
    prepared = dict(prepare(name, source, sys.argv[1]) for name, source in files.items())
    sys.stdout.buffer.write(marshal.dumps(prepared))
