"""The built-in bots."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType

from facedown._text import fold_name, quote
from facedown.engine.spec import View
from facedown.errors import InvalidArgumentError
from facedown.search.budget import read_budget
from facedown.search.ismcts import Ismcts
from facedown.search.worker import Worker
from facedown.v1.bot_service_pb2 import Bot

DEFAULT_BOT = "ismcts"


@dataclass(frozen=True)
class BotSpec:
    """A bot either chooses at once, from a seed, or makes workers from a seed and a memory cap."""

    name: str
    summary: str
    choose: Callable[[View, int], int] | None = None
    worker: Callable[[View, int, int], Worker] | None = None
    fixed_iterations: int | None = None


@cache
def knowledge_of(game: str) -> ModuleType:
    """A game's folder under search/. It is found by the game's id, so no game is named here."""
    return import_module(f"facedown.search.{game}")


BOTS = {
    bot.name: bot
    for bot in (
        BotSpec(
            "random",
            "Any legal move, uniformly.",
            choose=lambda view, seed: sorted(view.moves)[seed % len(view.moves)],
        ),
        BotSpec(
            "greedy",
            "A few sensible rules, without search.",
            choose=lambda view, seed: knowledge_of(view.game).greedy(view),
        ),
        BotSpec(
            "ismcts",
            "Textbook information-set Monte Carlo tree search, with uniform playouts.",
            worker=lambda view, seed, memory: Ismcts(view.info_set, seed, memory),
        ),
    )
}


def find_bot(name: str) -> BotSpec:
    bot = BOTS.get(name) or BOTS.get(fold_name(name[:64]) or DEFAULT_BOT)
    if bot is None:
        reason = f"{quote(name)} is not a bot: choose {', '.join(BOTS)}"
        raise InvalidArgumentError(reason, "bot.name")
    return bot


def check_bot(bot: Bot) -> None:
    """Refuses a name or a budget that a search would refuse."""
    read_budget(bot, find_bot(bot.name).fixed_iterations)
