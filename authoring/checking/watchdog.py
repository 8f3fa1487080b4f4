"""A process for the author's code, which is stopped if it hangs or eats memory."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from facedown.authoring.checking import faults
from facedown.authoring.checking.faults import Fault, FaultFoundError
from facedown.authoring.checking.source import Source
from facedown.authoring.checking.workbench import Workbench
from facedown.base.supervisor import DiedError, HungError, MemoryLimitError, Supervisor

_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")
_MOST_BYTES = 1 << 30
_SAMPLES = 8
# For a game whose moves get ever slower.
_MOST_STRETCHES = 20

_workbench: Workbench


class Watched(Supervisor):
    """Turns what stops the process into a fault for the author."""

    def __init__(self, source: Source, hash_seed: int) -> None:
        super().__init__(stacks=_SAMPLES, most_bytes=_MOST_BYTES, hash_seed=hash_seed)
        self._source = source
        self.call(_start, str(source.path))

    def run(
        self,
        seconds: float,
        step: Callable[Concatenate[Workbench, _Arguments], _Result | Fault],
        *arguments: _Arguments.args,
        **_: _Arguments.kwargs,
    ) -> _Result:
        """Raises `FaultFoundError` for a fault that the step returns, or that stops it.

        `seconds` are for each stretch between two questions.
        """
        try:
            self.send(_take, step, arguments, seconds=seconds, total=seconds * _MOST_STRETCHES)
            result: _Result | Fault = self.receive()
        except DiedError as error:
            problem = f"The rules ended their whole process: {error}"
            result = Fault(problem, advice="End the game with `return scores`.")
        except (HungError, MemoryLimitError) as error:
            stacks = list(filter(None, map(self._source.stack, error.stacks)))
            if isinstance(error, HungError):
                problem = f"The game never ends: its code was still running after {error} seconds"
                result = faults.endless(problem, stacks)
            else:
                problem = f"The rules took more than {_MOST_BYTES >> 20:,} MB of memory"
                result = faults.endless(problem, stacks, faults.MEND_MEMORY)
        if isinstance(result, Fault):
            raise FaultFoundError(result)
        return result


def _start(file: str) -> None:
    global _workbench
    _workbench = Workbench(file)
    # Hundreds of games would bury the report under what the rules print.
    sys.stdout = Path(os.devnull).open("w", encoding="utf-8", errors="replace")  # noqa: SIM115


def _take(step: Callable[..., object], arguments: tuple[object, ...]) -> object:
    return step(_workbench, *arguments)
