"""What runs inside a worker process."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from facedown.base.child import limit_memory
from facedown.engine.loading import load
from facedown.engine.registry import authored_games, open_view
from facedown.errors import FacedownError, InternalError, RulesError
from facedown.search.driver import Search
from facedown.search.weights import SHIPPED, UNTRAINED, Weights
from facedown.v1.bot_service_pb2 import GetMoveRequest, GetMoveResponse

_searches: dict[int, Search] = {}
_weights = SHIPPED


class OutOfMemoryError(FacedownError):
    """The process should be replaced, as the rules may still hold what they took."""


class Edition(NamedTuple):
    """A game as the server knows it."""

    id: str
    source: str
    version: str


class Step(NamedTuple):
    """Where a search stands after a turn."""

    ended: bool
    iterations: int
    time_up: float
    answer: GetMoveResponse | None


def serve(
    dropped: Sequence[int], function: Callable[..., object], arguments: Sequence[object]
) -> object:
    """No exception's text leaves the process, even by stderr: it could name a hidden card."""
    for key in dropped:
        _searches.pop(key, None)
    try:
        return function(*arguments)
    except BaseException as error:
        if not _is_out_of_memory(error):
            if isinstance(error, FacedownError):
                raise
            # Only the author's code raises what is no `Exception`, such as `KeyboardInterrupt`.
            kind = InternalError if isinstance(error, Exception) else RulesError
            raise kind(f"the game failed with {type(error).__name__}") from None
    raise OutOfMemoryError("out of memory")


def use_weights(files: Mapping[str, bytes] | None) -> None:
    """They are those that the server read, whatever training has written since."""
    global _weights
    _weights = UNTRAINED if files is None else Weights(files=files)


def start(sources: Sequence[str], memory_mb: int, weights: Mapping[str, bytes] | None) -> None:
    use_weights(weights)
    # Imported later, they would count against the time of the first call.
    for module in ("search.calls", "search.review", "server.tables.dealers"):
        import_module(f"facedown.{module}")
    for source in sources:
        # One file's fault must not stop the other games. `with_game` reports it.
        with suppress(FacedownError):
            load([source])
    limit_memory(memory_mb << 20)


def with_game(game: Edition, function: Callable[..., object], *arguments: object) -> object:
    """A worker reads the game's file anew, and that may have changed since the server did."""
    with suppress(FacedownError):
        load([game.source] if game.id not in authored_games() else [])
    if (loaded := authored_games().get(game.id)) is None or loaded.version != game.version:
        raise RulesError(
            f"the file of {game.id} has changed or gone since the server started: restart it"
        )
    return function(*arguments)


def open_search(
    key: int, request: GetMoveRequest, value_forced: bool, trusted: bool, memory_mb: int
) -> None:
    _searches[key] = Search(
        open_view(request.observation, trusted=trusted),
        request.bot,
        beliefs=request.beliefs,
        value_forced=value_forced,
        memory_mb=memory_mb,
        weights=_weights,
    )


def run_search(key: int, pause_at: float, deadline: float, reports: bool) -> Step:
    search = _searches[key]
    ended = search.run(cores=1, pause_at=pause_at, deadline=deadline)
    answer = search.answer() if ended or (reports and search.iterations) else None
    if ended:
        del _searches[key]
    return Step(ended, search.iterations, search.time_up, answer)


def _is_out_of_memory(error: BaseException | None) -> bool:
    while error and not isinstance(error, MemoryError):
        error = error.__context__
    return error is not None
