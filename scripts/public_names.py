"""Lists the Python names, commands and flags that the installed Facedown offers, one fact a line.

.ci/released-names.txt has the lines that the last release's user docs show, and the tests hold
today's code to them.
"""

import inspect
from collections.abc import Iterator
from importlib import import_module
from typing import Any, cast

import typer

import facedown
import facedown.errors
from facedown._cli import build_app

MODULES = ("facedown", "facedown.openspiel", "facedown.pettingzoo")
REQUIRES = " requires "


def broken(released: list[str], present: list[str]) -> list[str]:
    """A fact may not go, and nothing released may come to require more."""
    gone = [line for line in released if REQUIRES not in line and line not in present]
    required = [line for line in present if REQUIRES in line and line not in released]
    new = [line for line in required if line.partition(REQUIRES)[0] in released]
    return [f"gone: {line}" for line in gone] + [f"new: {line}" for line in new]


def python_names() -> Iterator[str]:
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path
            if inspect.isclass(value) and issubclass(value, Exception):
                yield f"facedown.errors.{getattr(facedown.errors, name).__name__}"
                yield from (f"{path} is a {base.__name__}" for base in _ours(value)[1:])
                continue
            if inspect.isclass(value):
                yield from members(path, value)
            # A match comes from new_match, and its constructor takes private types.
            if callable(value) and name not in ("Cancel", "Match"):
                yield from parameters(path, value)


def _ours(kind: type) -> list[type]:
    return [base for base in kind.__mro__ if base.__module__.startswith("facedown")]


def members(path: str, kind: type) -> Iterator[str]:
    for name in {name for base in _ours(kind) for name in vars(base) if name[0] != "_"}:
        yield f"{path}.{name}"
        # Unlike isfunction, this holds of a compiled method with a signature too.
        if hasattr(method := getattr(kind, name), "__code__"):
            yield from parameters(f"{path}.{name}", method)


def parameters(path: str, function: Any) -> Iterator[str]:
    found = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(found, 1):
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{path} takes {parameter.name} in place {place}"
        if parameter.default is not parameter.empty:
            yield f"{path} takes {parameter.name}={parameter.default!r}"
        elif parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{path}{REQUIRES}{parameter.name}"


def authors_names() -> Iterator[str]:
    """Of what a game in plain Python and its policy are handed, whatever their types are called."""
    handed: dict[str, object] = {}

    @facedown.game(seats=1)
    def listing(table: Any) -> Any:
        handed.update(table=table, pile=table.pile("deck"))
        yield table.ask(0, ["stay", "go"])
        return [0]

    def policy(observation: Any) -> str:
        handed.update(observation=observation)
        return "go"

    cast(Any, listing).policy(policy)
    facedown.best_move(facedown.new_match("listing").observation(0), "greedy")
    yield "@GAME.policy"
    for word, thing in handed.items():
        yield from members(word, type(thing))


def commands(path: str, command: Any) -> Iterator[str]:
    yield path
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    for place, argument in enumerate(arguments, 1):
        yield f"{path} takes argument {place}{'...' if argument.nargs < 0 else ''}"
        if argument.required:
            yield f"{path}{REQUIRES}argument {place}"
    for option in (p for p in command.params if p not in arguments):
        first = option.opts[0]
        for flag in option.opts + option.secondary_opts:
            yield f"{path} {flag}{'' if option.is_flag else ' VALUE'}"
        if option.multiple:
            yield f"{path} {first} may repeat"
        if option.envvar:
            yield f"{path} {first} is also {option.envvar}"
        if option.required:
            yield f"{path}{REQUIRES}{first}"
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from commands(f"{path} {word}", subcommand)


def offered() -> list[str]:
    command = typer.main.get_command(build_app())
    return sorted({*python_names(), *authors_names(), *commands("$ facedown", command)})


if __name__ == "__main__":
    print(*offered(), sep="\n")
