"""What a worker does with a pupil. It runs the author's code, so it is called under guard."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, NamedTuple

from facedown.authoring.declaring import AuthoredGame
from facedown.authoring.learning.agent import key_of
from facedown.authoring.learning.model import Header, Model
from facedown.authoring.learning.survey import Survey
from facedown.authoring.learning.transcript import transcript_of
from facedown.authoring.rules.options import Setup
from facedown.engine.match import new_match
from facedown.engine.registry import open_view
from facedown.errors import InvalidArgumentError, RulesError
from facedown.search.driver import think
from facedown.search.weights import UNTRAINED, Weights
from facedown.training.authored import gauge, solver, tuning
from facedown.training.authored.duel import duel
from facedown.training.authored.practice import Practice
from facedown.training.authored.pupil import Outcome, Pupil, weights_of
from facedown.v1.bot_service_pb2 import Bot
from facedown.v1.game_pb2 import Observation
from facedown.v1.own_pb2 import OwnRules

RANDOM, POLICY = "random", "the policy"
_MOVES_TO_REPEAT = 6000


class Trial(NamedTuple):
    """Paired deals, until the time or the count is reached."""

    seed: int
    seconds: float
    deals: int


class Leg(NamedTuple):
    seed: int
    seconds: float
    decisions: float
    rate: float
    entropy: float
    guidance: float
    """The share of decisions that lean to the author's policy. With 1 it only imitates that."""


def refusals(game: AuthoredGame, rules: Sequence[OwnRules]) -> list[str]:
    """For each of the rules, why the game refuses them, if it does. The first must be right."""
    reasons = []
    for each in rules:
        try:
            new_match(game.id, seed=0, rules=each)
            reasons.append("")
        except InvalidArgumentError as error:
            if not reasons:
                raise
            reasons.append(f"{game.players(each)} seats with these options are refused ({error})")
    return reasons


def enrol(
    game: AuthoredGame,
    rules: Sequence[OwnRules],
    seed: int,
    start: bytes | None,
    consults: bool = True,
) -> Pupil:
    """Surveys the game. `start` is a file of weights, for any rules."""
    setups = _setups(game, rules)
    distinct = list({key_of(setup): setup for setup in setups}.values())
    if len({transcript_of(setups[0], _MOVES_TO_REPEAT) for _ in range(2)}) > 1:
        raise RulesError(
            f"{game.id} gave another game for the same cards and moves: take all luck from the "
            "table. facedown check-game finds the line"
        )
    survey, edition = Survey(distinct, consults), game.edition
    habits = survey.habits
    if not survey.offers_choice:
        raise RulesError(
            f"{game.id} was never seen to offer a choice, so there is nothing to learn"
        )
    header = Header(
        game.id,
        game.version,
        survey.glossary,
        habits,
        own_features=edition.features,
        goal=edition.goal,
    )
    if start:
        earlier = Model.from_bytes(start)
        policy = edition.policy if earlier.header.policy and consults else ""
        pupil = Pupil.after(earlier, replace(header, policy=policy))
    else:
        pupil = Pupil.new(header, seed)
    if habits.has_rounds and not habits.by_rounds:
        return pupil
    hashing = Model(header, pupil.features, pupil.weights, {})
    if small := _small_ones(hashing, distinct, seed):
        scores_matter = habits.has_rounds and not setups[0].plays_for_score
        by_standing = scores_matter and solver.is_small(hashing, small, True, seed)
        pupil.start_solving(_transcripts(small), by_standing)
    return pupil


def is_outdated(game: AuthoredGame, rules: Sequence[OwnRules], header: Header) -> bool:
    """Whether a solution is for other words, as after an edit that kept the `version`."""
    return header.solved != _transcripts(_solved(header, _setups(game, rules)))


def practise(game: AuthoredGame, rules: Sequence[OwnRules], pupil: Pupil, leg: Leg) -> Outcome:
    began, setups, model = time.process_time(), _setups(game, rules), pupil.model()
    regrets, share, solved = [], 1.0, 0
    if pupil.regrets is not None:
        small = _solved(pupil.header, setups)
        share -= tuning.SOLVING_SHARE * len(small) / len(setups)
        solving = solver.Solver(model, pupil.regrets.tolist(), small, leg.seed)
        solving.run(leg.seconds * (1 - share), leg.decisions * (1 - share))
        regrets, solved = solving.to_list(), solving.made
    squares = pupil.squares.copy()
    practice = Practice(model, squares, setups, leg.seed)
    practice.spread = pupil.spread
    practice.run(leg.seconds * share, leg.decisions * share, leg.rate, leg.entropy, leg.guidance)
    return Outcome(
        weights_of(model),
        squares,
        regrets,
        {feature: count for feature, count in practice.unknown.items() if count > 1},
        practice.spread,
        practice.made + solved,
        practice.episodes,
        (practice.swings[0], practice.swings[1]),
        time.process_time() - began,
        practice.keeps_score,
    )


def measure(
    game: AuthoredGame, rules: Sequence[OwnRules], pupil: Pupil, trial: Trial
) -> dict[str, list[Any]]:
    """`instinct` against each rival, under the first rules. It gives each deal's result."""
    setup, model = game.definition.setup(rules[0]), pupil.model()
    rivals = {RANDOM: None} | ({POLICY: setup.policy} if setup.policy else {})
    seed, seconds, deals = trial
    return {
        name: gauge.gauge(model, setup, policy, seed, seconds / len(rivals), deals)
        for name, policy in rivals.items()
    }


def closing_match(
    game: AuthoredGame, rules: Sequence[OwnRules], file: bytes, trial: Trial
) -> list[Any]:
    """`expert` with these weights against `expert` without any."""
    luck = Random(trial.seed)

    def expert(weights: Weights, observation: Observation) -> str:
        bot = Bot(name="expert", time_ms=tuning.DUEL_MS, seed=luck.getrandbits(53))
        return think(open_view(observation, trusted=True), bot, weights=weights).move

    players = partial(expert, Weights(files={game.id: file})), partial(expert, UNTRAINED)
    seeds = (luck.getrandbits(64) for _ in range(trial.deals))
    return duel(game, rules[0], players, seeds, trial.seconds, tuning.DUEL_GRACE)


def _small_ones(model: Model, setups: Sequence[Setup], seed: int) -> list[Setup]:
    """Those that can be solved together. Solving takes most of the time, so the first must be."""
    small: list[Setup] = []
    for setup in setups:
        if solver.is_small(model, [*small, setup], False, seed):
            small.append(setup)
        elif not small:
            break
    return small


def _solved(header: Header, setups: Sequence[Setup]) -> list[Setup]:
    return [setup for setup in setups if str(key_of(setup)) in header.solved]


def _transcripts(setups: Sequence[Setup]) -> dict[str, str]:
    return {str(key_of(setup)): transcript_of(setup) for setup in setups}


def _setups(game: AuthoredGame, rules: Sequence[OwnRules]) -> list[Setup]:
    """Rules that are listed twice are practised twice as often."""
    return [game.definition.setup(each) for each in rules]
