"""Judges the moves of a recorded match, each by what its seat knew at the time."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from facedown.base.reading import parse_json, read_message
from facedown.base.text import fold_name
from facedown.engine.match import MAX_RECORD_BYTES, Match, replay, restore
from facedown.engine.registry import GAMES, open_view
from facedown.engine.spec import GameSpec, View
from facedown.errors import InvalidArgumentError
from facedown.search.bots import BOTS, bots_of, check_bot
from facedown.search.driver import think
from facedown.search.seeds import derive
from facedown.search.weights import UNTRAINED, read_weights
from facedown.v1.bot_service_pb2 import (
    STOPPED_BY_PROOF,
    Bot,
    Candidate,
    GetMoveRequest,
    GetMoveResponse,
)
from facedown.v1.game_pb2 import Observation
from facedown.v1.table_service_pb2 import Review, ReviewedMove

DEFAULT_ITERATIONS = 5_000
# An author's game is searched far more slowly, so a long match shares out a budget for each seat.
_AUTHORED_ITERATIONS_A_SEAT = 60_000
_FEWEST_ITERATIONS = 300
# A mistake loses at least this much of a win, and this many standard errors, in each of two looks.
_SMALLEST_MISTAKE = 0.03
_STANDARD_ERRORS = 2.5
# A move is left unjudged if rough values could hide a loss of this much of a win.
_LARGE_MISTAKE = 0.1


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
    _for_score: bool
    """Values are scores, which have no bounds."""
    _best: str = ""
    _looks: list[tuple[Candidate, Candidate]] = field(default_factory=list)
    """What each search made of the best move and of the move played."""
    _in_doubt: bool = False

    @cached_property
    def view(self) -> View:
        return open_view(self.observation, trusted=True)

    def next_bot(self) -> Bot | None:
        # The first search picks the best move, and so flatters it. A suspect gets a fresh one.
        if self._looks and not (len(self._looks) == 1 and self._is_clear(*self._looks[0])):
            return None
        bot = Bot()
        bot.CopyFrom(self._judge)
        bot.focus = self.move
        bot.seed = derive(self._judge.seed, f"review/{self.index}/{len(self._looks)}")
        return bot

    def add(self, answer: GetMoveResponse) -> None:
        self._best = self._best or answer.move
        candidates = {candidate.move: candidate for candidate in answer.candidates}
        self._looks.append((candidates[self._best], candidates[self.move]))
        proved = answer.stopped_by == STOPPED_BY_PROOF
        if rival := next((c for c in answer.candidates if c.move != self.move), None):
            self._in_doubt = self._may_be_far_better(rival, candidates[self.move], proved)

    def verdict(self) -> ReviewedMove:
        verdict = ReviewedMove(
            index=self.index,
            round=self.round,
            seat=self.seat,
            move=self.move,
            best_move=self._best,
            best_value=self._looks[0][0].value,
            forced=self.forced,
            unjudged=self._in_doubt,
        )
        looks = [look for look in self._looks if all(c.HasField("value") for c in look)]
        if not looks:
            return verdict
        verdict.value = fmean(played.value for _, played in looks)
        verdict.best_value = fmean(best.value for best, _ in looks)
        verdict.rough = any(candidate.rough for look in looks for candidate in look)
        errors = (self._noise(played) for _, played in looks)
        verdict.value_error = math.hypot(*errors) / len(looks)
        if verdict.best_value <= verdict.value:
            verdict.best_move, verdict.best_value = self.move, verdict.value
            return verdict
        verdict.loss = verdict.best_value - verdict.value
        verdict.standard_error = math.hypot(*(self._noise(*look) for look in looks)) / len(looks)
        verdict.mistake = len(looks) == 2 and all(self._is_clear(*look) for look in looks)
        verdict.unjudged &= not verdict.mistake
        return verdict

    def _stake(self, *candidates: Candidate) -> float:
        """What stands for a whole win. Of scores it is their spread: two standard deviations."""
        if not self._for_score:
            return 1.0
        spreads = (2 * c.standard_error * math.sqrt(c.visits) for c in candidates)
        return max(*spreads, abs(candidates[0].value - candidates[-1].value), 1e-6)

    def _noise(self, *candidates: Candidate) -> float:
        """The standard error of a value or a gap. A few equal samples do not make it zero."""
        stake = self._stake(*candidates)
        return math.hypot(
            *(max(c.standard_error, c.visits and stake / c.visits) for c in candidates)
        )

    def _is_clear(self, best: Candidate, played: Candidate) -> bool:
        least = _SMALLEST_MISTAKE * self._stake(best, played)
        least = max(least, _STANDARD_ERRORS * self._noise(best, played))
        return played.HasField("value") and best.value - played.value >= least

    def _may_be_far_better(self, rival: Candidate, played: Candidate, proved: bool) -> bool:
        if not (rival.HasField("value") and played.HasField("value")):
            return True
        # A proof has been through every deal, so few playouts hide no surprise.
        errors = math.hypot(rival.standard_error, played.standard_error)
        most = rival.value - played.value + 2 * (errors if proved else self._noise(rival, played))
        return (rival.rough or played.rough) and most >= _LARGE_MISTAKE * self._stake(rival, played)


def _usual_iterations(game: GameSpec, match: Match) -> int:
    if not game.supervised:
        return DEFAULT_ITERATIONS
    share = _AUTHORED_ITERATIONS_A_SEAT * match.seats // max(len(match.moves), 1)
    return min(max(share, _FEWEST_ITERATIONS), DEFAULT_ITERATIONS)


def _complete_judge(game: GameSpec, bot: Bot, match: Match) -> Bot:
    """With a fixed budget and seed unless told otherwise, so that a review can be repeated."""
    # Weights change neither which bots value moves, nor their budgets.
    judges = [name for name, spec in bots_of(game, UNTRAINED).items() if spec.worker]
    if (name := fold_name(bot.name[:64])) in BOTS and name not in judges:
        reason = f"{name} does not value moves in {game.id}: choose {', '.join(judges)}"
        raise InvalidArgumentError(reason, "bot.name")
    spec = check_bot(game, bot, UNTRAINED)
    judge = Bot(seed=0)
    judge.MergeFrom(bot)
    judge.name = spec.name
    if not (bot.HasField("iterations") or bot.HasField("time_ms")):
        judge.iterations = spec.fixed_iterations or _usual_iterations(game, match)
    return judge


def plan_review(record: object, seat: int | None, bot: Bot) -> tuple[Review, list[Decision]]:
    """Checks the whole record. Gives a review without moves, and the decisions to fill it with."""
    end = restore(record)
    if seat is not None:
        end.observation(seat)
    game = GAMES[end.game]
    judge = _complete_judge(game, bot, end)
    rules = getattr(end.rules, game.field)
    top_score = game.top_score(rules) if game.top_score else None
    decisions = [
        Decision(
            index,
            match.round,
            move,
            match.observation(mover),
            mover,
            len(match.legal_moves(mover)) == 1,
            judge,
            top_score in (1, -1),
        )
        for index, (match, mover, move) in enumerate(replay(record))
        if seat in (None, mover)
    ]
    return Review(
        value_name=game.value_name_under(rules), top_score=top_score, bot=judge
    ), decisions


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
    5,000 iterations, or fewer in a long match of an author's game.
    `progress` is called with the moves done and the moves in all. `weights` is a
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
    networks = read_weights(weights, decisions[0].view.game if decisions else "")
    for decision in decisions:
        while (judge := decision.next_bot()) is not None:
            decision.add(think(decision.view, judge, value_forced=True, weights=networks))
        result.moves.append(decision.verdict())
        if progress:
            progress(len(result.moves), len(decisions))
    return result
