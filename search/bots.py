"""The built-in bots."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from types import ModuleType

from facedown._text import fold_name, quote
from facedown.engine.spec import View
from facedown.errors import InvalidArgumentError
from facedown.search.budget import read_budget
from facedown.search.ismcts import Ismcts
from facedown.search.knowledge import Knowledge
from facedown.search.race import Race
from facedown.search.worker import Worker
from facedown.v1.bot_service_pb2 import Bot

DEFAULT_BOT = "expert"


@dataclass(frozen=True)
class BotSpec:
    """A bot either chooses at once, from a seed, or makes workers from a seed and a memory cap."""

    name: str
    summary: str
    choose: Callable[[View, int], int] | None = None
    worker: Callable[[View, int, int], Worker] | None = None
    fixed_iterations: int | None = None
    infers: Callable[[View], Knowledge] | None = None
    """The source of its beliefs, if they are not uniform."""


@cache
def knowledge_of(game: str) -> ModuleType:
    """A game's folder under search/. It is found by the game's id, so no game is named here."""
    return import_module(f"facedown.search.{game}")


def _knowledge(level: str, view: View) -> Knowledge:
    knowledge: Knowledge = knowledge_of(view.game).knowledge(view, level)
    return knowledge


def _race(level: str, view: View, seed: int, _memory: int) -> Worker:
    return Race(view.info_set, seed, _knowledge(level, view))


def _level(name: str, summary: str, iterations: int) -> BotSpec:
    return BotSpec(name, summary, worker=partial(_race, name), fixed_iterations=iterations)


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
        _level("beginner", "Thinks about the move in hand, and forgets what has been played.", 24),
        _level("casual", "Looks a little way ahead, and recalls only the latest cards.", 100),
        _level("strong", "Counts the cards and plans, but does not read the other players.", 300),
        BotSpec(
            "expert",
            "The strongest: search guided by self-play, reading the others' moves.",
            worker=partial(_race, "expert"),
            infers=partial(_knowledge, "expert"),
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
