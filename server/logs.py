"""One JSON object a line. No request, answer or exception text is logged: they can hold cards."""

import errno
import json
import logging
import math
import traceback
from datetime import UTC, datetime
from pathlib import Path

_logger = logging.getLogger("facedown.server")
_REPEAT_SECONDS = 30
_REMEMBERED_LINES = 256


def log(level: int, event: str, error: BaseException | None = None, **fields: object) -> None:
    if _logger.isEnabledFor(level):
        _logger.log(level, event, extra={"fields": fields | (_locate(error) if error else {})})


def log_to_stderr(level: str) -> None:
    """Takes over the process's logging, that of the libraries too."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    handler.addFilter(_is_news)
    handler.addFilter(_Repeats())
    threshold = logging.getLevelNamesMapping()[level.upper()]
    logging.basicConfig(handlers=[handler], level=max(threshold, logging.WARNING), force=True)
    logging.getLogger("facedown").setLevel(threshold)


def _is_news(record: logging.LogRecord) -> bool:
    """gRPC reports it as an error when a caller leaves just as its answer is sent."""
    return not str(record.msg).startswith("ExecuteBatchError raised in core")


class _Repeats(logging.Filter):
    """Lets the same warning or error through once in a while, with how often it was held back."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[float, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        line = str(_content(record))
        logged_at, repeats = self._seen.get(line, (-math.inf, 0))
        if record.created < logged_at + _REPEAT_SECONDS:
            self._seen[line] = logged_at, repeats + 1
            return False
        if len(self._seen) >= _REMEMBERED_LINES:
            self._seen.clear()
        self._seen[line] = record.created, 0
        if repeats:
            record.fields = getattr(record, "fields", {}) | {"repeats": repeats}
        return True


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        return json.dumps({"time": time} | _content(record), default=str)


def _content(record: logging.LogRecord) -> dict[str, object]:
    error = record.exc_info[1] if record.exc_info else None
    return {
        "level": record.levelname.lower(),
        "logger": record.name,
        "event": record.getMessage().strip(),
        **getattr(record, "fields", {}),
        **(_locate(error) if error else {}),
    }


def _locate(error: BaseException) -> dict[str, object]:
    frames = traceback.extract_tb(error.__traceback__)
    stack = [f"{'/'.join(Path(f.filename).parts[-2:])}:{f.lineno} {f.name}" for f in frames]
    # The system's name for a failure, such as EMFILE, holds nothing of a request.
    code = errno.errorcode.get(error.errno or 0) if isinstance(error, OSError) else None
    return {"exception": type(error).__name__, "stack": stack} | ({"errno": code} if code else {})
