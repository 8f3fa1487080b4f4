"""One command's training: legs of practice, readings of strength, checkpoints, a closing match."""

import hashlib
import json
import math
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from google.protobuf.json_format import MessageToDict

from facedown.authoring.declaring import AuthoredGame
from facedown.base.files import write_atomically
from facedown.engine.spec import GameSpec
from facedown.search.seeds import derive
from facedown.training.authored import lessons, tuning
from facedown.training.authored.folder import Folder
from facedown.training.authored.lessons import POLICY, RANDOM, Leg, Trial
from facedown.training.authored.progress import Progress, Reading, Strength
from facedown.training.authored.pupil import Pupil
from facedown.training.authored.report import report
from facedown.training.authored.workers import Workers
from facedown.training.train import lock
from facedown.v1.own_pb2 import OwnRules

_FORGETTING_LEG = 8
_COUNTED_DEALS = 20


@dataclass(frozen=True)
class Plan:
    rules: Sequence[OwnRules]
    """Complete. Strength is measured under the first, and repeated ones are practised more."""
    seconds: float
    counted: bool = False
    """The seconds stand for so many decisions, so that the same workers give the same weights."""
    seed: int = 0
    imitates: bool = True
    """It starts from the author's policy, if there is one."""
    start: Path | None = None
    deals: int = 100
    """Of the closing match, at most."""
    checkpoint_seconds: float = 20


class Display(Protocol):
    def update(self, progress: Progress) -> None: ...
    def read(self, progress: Progress) -> None:
        """The curve has a new point."""

    def note(self, text: str) -> None: ...


@dataclass(frozen=True)
class Result:
    folder: Folder
    progress: Progress
    closing: Strength | None
    """Of the trained `expert` against the untrained one."""


def train(
    game: GameSpec, plan: Plan, out: Path, display: Display, jobs: int, scheduler: str | None = None
) -> Result:
    """Ends a run that was stopped, or else adds the plan's time to what `out` has had."""
    assert isinstance(game, AuthoredGame)
    folder = Folder(out, game, display.note)
    with (
        lock(folder.weights),
        closing(Workers(game, plan.rules, jobs, scheduler, display.note)) as workers,
    ):
        run = _Run(game, plan, folder, workers, display)
        file = run.learn()
        if run.progress.curve[-1].strengths[RANDOM].is_behind(game.lowest_wins):
            display.note("It does worse than random play: see what check-game notes")
        write_atomically(folder.report, report(game.title, run.progress, None))
        if strength := run.closing_match(file):
            write_atomically(folder.report, report(game.title, run.progress, strength))
    return Result(folder, run.progress, strength)


