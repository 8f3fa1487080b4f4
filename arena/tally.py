"""Results from record lines alone, in constant memory. The unit of the statistics is the deal."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations
from statistics import fmean
from typing import Any

from facedown.arena.intervals import Interval, Moments, mean_interval, share_interval
from facedown.arena.luck import WithoutLuck
from facedown.arena.player import FAULT_KINDS
from facedown.arena.ratings import Ratings
from facedown.arena.settings import Settings
from facedown.arena.sprt import Sprt
from facedown.engine.registry import GAMES

RESULTS_VERSION = 1
_CLOCK = ("moves", "iterations", "ms", "longestMs")
_OUTCOMES = ("wins", "draws", "losses", "forfeits")
_FORFEIT = (False, False, 0)
# The bots that every release plays alike.
_BASELINES = ("random", "greedy", "ismcts")


class Tally:
    """Takes the matches in order. Ask for results between deals."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._per_deal = settings.schedule.matches_per_deal
        self._names = [entrant.name for entrant in settings.entrants]
        self._numbers = {name: number for number, name in enumerate(self._names)}
        groups = settings.schedule.groups()
        self._pairs = sorted({pair for group in groups for pair in combinations(group, 2)})
        self._ratings = Ratings(len(self._names), self._pairs)
        self._sprt = Sprt(settings.sprt) if settings.sprt else None
        # Keyed by a measure's name and the entrants that it is about.
        self._this_deal: defaultdict[tuple[Any, ...], list[float]] = defaultdict(list)
        self._deals: defaultdict[tuple[Any, ...], Moments] = defaultdict(Moments)
        self._sizes: dict[tuple[Any, ...], int] = {}
        self._all_scores = Moments()
        self._outcomes: Counter[tuple[int, str]] = Counter()
        self._faults: dict[tuple[str, str], dict[str, Any]] = {}
        self._timings = {bot.name: dict.fromkeys(_CLOCK, 0.0) for bot in settings.bots}
        self._without_luck = WithoutLuck()
        self._better = -1 if GAMES[settings.game].lowest_wins else 1
        self._releases: defaultdict[str, set[str]] = defaultdict(set)
        self._stopped = 0
        self.matches = 0

    @property
    def deals(self) -> int:
        return self.matches // self._per_deal

    @property
    def finished(self) -> bool:
        return self.deals == self._settings.deals or bool(self._sprt and self._sprt.accepted)

    def add(self, record: Mapping[str, Any]) -> None:
        entry = record["tournament"]
        entrants = [self._numbers[name] for name in entry["entrants"]]
        forfeited = {self._numbers.get(fault["bot"]) for fault in entry["faults"]}
        winners = {entry["sides"][seat] for seat in record["winners"]}
        ranks = [
            (True, side in winners, self._better * score) if entrant not in forfeited else _FORFEIT
            for side, (entrant, score) in enumerate(zip(entrants, record["scores"], strict=True))
        ]
        held = self._add_result(entrants, ranks, record["scores"])
        if "luck" in entry:
            self._without_luck.add(held, entry["luck"])
        self._add_conduct(entry)
        self._stopped += not record["over"]
        self.matches += 1
        if self.matches % self._per_deal == 0:
            self._close_deal()

    def results(self) -> dict[str, Any]:
        ratings, gaps = self._ratings.fit()
        standings = [
            {
                "name": name,
                "matches": sum(self._outcomes[number, outcome] for outcome in _OUTCOMES),
                **{outcome: self._outcomes[number, outcome] for outcome in _OUTCOMES},
                "faults": {
                    kind: self._faults.get((name, kind), {}).get("count", 0) for kind in FAULT_KINDS
                },
                "winRate": share_interval(self._deals["win", number]),
                "score": self._score_interval("score", number),
                "elo": ratings[number],
            }
            for number, name in enumerate(self._names)
        ]
        pairs = [
            {
                "first": self._names[first],
                "second": self._names[second],
                "ahead": share_interval(self._deals["ahead", first, second]),
                "scoreDifference": self._score_interval("lead", first, second),
                "eloDifference": gap,
            }
            for (first, second), gap in zip(self._pairs, gaps, strict=True)
        ]
        results: dict[str, Any] = _rounded(
            {
                "deals": self.deals,
                "matches": self.matches,
                "stoppedAtMoveLimit": self._stopped,
                "standings": sorted(_rounded(standings), key=lambda row: -row["elo"]["value"]),
                "pairs": pairs,
                "sprt": self._sprt.to_json() if self._sprt else None,
                "sprtPath": self._sprt.path() if self._sprt else None,
                "withoutLuck": self._without_luck.results(self._names, self._pairs),
                "mixedReleases": [
                    bot.name
                    for bot in self._settings.bots
                    if bot.kind == "builtin" and bot.target not in _BASELINES
                    if len(self._releases[bot.name]) > 1
                ],
                "faults": list(self._faults.values()),
                "timings": {name: _per_move(clock) for name, clock in self._timings.items()},
            }
        )
        return {"version": RESULTS_VERSION, "settings": self._settings.to_json()} | results

    def _score_interval(self, *key: object) -> Interval:
        # A sample too small or too even to show its own spread borrows that of all the scores.
        spread = max(self._all_scores.squares / self._all_scores.count, 1.0)
        return mean_interval(self._deals[key], spread * _scale(key) ** 2 / self._sizes[key])

    def _add_result(
        self, entrants: list[int], ranks: list[tuple[bool, bool, float]], scores: list[float]
    ) -> dict[int, list[int]]:
        """Gives the sides that each entrant held."""
        deal, best = self._this_deal, max(ranks)
        held: dict[int, list[int]] = {}
        for side, entrant in enumerate(entrants):
            held.setdefault(entrant, []).append(side)
            deal["score", entrant].append(scores[side])
            self._all_scores.add(scores[side])
        for entrant, sides in held.items():
            played_on = ranks[sides[0]][0]
            share = played_on * sum(ranks[side] == best for side in sides) / ranks.count(best)
            deal["win", entrant].append(share)
            outcome = "wins" if share == 1 else "draws" if share else "losses"
            self._outcomes[entrant, outcome if played_on else "forfeits"] += 1
        for first, second in combinations(sorted(held), 2):
            deal["ahead", first, second] += [
                0.5 if ranks[one] == ranks[other] else ranks[one] > ranks[other]
                for one in held[first]
                for other in held[second]
            ]
            deal["lead", first, second] += [scores[side] for side in held[first]]
            deal["lead", first, second] += [-scores[side] for side in held[second]]
        return held

    def _add_conduct(self, entry: Mapping[str, Any]) -> None:
        for fault in entry["faults"]:
            first = {"bot": fault["bot"], "kind": fault["kind"], "count": 0}
            first |= {"firstMatch": entry["match"] + 1, "firstDetail": fault["detail"]}
            self._faults.setdefault((fault["bot"], fault["kind"]), first)["count"] += 1
        for name, clock in entry["timings"].items():
            self._releases[name].add(entry.get("facedown", ""))
            total = self._timings[name]
            for key in _CLOCK:
                longest = key == "longestMs"
                total[key] = max(total[key], clock[key]) if longest else total[key] + clock[key]

    def _close_deal(self) -> None:
        means = {key: fmean(values) for key, values in self._this_deal.items()}
        self._sizes = self._sizes or {key: len(values) for key, values in self._this_deal.items()}
        self._this_deal.clear()
        for key, mean in means.items():
            self._deals[key].add(_scale(key) * mean)
        self._without_luck.close_deal(means)
        shares = [means["ahead", *pair] for pair in self._pairs]
        self._ratings.add(shares)
        if self._sprt:
            self._sprt.add(shares[0])


def _scale(key: tuple[Any, ...]) -> int:
    """Half of a lead's values are each entrant's, so their mean is half the difference."""
    return 2 if key[0] == "lead" else 1


def _per_move(clock: Mapping[str, float]) -> dict[str, float]:
    moves = max(clock["moves"], 1)
    return {
        "moves": int(clock["moves"]),
        "msPerMove": clock["ms"] / moves,
        "longestMs": clock["longestMs"],
        "iterationsPerMove": clock["iterations"] / moves,
    }


def _rounded(data: Any) -> Any:
    """Drops the last digits, in which one processor's arithmetic differs from another's."""
    if isinstance(data, dict):
        return {key: _rounded(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_rounded(value) for value in data]
    return round(data, 8) + 0.0 if isinstance(data, float) else data
