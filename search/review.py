"""Judges the moves of a recorded match, each by what its seat knew at the time."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from facedown.base.reading import parse_json, read_message
from facedown.engine.match import MAX_RECORD_BYTES, Match, replay, restore
from facedown.engine.registry import GAMES, open_view
from facedown.engine.spec import GameSpec, View
from facedown.errors import InvalidArgumentError
from facedown.search.bots import bots_of, check_bot
from facedown.search.driver import think
from facedown.search.seeds import derive
from facedown.search.weights import read_weights
from facedown.v1.bot_service_pb2 import Bot, Candidate, GetMoveRequest, GetMoveResponse
from facedown.v1.game_pb2 import Observation
from facedown.v1.table_service_pb2 import Review, ReviewedMove

DEFAULT_ITERATIONS = 5_000
# A mistake loses at least this much, and this many standard errors, in each of two searches.
_SMALLEST_MISTAKE = 0.03
_STANDARD_ERRORS = 2.5


@dataclass
class Decision:
    """One move to judge. Search `view` with each `next_bot`, and `add` the answer."""

    index: int
    round: int
    move: str
    observation: Observation
    seat: int
    forced: bool
    _judge: Bot
    _best: str = ""
    _looks: list[tuple[Candidate, Candidate]] = field(default_factory=list)
    """What each search made of the best move and of the move played."""

    @cached_property
    def view(self) -> View:
        return open_view(self.observation, trusted=True)

    def next_bot(self) -> Bot | None:
        # The first search picks the best move, and so flatters it. A suspect gets a fresh one.
        if self._looks and not (len(self._looks) == 1 and _is_clear(*self._looks[0])):
            return None
        bot = Bot()
        bot.CopyFrom(self._judge)
        bot.seed = derive(self._judge.seed, f"review/{self.index}/{len(self._looks)}")
        return bot

    def add(self, answer: GetMoveResponse) -> None:
        self._best = self._best or answer.move
        candidates = {candidate.move: candidate for candidate in answer.candidates}
        self._looks.append((candidates[self._best], candidates[self.move]))

    def verdict(self) -> ReviewedMove:
        verdict = ReviewedMove(
            index=self.index,
            round=self.round,
            seat=self.seat,
            move=self.move,
            best_move=self._best,
            best_value=self._looks[0][0].value,
            forced=self.forced,
        )
        looks = [look for look in self._looks if all(c.HasField("value") for c in look)]
        if not looks:
            return verdict
        verdict.value = fmean(played.value for _, played in looks)
        verdict.best_value = fmean(best.value for best, _ in looks)
        if verdict.best_value <= verdict.value:
            verdict.best_move, verdict.best_value = self.move, verdict.value
            return verdict
        verdict.loss = verdict.best_value - verdict.value
        verdict.standard_error = math.hypot(*(_noise(*look) for look in looks)) / len(looks)
        verdict.mistake = len(looks) == 2 and all(_is_clear(*look) for look in looks)
        return verdict


def _noise(*candidates: Candidate) -> float:
    """The standard error of a difference. A few equal samples do not make it zero."""
    return math.hypot(
        *(max(c.standard_error, 1 / c.visits) if c.visits else c.standard_error for c in candidates)
    )


def _is_clear(best: Candidate, played: Candidate) -> bool:
    least = max(_SMALLEST_MISTAKE, _STANDARD_ERRORS * _noise(best, played))
    return played.HasField("value") and best.value - played.value >= least


def _complete_judge(game: GameSpec, bot: Bot) -> Bot:
    """With a fixed budget and seed unless told otherwise, so that a review can be repeated."""
    spec = check_bot(game, bot)
    if not spec.worker:
        names = ", ".join(name for name, other in bots_of(game).items() if other.worker)
        raise InvalidArgumentError(f"{spec.name} does not value moves: choose {names}", "bot.name")
    judge = Bot(seed=0)
    judge.MergeFrom(bot)
    judge.name = spec.name
    if not (bot.HasField("iterations") or bot.HasField("time_ms")):
        judge.iterations = spec.fixed_iterations or DEFAULT_ITERATIONS
    return judge


def plan_review(record: object, seat: int | None, bot: Bot) -> tuple[Review, list[Decision]]:
    """Checks the whole record. Gives a review without moves, and the decisions to fill it with."""
    end = restore(record)
    if seat is not None:
        end.observation(seat)
    game = GAMES[end.game]
    judge = _complete_judge(game, bot)
    top_score = game.top_score(getattr(end.rules, game.field)) if game.top_score else None
    decisions = [
        Decision(
            index,
            match.round,
            move,
            match.observation(mover),
            mover,
            len(match.legal_moves(mover)) == 1,
            judge,
        )
        for index, (match, mover, move) in enumerate(replay(record))
        if seat in (None, mover)
    ]
    return Review(value_name=game.value_name, top_score=top_score, bot=judge), decisions


def review(
    record: Match | Mapping[str, object] | str | bytes,
    bot: str | None = None,
    *,
    seat: int | None = None,
    iterations: int | None = None,
    time_ms: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    weights: str | os.PathLike[str] | None = None,
) -> Review:
    """Values each move of a match, or of one `seat`, and marks the mistakes.

    `record` is a match, its record, or that as JSON. The budget is for each move: by default
    5,000 iterations. `progress` is called with the moves done and the moves in all. `weights` is a
    folder from `facedown train`.
    """
    if isinstance(record, Match):
        record = record.record()
    elif isinstance(record, str | bytes):
        record = parse_json(record, MAX_RECORD_BYTES)
    settings = {
        "name": bot,
        "iterations": iterations,
        "time_ms": time_ms,
        "threads": threads,
        "seed": seed,
    }
    result, decisions = plan_review(
        record, seat, read_message({"bot": settings}, GetMoveRequest).bot
    )
    networks = read_weights(weights)
    for decision in decisions:
        while (judge := decision.next_bot()) is not None:
            decision.add(think(decision.view, judge, value_forced=True, weights=networks))
        result.moves.append(decision.verdict())
        if progress:
            progress(len(result.moves), len(decisions))
    return result
