"""One search, from a checked view to an answer. It can pause, so a server can share out cores."""

import math
import time
from collections.abc import Iterator
from threading import Thread

from facedown.base.cores import usable_cores
from facedown.engine.checks import in_range
from facedown.engine.registry import GAMES
from facedown.engine.spec import View
from facedown.search.bots import find_bot
from facedown.search.budget import DEFAULT_MEMORY_MB, read_budget
from facedown.search.ranking import rank
from facedown.search.seeds import derive, luck_of
from facedown.search.skills import Searcher
from facedown.search.tree import Tree
from facedown.search.tuning import ROUGH_ERROR, ROUGH_VISITS
from facedown.search.weights import SHIPPED, Weights
from facedown.search.worker import Cancel
from facedown.v1 import bot_service_pb2 as pb


class Search:
    """Call `run` until it returns True, and then `answer`, from one thread at a time.

    Making one checks the request and is quick. The time budget starts with the first `run`, less
    what the view took to read. Beliefs take half of it, or all if they must, and at most half of
    the time until a deadline.
    """

    def __init__(
        self,
        view: View,
        bot: pb.Bot,
        *,
        beliefs: bool = False,
        value_forced: bool = False,
        memory_mb: int = DEFAULT_MEMORY_MB,
        cancel: Cancel | None = None,
        weights: Weights = SHIPPED,
    ) -> None:
        self._bot = find_bot(GAMES[view.game], bot.name, weights)
        budget = read_budget(bot, self._bot.fixed_iterations)
        self._memory = in_range(memory_mb, 1, 65_536, "memory_mb") << 20
        view.require_turn()
        self._view, view.focus, view.seed = view, bot.focus, budget.seed
        self.budget = budget.among(len(view.moves))
        self.cancel = cancel or Cancel()
        self._wants_beliefs = beliefs
        self._beliefs: list[pb.Belief] = []
        self._belief_stages: Iterator[list[pb.Belief]] | None = None
        self._beliefs_cut_short = False
        self._workers: list[Searcher] = []
        self._started: float | None = None
        self._elapsed = 0.0
        self.time_up = math.inf
        """When the time budget ends, by `time.monotonic`."""
        self.stopped_by = pb.STOPPED_BY_UNSPECIFIED
        self._forced = len(view.moves) == 1 and not (value_forced and self._bot.worker)

    @property
    def instant(self) -> bool:
        """There is next to nothing to compute, so `run` needs no core of its own."""
        return (self._forced or not self._bot.worker) and not self._wants_beliefs

    @property
    def iterations(self) -> int:
        return sum(worker.iterations for worker in self._workers)

    @property
    def memory_bytes(self) -> int:
        """What its trees hold now."""
        return sum(tree.bytes_used for tree in self._trees())

    def allow_growth(self, allowed: bool) -> None:
        """Between runs. Without growth the trees go on as they do at their cap."""
        for tree in self._trees():
            tree.limit(self._memory // self.budget.threads if allowed else 0)

    def _trees(self) -> list[Tree]:
        return [worker.tree for worker in self._workers if hasattr(worker, "tree")]

    def run(
        self, *, cores: int | None = None, pause_at: float = math.inf, deadline: float = math.inf
    ) -> bool:
        """Searches on at most `cores` threads, this one included, and says whether it has ended.

        The times are of `time.monotonic`. The deadline ends the search; the pause does not.
        """
        if self.stopped_by:
            return True
        cores = cores or (usable_cores() if self.budget.threads > 1 else 1)
        if self._started is None:
            self._started = time.monotonic() - self._view.reading_seconds
            if self.budget.time_ms is not None:
                self.time_up = self._started + self.budget.time_ms / 1000
            self._begin_beliefs()
        if not self._workers:
            if not self._refine_beliefs(pause_at, self._started, deadline):
                return False
            self._begin()
        if self._workers:
            self._work(cores, min(self.time_up, deadline, pause_at))
            self.stopped_by = self._why_stopped(deadline)
        if self._beliefs_cut_short and self.stopped_by:
            cancelled = self.cancel.is_set()
            self.stopped_by = pb.STOPPED_BY_CANCELLED if cancelled else pb.STOPPED_BY_DEADLINE
        self._elapsed = time.monotonic() - self._started
        return bool(self.stopped_by)

    def answer(self) -> pb.GetMoveResponse:
        """The best move so far. It needs one `run`."""
        view = self._view
        answer = pb.GetMoveResponse(
            iterations=self.iterations,
            elapsed_ms=1000 * self._elapsed,
            seed=self.budget.seed,
            stopped_by=self.stopped_by,
            beliefs=self._beliefs,
        )
        rest = dict(view.moves)
        if self._workers:
            self._add_ranked(answer, rest)
            if not answer.candidates:
                choose = self._bot.choose
                instinct = choose(view, luck_of(view)) if choose else None
                chosen, answer.fallback = view.fallback(instinct)
                answer.candidates.add(move=rest.pop(chosen))
        elif self._bot.choose and not self._forced:
            answer.candidates.add(move=rest.pop(self._bot.choose(view, luck_of(view))))
        for move in sorted(rest, key=view.cost):
            answer.candidates.add(move=rest[move])
        answer.move = answer.candidates[0].move
        return answer

    def _add_ranked(self, answer: pb.GetMoveResponse, names: dict[int, str]) -> None:
        """Takes the moves that have been tried out of `names`."""
        view, add = self._view, answer.candidates.add
        span, is_proved = view.value_span, self.stopped_by == pb.STOPPED_BY_PROOF
        widest = math.inf if view.values_are_scores else ROUGH_ERROR
        for move, visits, _, _, (reward, variance), _, _ in rank(view, self._workers):
            error = span * math.sqrt(variance)
            is_exact = is_proved and not error
            add(
                move=names.pop(move),
                visits=visits,
                value=view.value_of(reward),
                standard_error=error if visits > 1 else None,
                rough=error > widest or (visits < ROUGH_VISITS and not is_exact),
            )

    def _begin_beliefs(self) -> None:
        if self._wants_beliefs:
            beliefs = self._bot.beliefs(self._view, derive(self.budget.seed, "beliefs"))
            if isinstance(beliefs, list):
                self._beliefs = beliefs
            else:
                self._belief_stages = beliefs

    def _refine_beliefs(self, pause_at: float, started: float, deadline: float) -> bool:
        """Says whether they are as good as they will get."""
        searches = self._bot.worker and not self._forced
        enough_at = (started + self.time_up) / 2 if searches else self.time_up
        for beliefs in self._belief_stages or ():
            self._beliefs = beliefs
            if (now := time.monotonic()) >= (started + deadline) / 2 or self.cancel.is_set():
                self._beliefs_cut_short = True
                break
            if now >= (enough_at if beliefs else self.time_up):
                break
            if now >= pause_at:
                return False
        return True

    def _begin(self) -> None:
        view, budget = self._view, self.budget
        if self._forced or not self._bot.worker:
            self.stopped_by = pb.STOPPED_BY_FORCED if self._forced else pb.STOPPED_BY_NO_SEARCH
            return
        self._workers = [
            self._bot.worker(view, derive(budget.seed, str(index)), self._memory // budget.threads)
            for index in range(budget.threads)
        ]

    def _unfinished(self) -> list[tuple[Searcher, int]]:
        """Each worker that has more to do, and its share."""
        shares = ((worker, self.budget.share(i)) for i, worker in enumerate(self._workers))
        return [(worker, share) for worker, share in shares if not _has_finished(worker, share)]

    def _work(self, cores: int, stop: float) -> None:
        waiting = self._unfinished()
        lanes = min(cores, len(waiting))

        def run_lane(lane: int) -> None:
            for worker, share in waiting[lane::lanes]:
                worker.run(share, stop - time.monotonic(), self.cancel)
                if not _has_finished(worker, share):
                    break

        others = [Thread(target=run_lane, args=(lane,)) for lane in range(1, lanes)]
        for thread in others:
            thread.start()
        run_lane(0)
        for thread in others:
            thread.join()

    def _why_stopped(self, deadline: float) -> "pb.StoppedBy":
        if self.iterations >= self.budget.iterations:
            return pb.STOPPED_BY_ITERATIONS
        if not self._unfinished():
            return pb.STOPPED_BY_PROOF if self.iterations else pb.STOPPED_BY_NO_DEAL
        if self.cancel.is_set():
            return pb.STOPPED_BY_CANCELLED
        if time.monotonic() < min(self.time_up, deadline):
            return pb.STOPPED_BY_UNSPECIFIED
        return pb.STOPPED_BY_TIME if self.time_up <= deadline else pb.STOPPED_BY_DEADLINE


def _has_finished(worker: Searcher, share: int) -> bool:
    return worker.iterations >= share or worker.proved


def think(
    view: View,
    bot: pb.Bot,
    *,
    beliefs: bool = False,
    value_forced: bool = False,
    memory_mb: int = DEFAULT_MEMORY_MB,
    cancel: Cancel | None = None,
    weights: Weights = SHIPPED,
) -> pb.GetMoveResponse:
    """A whole search in the calling thread."""
    search = Search(
        view,
        bot,
        beliefs=beliefs,
        value_forced=value_forced,
        memory_mb=memory_mb,
        cancel=cancel,
        weights=weights,
    )
    # Python handles Ctrl-C only between the slices.
    while not search.run(pause_at=time.monotonic() + 0.2):
        pass
    return search.answer()
