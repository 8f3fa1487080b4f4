"""A model in training, with its optimiser's state. Workers each take it for a leg, and it merges
what they bring back (local SGD)."""

import json
import math
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from io import BytesIO
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from facedown.authoring.learning.model import Header, Model
from facedown.authoring.learning.network import DENSE_LAYERS, DENSE_ROWS, ROW_WIDTH, rows_of
from facedown.training.authored import tuning

_CHECKPOINT_VERSION = 1
_ENTRY = np.dtype([("key", "<u8"), ("sight", "<u8"), ("regret", "<f8"), ("weight", "<f8")])
_Floats = NDArray[np.float32]


@dataclass
class Outcome:
    """What one worker brings back from a leg."""

    weights: _Floats
    squares: _Floats
    regrets: list[tuple[int, int, float, float]]
    unknown: dict[int, int]
    """How often it met each feature that has no row."""
    spread: float
    decisions: int
    episodes: int
    swings: tuple[float, float]
    seconds: float
    """Of its processor."""
    keeps_score: bool


@dataclass
class Pupil:
    header: Header
    weights: _Floats
    features: list[int] = field(default_factory=list)
    squares: _Floats = field(default_factory=lambda: np.zeros(DENSE_ROWS, np.float32))
    regrets: NDArray[Any] | None = None
    """If its round is small enough to solve."""
    spread: float = 0.1
    legs: int = 0
    has_scored: bool = False

    @classmethod
    def new(cls, header: Header, seed: int) -> Self:
        rng = np.random.default_rng(seed)
        weights = np.zeros((DENSE_ROWS, ROW_WIDTH), np.float32)
        for first, end, size in DENSE_LAYERS:
            weights[first:end] = rng.normal(0, size, (end - first, ROW_WIDTH))
        return cls(header, weights)

    @classmethod
    def after(cls, model: Model, header: Header) -> Self:
        """One that starts with what a model has learned, under any rules."""
        weights = weights_of(model)
        header = replace(header, units=model.header.units)
        squares = np.zeros(len(weights), np.float32)
        return cls(header, weights.copy(), list(model.features), squares)

    def model(self) -> Model:
        solution = None
        if self.regrets is not None:
            _, sights = np.unique(self.regrets["sight"], return_inverse=True)
            totals = np.bincount(sights, self.regrets["weight"])[sights]
            shares = np.rint(65535 * self.regrets["weight"] / np.maximum(totals, 1e-300))
            solution = dict(zip(self.regrets["key"].tolist(), map(int, shares), strict=True))
        return Model(self.header, self.features, self.weights, solution)

    def start_solving(self, solved: Mapping[str, str], by_standing: bool) -> None:
        self.header = replace(self.header, solved=solved, solved_by_standing=by_standing)
        self.regrets = np.zeros(0, _ENTRY)

    def merge(self, outcomes: Sequence[Outcome], progress: float) -> None:
        self.legs += 1
        self.weights = _mean([outcome.weights for outcome in outcomes])
        self.squares = _mean([outcome.squares for outcome in outcomes])
        self.spread = sum(outcome.spread for outcome in outcomes) / len(outcomes)
        # The survey may have played too badly ever to score.
        if any(outcome.keeps_score for outcome in outcomes):
            self.header = replace(self.header, habits=replace(self.header.habits, keeps_score=True))
        self._rescale(outcomes)
        self._admit(outcomes, progress)
        if self.regrets is not None:
            self._merge_regrets(outcomes)

    def forget_unused(self) -> None:
        """Frees the rows of features that only earlier rules had."""
        counts = np.array([rows_of(feature) for feature in self.features], int)
        used = self.squares[DENSE_ROWS + np.cumsum(counts) - counts] > 0
        kept = np.concatenate([np.ones(DENSE_ROWS, bool), np.repeat(used, counts)])
        self.features = [f for f, is_used in zip(self.features, used, strict=True) if is_used]
        self.weights, self.squares = self.weights[kept], self.squares[kept]

    def _rescale(self, outcomes: Sequence[Outcome]) -> None:
        episodes = max(sum(outcome.episodes for outcome in outcomes), 1)
        chance, lead = (sum(o.swings[worth] for o in outcomes) / episodes for worth in range(2))
        if not lead:
            return
        # The critic's outputs are in these units, so it can follow only a slow change.
        pace = 0.2 if self.has_scored else 1
        old_chance, old_lead = self.header.units
        units = (
            min(math.sqrt(old_chance**2 + pace * (max(chance, 1e-4) - old_chance**2)), 1.0),
            math.sqrt(old_lead**2 + pace * (lead - old_lead**2)),
        )
        self.header, self.has_scored = replace(self.header, units=units), True

    def _admit(self, outcomes: Sequence[Outcome], progress: float) -> None:
        met: Counter[int] = Counter()
        for outcome in outcomes:
            met.update(outcome.unknown)
        least = max(sum(outcome.decisions for outcome in outcomes) / tuning.RAREST, 3)
        # Better play meets other positions, so some room is kept for those.
        room = tuning.MOST_ROWS * min(0.6 + 0.8 * progress, 1) - len(self.weights)
        rows, is_first = 0, not self.features
        for feature, count in met.most_common():
            if count < least or rows + rows_of(feature) > room:
                break
            self.features.append(feature)
            rows += rows_of(feature)
        size = tuning.FIRST_SIZE * is_first
        added = np.random.default_rng(self.legs).normal(0, size, (rows, ROW_WIDTH))
        self.weights = np.concatenate([self.weights, added], dtype=np.float32)
        self.squares = np.concatenate([self.squares, np.zeros(rows, np.float32)])

    def _merge_regrets(self, outcomes: Sequence[Outcome]) -> None:
        entries = np.concatenate([np.array(outcome.regrets, _ENTRY) for outcome in outcomes])
        _, firsts, places = np.unique(entries["key"], return_index=True, return_inverse=True)
        merged = entries[firsts]
        # Early legs count for less, as in discounted CFR (Brown and Sandholm, 2019).
        kept = self.legs / (self.legs + 1)
        merged["regret"] = np.bincount(places, entries["regret"]) / len(outcomes) * kept
        merged["weight"] = np.bincount(places, entries["weight"]) / len(outcomes) * kept**2
        self.regrets = merged

    def checkpoint(self, run: dict[str, Any]) -> bytes:
        """`run` is whatever else must be kept with it, as JSON."""
        facts = {
            "version": _CHECKPOINT_VERSION,
            "header": asdict(self.header),
            "pupil": {"spread": self.spread, "legs": self.legs, "has_scored": self.has_scored},
            "run": run,
        }
        arrays: dict[str, Any] = {"weights": self.weights, "squares": self.squares}
        arrays |= {} if self.regrets is None else {"regrets": self.regrets}
        file = BytesIO()
        np.savez(
            file, facts=json.dumps(facts), features=np.array(self.features, np.uint32), **arrays
        )
        return file.getvalue()

    @classmethod
    def resume(cls, checkpoint: bytes) -> tuple[Self, dict[str, Any]]:
        try:
            saved = dict(np.load(BytesIO(checkpoint)))
            facts = json.loads(str(saved.pop("facts")))
            if facts["version"] != _CHECKPOINT_VERSION:
                raise KeyError("version")
            saved["features"] = saved["features"].tolist()
            pupil = cls(Header.from_json(facts["header"]), **saved, **facts["pupil"])
            pupil.model()
            return pupil, facts["run"]
        except (EOFError, KeyError, OSError, TypeError, ValueError, zipfile.BadZipFile):
            raise ValueError("is damaged, or is of another release") from None


def weights_of(model: Model) -> _Floats:
    """By row, and read-only."""
    return np.frombuffer(model.network.to_bytes(), np.float32).reshape(-1, ROW_WIDTH)


def _mean(arrays: Sequence[_Floats]) -> _Floats:
    total = arrays[0].copy()
    for array in arrays[1:]:
        total += array
    return total / np.float32(len(arrays))