class _Run:
    def __init__(
        self, game: AuthoredGame, plan: Plan, folder: Folder, workers: Workers, display: Display
    ) -> None:
        self._game, self._plan, self._folder = game, plan, folder
        self._workers, self._display = workers, display
        workers.count()
        [refusals] = workers.give(lessons.refusals, [()])
        workers.rules = [rules for rules, why in zip(plan.rules, refusals, strict=True) if not why]
        for why in filter(None, refusals):
            display.note(f"{why}, so it does not practise them")
        if resumed := folder.resume(self._is_same_run):
            self._pupil, self.progress = resumed
            self._go_on()
        else:
            self._begin()

    def learn(self) -> bytes:
        """Gives the file of weights."""
        progress, plan, saved_at = self.progress, self._plan, time.monotonic()
        between = plan.seconds / tuning.READINGS
        while progress.spent < progress.planned:
            began, imitated = time.monotonic(), progress.spent < progress.imitates_until
            seconds = self._leg(imitated)
            progress.spent += seconds if plan.counted else time.monotonic() - began
            copied = imitated and progress.spent >= progress.imitates_until
            last_read = progress.curve[-1].seconds if progress.curve else 0
            if copied or progress.spent >= min(last_read + between, progress.planned):
                began = time.monotonic()
                self._read(tuning.DECIDING_READING if copied else 1)
                # Where even one deal takes longer than is allowed, there are fewer readings.
                if not (plan.counted or copied):
                    between = max(between, (time.monotonic() - began) / tuning.READING_SHARE / 3)
            if copied and not self._pupil.header.policy and self._is_poor(clearly=True):
                self._consult_policy()
            self._display.update(progress)
            if time.monotonic() - saved_at >= plan.checkpoint_seconds:
                self._folder.save(self._pupil, progress)
                saved_at = time.monotonic()
        return self._folder.save(self._pupil, progress)

    def closing_match(self, file: bytes) -> Strength | None:
        plan, count = self._plan, min(self._workers.count(), self._plan.deals)
        if not count:
            return None
        self._display.note("The closing match: expert with these weights against expert without")
        seconds = plan.seconds * tuning.DUEL_SHARE
        trials = (
            Trial(self._seed("duel", n), seconds, (plan.deals + n) // count) for n in range(count)
        )
        parts = self._workers.give(lessons.closing_match, ((file, trial) for trial in trials))
        if results := [result for part in parts for result in part]:
            return Strength.of(results)
        self._display.note("No deal of it was finished in time. facedown tournament can play one")
        return None

    def _is_same_run(self, pupil: Pupil, progress: Progress) -> bool:
        if progress.plan != _name_of(self._game, self._plan):
            return False
        [is_outdated] = self._workers.give(lessons.is_outdated, [(pupil.header,)])
        return not is_outdated

    def _begin(self) -> None:
        game, plan = self._game, self._plan
        start = self._folder.start(game.id, plan.start)
        [self._pupil] = self._workers.give(
            lessons.enrol, [(plan.seed % 2**64, start, plan.imitates)]
        )
        self.progress = Progress(_name_of(game, plan), plan.seconds, plan.seconds)
        if self._pupil.regrets is not None:
            self._note("A round is small enough to solve, so the bot will mix its moves")
        elif plan.imitates and game.policy_version and not (start and self._holds_its_own()):
            share = plan.seconds * tuning.IMITATION_SHARE
            self.progress.imitates_until = min(share, tuning.LONGEST_IMITATION)
            self.progress.guided_until = plan.seconds * tuning.GUIDED_SHARE
            self._note("It begins by imitating the game's policy")

    def _holds_its_own(self) -> bool:
        """Against the policy, which may be newer than the weights."""
        self._read()
        return not self._is_poor()

    def _is_poor(self, clearly: bool = False) -> bool:
        """As a copy of the policy, by the latest reading. `clearly` rules out chance."""
        copy, lowest_wins = self.progress.curve[-1].strengths[POLICY], self._game.lowest_wins
        if clearly and not copy.is_behind(lowest_wins):
            return False
        if copy.rival is None:
            return copy.value < tuning.POOR_COPY_AHEAD
        shortfall = copy.low - copy.rival if lowest_wins else copy.rival - copy.high
        return shortfall > tuning.POOR_COPY_SHORTFALL * abs(copy.rival)

    def _go_on(self) -> None:
        progress, seconds = self.progress, self._plan.seconds
        began = progress.planned - progress.last_asked
        if progress.spent >= min(progress.planned, began + seconds):
            began = progress.spent
        progress.planned, progress.last_asked = began + seconds, seconds
        self._display.note(f"It goes on from the {progress.spent / 60:.1f} minutes that it has had")

    def _leg(self, imitates: bool) -> float:
        """Gives the seconds that it was meant to take."""
        pupil, progress, plan, count = self._pupil, self.progress, self._plan, self._workers.count()
        seconds = min(
            tuning.FIRST_LEG_SECONDS * 2 ** min(pupil.legs, 8),
            tuning.LEG_SECONDS,
            plan.seconds / tuning.FEWEST_LEGS,
        )
        # A first leg only finds the features.
        fading = min(tuning.LAST_RATE + (1 - progress.share) / (1 - tuning.STEADY_SHARE), 1)
        rate = tuning.RATE * fading * bool(pupil.features)
        entropy = tuning.ENTROPY * (tuning.LAST_ENTROPY / tuning.ENTROPY) ** progress.share
        guidance = 0.0
        if progress.spent < progress.guided_until:
            guidance = tuning.GUIDANCE * (1 - progress.spent / progress.guided_until) ** 2
        leg = Leg(0, seconds, math.inf, rate, entropy, 1 if imitates else guidance)
        if plan.counted:
            leg = leg._replace(seconds=math.inf, decisions=seconds * tuning.NOMINAL_RATE)
        legs = (leg._replace(seed=self._seed("leg", n)) for n in range(count))
        outcomes = self._workers.give(lessons.practise, ((pupil, leg) for leg in legs))
        pupil.merge(outcomes, progress.share)
        if pupil.legs == _FORGETTING_LEG:
            pupil.forget_unused()
        progress.decisions += sum(outcome.decisions for outcome in outcomes)
        progress.core_seconds += sum(outcome.seconds for outcome in outcomes)
        return seconds

    def _read(self, length: int = 1) -> None:
        seconds = length * self._plan.seconds / tuning.READINGS * tuning.READING_SHARE
        limits = (math.inf, length * _COUNTED_DEALS) if self._plan.counted else (seconds, 2000)
        trials = (Trial(self._seed("gauge", n), *limits) for n in range(self._workers.count()))
        parts = self._workers.give(lessons.measure, ((self._pupil, trial) for trial in trials))
        strengths = {
            rival: Strength.of([result for part in parts for result in part[rival]])
            for rival in parts[0]
        }
        self.progress.curve.append(Reading(self.progress.spent, self.progress.decisions, strengths))
        self._display.read(self.progress)

    def _consult_policy(self) -> None:
        self._pupil.header = replace(self._pupil.header, policy=self._game.policy_version)
        self.progress.imitates_until = self.progress.spent + self.progress.imitates_until / 2
        self._note("The policy knows more than imitation has caught, so the bot will consult it")

    def _note(self, text: str) -> None:
        self.progress.notes.append(text)
        self._display.note(text)

    def _seed(self, purpose: str, worker: int) -> int:
        return derive(self._plan.seed, f"{purpose}/{self._pupil.legs}/{worker}")


def _name_of(game: AuthoredGame, plan: Plan) -> str:
    edition = game.edition._replace(versions=(game.version,))
    rules = [MessageToDict(rules) for rules in plan.rules]
    start = plan.start and str(plan.start.resolve())
    text = json.dumps([edition, rules, start, plan.imitates], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
