"""Imports compiled modules from the libraries that hold them. See `library.c`."""

import sys
from collections.abc import Iterable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class _Importer:
    def __init__(self, libraries: Iterable[ModuleType]) -> None:
        self._homes = {name: library for library in libraries for name in library.names()}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        home = self._homes.get(name)
        return ModuleSpec(name, loader, origin=home.__file__) if home else None

    def create_module(self, spec: ModuleSpec) -> Any:
        return self._homes[spec.name].create(spec.name, spec)

    def exec_module(self, module: ModuleType) -> None:
        self._homes[module.__name__].execute(module)


def install(parts: Iterable[str]) -> None:
    sys.meta_path.insert(0, _Importer(import_module(f"_facedown_{part}") for part in parts))
