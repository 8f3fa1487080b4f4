"""One JSON object a line. No request, answer or exception text is logged: they can hold cards."""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path

_logger = logging.getLogger("facedown.server")


def log(level: int, event: str, error: BaseException | None = None, **fields: object) -> None:
    if _logger.isEnabledFor(level):
        _logger.log(level, event, extra={"fields": fields | (_locate(error) if error else {})})


def log_to_stderr(level: str) -> None:
    """Takes over the process's logging, that of the libraries too."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    handler.addFilter(_is_news)
    threshold = logging.getLevelNamesMapping()[level.upper()]
    logging.basicConfig(handlers=[handler], level=max(threshold, logging.WARNING), force=True)
    logging.getLogger("facedown").setLevel(threshold)


def _is_news(record: logging.LogRecord) -> bool:
    """gRPC reports it as an error when a caller leaves just as its answer is sent."""
    return not str(record.msg).startswith("ExecuteBatchError raised in core")


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": record.getMessage().strip(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            line |= _locate(record.exc_info[1])
        return json.dumps(line, default=str)


def _locate(error: BaseException) -> dict[str, object]:
    frames = traceback.extract_tb(error.__traceback__)
    stack = [f"{'/'.join(Path(f.filename).parts[-2:])}:{f.lineno} {f.name}" for f in frames]
    return {"exception": type(error).__name__, "stack": stack}
