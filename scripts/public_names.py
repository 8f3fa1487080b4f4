"""Lists what users may rely on, one fact a line, as the installed Facedown has it.

The list of the last release is in .ci/released-names.txt, and the tests hold today's code to it.
"""

import inspect
import re
import subprocess
import tempfile
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import grpc
import typer
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from prometheus_client.parser import text_string_to_metric_families

import facedown
from facedown._cli import build_app
from facedown.server.app import running
from facedown.server.settings import Settings
from facedown.v1 import bot_service_pb2, table_service_pb2

MODULES = ("facedown", "facedown.errors", "facedown.openspiel", "facedown.pettingzoo")
DEMAND = " requires "
_PROTOCOLS = ("__enter__", "__exit__", "__aenter__", "__aexit__")


def broken(released: list[str], present: list[str]) -> list[str]:
    """A fact may not go, and nothing released may come to require more."""
    gone = [line for line in released if DEMAND not in line and line not in present]
    demands = [line for line in present if DEMAND in line and line not in released]
    new = [line for line in demands if line.partition(DEMAND)[0] in released]
    return [f"gone: {line}" for line in gone] + [f"new: {line}" for line in new]


def python_names() -> Iterator[str]:
    for path in MODULES:
        module = import_module(path)
        errors = [name for name in vars(module) if name.endswith("Error")]
        for name in getattr(module, "__all__", errors):
            value = getattr(module, name)
            yield f"{path}.{name}"
            if path == "facedown.errors":
                continue
            if inspect.isclass(value):
                yield from _class(f"{path}.{name}", value)
            elif callable(value):
                yield from parameters(f"{path}.{name}", value)


def _class(name: str, kind: type) -> Iterator[str]:
    ours = [base for base in kind.__mro__ if base.__module__.startswith("facedown")]
    if issubclass(kind, Exception):
        yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:-3])
        yield f"{name} has the code {kind.code}"  # type: ignore[attr-defined]
    # A match comes from new_match, and its constructor takes private types.
    if inspect.isfunction(kind.__init__) and name != "facedown.Match":  # type: ignore[misc]
        yield from parameters(name, kind)
    for member in {member for base in ours for member in vars(base)}:
        if not member.startswith("_") or member in _PROTOCOLS:
            yield f"{name}.{member}"
            # Unlike isfunction, this holds of a compiled method with a signature too.
            if hasattr(method := getattr(kind, member), "__code__") and member not in _PROTOCOLS:
                yield from parameters(f"{name}.{member}", method)


def parameters(name: str, function: Any) -> Iterator[str]:
    found = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(found, 1):
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {parameter.name} in place {place}"
        if parameter.default is not parameter.empty:
            yield f"{name} takes {parameter.name}={parameter.default!r}"
        elif parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{name}{DEMAND}{parameter.name}"


def commands(name: str, command: Any) -> Iterator[str]:
    yield name
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    for place, argument in enumerate(arguments, 1):
        yield f"{name} takes argument {place}{'...' if argument.nargs < 0 else ''}"
        if argument.required:
            yield f"{name}{DEMAND}argument {place}"
    for option in (p for p in command.params if p not in arguments):
        for flag in option.opts + option.secondary_opts:
            yield f"{name} {flag}{'' if option.is_flag else ' VALUE'}"
        if option.multiple:
            yield f"{name} {option.opts[0]} may repeat"
        if option.envvar:
            yield f"{name} {option.opts[0]} is also {option.envvar}"
        if option.required:
            yield f"{name}{DEMAND}{option.opts[0]}"
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", subcommand)


def other_variables() -> Iterator[str]:
    """Those that the build and the compiled code read."""
    search = ["git", "grep", "-h", "FACEDOWN_", "--", "setup.py", "*.h", "*.pyx"]
    lines = subprocess.check_output(search, text=True)
    yield from (f"variable {name}" for name in re.findall(r'"(FACEDOWN_\w+)"', lines))


def games_and_extras() -> Iterator[str]:
    for game in facedown.list_games().games:
        yield from (f"game {game.id} has the bot {bot.name}" for bot in game.bots)
        yield from (f"game {game.id} has the option {option.name}" for option in game.options)
        yield from (f"game {game.id} seats {count}" for count in game.seat_counts)
    extras = metadata.metadata("facedown").get_all("Provides-Extra") or []
    yield from (f"extra {name}" for name in extras)


def _fetch(url: str, body: bytes | None = None) -> tuple[int, str]:
    request = Request(url, body, {"Content-Type": "application/json"})
    try:
        response = build_opener(ProxyHandler({})).open(request)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode()


def routes_and_metrics(address: str, url: str) -> Iterator[str]:
    with grpc.insecure_channel(address) as channel:
        services = ProtoReflectionDescriptorDatabase(channel).get_services()
        yield from (f"gRPC service {name}" for name in services)
    for path in ("/", "/healthz", "/metrics"):
        yield f"GET {path} answers {_fetch(url + path)[0]}"
    for module in (bot_service_pb2, table_service_pb2):
        for service in module.DESCRIPTOR.services_by_name.values():
            for method in service.methods:
                path = f"/{service.full_name}/{method.name}"
                if '"unimplemented"' not in _fetch(url + path, b"{}")[1]:
                    yield f"POST {path}"
    for family in text_string_to_metric_families(_fetch(f"{url}/metrics")[1]):
        if family.name.startswith("facedown_") and not family.name.endswith("_created"):
            for sample in family.samples:
                yield f"metric {sample.name} is a {family.type}"
                yield from (f"metric {sample.name} has the label {key}" for key in sample.labels)


def public_names() -> list[str]:
    facts = {*python_names(), *other_variables(), *games_and_extras()}
    facts.update(commands("$ facedown", typer.main.get_command(build_app())))
    with (
        tempfile.TemporaryDirectory() as data,
        running(Settings(port=0, http_port=0, grace_seconds=0, data_dir=Path(data))) as server,
    ):
        facts.update(routes_and_metrics(server.address, str(server.http_url)))
    return sorted(facts)


if __name__ == "__main__":
    print(*public_names(), sep="\n")
