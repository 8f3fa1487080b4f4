"""docs/python.md has one entry for each public member, with its real parameters, and no other."""

import inspect
import re
from importlib import import_module

import pytest

import facedown
from tests.support import REPOSITORY, require_module

PAGE = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
NEEDS = {"facedown": "grpc", "facedown.openspiel": "pyspiel", "facedown.pettingzoo": "pettingzoo"}


def documented(module):
    """The first cell of each row, in the tables that are headed with the module's name."""
    tables = re.findall(rf"^\| In `{re.escape(module)}` \|.*\n.*\n((?:\|.*\n)+)", PAGE, re.M)
    return sorted(re.findall(r"^\| `(.*?)` \| \S", "".join(tables), re.M))


def call(function):
    """The parameters as the page writes them: a keyword's default of None goes unsaid."""
    # Cancel is compiled without signatures, and takes no arguments.
    if function.__qualname__ in ("Cancel", "Cancel.set", "Cancel.is_set"):
        return "()"
    parameters = [
        p.replace(
            annotation=p.empty,
            default=p.empty if p.kind is p.KEYWORD_ONLY and p.default is None else p.default,
        )
        for p in inspect.signature(function).parameters.values()
        if p.name != "self"
    ]
    return str(inspect.Signature(parameters))


def members(kind, exported):
    """What a class has, less what it inherits from another exported class or from a library."""
    bases = [base for base in kind.__mro__[1:] if base in exported]
    ours = [base for base in kind.__mro__ if base.__module__.startswith("facedown")]
    names = {name for base in ours for name in vars(base)}
    if issubclass(kind, Exception):
        names |= vars(kind("reason")).keys()
        names -= {name for base in bases for name in dir(base("reason"))}
    for name in names:
        if not name.startswith("_"):
            value = getattr(kind, name, None)
            yield name + call(value) if callable(value) else name


def entries(exported):
    for name, value in exported.items():
        # Users catch errors and are handed matches: they construct neither.
        handed = inspect.isclass(value) and issubclass(value, Exception | facedown.Match)
        yield name + call(value) if callable(value) and not handed else name
        if inspect.isclass(value) and value is not facedown.AsyncClient:
            yield from (f"{name}.{member}" for member in members(value, list(exported.values())))


@pytest.mark.parametrize("path", NEEDS)
def test_the_entries_are_the_public_members(path):
    require_module(NEEDS[path])
    module = import_module(path)
    exported = {name: getattr(module, name) for name in module.__all__}
    assert documented(path) == sorted(entries(exported))


def test_the_async_client_has_the_members_of_the_client():
    assert set(members(facedown.AsyncClient, [])) == set(members(facedown.Client, []))


def test_every_error_is_exported():
    classes = inspect.getmembers(import_module("facedown.errors"), inspect.isclass)
    errors = {name for name, kind in classes if issubclass(kind, Exception)}
    assert errors == {name for name in facedown.__all__ if name.endswith("Error")}


def test_every_public_module_is_covered():
    found = {path.stem for path in (REPOSITORY / "facedown").glob("[!_]*") if path.stem != "py"}
    assert {f"facedown.{name}" for name in found - {"errors", "v1"}} == NEEDS.keys() - {"facedown"}


def test_a_new_member_or_parameter_is_noticed(monkeypatch):
    monkeypatch.setattr(facedown.Match, "undo", lambda self: None, raising=False)
    monkeypatch.setattr(facedown.Match, "record", lambda self, *, brief=False: None)
    missing = set(entries({"Match": facedown.Match})) - set(documented("facedown"))
    assert missing == {"Match.undo()", "Match.record(*, brief=False)"}


def test_the_example_runs(server):
    example, names = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {}
    exec(example.replace("127.0.0.1:50051", server.address), names)
    assert names["match"].observation(0).hasp.moves
