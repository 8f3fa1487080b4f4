"""The bots of a game that has weights, and the checks that those weights are its own."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from facedown.authoring.bots import tuning
from facedown.authoring.bots.catalog import find_beliefs
from facedown.authoring.bots.guided import GuidedWorker
from facedown.authoring.learning.agent import Agent, key_of
from facedown.authoring.learning.model import Model
from facedown.authoring.learning.transcript import transcript_of
from facedown.authoring.rules.options import Definition
from facedown.authoring.view import AuthoredView
from facedown.engine.spec import View
from facedown.errors import InvalidArgumentError
from facedown.search.bots import BOTS, LEVELS
from facedown.search.skills import BotSpec
from facedown.search.weights import read_weights
from facedown.v1.bot_service_pb2 import Belief
from facedown.v1.own_pb2 import OwnRules

_Loader = Callable[[View], Model]
_SUMMARIES = {
    "beginner": "The trained policy, played loosely and with hardly any search.",
    "casual": "The trained policy, played a little loosely and with a short search.",
    "strong": "Searches with the trained policy, but does not read the other players.",
    "expert": BOTS["expert"],
}


class Edition(NamedTuple):
    """What weights depend on."""

    game: str
    versions: tuple[str, ...]
    goal: str
    policy: str
    features: str


def trained_bots(
    edition: Edition, carried: Path | None, file: bytes | None
) -> Mapping[str, BotSpec]:
    """From the file, or else from the folder that the game names.

    That is read when a bot is first wanted, since the game must load before it can be trained.
    """
    if file is None and carried is None:
        return {}

    def load() -> Model:
        return _checked(edition, _carried_file(edition.game, carried) if file is None else file)

    def model_for(view: View) -> Model:
        assert isinstance(view, AuthoredView)
        if (model := load()).header.solved:
            rules = view.setup.rules.SerializeToString(deterministic=True)
            _check_solution(model, view.definition, rules)
        return model

    def spec(name: str, summary: str, blur: int = 0) -> BotSpec:
        reads_moves = name == "expert"
        return BotSpec(
            name,
            summary,
            choose=partial(_instinct, model_for, blur),
            worker=None
            if name == "instinct"
            else lambda view, seed, memory: GuidedWorker(
                view, seed, memory, model_for(view), blur, reads_moves
            ),
            fixed_iterations=LEVELS.get(name),
            beliefs=partial(_beliefs, model_for),
            require=load,
        )

    bots = [spec(name, summary, tuning.BLUR.get(name, 0)) for name, summary in _SUMMARIES.items()]
    return {bot.name: bot for bot in [spec("instinct", BOTS["instinct"]), *bots]}


def _instinct(model_for: _Loader, blur: int, view: AuthoredView, seed: int) -> int:
    agent = Agent(model_for(view), view.setup)
    agent.weigh(view)
    return list(view.moves.values()).index(agent.pick(seed, blur))


def _beliefs(model_for: _Loader, view: AuthoredView, seed: int) -> Iterator[list[Belief]]:
    return find_beliefs(view, seed, Agent(model_for(view), view.setup))


def _carried_file(game: str, folder: Path | None) -> bytes:
    try:
        file = read_weights(folder).files.get(game)
    except InvalidArgumentError as error:
        raise _refusal(game, f"cannot be had ({error.reason})") from None
    if file is None:
        raise _refusal(game, f"are not in {folder}")
    return file


@lru_cache(maxsize=8)
def _checked(edition: Edition, file: bytes) -> Model:
    try:
        model = Model.from_bytes(file)
    except ValueError as error:
        raise _refusal(edition.game, str(error)) from None
    header = model.header
    if header.game != edition.game:
        raise _refusal(edition.game, f"were trained on the game {header.game!r:.70}")
    if header.rules not in edition.versions:
        versions = f"version {header.rules!r:.70}, and {edition.versions[0]!r} is loaded"
        raise _refusal(edition.game, f"were trained on other rules: {versions}")
    changes = {
        "goal": header.goal != edition.goal,
        "policy, which they consult": header.policy not in ("", edition.policy),
        "set of the author's features": header.own_features not in ("", edition.features),
    }
    for what, has_changed in changes.items():
        if has_changed:
            raise _refusal(edition.game, f"were trained with another {what}")
    return model


@lru_cache(maxsize=8)
def _check_solution(model: Model, definition: Definition, rules: bytes) -> None:
    """A solution is stored by the game's exact words, which `version=` does not vouch for."""
    setup = definition.setup(OwnRules.FromString(rules))
    solved = model.header.solved.get(str(key_of(setup)))
    if solved and solved != transcript_of(setup):
        raise _refusal(model.header.game, "hold a solution for other words or moves than these")


def _refusal(game: str, fault: str) -> InvalidArgumentError:
    remedy = "facedown train makes them, and starts from the old ones if it can"
    return InvalidArgumentError(f"those of {game} {fault}. {remedy}", "weights")
