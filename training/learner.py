"""One network in training: its batches, its checkpoint, and the weights that it ends with."""

import json
import math
import zipfile
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
from google.protobuf.json_format import MessageToDict

from facedown.search.network import Network
from facedown.search.skills import Course, TrickDrill
from facedown.search.weights import SHIPPED
from facedown.training.adam import Adam
from facedown.training.self_play import SelfPlay

SHARDS = 16
"""Parts of a batch, each with its own seed and gradient. Any number of cores can share them."""
_CHECKPOINT_VERSION = 1
# The temperature starts high, to try everything, and is annealed until play is nearly greedy.
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 0.06, 0.012
# Weights that are already good take smaller steps.
_REFINING_RATE = 0.3
_QUANTA = 128  # of a stored weight, in one unit


@dataclass(frozen=True)
class Plan:
    """All that a result depends on."""

    rules: Any = None
    """The game's complete rules message, or None for the course's own mix of options."""
    effort: float = 1.0
    seed: int = 0
    from_shipped: bool = False


class Learner:
    def __init__(self, label: str, course: Course, plan: Plan, start: Network | None) -> None:
        self.label, self._plan = label, plan
        self.batches, self.done = math.ceil(course.batches * plan.effort), 0
        self._refines = plan.from_shipped or bool(course.parent)
        self._set_up(course, start)

    def _set_up(self, course: Course, start: Network | None) -> None:
        self._course, rows, plan = course, course.rows, self._plan
        self._network, *self._gradients = (Network(rows, course.width) for _ in range(1 + SHARDS))
        weights = np.asarray(self._network.array())
        weights[:] = np.random.default_rng(plan.seed).normal(0, 0.03, weights.shape)
        weights[course.output_rows] = np.resize([1, -1], weights.shape[1]) * course.output_size
        if start:
            weights[:] = start.array()
        self._network.round()
        self._arrays = {
            "weights": weights,
            "mean": np.zeros_like(weights),
            "square": np.zeros_like(weights),
            "uses": np.zeros(rows, np.float32),
        }
        self._adam = Adam(**self._arrays, gradients=self._gradients)

    def learn_batch(self, pool: Executor, jobs: int) -> None:
        course, progress = self._course, self.done / self.batches
        if course.parent and not (self.done or self._plan.from_shipped):
            self._copy_parent()
        list(pool.map(partial(self._run_shard, progress), range(SHARDS)))
        rate = course.rate * min(1, 0.02 + 1.5 * (1 - progress))
        if self._refines:
            rate *= _REFINING_RATE
        cuts = pairwise(course.rows * job // jobs for job in range(jobs + 1))
        list(pool.map(partial(self._step, rate), cuts))
        self.done += 1

    def _copy_parent(self) -> None:
        """No sooner than it must, since the same run may first have to make the parent."""
        parent = np.asarray(SHIPPED.load(self.label.partition("/")[0], self._course.parent).array())
        rows = np.setdiff1d(np.arange(min(len(parent), self._course.rows)), self._course.new_rows)
        self._arrays["weights"][rows] = parent[rows]
        self._network.round()

    def _step(self, rate: float, rows: tuple[int, int]) -> None:
        self._adam.step(rows[0], rows[1], rate, self._course.decay, self._course.damping)
        self._network.round(*rows)

    def _run_shard(self, progress: float, shard: int) -> None:
        plan, gradient = self._plan, self._gradients[shard]
        rng = Random(f"{self.label}/{plan.seed}/{self.done}/{shard}")
        annealed = 1 if self._refines else min(1.5 * progress, 1)
        temperature = _FIRST_TEMPERATURE * (_LAST_TEMPERATURE / _FIRST_TEMPERATURE) ** annealed
        for drill in self._course.drills(self._network, gradient, rng, plan.rules):
            rounds, seed = (drill.rounds + shard) // SHARDS, rng.getrandbits(64)
            if isinstance(drill, TrickDrill):
                self_play = SelfPlay(drill.policy, gradient, drill.first_cards, drill.boldness)
                self_play.run(seed, rounds, temperature)
            else:
                drill.practise(seed, rounds)

    def weights_file(self) -> bytes:
        course = self._course
        shipped = Network(course.rows, course.width)
        weights = np.asarray(shipped.array())
        weights[:] = exact = self._arrays["weights"]
        if not self._refines:
            grain = course.grain / _QUANTA
            weights[:] = np.round(exact / grain) * grain
            weights[course.output_rows] = exact[course.output_rows]
            # A row that was never used holds only noise, and zeros take no room.
            weights[self._arrays["uses"] == 0] = 0
        return shipped.to_bytes(self.label, course.features)

    def checkpoint(self) -> bytes:
        file = BytesIO()
        arrays: dict[str, Any] = self._arrays
        np.savez(file, settings=json.dumps(self._settings()), done=self.done, **arrays)
        return file.getvalue()

    def resume(self, checkpoint: bytes) -> None:
        """Refuses a checkpoint that is damaged, or of another plan."""
        try:
            saved = dict(np.load(BytesIO(checkpoint)))
            settings, done = json.loads(str(saved["settings"])), int(saved["done"])
        except (EOFError, KeyError, OSError, TypeError, ValueError, zipfile.BadZipFile):
            raise ValueError("is damaged") from None
        if len(saved.get("uses", ())) == (rows := self._course.earlier_rows) > 0:
            # It goes on without the later features.
            outputs = [row for row in self._course.output_rows if row < rows]
            self._set_up(replace(self._course, rows=rows, output_rows=outputs, grain=1), None)
        if changed := [key for key, own in self._settings().items() if settings.get(key) != own]:
            raise ValueError(f"is of a run with other settings ({', '.join(changed)})")
        for name, array in self._arrays.items():
            array[:] = saved[name]
        self._network.round()
        self.done = done

    def _settings(self) -> dict[str, object]:
        plan = self._plan
        return {
            "version": _CHECKPOINT_VERSION,
            "network": [self.label, self._course.features, *self._arrays["weights"].shape],
            "rule": plan.rules and MessageToDict(plan.rules),
            "effort": self.batches,
            "seed": plan.seed,
            "from-shipped": plan.from_shipped,
        }
