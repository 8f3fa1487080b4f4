"""The file in which `play` or `advise` keeps a match as it goes."""

import errno
import sys
from pathlib import Path

from facedown._cli import printable
from facedown.base.files import write_atomically
from facedown.engine.match import MAX_RECORD_BYTES
from facedown.errors import FailedPreconditionError, InvalidArgumentError


class SaveFile:
    """A match goes on when it cannot be saved, and the next save makes up for that if it can."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.saved = self._latest = self._read()
        except OSError as error:
            raise InvalidArgumentError(f"cannot be read: {error.strerror}", str(path)) from None

    def save(self, text: str, *, or_fail: bool = False) -> None:
        was_saved, self._latest = self._latest == self.saved, f"{text}\n".encode()
        try:
            self.flush()
        except FailedPreconditionError as error:
            if or_fail:
                raise
            if was_saved:
                print(printable(f"Not saved: {error}"), file=sys.stderr)

    def flush(self) -> None:
        """Raises unless the file holds the latest text."""
        if self._latest == self.saved:
            return
        try:
            if self._read() not in (self.saved, self._latest, b""):
                raise OSError(errno.EBUSY, "Another program has changed it")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, self._latest)
        except OSError as error:
            raise FailedPreconditionError(f"cannot write {self.path}: {error.strerror}") from None
        self.saved = self._latest

    def _read(self) -> bytes:
        if not self.path.is_file():
            return b""
        with self.path.open("rb") as file:
            return file.read(MAX_RECORD_BYTES + 1)
