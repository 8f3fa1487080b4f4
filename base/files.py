"""Writes a file so that a kill, a loss of power or a full disk leaves the old one or the new."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """A link is followed, and permissions are kept. An `OSError` always names `path`."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name}.part"
    try:
        if target.exists() and not target.is_file():
            raise OSError(errno.EINVAL, "Not a regular file")
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None
