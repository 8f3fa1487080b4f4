"""A child process that takes along whatever it has started."""

import sys
from pathlib import Path

from facedown.base.child import Child


class _KeptChild(Child):
    def _command(self) -> list[str]:
        keeper = Path(__file__).with_name("keeper.py")
        return [sys.executable, "-P", str(keeper), *super()._command()]

    def _kill(self) -> None:
        self._process.terminate()


def kept_child() -> Child:
    """Once it is closed, or its parent is killed, none of its descendants is left."""
    return Child() if sys.platform == "win32" else _KeptChild()
