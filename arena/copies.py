"""A function entrant inside its process, as several copies of its author's modules.

The lineups of a deal have the same cards, and an entrant may hold several seats. No copy sits at
one deal twice, so what it remembers, by design or in a cache, never gives away a hidden card.
A process for each seat would repeat every library too, and a fork is unsafe beside threads.
"""

import importlib
import importlib.util
import inspect
import random
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial, reduce
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from facedown.arena.entrants import Entrant
from facedown.arena.functions import own_code
from facedown.arena.player import Sitting
from facedown.arena.values import known_keys, locate
from facedown.errors import InvalidArgumentError
from facedown.v1.game_pb2 import Observation

MOST_COPIES = 12
_NOWHERE = Sitting(-1, -1, -1)


@dataclass(eq=False)
class _Copy:
    function: Callable[[Observation], object]
    modules: dict[str, ModuleType]
    sitting: Sitting = _NOWHERE
    """Its latest."""


class Copies:
    """It changes how the whole process imports."""

    def __init__(self, entrant: Entrant) -> None:
        # A copy that is made after an edit must still be the bot that entered.
        SourceFileLoader.get_code = cache(SourceFileLoader.get_code)  # type: ignore[method-assign]
        self._settings = entrant.options
        self._module, _, self._name = entrant.target.rpartition(":")
        self._packages = own_code(self._module, Path(entrant.home))[1]
        self._file = locate(entrant.home, self._module) if self._module.endswith(".py") else None
        if self._file:
            stem = self._file.stem
            self._module = f"_entrant_{stem}" if stem in sys.modules else stem
            self._packages.add(self._module)
        sys.path.insert(0, str(self._file.parent) if self._file else entrant.home)
        # With two, code that cannot be loaded again is refused before any match.
        self._copies = [self._load(), self._load()]
        self._current = self._copies[0]

    def seat(self, sitting: Sitting) -> None:
        """Picks the copy that is asked from now on."""
        fitting = [copy for copy in self._copies if copy.sitting == sitting]
        fitting += [copy for copy in self._copies if copy.sitting.deal < sitting.deal]
        if not fitting:
            idle = [copy for copy in self._copies if copy.sitting.match != sitting.match]
            if idle and len(self._copies) >= MOST_COPIES:
                self._copies.remove(idle[-1])
            fitting.append(self._load())
            self._copies += fitting
        self._current = fitting[0]
        self._current.sitting = sitting

    def choose(self, observation: Observation, seed: int) -> object:
        """Seeds the global generators, so that a bot that draws from them repeats its moves."""
        random.seed(seed)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed % 2**32)
        sys.modules.update(self._current.modules)
        try:
            return self._current.function(observation)
        finally:
            self._current.modules = self._take_modules()

    def _take_modules(self) -> dict[str, ModuleType]:
        names = [name for name in [*sys.modules] if name.partition(".")[0] in self._packages]
        return {name: sys.modules.pop(name) for name in names}

    def _load(self) -> _Copy:
        self._take_modules()
        if self._file:
            spec = importlib.util.spec_from_file_location(self._module, self._file)
            assert spec
            assert spec.loader
            module = sys.modules[self._module] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
        else:
            module = importlib.import_module(self._module)
        function: Any = reduce(getattr, self._name.split("."), module)
        if not callable(function):
            raise InvalidArgumentError(f"{self._name} is not a function")
        return _Copy(partial(function, **_fitted(function, self._settings)), self._take_modules())


def _fitted(function: Callable[..., object], settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """Under the function's own spelling. A wrong name would otherwise forfeit every match."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        return settings
    parameters = list(signature.parameters.values())
    names = [parameter.name for parameter in parameters[1:]]
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)
    if not takes_any and not settings.keys() <= set(names):
        settings = known_keys(settings.items(), names)
    if settings:
        signature.bind(Observation(), **settings)
    return settings
