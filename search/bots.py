"""The built-in bots, and which of them play each game."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from facedown.base.text import fold_name, quote
from facedown.engine.registry import GAMES
from facedown.engine.spec import GameSpec, View
from facedown.errors import InvalidArgumentError
from facedown.search.beliefs import find_beliefs
from facedown.search.budget import read_budget
from facedown.search.knowledge import Knowledge
from facedown.search.race import Race
from facedown.search.skills import COMPILED, BotSpec, SkilledGame
from facedown.search.weights import SHIPPED, UNTRAINED, Weights
from facedown.search.worker import Worker
from facedown.v1.bot_service_pb2 import Belief, Bot

BOTS = {
    "random": "Any legal move, uniformly.",
    "greedy": "A few sensible rules, without search.",
    "ismcts": "Textbook information-set Monte Carlo tree search, with uniform playouts.",
    "instinct": "The trained policy alone, without search.",
    "beginner": "Thinks about the move in hand, and forgets what has been played.",
    "casual": "Looks a little way ahead, and recalls only the latest cards.",
    "strong": "Counts the cards and plans, but does not read the other players.",
    "expert": "The strongest: search guided by self-play, reading the others' moves.",
}
LEVELS = {"beginner": 24, "casual": 100, "strong": 300}
"""Each one's iterations."""


@lru_cache(maxsize=256)
def bots_of(game: GameSpec, weights: Weights = SHIPPED) -> Mapping[str, BotSpec]:
    """Without a race there is no expert, and a level is `ismcts` on that level's budget."""
    skills = game if isinstance(game, SkilledGame) else None
    ismcts, beliefs, race = skills.searches if skills else COMPILED
    summaries = BOTS | dict(skills.summaries if skills else {})
    bots = {
        name: BotSpec(name, summary, fixed_iterations=LEVELS.get(name), beliefs=beliefs)
        for name, summary in summaries.items()
    }
    bots["random"] = replace(bots["random"], choose=any_move)
    bots["ismcts"] = replace(bots["ismcts"], worker=ismcts)
    if skills and (greedy := skills.greedy):
        bots["greedy"] = replace(bots["greedy"], choose=lambda view, _seed: greedy(view))
    if skills and skills.knowledge:
        for name in (*LEVELS, "expert"):
            bots[name] = replace(bots[name], worker=partial(_race, weights, name))
        bots["expert"] = replace(bots["expert"], beliefs=partial(_inferred_beliefs, weights))
        if skills.courses:
            bots["instinct"] = replace(bots["instinct"], choose=partial(_instinct, weights))
    elif race:
        bots |= {name: replace(bots[name], worker=race) for name in (*LEVELS, "expert")}
    else:
        for name, iterations in LEVELS.items():
            summary = f"The textbook search, for {iterations} iterations."
            bots[name] = replace(bots[name], summary=summary, worker=ismcts)
    if skills and skills.trained and weights is not UNTRAINED:
        bots |= skills.trained(weights.files.get(game.id))
    return {name: bot for name, bot in bots.items() if bot.choose or bot.worker}


def default_bot(game: GameSpec) -> str:
    return "expert" if "expert" in bots_of(game) else "ismcts"


def find_bot(game: GameSpec, name: str, weights: Weights = SHIPPED) -> BotSpec:
    bots = bots_of(game, weights)
    bot = bots.get(name) or bots.get(folded := fold_name(name[:64]) or default_bot(game))
    if bot is None:
        fault = f"does not play {game.id}" if folded in BOTS else "is not a bot"
        if folded == "instinct" and isinstance(game, SkilledGame) and game.trained:
            fault = f"needs weights for {game.id}, from facedown train"
        raise InvalidArgumentError(f"{quote(name)} {fault}: choose {', '.join(bots)}", "bot.name")
    bot.require()
    return bot


def check_bot(game: GameSpec, bot: Bot, weights: Weights = SHIPPED) -> BotSpec:
    """Refuses a name or a budget that a search would refuse."""
    found = find_bot(game, bot.name, weights)
    read_budget(bot, found.fixed_iterations)
    return found


def carried_weights(game: GameSpec, bot: str) -> Path | None:
    """The game's own folder of weights, if this bot plays with it."""
    if isinstance(game, SkilledGame) and game.trained and bot in game.trained(None):
        return game.carried
    return None


def knowledge_of(view: View, level: str, weights: Weights = SHIPPED) -> Knowledge:
    """What is behind `expert` or a level. A game without any knows only its rules."""
    game = GAMES[view.game]
    if isinstance(game, SkilledGame) and game.knowledge:
        return game.knowledge(view, level, partial(weights.load, game.id))
    return Knowledge(view.info_set)


def any_move(view: View, seed: int) -> int:
    return sorted(view.moves)[seed % len(view.moves)]


def _instinct(weights: Weights, view: View, seed: int) -> int:
    looks = knowledge_of(view, "strong", weights).first_sight(seed)
    worth = dict(zip(sorted(view.moves), looks, strict=True))
    return max(worth, key=lambda move: (worth[move], -view.cost(move)))


def _inferred_beliefs(weights: Weights, view: View, seed: int) -> list[Belief]:
    knowledge = knowledge_of(view, "expert", weights)
    knowledge.drop_caution()
    return find_beliefs(view, seed, knowledge)


def _race(weights: Weights, level: str, view: View, seed: int, _memory: int) -> Worker:
    return Race(view.info_set, seed, knowledge_of(view, level, weights))
