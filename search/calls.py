"""The calls of `BotService`, in-process."""

import os
import time
from collections.abc import Generator

from facedown.base.requests import MAX_BATCH, analyze_request, move_request
from facedown.base.version import __version__
from facedown.engine.checks import option
from facedown.engine.registry import (
    GAMES,
    complete_rules,
    message_limit,
    open_view,
    read_observation,
)
from facedown.search.bots import bots_of, default_bot
from facedown.search.budget import DEFAULT_MEMORY_MB, MAX_ITERATIONS, MAX_THREADS, MAX_TIME_MS
from facedown.search.driver import Search, think
from facedown.search.weights import read_weights
from facedown.search.worker import Cancel
from facedown.v1 import bot_service_pb2 as pb
from facedown.v1.game_pb2 import Rules

_DEFAULT_INTERVAL_MS = 100
_LEAST_INTERVAL_MS = 10


def legal_moves(observation: object) -> list[str]:
    """The seat's moves, sorted. An observation is the message, or its JSON form."""
    return open_view(read_observation(observation)).legal_moves()


def describe(observation: object) -> pb.DescribeResponse:
    """What a user interface needs, for any seat, on turn or not."""
    return open_view(read_observation(observation)).describe()


def best_move(
    observation: object,
    bot: str | None = None,
    *,
    iterations: int | None = None,
    time_ms: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    beliefs: bool = False,
    memory_mb: int = DEFAULT_MEMORY_MB,
    cancel: Cancel | None = None,
    weights: str | os.PathLike[str] | None = None,
) -> pb.GetMoveResponse:
    """Chooses a move. With no bot the strongest plays, and with no budget it takes 100 ms.

    `weights` is a folder from `facedown train`.
    """
    request = move_request(
        read_observation(observation),
        beliefs,
        name=bot,
        iterations=iterations,
        time_ms=time_ms,
        threads=threads,
        seed=seed,
    )
    view = open_view(request.observation)
    networks = read_weights(weights, view.game)
    return think(
        view, request.bot, beliefs=beliefs, memory_mb=memory_mb, cancel=cancel, weights=networks
    )


def analyze(
    observation: object,
    bot: str | None = None,
    *,
    iterations: int | None = None,
    time_ms: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    beliefs: bool = False,
    interval_ms: int | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    cancel: Cancel | None = None,
    weights: str | os.PathLike[str] | None = None,
) -> Generator[pb.AnalyzeResponse, None, None]:
    """Yields improving candidates until the budget ends. It searches only while you iterate."""
    request = analyze_request(
        read_observation(observation),
        beliefs,
        interval_ms,
        name=bot,
        iterations=iterations,
        time_ms=time_ms,
        threads=threads,
        seed=seed,
    )
    interval, view = read_interval(request), open_view(request.observation)
    search = Search(
        view,
        request.bot,
        beliefs=beliefs,
        value_forced=True,
        memory_mb=memory_mb,
        cancel=cancel,
        weights=read_weights(weights, view.game),
    )
    return _updates(search, interval)


def list_games(*, weights: str | os.PathLike[str] | None = None) -> pb.ListGamesResponse:
    """Each game with its seat counts, options and bots; the version and the limits."""
    networks = read_weights(weights)
    games = [
        pb.GameInfo(
            id=game.id,
            title=game.title,
            seat_counts=game.seat_counts,
            options=[pb.GameOption(name=name, summary=text) for name, text in game.options.items()],
            default_rules=Rules(**{game.field: complete_rules(game)}),
            bots=[
                pb.BotInfo(name=bot.name, summary=bot.summary)
                for bot in bots_of(game, networks).values()
            ],
            default_bot=default_bot(game),
            value_name=game.value_name,
            how_to_play=game.how_to_play,
        )
        for game in GAMES.values()
    ]
    limits = pb.Limits(
        max_iterations=MAX_ITERATIONS,
        max_time_ms=MAX_TIME_MS,
        max_threads=MAX_THREADS,
        max_message_bytes=message_limit(),
        search_memory_mb=DEFAULT_MEMORY_MB,
        max_batch=MAX_BATCH,
    )
    return pb.ListGamesResponse(games=games, version=__version__, limits=limits)


def read_interval(request: pb.AnalyzeRequest) -> float:
    """The seconds between updates."""
    least, most = _LEAST_INTERVAL_MS, MAX_TIME_MS
    return option(request, "interval_ms", _DEFAULT_INTERVAL_MS, least, most, "intervalMs") / 1000


def as_update(answer: pb.GetMoveResponse) -> pb.AnalyzeResponse:
    return pb.AnalyzeResponse(**{field.name: value for field, value in answer.ListFields()})


def _updates(search: Search, interval: float) -> Generator[pb.AnalyzeResponse, None, None]:
    while not search.stopped_by:
        due = time.monotonic() + interval
        # Python handles Ctrl-C only between the slices.
        while not search.run(pause_at=min(due, time.monotonic() + 0.2)) and time.monotonic() < due:
            pass
        if search.iterations or search.stopped_by:
            yield as_update(search.answer())
